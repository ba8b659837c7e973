"""The bot's own messages that are to be deleted after a while."""

import asyncio
import time
from contextlib import suppress

from telegram.error import BadRequest, ChatMigrated, Forbidden

from askonce.store.database import Store
from askonce_bot.desk.batch import Batch
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.sending.raw import call

_AT_ONCE = 10


class Deletions:
    def __init__(self, store: Store, batch: Batch) -> None:
        self._store, self._batch = store, batch

    def add(self, chat_id: int, message_id: int, due: float) -> None:
        self._batch.add(self._write, "INSERT OR REPLACE INTO deletions VALUES (?, ?, ?)", chat_id, message_id, due)

    async def carry_out(self, client: Client) -> None:
        async def delete(chat_id: int, message_id: int) -> None:
            with suppress(BadRequest, ChatMigrated, Forbidden):  # It is gone, too old or out of reach for good.
                await call(client.bot, "deleteMessage", chat_id=chat_id, message_id=message_id)
            self._batch.add(
                self._write, "DELETE FROM deletions WHERE (chat_id, message_id) = (?, ?)", chat_id, message_id
            )

        due = await client.threads.read(self._due)
        for start in range(0, len(due), _AT_ONCE):
            await asyncio.gather(*(delete(*message) for message in due[start : start + _AT_ONCE]))
        if due:
            await client.threads.write(self._batch.flush)

    def _due(self) -> list[tuple[int, int]]:
        with self._store.read() as db:
            query = "SELECT chat_id, message_id FROM deletions WHERE due <= ? ORDER BY due LIMIT 100"
            return db.execute(query, [time.time()]).fetchall()

    def _write(self, statement: str, *values: float) -> None:
        with self._store.write() as db:
            db.execute(statement, values)
