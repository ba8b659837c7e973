"""A collection's entries as staff search, filter and sort them."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from askonce.entry import MAX_QUESTION, Entry
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries
from askonce.store.collections import BY_NAME
from askonce.text.tokeniser import Token, is_han

Sort = Literal["oldest", "newest", "question", "most_used", "least_used"]
Use = Literal["used", "unused", "voted_down"]

_WORDS = 12  # Further ones are ignored.
_PREFIX_FROM = 3  # letters; a shorter word must match whole

_SENT = "(SELECT count(*) FROM asked WHERE entry_id = e.id)"
_ORDERS: dict[Sort, str] = {
    "oldest": "e.id",
    "newest": "e.id DESC",
    "question": "(SELECT key FROM phrasings WHERE entry_id = e.id AND position = 0), e.id",
    "most_used": f"{_SENT} DESC, e.id",
    "least_used": f"{_SENT}, e.id",
}
_USES: dict[Use, str] = {
    "used": "EXISTS (SELECT 1 FROM asked WHERE entry_id = e.id)",
    "unused": "NOT EXISTS (SELECT 1 FROM asked WHERE entry_id = e.id)",
    "voted_down": "e.id IN (SELECT entry_id FROM votes CROSS JOIN asked a ON a.id = asked_id WHERE NOT helpful)",
}
_AMONG = "e.id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class EntryFilter:
    words: str = ""  # An entry must have each, in a wording or its answer. Or else an entry's number.
    category: str | None = None  # empty for the entries that have none
    use: Use | None = None  # within the days that statistics are kept
    among: Collection[int] | None = None  # ids
    sort: Sort = "oldest"


@dataclass(frozen=True, slots=True)
class Found:
    entries: list[Entry]
    total: int  # on all pages
    sent: dict[int, int]  # how often each of `entries` was sent, by id


class Listing:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def find(self, collection: str, wanted: EntryFilter, offset: int = 0, limit: int = 50) -> Found:
        with self._kb.store.read() as db:
            ids = self.ids(collection, wanted)
            shown = ids[offset : offset + limit]
            found = entries.fetch(db, shown)
            sent = dict(db.execute(f"SELECT e.id, {_SENT} FROM entries e WHERE {_AMONG}", [json.dumps(shown)]))
        return Found([found[entry_id] for entry_id in shown], len(ids), sent)

    def ids(self, collection: str, wanted: EntryFilter) -> list[int]:
        """In order. Those with the words in a wording come before those that have them only in the answer."""
        conditions, values = [f"collection_id = {BY_NAME}"], [collection]
        if wanted.category is not None:
            conditions.append("category = ?")
            values.append(wanted.category)
        if wanted.use:
            conditions.append(_USES[wanted.use])
        if wanted.among is not None:
            conditions.append(_AMONG)
            values.append(json.dumps(list(wanted.among)))
        query = f"SELECT e.id FROM entries e WHERE {' AND '.join(conditions)} ORDER BY {_ORDERS[wanted.sort]}"
        with self._kb.store.read() as db:
            ids: list[int] = [entry_id for (entry_id,) in db.execute(query, values)]
            if not (words := wanted.words.strip()[:MAX_QUESTION]):
                return ids
            in_wording, anywhere = self._matching(db, collection, words)
        number = re.fullmatch(r"[#＃]?(\d{1,19})", words)
        named = int(number[1]) if number else 0
        matching = (entry_id for entry_id in ids if entry_id in anywhere or entry_id == named)
        return sorted(matching, key=lambda entry_id: (entry_id != named, entry_id not in in_wording))

    def categories(self, collection: str) -> dict[str, int]:
        """How many entries each has, in the order in which they began. Entries with none count under ""."""
        query = f"SELECT category, count(*) FROM entries WHERE collection_id = {BY_NAME} GROUP BY 1 ORDER BY min(id)"
        with self._kb.store.read() as db:
            return dict(db.execute(query, [collection]))

    def _matching(self, db: Connection, collection: str, words: str) -> tuple[set[int], set[int]]:
        """The entries that have every word in their wordings, and those that have every word anywhere."""
        tokens = self._kb.tokeniser.analyse(words).tokens[:_WORDS]
        if not tokens:
            return set(), set()
        wordings = [_holders(db, collection, token, "postings", "phrasing") for token in tokens]
        answers = [_holders(db, collection, token, "passage_postings", "passage") for token in tokens]
        return set.intersection(*wordings), set.intersection(*map(set.union, wordings, answers))


def _holders(db: Connection, collection: str, token: Token, postings: str, unit: str) -> set[int]:
    """A word also finds the words that it begins. Chinese is found inside any word, however the text was cut."""
    last = token.term + "\U0010ffff" if len(token.term) >= _PREFIX_FROM else token.term
    source = f"{postings} CROSS JOIN {unit}s u ON u.id = {unit}_id WHERE collection_id = {BY_NAME}"
    rows = db.execute(f"SELECT entry_id FROM {source} AND term BETWEEN ? AND ?", [collection, token.term, last])
    found = {entry_id for (entry_id,) in rows}
    if is_han(token.word):
        query = f"SELECT entry_id FROM {source} AND term = ? AND instr(text, ?)"
        found.update(entry_id for (entry_id,) in db.execute(query, [collection, token.word[0], token.word]))
    return found
