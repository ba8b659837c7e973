"""Each group's standing and settings. Private chats that use the shared FAQ have a place too."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, Literal

from askonce.entry import SHARED
from askonce.settings import Strictness
from askonce.store import collections
from askonce.store.database import Store
from askonce_bot.config import Config, Listen

Status = Literal["new", "pending", "approved", "refused"]

_SELECT = "SELECT name, title, status, settings FROM chats JOIN collections ON id = collection_id"


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    collection: str
    title: str
    status: Status
    listen: Listen
    strictness: Strictness
    language: str
    cooldown: int
    delete_after: int
    shared: bool = True
    topics: Mapping[str, Listen] = field(default_factory=dict)  # by topic id, where they differ from the group

    @property
    def is_group(self) -> bool:
        return self.collection != SHARED

    @property
    def chat_id(self) -> int:
        return int(self.collection)

    @property
    def searched(self) -> tuple[str, ...]:
        return (self.collection, SHARED) if self.is_group and self.shared else (self.collection,)

    def listen_in(self, topic: int) -> Listen:
        return self.topics.get(str(topic), self.listen)


class Places:
    """Every method blocks."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store = store
        names = ("listen", "strictness", "language", "cooldown", "delete_after")
        self._defaults = {name: getattr(config, name) for name in names}

    def get(self, collection: str) -> Place:
        with self._store.read() as db:
            row = db.execute(f"{_SELECT} WHERE name = ?", [collection]).fetchone()
        return self._place(*row or (collection, "", "new", "{}"))

    def groups(self, offset: int, limit: int) -> list[Place]:
        """Those that wait for approval come first."""
        query = f"{_SELECT} WHERE name != ? ORDER BY status IN ('approved', 'refused'), id DESC LIMIT ? OFFSET ?"
        with self._store.read() as db:
            return [self._place(*row) for row in db.execute(query, [SHARED, limit, offset])]

    def set_title(self, collection: str, title: str) -> None:
        with self._store.write() as db:
            db.execute("UPDATE chats SET title = ? WHERE collection_id = ?", [title, _ensure(db, collection)])

    def set_status(self, collection: str, status: Status) -> None:
        with self._store.write() as db:
            db.execute("UPDATE chats SET status = ? WHERE collection_id = ?", [status, _ensure(db, collection)])

    def set_settings(self, collection: str, changes: Mapping[str, Any]) -> None:
        """A value of None goes back to the default."""
        update = "UPDATE chats SET settings = json_patch(settings, ?) WHERE collection_id = ?"
        with self._store.write() as db:
            db.execute(update, [json.dumps(changes), _ensure(db, collection)])

    def _place(self, collection: str, title: str, status: Status, settings: str) -> Place:
        return Place(collection=collection, title=title, status=status, **self._defaults | json.loads(settings))


def _ensure(db: Connection, collection: str) -> int:
    collection_id = collections.ensure(db, collection)
    db.execute("INSERT OR IGNORE INTO chats (collection_id) VALUES (?)", [collection_id])
    return collection_id
