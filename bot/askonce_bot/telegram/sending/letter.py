"""One reply, which may take several of Telegram's messages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from telegram import InlineKeyboardButton
from telegram.constants import MessageLimit

from askonce.entry import Media
from askonce_bot.telegram.sending.rich import Rich

Row = Sequence[InlineKeyboardButton]
Keyboard = Sequence[Row]

VIDEO_NOTE = "video_note"  # the one kind of file that takes no caption

_ALBUM_KINDS = {"photo": "picture", "video": "picture", "document": "document", "audio": "audio"}  # that may be mixed
_LARGEST_ALBUM = 10


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Content:
    text: Rich
    keyboard: Keyboard = ()
    media: Media | Upload | None = None
    previews: bool = False  # of links; only in what an admin wrote
    album: tuple[Media, ...] = ()  # the files that follow `media`

    @property
    def files(self) -> tuple[Media, ...]:
        return (self.media, *self.album) if isinstance(self.media, Media) else ()

    def parts(self) -> list["Content"]:
        """One for each call. The files come first, and the buttons, which an album cannot have, come last."""
        if self.album:
            albums = [Content(Rich(), media=first, album=tuple(rest)) for first, *rest in _albums(self.files)]
            return albums + replace(self, media=None, album=()).parts()
        text = self.text.strip()
        takes_caption = self.media and not any(file.type == VIDEO_NOTE for file in self.files)
        if takes_caption and text.fits(MessageLimit.CAPTION_LENGTH):
            return [replace(self, text=text)]
        parts = [Content(Rich(), media=self.media)] if self.media else []
        parts += [Content(part, previews=self.previews) for part in text.parts()]
        return [*parts[:-1], replace(parts[-1], keyboard=self.keyboard)] if parts else []

    def plainer(self) -> "Content | None":
        """What to try when Telegram refuses this: first without its links, and then without its file."""
        text = self.text.styles_only()
        text += "".join(f"\n{button.text}: {button.url}" for row in self.keyboard for button in row if button.url)
        if text != self.text:
            return replace(self, text=text, keyboard=[[key for key in row if not key.url] for row in self.keyboard])
        if isinstance(self.media, Media):
            return replace(self, media=None)
        return replace(self, text=Rich(text.text)) if text.spans else None


@dataclass(frozen=True, slots=True)
class Pending:
    """Two writes for a letter that a restart would send again, unless it is on record that it may have arrived."""

    sending: Callable[[], None]  # made just before each attempt
    not_sent: Callable[[], None]  # made after one that certainly had no effect


@dataclass(frozen=True, slots=True)
class Letter:
    chat_id: int
    content: Content
    thread: int | None = None
    reply_to: int | None = None
    replaces: int | None = None  # a message of the bot's, which this one takes the place of
    deadline: float | None = None  # for a reply to a member: the Unix time after which it is not worth sending
    delete_after: int = 0  # seconds
    pending: Pending | None = None
    direct_topic: int | None = None  # the subscriber's topic, in a channel's direct messages
    business: str | None = None  # the connection to the business account that it is sent for
    only_for: int | None = None  # the one member who sees it. Then `replaces` is the id of an ephemeral message.
    edits: Literal["text", "caption"] | None = "text"  # of the message that it replaces; None if that has another file
    on_sent: Callable[[int], object] | None = None  # given the id of each message
    answers: int | None = None  # the token of the member's message, by which `Outbox.withdraw` finds this reply


def with_files(text: Rich, files: Sequence[Media], keyboard: Keyboard = (), *, previews: bool = False) -> Content:
    return Content(text, keyboard, files[0] if files else None, previews, tuple(files[1:]))


def _albums(files: Sequence[Media]) -> Iterator[list[Media]]:
    for kind, alike in groupby(files, lambda file: _ALBUM_KINDS.get(file.type)):
        run, size = list(alike), _LARGEST_ALBUM if kind else 1
        yield from (run[start : start + size] for start in range(0, len(run), size))
