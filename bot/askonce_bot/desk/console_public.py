"""The FAQs that anyone may read on the web. What leaves here has no phrasings, which may be members' words."""

from dataclasses import dataclass, replace

from askonce.entry import Entry
from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce_bot.desk import Desk
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection

LONGEST_TITLE = 100  # characters


@dataclass(frozen=True, slots=True)
class Published:
    collection: Collection
    title: str


@dataclass(frozen=True, slots=True)
class Matches:
    entries: list[Entry]
    is_sure: bool  # whether the bot would answer with the first


class PublicFaqs:
    """A group's page has its own entries alone: the shared ones are for the owners to publish."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.kb.store

    def title(self, collection: str) -> str | None:
        """None while the page is off."""
        with self._store.read() as db:
            row = db.execute(f"SELECT title FROM public_pages WHERE collection_id = {BY_NAME}", [collection]).fetchone()
        return row[0] if row else None

    def publish(self, collection: str, title: str) -> None:
        with self._store.write() as db:
            row = [collections.ensure(db, collection), " ".join(title.split())[:LONGEST_TITLE]]
            db.execute("INSERT OR REPLACE INTO public_pages VALUES (?, ?)", row)

    def withdraw(self, collection: str) -> None:
        with self._store.write() as db:
            db.execute(f"DELETE FROM public_pages WHERE collection_id = {BY_NAME}", [collection])

    def open(self, name: str) -> Published:
        collection, title = self._desk.settings.get(name), self.title(name)
        if title is None or collection.status == "refused":
            raise Refusal("web_errors.not_found")
        return Published(replace(collection, shared=False), title)

    def categories(self, faq: Published) -> dict[str, int]:
        return self._desk.browsing.categories(faq.collection.searched)

    def page(self, faq: Published, category: str | None, number: int, size: int) -> list[Entry]:
        """`number` counts from 0."""
        page = self._desk.browsing.page(faq.collection.searched, number, category, size)
        return [self._public(faq, entry) for entry in page.entries]

    def entry(self, faq: Published, entry_id: int) -> Entry:
        return self._public(faq, self._desk.browsing.visible(faq.collection, entry_id))

    def search(self, faq: Published, text: str) -> Matches:
        """As with /faq and some words, sharing a word is enough to be listed. Nothing is recorded."""
        collection = faq.collection
        result = self._desk.kb.ask(text, collections=collection.searched, strictness=collection.strictness)
        is_sure = result.decision == "answer"
        found = [c.entry for c in result.candidates if c.suggested or (c.terms and not is_sure)]
        return Matches([self._public(faq, entry) for entry in found], is_sure)

    def _public(self, faq: Published, entry: Entry) -> Entry:
        follow_ups = tuple(self._desk.browsing.follow_ups(faq.collection, entry))
        return replace(entry, phrasings=(), extra={}, markup=replace(entry.markup, follow_ups=follow_ups))
