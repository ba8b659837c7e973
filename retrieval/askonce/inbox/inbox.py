"""Record what went unanswered, list it by meaning, and turn it into changes to the FAQ."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import Literal, get_args

from askonce.entry import MAX_QUESTION, PLAIN, SHARED, Entry, Markup
from askonce.errors import NoSuchEntryError
from askonce.inbox import catching_up, copies, rows
from askonce.inbox.group import Group, Kind, Proposal, Resolution
from askonce.inbox.placing import Placer
from askonce.knowledge_base import KnowledgeBase
from askonce.result import Candidate
from askonce.store import collections, entries
from askonce.text.tokeniser import function_terms

KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_QUESTIONS = 5_000  # for each collection
_DAY = 86_400
_LIKELY = 0.5  # the confidence from which an entry is suggested though it shares no telling word


class Inbox:
    """Every action is one transaction. It returns None if the group is gone, or belongs to another collection."""

    def __init__(self, kb: KnowledgeBase, *, limit: int = MAX_QUESTIONS) -> None:
        self._kb = kb
        self._limit = limit
        self._placer = Placer(kb)

    def record(
        self,
        collection: str,
        text: str,
        *,
        asker: str,
        kind: Literal["unanswered", "unhelpful"] = "unanswered",
        entry_id: int | None = None,
        reply_to: str | None = None,
        now: float | None = None,
    ) -> bool:
        """False if the text could not be a phrasing, and so was not kept.

        `entry_id` is the entry that was sent (unhelpful), or that the member picked (unanswered).
        `asker` and `reply_to` are the caller's own tokens: one tells people apart, and the other comes back in the
        resolution.
        """
        text = text.strip().encode(errors="replace").decode()
        if len(text) > MAX_QUESTION or not (key := self._kb.tokeniser.analyse(text).key):
            return False
        now = time.time() if now is None else now
        sent, picked = (entry_id, None) if kind == "unhelpful" else (None, entry_id)
        vector = self._placer.vector(text)
        with self._kb.store.write() as db:
            collection_id = collections.ensure(db, collection)
            wording_id = rows.find_wording(db, collection_id, kind, sent, key) or rows.new_wording(
                db, rows.new_group(db, collection_id, kind, now, sent), text, key, vector
            )
            rows.add_ask(db, wording_id, asker, reply_to, picked, now)
            rows.trim(db, collection_id, self._limit)
        return True

    def propose(
        self, collection: str, kind: Literal["draft", "synonym"], proposals: Iterable[Proposal]
    ) -> list[Proposal]:
        """Replaces the waiting proposals of this kind, leaves out those already dealt with, and returns the rest."""
        now, added = time.time(), []
        with self._kb.store.write() as db:
            collection_id = collections.ensure(db, collection)
            rows.delete_kind(db, collection_id, kind)
            for proposal in proposals:
                if not rows.is_settled(db, collection_id, proposal.wordings[0], proposal.answer):
                    group_id = rows.new_group(db, collection_id, kind, now, None, proposal.answer, proposal.people)
                    for text in proposal.wordings:
                        rows.new_wording(db, group_id, text, self._kb.tokeniser.analyse(text).key)
                    added.append(proposal)
        return added

    def count(self, collection: str, *, kinds: Collection[Kind] = KINDS) -> int:
        """How many groups are waiting."""
        self._placer.place(collection)
        with self._kb.store.read() as db:
            return rows.count(db, collection, kinds)

    def groups(
        self, collection: str, *, kinds: Collection[Kind] = KINDS, offset: int = 0, limit: int = 10, shared: bool = True
    ) -> list[Group]:
        """Members' questions, then drafts, then synonyms, each most asked first.

        `shared` says whether an entry of the shared collection may be suggested.
        """
        self._placer.place(collection)
        with self._kb.store.read() as db:
            ids = rows.page(db, collection, kinds, offset, limit)
        return [group for id_ in ids if (group := self.get(collection, id_, shared=shared))]

    def get(self, collection: str, group_id: int, *, shared: bool = True) -> Group | None:
        searched = (collection, SHARED) if shared else (collection,)
        with self._kb.store.read() as db:
            if (found := rows.fetch(db, collection, group_id)) is None:
                return None
            group, sent = found
            group = replace(group, sent=_first(db, [sent or 0], (collection, SHARED)))
            picked = _first(db, rows.picks(db, group_id), searched)
        return replace(group, suggested=picked or self._suggest(group, searched))

    def attach(self, collection: str, group_id: int, entry_id: int, *, author: str = "") -> Resolution | None:
        """Adds the group's examples to an entry as phrasings. Of an entry in `shared`, a group gets its own copy."""
        with self._kb.store.write() as db:
            if (group := _questions(db, collection, group_id)) is None:
                return None
            if (entry := _first(db, [entry_id], (collection, SHARED))) is None:
                raise NoSuchEntryError(entry_id)
            if entry.collection == collection:
                return self._answer(db, group, entry, author)
            if own := _first(db, list(self._holders(db, collection, entry.question)), (collection,)):
                return self._answer(db, group, own, author)
            resolution = self._answer(db, group, replace(entry, id=0, collection=collection), author)
            assert resolution.entry
            copies.note(db, resolution.entry, entry.id)
            return resolution

    def create(
        self,
        collection: str,
        group_id: int,
        answer: str,
        *,
        question: str | None = None,
        markup: Markup = PLAIN,
        author: str = "",
    ) -> Resolution | None:
        """Starts an entry from the group's examples. If an entry has one of them already, that one is left out."""
        with self._kb.store.write() as db:
            if (group := _questions(db, collection, group_id)) is None:
                return None
            question = question or next(iter(self._unused(db, collection, group.examples)), group.question)
            return self._answer(db, group, Entry(question, answer, markup=markup, collection=collection), author)

    def approve(self, collection: str, group_id: int, *, author: str = "") -> Resolution | None:
        """Accepts a draft or a synonym as it was proposed."""
        with self._kb.store.write() as db:
            found = rows.fetch(db, collection, group_id)
            if found is None or not (group := found[0]).proposal:
                return None
            if group.kind == "draft":
                return self.create(collection, group_id, group.proposal, author=author)
            self._kb.lessons.add_pair("synonym", group.question, group.proposal, collection=collection)
            return _close(db, group)

    def dismiss(self, collection: str, group_id: int) -> Resolution | None:
        with self._kb.store.write() as db:
            found = rows.fetch(db, collection, group_id)
            return _close(db, found[0]) if found else None

    def split(self, collection: str, group_id: int) -> Resolution | None:
        """For members' questions that do not mean the same after all: each wording becomes a group of its own."""
        with self._kb.store.write() as db:
            if (group := _questions(db, collection, group_id)) is None or group.proposal:
                return None
            rows.split(db, group_id)
            return Resolution()

    def block(self, collection: str, group_id: int, entry_id: int) -> Resolution | None:
        """Never answer any of the group's wordings with that entry."""
        with self._kb.store.write() as db:
            if (group := _questions(db, collection, group_id)) is None:
                return None
            if _first(db, [entry_id], (collection, SHARED)) is None:
                raise NoSuchEntryError(entry_id)
            for text in rows.wordings(db, group_id):
                self._kb.lessons.block(text, entry_id, collection=collection)
            return _close(db, group)

    def is_behind(self) -> bool:
        """Whether entries have changed since the last `catch_up`."""
        return catching_up.is_behind(self._kb)

    def catch_up(self, searched: catching_up.Searched) -> list[tuple[str, Resolution]]:
        """Updates the copies of changed shared entries, and closes the questions that changed entries now answer.

        Each resolution comes with the collection in which it was asked.
        """
        return catching_up.catch_up(self._kb, searched)

    def expire(self, days: float, *, now: float | None = None) -> int:
        """Deletes the questions and proposals that are older than this, in every collection, and counts them."""
        with self._kb.store.write() as db:
            return rows.expire(db, (time.time() if now is None else now) - days * _DAY)

    def _suggest(self, group: Group, searched: Sequence[str]) -> Entry | None:
        if group.kind == "synonym":
            return None
        found = [
            candidate
            for text in group.examples[:2]
            for candidate in self._kb.ask(text, collections=searched, strictness="balanced").candidates
            if _is_plausible(candidate) and candidate.entry != group.sent
        ]
        return max(found, key=lambda candidate: candidate.confidence).entry if found else None

    def _answer(self, db: Connection, group: Group, entry: Entry, author: str) -> Resolution:
        known = {self._kb.tokeniser.analyse(text).key for text in entry.wordings}
        new = [text for text in group.examples if self._kb.tokeniser.analyse(text).key not in known]
        if entry.id:
            # If other entries have every one, nothing would change, and `edit` says which entry is in the way.
            new = self._unused(db, entry.collection, new) or new
            entry = self._kb.edit(entry.id, add_phrasings=new, collection=entry.collection, author=author)
        else:
            entry = self._kb.add(
                entry.question,
                entry.answer,
                phrasings=self._unused(db, entry.collection, [*entry.phrasings, *new]),
                markup=entry.markup,
                collection=entry.collection,
                author=author,
            )
        return _close(db, group, entry)

    def _holders(self, db: Connection, collection: str, text: str) -> dict[int, str]:
        return entries.with_key(db, collection, self._kb.tokeniser.analyse(text).key)

    def _unused(self, db: Connection, collection: str, texts: Iterable[str]) -> list[str]:
        return [text for text in texts if not self._holders(db, collection, text)]


def _is_plausible(candidate: Candidate) -> bool:
    """In a small FAQ some entry is always the closest, if only by its "how do I"."""
    related = candidate.confidence >= _LIKELY or not function_terms().issuperset(candidate.terms)
    return candidate.suggested and related and not candidate.conflict


def _questions(db: Connection, collection: str, group_id: int) -> Group | None:
    found = rows.fetch(db, collection, group_id)
    return found[0] if found and found[0].kind != "synonym" else None


def _first(db: Connection, ids: Sequence[int], allowed: Sequence[str]) -> Entry | None:
    found = entries.fetch(db, ids)
    return next((found[id_] for id_ in ids if id_ in found and found[id_].collection in allowed), None)


def _close(db: Connection, group: Group, entry: Entry | None = None) -> Resolution:
    resolution = Resolution(entry, rows.waiting(db, group.id, entry.id) if entry else ())
    if group.proposal:
        rows.settle(db, group)
    rows.delete(db, group.id)
    return resolution
