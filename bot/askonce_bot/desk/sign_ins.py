"""One-time links to the console, and the sessions that they open. They say who someone is, and grant nothing."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Literal

from askonce.store import collections
from askonce.store.database import Store
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import HOUR, MINUTE

LINK_LIFETIME, SESSION_LIFETIME = 15 * MINUTE, 12 * HOUR
LINK_PATH = "/sign-in/"

_Kind = Literal["link", "session"]


@dataclass(frozen=True, slots=True)
class Person:
    user_id: int | None  # None for whoever runs the command line
    name: str  # as the history shows it
    collection: str  # the FAQ that the link opens
    language: str = ""


class SignIns:
    def __init__(self, store: Store) -> None:
        self._store = store

    def link(self, address: str, person: Person) -> str:
        """`address` is the console's. Send the link with its preview disabled, and only in private."""
        if not address:
            raise Refusal("web_errors.no_console")
        return address.rstrip("/") + LINK_PATH + self._issue("link", person, LINK_LIFETIME)

    def invited(self, link_secret: str) -> Person:
        """Looking at a link does not use it up."""
        if (person := self._find("link", link_secret)) is None:
            raise Refusal("web_errors.link_used")
        return person

    def begin(self, link_secret: str) -> str:
        """Exchanges a link for the secret of a new session."""
        with self._store.write():
            person = self.invited(link_secret)
            self.end(link_secret)
            return self._issue("session", person, SESSION_LIFETIME)

    def signed_in(self, session_secret: str) -> Person | None:
        return self._find("session", session_secret)

    def end(self, secret: str) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM sign_ins WHERE digest = ?", [secret_digest(secret)])

    def expire(self) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM sign_ins WHERE expires < ?", [time.time()])

    def _issue(self, kind: _Kind, person: Person, lifetime: int) -> str:
        secret = secrets.token_hex(24)
        with self._store.write() as db:
            self.expire()
            who = person.user_id, person.name, person.language, collections.ensure(db, person.collection)
            row = [secret_digest(secret), kind, *who, time.time() + lifetime]
            db.execute("INSERT INTO sign_ins VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return secret

    def _find(self, kind: _Kind, secret: str) -> Person | None:
        query = """SELECT user_id, s.name, c.name, language FROM sign_ins s JOIN collections c ON c.id = collection_id
                   WHERE digest = ? AND kind = ? AND expires > ?"""
        with self._store.read() as db:
            row = db.execute(query, [secret_digest(secret), kind, time.time()]).fetchone()
        return Person(*row) if row else None


def secret_digest(secret: str) -> bytes:
    """The secrets are long and random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()
