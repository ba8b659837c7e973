"""Staff's changes that take more than one call of the knowledge base. Each is one change for `undo`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import get_args

from askonce.entry import Entry, FollowUp, Markup, Translation
from askonce.errors import EditedMeanwhileError
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries
from askonce.store.lessons import PairKind
from askonce.validation import check
from askonce_bot.desk.digests import Digests


@dataclass(frozen=True, slots=True)
class Author:
    """A member of staff, and the collection that they are working on."""

    collection: str
    name: str


@dataclass(frozen=True, slots=True)
class Pair:
    kind: PairKind
    first: str
    second: str


@dataclass(frozen=True, slots=True)
class Block:
    entry_id: int
    example: str  # one of the questions that the entry must not answer


class Authoring:
    def __init__(self, kb: KnowledgeBase, digests: Digests) -> None:
        self._kb, self._digests = kb, digests

    def answering_now(self, by: Author, question: str) -> Entry | None:
        """The entry that a new one with this question would nearly repeat."""
        result = self._kb.ask(question, collections=(by.collection,), strictness="balanced")
        return result.candidates[0].entry if result.decision == "answer" else None

    def version(self, entry: Entry) -> int:
        """Differs after any change to the entry."""
        return self._digests.of(entries.to_json(replace(entry, collection="")))

    def save(self, by: Author, entry: Entry, *, version: int | None = None) -> Entry:
        """Adds an entry, or replaces the whole of the one with its id, unless that is no longer at `version`."""
        with self._kb.changing(by.collection, by.name) as writer:
            old = writer.get(entry.id) if entry.id else None
            if old and version not in (None, self.version(old)):
                raise EditedMeanwhileError(entry.id)
            linked = {follow_up.entry_id for follow_up in old.markup.follow_ups} if old else set()
            for follow_up in entry.markup.follow_ups:
                if follow_up.entry_id not in linked:
                    writer.get(follow_up.entry_id)
            return writer.save(entry)

    def remove_all(self, by: Author, entry_ids: Iterable[int]) -> list[Entry]:
        """If any is not in the collection, none is removed."""
        with self._kb.changing(by.collection, by.name) as writer:
            removed = [writer.get(entry_id) for entry_id in dict.fromkeys(entry_ids)]
            writer.commit("remove", remove=[entry.id for entry in removed])
        return removed

    def set_category(self, by: Author, entry_ids: Iterable[int], category: str) -> list[Entry]:
        """An empty one takes them out of any."""
        with self._kb.changing(by.collection, by.name) as writer:
            filed = (replace(writer.get(entry_id), category=category) for entry_id in dict.fromkeys(entry_ids))
            return writer.commit("edit", put=[check(entry, writer.tokeniser) for entry in filed])

    def merge(self, by: Author, entry_id: int, into: int) -> Entry:
        """The one entry's wordings become phrasings of the other."""
        with self._kb.changing(by.collection, by.name) as writer:
            absorbed, kept = writer.get(entry_id), writer.get(into)
            if absorbed == kept:
                return kept
            return writer.save(replace(kept, phrasings=kept.phrasings + absorbed.wordings), absorbs=absorbed.id)

    def mended(self, by: Author, entry_id: int, answer: str, markup: Markup) -> Entry:
        """The entry with a new answer, not yet stored."""
        return with_answer(self._kb.get(entry_id, collection=by.collection), answer, markup)

    def mend(self, by: Author, entry_id: int, answer: str, markup: Markup, question: str | None = None) -> Entry:
        with self._kb.changing(by.collection, by.name) as writer:
            entry = self.mended(by, entry_id, answer, markup)
            return writer.save(replace(entry, question=question or entry.question))

    def strip(self, by: Author, entry_id: int) -> Entry:
        """Removes the files and the buttons."""
        with self._kb.changing(by.collection, by.name) as writer:
            entry = writer.get(entry_id)
            return writer.save(replace(entry, markup=Markup(entry.markup.spans, page=entry.markup.page)))

    def translate(self, by: Author, entry_id: int, translation: Translation) -> Entry:
        with self._kb.changing(by.collection, by.name) as writer:
            return writer.save(with_translation(writer.get(entry_id), translation))

    def link(self, by: Author, entry_id: int, target_id: int, text: str) -> Entry:
        """Adds a follow-up, or changes its text. Without a text, one that is there is removed."""
        with self._kb.changing(by.collection, by.name) as writer:
            entry = writer.get(entry_id)
            follow_ups = {each.entry_id: each for each in entry.markup.follow_ups}
            if text or not follow_ups.pop(target_id, None):
                question = writer.get(target_id).question
                follow_ups[target_id] = FollowUp(text or question, target_id)
            return writer.save(replace(entry, markup=replace(entry.markup, follow_ups=tuple(follow_ups.values()))))

    def set_follow_up_only(self, by: Author, entry_id: int, only: bool) -> Entry:
        with self._kb.changing(by.collection, by.name) as writer:
            return writer.save(replace(writer.get(entry_id), follow_up_only=only))

    def drop_phrasing(self, by: Author, entry_id: int, key: int) -> Entry:
        """`key` is its digest."""
        with self._kb.changing(by.collection, by.name) as writer:
            entry = writer.get(entry_id)
            kept = tuple(text for text in entry.phrasings if self._digests.of(text) != key)
            return writer.save(replace(entry, phrasings=kept))

    def rules(self, collection: str) -> dict[int, Pair | Block]:
        """By a key that `lift` takes."""
        lessons, rules = self._kb.lessons, dict[int, Pair | Block]()
        for kind in get_args(PairKind):
            for first, second in lessons.pairs(kind, collection=collection):
                rules[self._digests.of(kind, first, second)] = Pair(kind, first, second)
        for entry_id, text in lessons.blocks(collection=collection):
            rules[self._digests.of(entry_id)] = Block(entry_id, text)
        return rules

    def lift(self, by: Author, key: int) -> None:
        match self.rules(by.collection).get(key):
            case Pair(kind, first, second):
                self._kb.lessons.remove_pair(kind, first, second, collection=by.collection, author=by.name)
            case Block(entry_id):
                self._kb.lessons.unblock(entry_id, collection=by.collection, author=by.name)


def with_answer(entry: Entry, answer: str, markup: Markup) -> Entry:
    """It keeps its follow-ups, and its files and buttons unless new ones come. No page has the new answer whole."""
    old, files = entry.markup, markup if markup.files else entry.markup
    markup = Markup(markup.spans, files.media, markup.buttons or old.buttons, files.album, old.follow_ups)
    return replace(entry, answer=answer, markup=markup)


def with_translation(entry: Entry, translation: Translation) -> Entry:
    """One with no text removes that language."""
    others = tuple(each for each in entry.translations if each.language != translation.language)
    return replace(entry, translations=(*others, translation) if translation.answer else others)
