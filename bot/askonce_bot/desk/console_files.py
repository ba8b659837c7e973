"""The files of answers, as the console stores and shows them."""

import json
from collections.abc import Sequence
from pathlib import PurePath

from askonce.entry import Media
from askonce.files.pictures import Pictures
from askonce.files.records import safe_file_name
from askonce.store import attachments, entries
from askonce.store.attachments import Attachment
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import DAY, Expiring

LARGEST_FILE = 20_000_000  # bytes

_KINDS = {".mp4": "video", ".mp3": "audio", ".m4a": "audio"}  # what Telegram plays


class AnswerFiles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: Expiring[tuple[str, str], Media] = Expiring(1_000, DAY)  # by collection and id

    def upload(self, collection: str, name: str, data: bytes) -> Media:
        """The file is kept even if its entry then cannot be saved, so that it need not be chosen again."""
        if not 0 < len(data) <= LARGEST_FILE:
            raise Refusal("web_editor.bad_file", name=name, limit=LARGEST_FILE // 1_000_000)
        attachment = Attachment(safe_file_name(name), data)
        kind = _KINDS.get(PurePath(attachment.name).suffix.lower(), "document")
        media = Pictures().from_bytes(data) or Media(kind, attachment.file_id)
        with self._store.write() as db:
            attachments.put(db, attachment)
        self.hold(collection, media)
        return media

    def hold(self, collection: str, media: Media) -> None:
        """Lets the collection's staff see and use a file that no entry sends yet."""
        self._unsaved.put((collection, media.file_id), media)

    def find(self, collections: Sequence[str], file_id: str, *, unsaved: bool = False) -> Media | None:
        """Only a file that an entry of these collections sends, or with `unsaved` one that is held for the first."""
        if unsaved and (media := self._unsaved.get((collections[0], file_id))):
            return media
        query = f"SELECT id FROM entries WHERE collection_id = {BY_NAME} AND instr(markup, ?)"
        with self._store.read() as db:
            ids = [id_ for name in collections for (id_,) in db.execute(query, [name, json.dumps(file_id)])]
            files = (media for entry in entries.fetch(db, ids).values() for media in entry.markup.files)
            return next((media for media in files if media.file_id == file_id), None)

    def attachment(self, media: Media) -> Attachment | None:
        with self._store.read() as db:
            return attachments.fetch(db, media.file_id)

    def name(self, media: Media) -> str:
        """Empty for a file that Telegram holds."""
        with self._store.read() as db:
            row = db.execute("SELECT name FROM attachments WHERE file_id = ?", [media.file_id]).fetchone()
        return row[0] if row else ""
