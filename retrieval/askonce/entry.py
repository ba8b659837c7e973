"""What an FAQ is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

SHARED = "shared"

MAX_QUESTION = 1_000  # characters, for each phrasing
MAX_ANSWER = 32_000  # characters; just under what a spreadsheet cell holds
MAX_PHRASINGS = 10_000

ATTACHMENT = "attachment:"  # starts the id of a file that the database holds


@dataclass(frozen=True, slots=True)
class Span:
    """Formatting on part of an answer. As in Telegram, offset and length count UTF-16 units.

    `type` is a Telegram entity type, or `placeholder` for text such as `{first}` that stands for the asker's name.
    """

    type: str
    offset: int
    length: int
    url: str | None = None
    language: str | None = None
    custom_emoji_id: str | None = None


@dataclass(frozen=True, slots=True)
class Media:
    """A file that Telegram holds, whose id works only for the bot that received it, or one that the database holds."""

    type: str  # photo, video, document, animation, audio or voice
    file_id: str

    @property
    def is_attachment(self) -> bool:
        return self.file_id.startswith(ATTACHMENT)


@dataclass(frozen=True, slots=True)
class Button:
    text: str
    url: str
    row: int = 0


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A button that leads to another entry of the same collection. It is not shown while that entry is missing."""

    text: str
    entry_id: int


@dataclass(frozen=True, slots=True)
class Translation:
    """The answer in another language."""

    language: str  # an ISO 639-1 code
    answer: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Markup:
    """Everything about an answer except its text."""

    spans: tuple[Span, ...] = ()
    media: Media | None = None
    buttons: tuple[Button, ...] = ()
    album: tuple[Media, ...] = ()  # the files that follow `media`
    follow_ups: tuple[FollowUp, ...] = ()
    page: str = ""  # the address at which the answer stands whole

    @property
    def files(self) -> tuple[Media, ...]:
        return (self.media, *self.album) if self.media else self.album


PLAIN = Markup()


@dataclass(frozen=True, slots=True)
class Entry:
    """One FAQ. `id` is 0 until it is stored."""

    question: str
    answer: str
    phrasings: tuple[str, ...] = ()
    markup: Markup = PLAIN
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)  # the user's own keys, kept for export
    id: int = 0
    collection: str = SHARED
    category: str = ""
    translations: tuple[Translation, ...] = ()
    follow_up_only: bool = False  # It is reached by another entry's button, and never by a question.

    @property
    def wordings(self) -> tuple[str, ...]:
        """The question, then the further phrasings."""
        return (self.question, *self.phrasings)


@dataclass(frozen=True, slots=True)
class Change:
    """One action on a collection: the unit that `undo` reverses."""

    action: str  # add, edit, remove, import or merge; for cards, dismiss or split; for rules, block, teach or lift
    entry_ids: tuple[int, ...]
    question: str  # that of the first entry touched, or a rule's words
    author: str
    time: float
