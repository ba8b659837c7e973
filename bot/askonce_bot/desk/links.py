"""Which FAQ each person has open in their private chat, and who gets the daily digest."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.throttling import DAY

_ONE = f"user_id = ? AND collection_id = {BY_NAME}"


@dataclass(frozen=True, slots=True)
class Link:
    user_id: int
    collection: str
    language: str
    digest: bool
    expired: bool


class Links:
    def __init__(self, store: Store, days: int, digest_hour: int) -> None:
        self._store, self._lifetime, self._digest_hour = store, days * DAY, digest_hour

    def of(self, user_id: int) -> list[Link]:
        """The open one first, then the latest used."""
        return self._select("user_id = ? ORDER BY current DESC, time DESC LIMIT 50", user_id)

    def current(self, user_id: int) -> Link | None:
        return next(iter(self._select("user_id = ? AND current", user_id)), None)

    def due(self) -> list[Link]:
        return self._select("digest < ?", self._digest_day())

    def open(self, user_id: int, collection: str, language: str) -> None:
        with self._store.write() as db:
            collection_id = collections.ensure(db, collection)
            db.execute(
                """INSERT INTO links (user_id, collection_id, language, time) VALUES (?, ?, ?, ?)
                   ON CONFLICT (user_id, collection_id) DO UPDATE
                   SET language = excluded.language, time = excluded.time""",
                [user_id, collection_id, language, time.time()],
            )
            db.execute("UPDATE links SET current = (collection_id = ?) WHERE user_id = ?", [collection_id, user_id])

    def touch(self, user_id: int, collection: str) -> None:
        with self._store.write() as db:
            db.execute(f"UPDATE links SET time = ? WHERE {_ONE}", [time.time(), user_id, collection])

    def set_digest(self, user_id: int, collection: str, wanted: bool) -> None:
        """If it is wanted, the next one is due at the next digest hour."""
        last = self._digest_day() if wanted else None
        with self._store.write() as db:
            db.execute(f"UPDATE links SET digest = ? WHERE {_ONE}", [last, user_id, collection])

    def expire(self, owners: Iterable[int]) -> None:
        """An owner's stay, marked as expired. Otherwise a command meant for a group would change the shared FAQ."""
        delete = (
            "DELETE FROM links WHERE time < ? AND digest IS NULL AND user_id NOT IN (SELECT value FROM json_each(?))"
        )
        with self._store.write() as db:
            db.execute(delete, [time.time() - self._lifetime, json.dumps(list(owners))])

    def _digest_day(self) -> str:
        """The date of the latest digest whose hour has come."""
        return (datetime.now() - timedelta(hours=self._digest_hour)).date().isoformat()

    def _select(self, condition: str, value: object) -> list[Link]:
        query = f"""SELECT user_id, name, language, digest IS NOT NULL, time < ? AND digest IS NULL
                    FROM links JOIN collections ON id = collection_id WHERE {condition}"""
        with self._store.read() as db:
            return [Link(*row) for row in db.execute(query, [time.time() - self._lifetime, value])]
