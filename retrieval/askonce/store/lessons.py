"""What admins teach a collection besides its entries: synonyms, opposites, and answers never to give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, Literal

from askonce.errors import EntryError
from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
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


class Lessons:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add_pair(self, kind: PairKind, first: str, second: str, *, collection: str) -> None:
        """A synonym pair makes the word `first` in a message count as `second`."""
        first, second = normalise(first), normalise(second)
        if not first or not second or first == second:
            raise EntryError("A pair needs two different words.")
        with self._store.write() as db:
            row = [collections.ensure(db, collection), kind, first, second]
            db.execute("INSERT OR IGNORE INTO word_pairs VALUES (?, ?, ?, ?)", row)

    def remove_pair(self, kind: PairKind, first: str, second: str, *, collection: str) -> bool:
        with self._store.write() as db:
            removed = db.execute(
                f"DELETE FROM word_pairs WHERE collection_id = {BY_NAME} AND kind = ? AND first = ? AND second = ?",
                [collection, kind, normalise(first), normalise(second)],
            )
            return removed.rowcount > 0

    def pairs(self, kind: PairKind, *, collection: str) -> list[tuple[str, str]]:
        with self._store.read() as db:
            query = f"SELECT first, second FROM word_pairs WHERE collection_id = {BY_NAME} AND kind = ?"
            return db.execute(query, [collection, kind]).fetchall()

    def block(self, text: str, entry_id: int, *, collection: str) -> None:
        """Never answer this text, or a close rewording of it, with that entry."""
        with self._store.write() as db:
            row = [collections.ensure(db, collection), entry_id, normalise(text)]
            db.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?)", row)

    def unblock(self, entry_id: int, *, collection: str) -> int:
        """Lifts every block on an entry, and says how many there were."""
        with self._store.write() as db:
            query = f"DELETE FROM blocks WHERE collection_id = {BY_NAME} AND entry_id = ?"
            return db.execute(query, [collection, entry_id]).rowcount

    def blocks(self, *, collection: str) -> list[tuple[int, str]]:
        with self._store.read() as db:
            return db.execute(
                f"SELECT entry_id, text FROM blocks WHERE collection_id = {BY_NAME}", [collection]
            ).fetchall()
