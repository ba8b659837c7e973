"""Closes the questions that a change to the FAQ has answered. It reads the journal, so any way of editing counts."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from askonce.entry import SHARED, Entry
from askonce.inbox import card_rows
from askonce.inbox.card import Resolution
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries, journal
from askonce.text.tokeniser import function_terms

Searched = Callable[[str], Sequence[str]]  # the collections that answer a collection's questions
OnAnswered = Callable[[str, Resolution], None]  # given the collection in which it was asked

_SEEN = "inbox_seen_change"
# A question that is now a phrasing is always found. These limit the search for rewordings, for each change.
_READ, _RANKED = 1_000, 50

_CHANGED = "entry_id IN (SELECT value FROM json_each(:changed))"


class _Waiting(NamedTuple):
    id: int
    collection: str
    text: str
    sent: int | None
    time: float


def is_behind(kb: KnowledgeBase) -> bool:
    with kb.store.read() as db:
        return db.execute("SELECT 1 FROM changes WHERE id > ?", [_seen(kb)]).fetchone() is not None


def catch_up(kb: KnowledgeBase, searched: Searched, on_answered: OnAnswered) -> None:
    """The ranking is done outside the write lock."""
    latest, changes = _changes_after(kb, _seen(kb))
    answered: dict[tuple[str, Entry], list[int]] = defaultdict(list)
    for collection, changed in changes.items():
        for waiting in _affected(kb, collection, changed):
            if entry := _new_answer(kb, waiting, searched(waiting.collection), changed):
                answered[waiting.collection, entry].append(waiting.id)
    now = time.time()
    with kb.store.write() as db:
        kb.store.set_meta(_SEEN, str(latest))
        for (collection, entry), wording_ids in answered.items():
            if entries.fetch(db, [entry.id]).get(entry.id) != entry:  # The next round will see what became of it.
                continue
            closed = {id_: card for id_ in wording_ids if (card := card_rows.set_apart(db, id_, closed=now))}
            for card_id in closed.values():
                journal.add_closed_card(db, journal.latest_to(db, entry.id) or 0, card_id)
            on_answered(collection, Resolution(entry, card_rows.tokens_of(db, closed, entry.id)))


def _seen(kb: KnowledgeBase) -> int:
    return int(kb.store.meta(_SEEN) or 0)


def _changes_after(kb: KnowledgeBase, seen: int) -> tuple[int, dict[str, dict[int, float]]]:
    """The latest change's id, and for each collection, when each entry changed."""
    changes: dict[str, dict[int, float]] = defaultdict(dict)
    query = """SELECT c.id, name, entry_id, time FROM changes c LEFT JOIN changed_entries ON change_id = c.id
               JOIN collections ON collections.id = collection_id WHERE c.id > ? ORDER BY c.id"""
    with kb.store.read() as db:
        for change_id, collection, entry_id, when in db.execute(query, [seen]):
            seen = change_id
            if entry_id:
                changes[collection][entry_id] = when
    return seen, changes


def _affected(kb: KnowledgeBase, collection: str, changed: Mapping[int, float]) -> list[_Waiting]:
    """The questions that the changed entries hold word for word, and the latest that share a word with them."""
    values = {"name": collection, "changed": json.dumps(list(changed)), "time": max(changed.values())}
    with kb.store.read() as db:
        same = _waiting(db, f"EXISTS (SELECT 1 FROM phrasings p WHERE p.key = w.key AND +{_CHANGED})", values)
        # What an admin has told apart from similar questions is left to that admin.
        recent = _waiting(db, f"placed != {card_rows.PARTED} ORDER BY g.time DESC LIMIT {_READ}", values)
        query = f"SELECT text FROM phrasings WHERE {_CHANGED} ORDER BY id DESC LIMIT {_READ}"
        phrasings = db.execute(query, values).fetchall() if recent else []
    terms = {term for (text,) in phrasings for term in kb.tokeniser.analyse(text).terms} - function_terms()
    related = [waiting for waiting in recent if terms.intersection(kb.tokeniser.analyse(waiting.text).terms)]
    return list(dict.fromkeys(same + related[:_RANKED]))


def _waiting(db: Connection, condition: str, values: Mapping[str, object]) -> list[_Waiting]:
    scope = "1" if values["name"] == SHARED else "name = :name"
    query = f"""SELECT w.id, name, text, sent, g.time FROM collections c
                JOIN open_cards g ON g.collection_id = c.id JOIN inbox_wordings w ON w.group_id = g.id
                WHERE {scope} AND proposal = '' AND g.time < :time AND {condition}"""
    return [_Waiting(*row) for row in db.execute(query, values)]


def _new_answer(
    kb: KnowledgeBase, waiting: _Waiting, collections: Sequence[str], changed: Mapping[int, float]
) -> Entry | None:
    """Only a sure answer will do, since the asker is told that an admin gave it."""
    result = kb.ask(waiting.text, collections=collections, strictness="careful")
    if result.decision != "answer" or changed.get((entry := result.candidates[0].entry).id, 0) < waiting.time:
        return None
    with kb.store.read() as db:
        voted_down = entries.fetch(db, [waiting.sent or 0]).values()
    return None if any(sent.answer == entry.answer for sent in voted_down) else entry
