"""Files that the database holds. Each is uploaded once, and from then on sent by the id that Telegram gave it."""

import asyncio

from telegram import Bot, InputFile, Message
from telegram.error import BadRequest

from askonce.entry import Media
from askonce.store import attachments
from askonce.store.database import Store
from askonce_bot.desk.batch import Batch

_ONE = "(file_id, bot_id, type) = (?, ?, ?)"


class Uploads:
    def __init__(self, bot: Bot, store: Store, batch: Batch) -> None:
        self._bot, self._store, self._batch = bot, store, batch

    async def reference(self, media: Media, *, in_album: bool = False) -> str | InputFile:
        """What to give Telegram: its own id for the file, or else the bytes."""
        return await asyncio.to_thread(self._load, media, in_album) if media.is_attachment else media.file_id

    def remember(self, media: Media, sent: Message) -> None:
        if media.is_attachment and (file := getattr(sent, media.type)):
            insert = "INSERT OR IGNORE INTO uploads SELECT file_id, ?2, ?3, ?4 FROM attachments WHERE file_id = ?1"
            telegram_id = (file[-1] if media.type == "photo" else file).file_id
            self._batch.add(self._write, insert, media.file_id, self._bot.id, media.type, telegram_id)
            self._batch.start()

    def forget(self, media: Media) -> None:
        """After Telegram has refused it."""
        self._batch.add(self._write, f"DELETE FROM uploads WHERE {_ONE}", media.file_id, self._bot.id, media.type)

    def _load(self, media: Media, in_album: bool) -> str | InputFile:
        with self._store.read() as db:
            query = f"SELECT telegram_id FROM uploads WHERE {_ONE}"
            if known := db.execute(query, [media.file_id, self._bot.id, media.type]).fetchone():
                return str(known[0])
            if (found := attachments.fetch(db, media.file_id)) is None:
                raise BadRequest("The database no longer holds the file")
        return InputFile(found.data, found.name, attach=in_album)

    def _write(self, statement: str, *values: object) -> None:
        with self._store.write() as db:
            db.execute(statement, values)
