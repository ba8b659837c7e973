"""Which FAQ each person has open in their private chat, and who gets the daily digest."""

import time
from dataclasses import dataclass

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store

_SELECT = "SELECT user_id, name, language, digest IS NOT NULL FROM links JOIN collections ON id = collection_id"
_ONE = f"user_id = ? AND collection_id = {BY_NAME}"


@dataclass(frozen=True, slots=True)
class Link:
    user_id: int
    collection: str
    language: str
    digest: bool


class Links:
    """Every method blocks."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, user_id: int) -> list[Link]:
        """The open one first, then the latest used."""
        with self._store.read() as db:
            rows = db.execute(f"{_SELECT} WHERE user_id = ? ORDER BY current DESC, time DESC LIMIT 50", [user_id])
            return [Link(*row) for row in rows]

    def current(self, user_id: int) -> str | None:
        with self._store.read() as db:
            row = db.execute(f"{_SELECT} WHERE user_id = ? AND current", [user_id]).fetchone()
        return row[1] if row else None

    def open(self, user_id: int, collection: str, language: str) -> None:
        with self._store.write() as db:
            collection_id = collections.ensure(db, collection)
            db.execute(
                """INSERT INTO links (user_id, collection_id, language, time) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET language = excluded.language, time = excluded.time""",
                [user_id, collection_id, language, time.time()],
            )
            db.execute("UPDATE links SET current = (collection_id = ?) WHERE user_id = ?", [collection_id, user_id])

    def touch(self, user_id: int, collection: str) -> None:
        with self._store.write() as db:
            db.execute(f"UPDATE links SET time = ? WHERE {_ONE}", [time.time(), user_id, collection])

    def set_digest(self, user_id: int, collection: str, last: str | None) -> None:
        """`last` is the date of the latest digest, or None to send no more."""
        with self._store.write() as db:
            db.execute(f"UPDATE links SET digest = ? WHERE {_ONE}", [last, user_id, collection])

    def due(self, today: str) -> list[Link]:
        with self._store.read() as db:
            return [Link(*row) for row in db.execute(f"{_SELECT} WHERE digest < ?", [today])]

    def expire(self, before: float) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM links WHERE time < ? AND digest IS NULL", [before])
