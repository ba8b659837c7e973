"""Members' calls for a person: who made each, who has taken it, and which staff want to hear of them."""

import time
from dataclasses import dataclass
from typing import Literal

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import HOUR, KEEPS_OUT

MessageKind = Literal["notice", "to_staff", "to_member"]

_FROM_ONE, _FROM_ALL = 3, 60  # calls an hour, in one collection


@dataclass(frozen=True, slots=True)
class Call:
    key: int  # the same if it is made again after a restart
    collection: str
    asker: str  # a pseudonym
    name: str
    text: str
    link: str | None
    reply_to: str  # the surface's own token for the way back
    id: int = 0
    taker_id: int = 0
    taker: str = ""


class Calls:
    def __init__(self, store: Store, batch: Batch) -> None:
        self._store, self._batch = store, batch

    def open(self, call: Call) -> Call | None:
        """None if staff have been called too often."""
        with self._store.write() as db:
            if known := self.with_key(call.key):
                return known
            collection_id, now = collections.ensure(db, call.collection), time.time()
            query = "SELECT asker FROM calls WHERE collection_id = ? AND time > ?"
            recent = [asker for (asker,) in db.execute(query, [collection_id, now - HOUR])]
            if len(recent) >= _FROM_ALL or recent.count(call.asker) >= _FROM_ONE:
                return None
            db.execute(
                """INSERT INTO calls (key, collection_id, time, asker, name, text, link, reply_to)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
                [call.key, collection_id, now, call.asker, call.name, call.text, call.link, call.reply_to],
            )
            return self.with_key(call.key)

    def with_key(self, key: int) -> Call | None:
        return self._select("key = ?", key)

    def attended(self, asker: str) -> Call | None:
        """The member's call that one of the staff has just taken or replied to."""
        return self._select("asker = ? AND attended > ? ORDER BY attended DESC", asker, time.time() - KEEPS_OUT)

    def get(self, collection: str, call_id: int) -> Call:
        call = self._select("calls.id = ?", call_id)
        if call is None or call.collection != collection:
            raise Refusal("calls.gone")
        return call

    def take(self, collection: str, call_id: int, user_id: int, name: str) -> Call:
        with self._store.write() as db:
            if (call := self.get(collection, call_id)).taker_id not in (0, user_id):
                raise Refusal("calls.taken", name=call.taker)
            update = "UPDATE calls SET taker_id = ?, taker = ?, attended = ? WHERE id = ?"
            db.execute(update, [user_id, name, time.time(), call_id])
            return self.get(collection, call_id)

    def give_back(self, collection: str, call_id: int, user_id: int) -> Call:
        with self._store.write() as db:
            self.take(collection, call_id, user_id, "")
            db.execute("UPDATE calls SET taker_id = 0, attended = 0 WHERE id = ?", [call_id])
            return self.get(collection, call_id)

    def note_message(self, call_id: int, kind: MessageKind, chat_id: int, message_id: int) -> None:
        """Returns at once."""
        self._batch.add(self._save_message, [chat_id, message_id, call_id, kind])

    def of_message(self, chat_id: int, message_id: int) -> tuple[Call, MessageKind] | None:
        query = "SELECT call_id, kind FROM call_messages WHERE chat_id = ? AND message_id = ?"
        with self._store.read() as db:
            row = db.execute(query, [chat_id, message_id]).fetchone()
            return (call, row[1]) if row and (call := self._select("calls.id = ?", row[0])) else None

    def notices(self, call_id: int) -> dict[int, int]:
        """The message that told each of the staff, by their id."""
        query = "SELECT chat_id, message_id FROM call_messages WHERE call_id = ? AND kind = 'notice'"
        with self._store.read() as db:
            return dict(db.execute(query, [call_id]))

    def is_confirmed(self, call_id: int) -> bool:
        """Whether the member has been told what became of it."""
        self._batch.flush()
        query = "SELECT 1 FROM call_messages WHERE call_id = ? AND kind = 'to_member'"
        with self._store.read() as db:
            return db.execute(query, [call_id]).fetchone() is not None

    def muted(self, collection: str) -> set[int]:
        query = f"SELECT user_id FROM mutes WHERE collection_id = {BY_NAME}"
        with self._store.read() as db:
            return {user_id for (user_id,) in db.execute(query, [collection])}

    def mute(self, collection: str, user_id: int, muted: bool) -> None:
        insert = "INSERT OR IGNORE INTO mutes VALUES (?, ?)"
        delete = "DELETE FROM mutes WHERE collection_id = ? AND user_id = ?"
        with self._store.write() as db:
            db.execute(insert if muted else delete, [collections.ensure(db, collection), user_id])

    def expire(self, before: float) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM calls WHERE time < ?", [before])

    def _save_message(self, row: list[int | str]) -> None:
        with self._store.write() as db:
            db.execute("INSERT OR REPLACE INTO call_messages VALUES (?, ?, ?, ?)", row)

    def _select(self, condition: str, *values: object) -> Call | None:
        query = f"""SELECT key, c.name, asker, calls.name, text, link, reply_to, calls.id, taker_id, taker
                    FROM calls JOIN collections c ON c.id = collection_id WHERE {condition}"""
        with self._store.read() as db:
            row = db.execute(query, values).fetchone()
        return Call(*row) if row else None
