"""Files that the database holds for answers. Each is named by its content, so an id cannot be guessed."""

import hashlib
import time
from dataclasses import dataclass
from sqlite3 import Connection

from askonce.entry import ATTACHMENT


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes

    @property
    def file_id(self) -> str:
        return ATTACHMENT + hashlib.sha256(self.data).hexdigest()


def put(db: Connection, attachment: Attachment) -> None:
    db.execute(
        "INSERT INTO attachments VALUES (?, ?, ?, ?) ON CONFLICT (file_id) DO UPDATE SET time = excluded.time",
        [attachment.file_id, attachment.name, time.time(), attachment.data],
    )


def fetch(db: Connection, file_id: str) -> Attachment | None:
    row = db.execute("SELECT name, data FROM attachments WHERE file_id = ?", [file_id]).fetchone()
    return Attachment(*row) if row else None
