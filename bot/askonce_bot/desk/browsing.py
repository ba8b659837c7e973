"""The entries that members can browse and search."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from askonce.entry import Entry, FollowUp
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries
from askonce.store.collections import BY_NAME
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection

PAGE = 8  # entries

# A question that the first collection has too is answered from there, so the second's entry is left out.
_LISTED = f"""SELECT 0 AS part, id, category FROM entries WHERE collection_id = {BY_NAME} AND NOT follow_up_only
    UNION ALL SELECT 1, id, category FROM entries WHERE collection_id = {BY_NAME} AND NOT follow_up_only AND id NOT IN (
        SELECT theirs.entry_id FROM entries e CROSS JOIN phrasings own ON own.entry_id = e.id
        CROSS JOIN phrasings theirs ON theirs.key = own.key AND theirs.position = 0
        WHERE e.collection_id = {BY_NAME} AND NOT e.follow_up_only)"""


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    number: int  # from 0
    count: int  # of pages


class Browsing:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def page(self, collections: Sequence[str], number: int, category: str | None = None, size: int = PAGE) -> Page:
        """Of one collection, or of a group's and then the shared one. A page past the end becomes the last."""
        source, values = f"({_LISTED}) WHERE category = coalesce(?, category)", [*_names(collections), category]
        with self._kb.store.read() as db:
            (listed,) = db.execute(f"SELECT count(*) FROM {source}", values).fetchone()
            count = max(1, ceil(listed / size))
            number = min(number, count - 1)
            query = f"SELECT id FROM {source} ORDER BY part, id LIMIT ? OFFSET ?"
            ids = [entry_id for (entry_id,) in db.execute(query, [*values, size, number * size])]
            found = entries.fetch(db, ids)
        return Page([found[entry_id] for entry_id in ids], number, count)

    def categories(self, collections: Sequence[str]) -> dict[str, int]:
        """How many entries each lists. Those with none come last, under ""."""
        query = f"SELECT category, count(*) FROM ({_LISTED}) GROUP BY 1 ORDER BY category = '', min(part), min(id)"
        with self._kb.store.read() as db:
            return dict(db.execute(query, _names(collections)))

    def follow_ups(self, collection: Collection, entry: Entry) -> list[FollowUp]:
        """Those whose entries are there to be shown."""
        if not entry.markup.follow_ups:
            return []
        with self._kb.store.read() as db:
            found = entries.fetch(db, (follow_up.entry_id for follow_up in entry.markup.follow_ups))
        shown = {each.id for each in found.values() if each.collection in collection.searched}
        return [follow_up for follow_up in entry.markup.follow_ups if follow_up.entry_id in shown]

    def visible(self, collection: Collection, entry_id: int) -> Entry:
        """The entry, if it is in a collection that this one searches."""
        with self._kb.store.read() as db:
            entry = entries.fetch(db, [entry_id]).get(entry_id)
        if entry is None or entry.collection not in collection.searched:
            raise Refusal("errors.entry_gone")
        return entry

    def search_shared(self, text: str) -> list[Entry]:
        """For a list to choose from, so sharing a word is enough."""
        return [c.entry for c in self._kb.ask(text, strictness="eager").candidates if c.suggested or c.terms]


def _names(collections: Sequence[str]) -> list[str | None]:
    """The parameters of `_LISTED`."""
    return [collections[0], collections[1] if len(collections) > 1 else None, collections[0]]
