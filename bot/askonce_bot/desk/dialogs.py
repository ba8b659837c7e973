"""The rest of an admin's action, which waits for a tap or a message. It outlasts a restart, and follows its group."""

import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce.store.entries import markup_from
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import DAY, HOUR

_KEPT = 2 * DAY
_PRIVATE_PROMPT = "user_id = ? AND private AND prompt != ''"


@dataclass(frozen=True, slots=True)
class Dialog:
    collection: str
    step: str  # what is to be done next, by a name of the surface's
    arguments: Mapping[str, Any]  # for the step: JSON values, and an answer's `markup`
    prompt: str  # empty if it waits for a tap
    user_id: int
    private: bool
    time: float = field(default_factory=time.time)
    token: int = field(default_factory=lambda: secrets.randbits(48))

    def is_late(self, replied_at: float) -> bool:
        """In private any message counts as the reply, so a forgotten prompt must not take one."""
        return self.private and bool(self.prompt) and replied_at > self.time + HOUR


class Dialogs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def open(self, dialog: Dialog) -> None:
        arguments = json.dumps(dialog.arguments, default=asdict)
        with self._store.write() as db:
            if dialog.private and dialog.prompt:
                db.execute(f"DELETE FROM dialogs WHERE {_PRIVATE_PROMPT}", [dialog.user_id])
            row = [dialog.token, collections.ensure(db, dialog.collection), dialog.step, arguments, dialog.prompt]
            db.execute(
                "INSERT INTO dialogs VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)",
                [*row, dialog.user_id, dialog.private, dialog.time],
            )

    def get(self, token: int) -> Dialog | None:
        return next(iter(self._select("token = ?", token)), None)

    def private_prompt(self, user_id: int) -> Dialog | None:
        return next(iter(self._select(_PRIVATE_PROMPT, user_id)), None)

    def group_prompts(self, collection: str) -> list[Dialog]:
        return self._select(f"collection_id = {BY_NAME} AND NOT private AND prompt != ''", collection)

    def not_shown(self) -> list[Dialog]:
        return self._select("shown = ? AND prompt != ''", False)

    def set_shown(self, token: int, shown: bool) -> None:
        with self._store.write() as db:
            db.execute("UPDATE dialogs SET shown = ? WHERE token = ?", [shown, token])

    def close(self, token: int) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM dialogs WHERE token = ?", [token])

    def take(self, dialog: Dialog) -> None:
        """Closes it inside the transaction of its step, which thus happens once."""
        with self._store.write():
            if self.get(dialog.token) is None:
                raise Refusal("errors.expired")
            self.close(dialog.token)

    def expire(self) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM dialogs WHERE time < ?", [time.time() - _KEPT])

    def _select(self, condition: str, value: object) -> list[Dialog]:
        query = f"""SELECT name, step, arguments, prompt, user_id, private, time, token
                    FROM dialogs JOIN collections ON id = collection_id WHERE {condition} ORDER BY time"""
        with self._store.read() as db:
            return [Dialog(name, step, _read(given), *rest) for name, step, given, *rest in db.execute(query, [value])]


def _read(arguments: str) -> dict[str, Any]:
    return {name: markup_from(value) if name == "markup" else value for name, value in json.loads(arguments).items()}
