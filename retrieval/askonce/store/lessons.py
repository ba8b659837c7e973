"""What admins teach a collection besides its entries: synonyms, opposites, and answers never to give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, Literal

from askonce.errors import EntryError
from askonce.store import collections, journal
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce.store.effects import Effects, Rule
from askonce.text.normalise import normalise

PairKind = Literal["synonym", "opposite"]


@dataclass(frozen=True, slots=True)
class Taught:
    synonyms: list[tuple[str, str]] = field(default_factory=list)
    opposites: list[tuple[str, str]] = field(default_factory=list)
    blocks: list[tuple[int, str]] = field(default_factory=list)


def taught(db: Connection, collections: Sequence[str]) -> Taught:
    """All that these collections have been taught."""
    found = Taught()
    kinds: dict[str, list[Any]] = {"synonym": found.synonyms, "opposite": found.opposites, "block": found.blocks}
    for collection in collections:
        for kind, *pair in db.execute(
            f"""SELECT kind, first, second FROM word_pairs WHERE collection_id = {BY_NAME}
                UNION ALL SELECT 'block', entry_id, text FROM blocks WHERE collection_id = {BY_NAME}""",
            [collection, collection],
        ):
            kinds[kind].append(tuple(pair))
    return found


def pair(kind: PairKind, first: str, second: str) -> Rule:
    first, second = normalise(first), normalise(second)
    if not first or not second or first == second:
        raise EntryError("A pair needs two different words.")
    return kind, first, second


def block(entry_id: int, text: str) -> Rule:
    return "block", entry_id, normalise(text)


class Lessons:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add_pair(self, kind: PairKind, first: str, second: str, *, collection: str, author: str = "") -> None:
        """A synonym pair makes the word `first` in a message count as `second`."""
        self._change(collection, author, "teach", f"{first} | {second}", Effects(taught=[pair(kind, first, second)]))

    def remove_pair(self, kind: PairKind, first: str, second: str, *, collection: str, author: str = "") -> None:
        self._change(collection, author, "lift", f"{first} | {second}", Effects(lifted=[pair(kind, first, second)]))

    def pairs(self, kind: PairKind, *, collection: str) -> list[tuple[str, str]]:
        with self._store.read() as db:
            query = f"SELECT first, second FROM word_pairs WHERE collection_id = {BY_NAME} AND kind = ?"
            return db.execute(query, [collection, kind]).fetchall()

    def block(self, text: str, entry_id: int, *, collection: str, author: str = "") -> None:
        """Never answer this text, or a close rewording of it, with that entry."""
        self._change(collection, author, "block", f"#{entry_id}", Effects(taught=[block(entry_id, text)]))

    def unblock(self, entry_id: int, *, collection: str, author: str = "") -> None:
        """Lifts every block on an entry."""
        with self._store.write():
            rules = [block(entry_id, text) for id_, text in self.blocks(collection=collection) if id_ == entry_id]
            self._change(collection, author, "lift", f"#{entry_id}", Effects(lifted=rules))

    def blocks(self, *, collection: str) -> list[tuple[int, str]]:
        with self._store.read() as db:
            return db.execute(
                f"SELECT entry_id, text FROM blocks WHERE collection_id = {BY_NAME}", [collection]
            ).fetchall()

    def _change(self, collection: str, author: str, action: str, name: str, effects: Effects) -> None:
        with self._store.write() as db:
            collection_id = collections.ensure(db, collection)
            if done := effects.apply(db, collection_id):
                journal.record(db, collection_id, journal.Step(action, author, name, {}, done))
