"""An exported row's fingerprint: what its entry was when it was exported, and where it came from."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from askonce.entry import PLAIN, Entry
from askonce.store.collections import BY_NAME

# The letters keep it text in a spreadsheet. Exports of 0.2.0 have only the first two parts.
_PATTERN = re.compile(r"q([\da-f]{10})a([\da-f]{10})(?:p([\da-f]{10})m([\da-f]{10})o([\da-f]{10}))?")


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """A digest of each part of an entry, and of its database and collection. One that is not known is empty."""

    question: str
    answer: str
    phrasings: str
    markup: str  # with the extra keys
    origin: str

    @classmethod
    def of(cls, entry: Entry, origin: str = "") -> "Fingerprint":
        plain = entry.markup == PLAIN and not entry.extra
        markup = "" if plain else json.dumps([asdict(entry.markup), dict(entry.extra)])
        phrasings = "\0".join(entry.phrasings)
        return cls(digest(entry.question), digest(entry.answer), digest(phrasings), digest(markup), origin)

    @classmethod
    def parse(cls, value: object) -> "Fingerprint | None":
        match = _PATTERN.fullmatch(value) if isinstance(value, str) else None
        return cls(*match.groups("")) if match else None

    def __str__(self) -> str:
        return f"q{self.question}a{self.answer}p{self.phrasings}m{self.markup}o{self.origin}"

    def had_question(self, question: str) -> bool:
        return self.question == digest(question)

    def had_answer(self, answer: str) -> bool:
        return self.answer == digest(answer)


def origin_of(db: Connection, collection: str) -> str:
    """It outlasts a group's upgrade to a supergroup, since the collection keeps its id."""
    query = f"SELECT value, {BY_NAME} FROM meta WHERE key = 'database_id'"
    return digest(repr(db.execute(query, [collection]).fetchone()))


def digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=5).hexdigest()
