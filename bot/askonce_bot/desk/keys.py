"""Keys for the HTTP API. Each belongs to one collection, and is shown only when it is made."""

import secrets
import time
from dataclasses import dataclass

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sign_ins import Person, secret_digest

LONGEST_NAME = 60  # characters
MOST_KEYS = 100  # for each collection

_PREFIX = "askonce_"  # so that a key which has leaked can be recognised


@dataclass(frozen=True, slots=True)
class ApiKey:
    id: int
    name: str
    collection: str
    may_edit: bool
    maker_id: int | None  # None for the command line
    maker: str
    made: float
    used: float | None


class ApiKeys:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, name: str, collection: str, maker: Person, *, may_edit: bool) -> str:
        """Returns the key."""
        name, secret = " ".join(name.split()), _PREFIX + secrets.token_hex(24)
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise Refusal("web_keys.bad_name", limit=LONGEST_NAME)
        with self._store.write() as db:
            names = [key.name for key in self.of(collection)]
            if name in names:
                raise Refusal("web_keys.name_taken", name=name)
            if len(names) >= MOST_KEYS:
                raise Refusal("web_keys.too_many", limit=MOST_KEYS)
            collection_id = collections.ensure(db, collection)
            db.execute(
                """INSERT INTO api_keys (digest, name, collection_id, may_edit, maker_id, maker, made)
                   VALUES (?, ?, ?, ?, ?, ?, ?)""",
                [secret_digest(secret), name, collection_id, may_edit, maker.user_id, maker.name, time.time()],
            )
        return secret

    def find(self, secret: str) -> ApiKey | None:
        return next(iter(self._select("digest = ?", secret_digest(secret))), None)

    def of(self, collection: str) -> list[ApiKey]:
        return self._select(f"collection_id = {BY_NAME}", collection)

    def everywhere(self) -> list[ApiKey]:
        return self._select("1")

    def remove(self, collection: str, key_id: int) -> None:
        with self._store.write() as db:
            delete = f"DELETE FROM api_keys WHERE id = ? AND collection_id = {BY_NAME}"
            if not db.execute(delete, [key_id, collection]).rowcount:
                raise Refusal("web_errors.not_found")

    def note_use(self, key_id: int) -> None:
        with self._store.write() as db:
            db.execute("UPDATE api_keys SET used = ? WHERE id = ?", [time.time(), key_id])

    def _select(self, condition: str, *values: object) -> list[ApiKey]:
        query = f"""SELECT k.id, k.name, c.name, may_edit, maker_id, maker, made, used
                    FROM api_keys k JOIN collections c ON c.id = collection_id WHERE {condition} ORDER BY k.id"""
        with self._store.read() as db:
            rows = db.execute(query, values).fetchall()
        return [ApiKey(id_, name, collection, bool(edits), *rest) for id_, name, collection, edits, *rest in rows]
