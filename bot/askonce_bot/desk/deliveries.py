"""Answers that those who asked in private have yet to be sent. One is stored with the change that answers it."""

import time
from dataclasses import dataclass

from askonce.entry import Entry
from askonce.inbox import Resolution
from askonce.store import collections, entries
from askonce.store.database import Store


@dataclass(frozen=True, slots=True)
class Delivery:
    id: int | None
    collection: str
    entry_id: int
    reply_to: str  # the surface's own token for the way back
    time: float


class Deliveries:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, collection: str, resolution: Resolution) -> None:
        if resolution.entry:
            for reply_to in resolution.reply_to:
                self.keep(Delivery(None, collection, resolution.entry.id, reply_to, time.time()))

    def waiting(self) -> list[Delivery]:
        query = """SELECT d.id, name, entry_id, reply_to, time
                   FROM deliveries d JOIN collections c ON c.id = collection_id ORDER BY d.id"""
        with self._store.read() as db:
            return [Delivery(*row) for row in db.execute(query)]

    def entry_of(self, delivery: Delivery) -> Entry | None:
        """As it is now. None if it has been removed, or its adding undone."""
        with self._store.read() as db:
            return entries.fetch(db, [delivery.entry_id]).get(delivery.entry_id)

    def keep(self, delivery: Delivery) -> None:
        with self._store.write() as db:
            collection_id = collections.ensure(db, delivery.collection)
            row = [delivery.id, collection_id, delivery.entry_id, delivery.reply_to, delivery.time]
            db.execute("INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?, ?, ?)", row)

    def finish(self, delivery: Delivery) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM deliveries WHERE id = ?", [delivery.id])

    def expire(self, before: float) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM deliveries WHERE time < ?", [before])
