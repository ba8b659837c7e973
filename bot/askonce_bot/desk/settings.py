"""Each collection's settings, and whether its group is served. They are read at each use, so any process may write."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from askonce.entry import SHARED
from askonce.settings import Strictness
from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.config import AUTO, Config, Listen, Offers
from askonce_bot.desk.throttling import DAY, HOUR, MINUTE
from askonce_bot.locales import languages

Status = Literal["new", "pending", "approved", "refused"]
Value = str | int | bool | None

_SELECT = "SELECT name, title, status, settings FROM collections LEFT JOIN chats ON id = collection_id"
_FROM_CONFIG = ("listen", "offers", "strictness", "language", "cooldown", "delete_after")


@dataclass(frozen=True, slots=True, kw_only=True)
class Collection:
    """`shared`, or a group's own."""

    name: str
    title: str
    status: Status
    served: bool
    listen: Listen
    offers: Offers
    strictness: Strictness
    language: str
    cooldown: int
    delete_after: int
    shared: bool = True
    topics: Mapping[str, Listen] = field(default_factory=dict)  # by topic id, where they differ from the group

    @property
    def is_group(self) -> bool:
        return self.name != SHARED

    @property
    def chat_id(self) -> int:
        return int(self.name)

    @property
    def searched(self) -> tuple[str, ...]:
        return (self.name, SHARED) if self.is_group and self.shared else (self.name,)

    def listen_in(self, topic: int) -> Listen:
        return self.topics.get(str(topic), self.listen)

    def choices(self) -> dict[str, Sequence[Value]]:
        """The settings that its admins may change, with the values that they are offered."""
        for_all: dict[str, Sequence[Value]] = {"strictness": get_args(Strictness), "language": (AUTO, *languages())}
        if not self.is_group:
            return for_all
        return for_all | {
            "listen": get_args(Listen),
            "offers": get_args(Offers),
            "cooldown": (0, 30, MINUTE, 5 * MINUTE, 30 * MINUTE),
            "delete_after": (0, MINUTE, 10 * MINUTE, HOUR, DAY),
            "shared": (True, False),
        }


class Collections:
    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._is_open = store, config.groups == "open"
        self._defaults = {name: getattr(config, name) for name in _FROM_CONFIG}

    def get(self, name: str) -> Collection:
        """A group's former id gives the group as it is now."""
        with self._store.read() as db:
            row = db.execute(f"{_SELECT} WHERE id = {BY_NAME}", [name]).fetchone()
        return self._collection(*row or (name, None, None, None))

    def groups(self, offset: int, limit: int) -> list[Collection]:
        """Those that the bot has met. Those that wait for approval come first."""
        order = "ORDER BY status IN ('approved', 'refused'), id DESC LIMIT ? OFFSET ?"
        with self._store.read() as db:
            rows = db.execute(f"{_SELECT} WHERE name != ? AND status IS NOT NULL {order}", [SHARED, limit, offset])
            return [self._collection(*row) for row in rows]

    def set_title(self, name: str, title: str) -> Collection:
        return self._update(name, "title = ?", title)

    def set_status(self, name: str, status: Status) -> Collection:
        return self._update(name, "status = ?", status)

    def change(self, name: str, changes: Mapping[str, Any]) -> Collection:
        """A value of None goes back to the default."""
        return self._update(name, "settings = json_patch(settings, ?)", json.dumps(changes))

    def _update(self, name: str, assignment: str, value: str) -> Collection:
        with self._store.write() as db:
            collection_id = collections.ensure(db, name)
            db.execute("INSERT OR IGNORE INTO chats (collection_id) VALUES (?)", [collection_id])
            db.execute(f"UPDATE chats SET {assignment} WHERE collection_id = ?", [value, collection_id])
            return self.get(name)

    def _collection(self, name: str, title: str | None, status: Status | None, settings: str | None) -> Collection:
        served = name == SHARED or status == "approved" or (self._is_open and status != "refused")
        chosen = self._defaults | json.loads(settings or "{}")
        return Collection(name=name, title=title or "", status=status or "new", served=served, **chosen)
