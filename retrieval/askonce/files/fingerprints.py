"""An exported row's fingerprint: what its entry was when it was exported, and where it came from."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Any, Literal

from askonce.entry import Entry
from askonce.store.collections import BY_NAME

# Beside the question and the answer, which every row has.
Part = Literal[
    "phrasings", "markup", "files", "page", "extra", "category", "translations", "follow_ups", "follow_up_only"
]

# A letter stands before each digest, which keeps the whole as text in a spreadsheet. Exports of 0.2.0 have only the
# first two. Those after the origin are left out where the entry has no such part.
_LETTERS = "qapmoiwxktny"
_DIGEST = r"([\da-f]{10})"
_OPTIONAL = "".join(f"(?:{letter}{_DIGEST})?" for letter in _LETTERS[5:])
_PATTERN = re.compile(f"q{_DIGEST}a{_DIGEST}(?:p{_DIGEST}m{_DIGEST}o{_DIGEST}{_OPTIONAL})?")


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """A digest of each part of an entry, and of its database and collection."""

    question: str
    answer: str
    phrasings: str
    markup: str  # formatting, that of translations too, and buttons
    origin: str
    files: str
    page: str
    extra: str
    category: str
    translations: str
    follow_ups: str
    follow_up_only: str

    @classmethod
    def of(cls, entry: Entry, origin: str = "") -> "Fingerprint":
        markup = entry.markup
        formatting = {each.language: each.spans for each in entry.translations if each.spans}
        is_plain = not (markup.spans or markup.buttons or formatting)
        return cls(
            digest(entry.question),
            digest(entry.answer),
            digest("\0".join(entry.phrasings)),
            digest("") if is_plain else _digest_of([markup.spans, markup.buttons, formatting]),
            origin,
            _digest_of(markup.files),
            _digest_of(markup.page),
            _digest_of(dict(entry.extra)),
            _digest_of(entry.category),
            _digest_of({each.language: each.answer for each in entry.translations}),
            _digest_of(markup.follow_ups),
            _digest_of(entry.follow_up_only),
        )

    @classmethod
    def parse(cls, value: object) -> "Fingerprint | None":
        match = _PATTERN.fullmatch(value) if isinstance(value, str) else None
        return cls(*match.groups("")) if match else None

    def __str__(self) -> str:
        digests = (getattr(self, name) for name in self.__slots__)
        return "".join(letter + part for letter, part in zip(_LETTERS, digests, strict=True) if part)

    @property
    def had_markup(self) -> bool:
        return self.markup not in ("", digest(""))

    def had_question(self, question: str) -> bool:
        return self.question == digest(question)

    def had_answer(self, answer: str) -> bool:
        return self.answer == digest(answer)

    def had_extra(self, extra: dict[str, Any]) -> bool:
        return self.extra == _digest_of(extra)

    def had_translations(self, answers: Mapping[str, str]) -> bool:
        return self.translations == _digest_of({language: text for language, text in answers.items() if text})


def _digest_of(value: object) -> str:
    return digest(json.dumps(value, default=asdict, sort_keys=True)) if value else ""


def origin_of(db: Connection, collection: str) -> str:
    """It outlasts a group's upgrade to a supergroup, since the collection keeps its id."""
    query = f"SELECT value, {BY_NAME} FROM meta WHERE key = 'database_id'"
    return digest(repr(db.execute(query, [collection]).fetchone()))


def digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=5).hexdigest()
