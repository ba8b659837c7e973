"""Record what went unanswered, list it by meaning, and turn it into changes to the FAQ."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import Literal

from askonce.editing import Writer
from askonce.entry import MAX_QUESTION, PLAIN, SHARED, Entry, Markup
from askonce.errors import NoSuchEntryError
from askonce.inbox import card_rows, catching_up, source_changes
from askonce.inbox.card import Card, Proposal, Resolution, StaffReply
from askonce.inbox.placing import Placer
from askonce.knowledge_base import KnowledgeBase
from askonce.particulars import without_particulars
from askonce.result import Candidate
from askonce.store import collections, copies, entries, lessons
from askonce.store.effects import Effects
from askonce.text.tokeniser import function_terms
from askonce.validation import check

MAX_QUESTIONS = 5_000  # for each collection
_DAY = 86_400
_CLOSED_KEPT = 2 * _DAY  # for `undo`
_LIKELY = 0.5  # the confidence from which an entry is suggested though it shares no telling word


class Inbox:
    """Every action is one transaction and one undo. It returns None if the card is gone, or another collection's.

    `on_answered` is called inside the transaction that answers a card.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        on_answered: catching_up.OnAnswered = lambda collection, resolution: None,
        *,
        limit: int = MAX_QUESTIONS,
    ) -> None:
        self._kb, self._on_answered, self._limit = kb, on_answered, limit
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
        link: str | None = None,
        reply: StaffReply | None = None,
        now: float | None = None,
    ) -> bool:
        """False if the text could not be a phrasing, and so was not kept.

        `entry_id` is the entry that was sent (unhelpful), or that the member picked (unanswered).
        `asker` and `reply_to` are the caller's own tokens: one tells people apart, and the other comes back in the
        resolution. Any `reply_to` makes the question a private one, even an empty one, which does not come back.
        """
        text = text.strip().encode(errors="replace").decode()
        if len(text) > MAX_QUESTION or not (key := self._kb.tokeniser.key(text)):
            return False
        now = time.time() if now is None else now
        sent, picked = (entry_id, None) if kind == "unhelpful" else (None, entry_id)
        vector = self._placer.vector(text)
        with self._kb.store.write() as db:
            collection_id = collections.ensure(db, collection)
            wording_id = card_rows.find_wording(db, collection_id, kind, sent, key) or card_rows.new_wording(
                db, card_rows.new_card(db, collection_id, kind, now, sent), text, key, vector
            )
            card_rows.add_ask(db, wording_id, asker, reply_to, picked, now, link)
            if reply:
                card_rows.put_reply(db, wording_id, reply)
            card_rows.trim(db, collection_id, asker, self._limit)
        return True

    def retract(self, collection: str, text: str, *, asker: str) -> None:
        """Takes back one person's unanswered question."""
        with self._kb.store.write() as db:
            if wording_id := self._wording(db, collection, text):
                card_rows.remove_ask(db, wording_id, asker)

    def set_apart(self, collection: str, text: str) -> int | None:
        """Gives an unanswered question a card of its own, and returns that. None if it is not in the inbox."""
        with self._kb.store.write() as db:
            return card_rows.set_apart(db, self._wording(db, collection, text) or 0)

    def propose(
        self, collection: str, kind: Literal["draft", "synonym"], proposals: Iterable[Proposal]
    ) -> list[Proposal]:
        """Replaces the waiting proposals of this kind, leaves out those already dealt with, and returns the rest."""
        now, added = time.time(), []
        with self._kb.store.write() as db:
            collection_id = collections.ensure(db, collection)
            card_rows.delete_kind(db, collection_id, kind)
            for proposal in proposals:
                if not card_rows.is_settled(db, collection_id, proposal.wordings[0], proposal.answer):
                    card_id = card_rows.new_card(db, collection_id, kind, now, None, proposal.answer, proposal.people)
                    for text in proposal.wordings:
                        card_rows.new_wording(db, card_id, text, self._kb.tokeniser.key(text))
                    added.append(proposal)
        return added

    def propose_change(self, collection: str, entry: Entry, *, removed: bool = False) -> bool:
        """For an entry that both staff and its source have changed: `entry` is the source's version, with the id.

        With `removed`, the source no longer has it. An entry has one such card, for the latest version. Approving
        the card stores that, and dismissing it keeps staff's. False if this version was dismissed, or already waits.
        """
        version = None if removed else check(entry, self._kb.tokeniser).entry
        with self._kb.store.write() as db:
            return source_changes.propose(db, collection, entry, version)

    def withdraw_change(self, collection: str, entry_id: int) -> None:
        """For when an entry and its source agree again."""
        with self._kb.store.write() as db:
            source_changes.withdraw(db, collections.ensure(db, collection), entry_id)

    def card_ids(self, collection: str) -> list[int]:
        """Members' questions, then sources' changes, drafts and synonyms, each most asked first."""
        self._placer.place(collection)
        with self._kb.store.read() as db:
            return card_rows.in_order(db, collection)

    def cards(self, collection: str, *, limit: int = 10) -> list[Card]:
        return [card for card_id in self.card_ids(collection)[:limit] if (card := self.get(collection, card_id))]

    def outlines(self, collection: str, card_ids: Iterable[int]) -> list[Card]:
        """Quick: without the entries that were sent or may answer."""
        with self._kb.store.read() as db:
            cards = [found[0] for card_id in card_ids if (found := card_rows.fetch(db, collection, card_id))]
        return [source_changes.filled(card) if card.kind == "changed" else card for card in cards]

    def get(self, collection: str, card_id: int, *, shared: bool = True) -> Card | None:
        """`shared` says whether an entry of the shared collection may be suggested."""
        searched = (collection, SHARED) if shared else (collection,)
        with self._kb.store.read() as db:
            if (found := card_rows.fetch(db, collection, card_id)) is None:
                return None
            card, sent = found
            if card.kind == "changed":
                card = source_changes.filled(card)
            card = replace(card, sent=_first(db, [sent or 0], (collection, SHARED)))
            by_staff = card.reply.entry_id if card.reply else None
            picked = _first(db, [by_staff or 0, *card_rows.picks(db, card_id)], searched)
        return replace(card, suggested=picked or self._suggest(card, searched))

    def attach(
        self, collection: str, card_id: int, entry_id: int, *, mended: Entry | None = None, author: str = ""
    ) -> Resolution | None:
        """Adds the card's examples to an entry as phrasings. Of an entry in `shared`, a group gets its own copy.

        `mended` is that entry with a better answer, which it gets in the same change.
        """
        return self.attach_all(collection, [card_id], entry_id, mended=mended, author=author)

    def attach_all(
        self, collection: str, card_ids: Iterable[int], entry_id: int, *, mended: Entry | None = None, author: str = ""
    ) -> Resolution | None:
        """As `attach`, for those of the cards that are still open."""
        with self._kb.changing(collection, author) as writer:
            if not (cards := [card for id_ in dict.fromkeys(card_ids) if (card := _questions(writer, id_))]):
                return None
            entry = mended or _visible(writer, entry_id)
            if entry.collection == writer.collection:
                return self._answer(writer, cards, entry)
            if own := writer.holders(entry.question):
                return self._answer(writer, cards, writer.get(min(own)))
            resolution = self._answer(writer, cards, writer.copy_of(entry))
            assert resolution.entry
            copies.note(writer.db, resolution.entry, entry.id)
            return resolution

    def create(
        self, collection: str, card_id: int, title: str, answer: str, *, markup: Markup = PLAIN, author: str = ""
    ) -> Resolution | None:
        """Starts an entry with the card's examples as phrasings. Members will see `title`, so staff must have."""
        with self._kb.changing(collection, author) as writer:
            card = _questions(writer, card_id)
            return self._answer(writer, [card], Entry(title, answer, markup=markup)) if card else None

    def save_reply(self, collection: str, card_id: int, reply_id: int, *, author: str = "") -> Resolution | None:
        """Starts an entry with what staff replied, under the reply's title. Without one, it takes `create`."""
        with self._kb.changing(collection, author) as writer:
            for reply in card_rows.replies(writer.db, card_id):
                if reply.id == reply_id and reply.title and (card := _card(writer, card_id)):
                    return self._answer(writer, [card], Entry(reply.title, reply.answer, markup=reply.markup))
            return None

    def approve(self, collection: str, card_id: int, *, author: str = "") -> Resolution | None:
        """Accepts a draft, a synonym or a source's change as it was proposed."""
        with self._kb.changing(collection, author) as writer:
            if (card := _card(writer, card_id)) is None or card.is_questions:
                return None
            if card.kind == "changed":
                return source_changes.accept(writer, card_id)
            if card.kind == "draft":
                return self.create(collection, card_id, card.title or "", card.proposal, author=author)
            effects = replace(_closing(writer, [card]), taught=[lessons.pair("synonym", card.question, card.proposal)])
            writer.commit("teach", effects=effects, name=f"{card.question} | {card.proposal}")
            return Resolution()

    def dismiss(self, collection: str, card_id: int, *, author: str = "") -> Resolution | None:
        return self.dismiss_all(collection, [card_id], author=author)

    def dismiss_all(self, collection: str, card_ids: Iterable[int], *, author: str = "") -> Resolution | None:
        """Those of the cards that are still open."""
        with self._kb.changing(collection, author) as writer:
            if not (cards := [card for id_ in dict.fromkeys(card_ids) if (card := _card(writer, id_))]):
                return None
            writer.commit("dismiss", effects=_closing(writer, cards))
            return Resolution()

    def split(self, collection: str, card_id: int, *, author: str = "") -> Resolution | None:
        """For members' questions that do not mean the same after all: each wording gets a card of its own."""
        with self._kb.changing(collection, author) as writer:
            if (card := _card(writer, card_id)) is None or not card.is_questions:
                return None
            writer.commit("split", effects=Effects(closed=[card_id], opened=card_rows.split(writer.db, card_id)))
            return Resolution()

    def block(self, collection: str, card_id: int, entry_id: int, *, author: str = "") -> Resolution | None:
        """Never answer any of the card's wordings with that entry."""
        with self._kb.changing(collection, author) as writer:
            if (card := _questions(writer, card_id)) is None:
                return None
            entry = _visible(writer, entry_id)
            rules = [lessons.block(entry.id, text) for text in card_rows.wordings(writer.db, card_id)]
            writer.commit("block", effects=replace(_closing(writer, [card]), taught=rules), name=entry.question)
            return Resolution()

    def is_behind(self) -> bool:
        """Whether anything has changed since the last `catch_up`."""
        return catching_up.is_behind(self._kb)

    def catch_up(self, searched: catching_up.Searched) -> None:
        """Closes the questions that changed entries now answer."""
        catching_up.catch_up(self._kb, searched, self._on_answered)

    def expire(self, days: float, *, now: float | None = None) -> int:
        """Deletes the questions and proposals that are older than this, in every collection, and counts them."""
        now = time.time() if now is None else now
        with self._kb.store.write() as db:
            return card_rows.expire(db, now - days * _DAY, now - _CLOSED_KEPT)

    def _wording(self, db: Connection, collection: str, text: str) -> int | None:
        key = self._kb.tokeniser.key(text[:MAX_QUESTION])
        return card_rows.find_wording(db, collections.ensure(db, collection), "unanswered", None, key)

    def _suggest(self, card: Card, searched: Sequence[str]) -> Entry | None:
        if card.kind in ("synonym", "changed"):
            return None
        found = [
            candidate
            for text in card.examples[:2]
            for candidate in self._kb.ask(text, collections=searched, strictness="balanced").candidates
            if _is_plausible(candidate) and candidate.entry != card.sent
        ]
        return max(found, key=lambda candidate: candidate.confidence).entry if found else None

    def _answer(self, writer: Writer, cards: Sequence[Card], entry: Entry) -> Resolution:
        key_of = self._kb.tokeniser.key
        known = {"", *(key_of(text) for text in entry.wordings)}
        examples = (without_particulars(text) for card in cards for text in card.examples)
        new = [text for text in examples if key_of(text) not in known]
        unused = [text for text in new if not writer.holders(text)]
        if entry.id and not unused:  # Nothing would change, so let `save` say which entry is in the way.
            unused = new
        entry = writer.save(replace(entry, phrasings=(*entry.phrasings, *unused)), effects=_closing(writer, cards))
        waiting = (token for card in cards for token in card_rows.waiting(writer.db, card.id, entry.id))
        resolution = Resolution(entry, tuple(dict.fromkeys(waiting)))
        self._on_answered(writer.collection, resolution)
        return resolution


def _is_plausible(candidate: Candidate) -> bool:
    """In a small FAQ some entry is always the closest, if only by its "how do I"."""
    related = candidate.confidence >= _LIKELY or not function_terms().issuperset(candidate.terms)
    return candidate.suggested and related and not candidate.conflict


def _card(writer: Writer, card_id: int) -> Card | None:
    found = card_rows.fetch(writer.db, writer.collection, card_id)
    return found[0] if found else None


def _questions(writer: Writer, card_id: int) -> Card | None:
    card = _card(writer, card_id)
    return card if card and card.kind not in ("synonym", "changed") else None


def _visible(writer: Writer, entry_id: int) -> Entry:
    if (entry := _first(writer.db, [entry_id], (writer.collection, SHARED))) is None:
        raise NoSuchEntryError(entry_id)
    return entry


def _first(db: Connection, ids: Sequence[int], allowed: Sequence[str]) -> Entry | None:
    found = entries.fetch(db, ids)
    return next((found[id_] for id_ in ids if id_ in found and found[id_].collection in allowed), None)


def _closing(writer: Writer, cards: Sequence[Card]) -> Effects:
    """What was proposed is not proposed again."""
    for card in cards:
        if card.kind == "changed":
            source_changes.settle(writer.db, card)
        elif not card.is_questions:
            card_rows.settle(writer.db, card.collection, card.question, card.proposal)
    return Effects(closed=[card.id for card in cards])
