"""Gathers the items of an album, which arrive as separate updates with no end mark."""

import asyncio
import time
from dataclasses import dataclass, field

from telegram import Message

from askonce.entry import Media
from askonce_bot.desk.throttling import DAY, Expiring
from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.rich import Rich

_QUIET = 1.5  # seconds without a further item, after which an album counts as whole


@dataclass(slots=True)
class Album:
    files: dict[int, tuple[Media, ...]] = field(default_factory=dict)  # by the id of the message
    caption: Rich = field(default_factory=Rich)
    latest: float = 0.0


class Albums:
    def __init__(self) -> None:
        self._albums: Expiring[tuple[int, str | None], Album] = Expiring(2_000, DAY)

    def note(self, message: Message) -> None:
        if message.media_group_id:
            album = self._of(message) or Album()
            album.files[message.message_id], album.latest = incoming.files_of(message), time.monotonic()
            album.caption = album.caption or incoming.rich_of(message)
            self._albums.put((message.chat_id, message.media_group_id), album)

    async def leads(self, message: Message) -> bool:
        """Waits for the rest of the message's album. One item speaks for it: that with the caption, or the first."""
        if (album := self._of(message)) is None:
            return True
        while (pause := album.latest + _QUIET - time.monotonic()) > 0:  # noqa: ASYNC110 (there is no end mark)
            await asyncio.sleep(pause)
        return bool(message.caption) or (not album.caption and message.message_id == min(album.files))

    def files_of(self, message: Message) -> tuple[Media, ...]:
        """Those of its whole album, as far as the bot has seen it."""
        items = {message.message_id: incoming.files_of(message)} | (album.files if (album := self._of(message)) else {})
        return tuple(file for _, files in sorted(items.items()) for file in files)

    def files_to_pass_on(self, message: Message) -> tuple[Media, ...]:
        """Between a member and the staff."""
        return self.files_of(message) or incoming.video_note_of(message)

    def text_of(self, message: Message) -> Rich:
        album = self._of(message)
        return incoming.rich_of(message) or (album.caption if album else Rich())

    def _of(self, message: Message) -> Album | None:
        return self._albums.get((message.chat_id, message.media_group_id))
