"""Telegram Business accounts: which are served, and which of their chats the holder is attending to."""

import time
from dataclasses import dataclass

from askonce.store.database import Store
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.settings import Status
from askonce_bot.desk.throttling import KEEPS_OUT, Expiring

_LISTED = 20


@dataclass(frozen=True, slots=True)
class Business:
    user_id: int
    name: str
    status: Status


class Businesses:
    def __init__(self, store: Store, batch: Batch, digests: Digests) -> None:
        self._store, self._batch, self._digests = store, batch, digests
        self._attended: Expiring[int, float] = Expiring(10_000, KEEPS_OUT)  # what the batch may not have written yet

    def get(self, user_id: int) -> Business | None:
        with self._store.read() as db:
            row = db.execute("SELECT * FROM businesses WHERE user_id = ?", [user_id]).fetchone()
        return Business(*row) if row else None

    def listed(self) -> list[Business]:
        """Anyone can connect the bot, so the approved come first."""
        query = "SELECT * FROM businesses ORDER BY status != 'approved', status = 'refused', name LIMIT ?"
        with self._store.read() as db:
            return [Business(*row) for row in db.execute(query, [_LISTED])]

    def meet(self, business: Business) -> bool:
        """False if it is known already."""
        row = [business.user_id, business.name, business.status]
        with self._store.write() as db:
            return db.execute("INSERT OR IGNORE INTO businesses VALUES (?, ?, ?)", row).rowcount > 0

    def set_status(self, user_id: int, status: Status) -> None:
        with self._store.write() as db:
            db.execute("UPDATE businesses SET status = ? WHERE user_id = ?", [status, user_id])

    def note_holder(self, user_id: int, chat_id: int, when: float) -> None:
        """The account's holder has written in this chat. Returns at once."""
        key = self._digests.of(user_id, chat_id)
        self._attended.put(key, when)
        self._batch.add(self._save, user_id, key, when)

    def is_attended(self, user_id: int, chat_id: int) -> bool:
        key = self._digests.of(user_id, chat_id)
        with self._store.read() as db:
            (stored,) = db.execute("SELECT max(time) FROM business_chats WHERE key = ?", [key]).fetchone()
        return (self._attended.get(key) or stored or 0) > time.time() - KEEPS_OUT

    def expire(self) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM business_chats WHERE time < ?", [time.time() - KEEPS_OUT])

    def _save(self, user_id: int, key: int, when: float) -> None:
        insert = """INSERT OR REPLACE INTO business_chats
                    SELECT ?, ? FROM businesses WHERE user_id = ? AND status = 'approved'"""
        with self._store.write() as db:
            db.execute(insert, [key, when, user_id])
