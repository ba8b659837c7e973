"""Sends letters within Telegram's limits. Each chat has its own queue, so a flooded one holds up no other."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from telegram import Bot, InlineKeyboardMarkup, InputFile, LinkPreviewOptions, Message, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from askonce_bot.runtime.expiring import Limit
from askonce_bot.runtime.lanes import Lanes
from askonce_bot.sending.letter import Content, Letter, Upload
from askonce_bot.sending.retry import retried

logger = logging.getLogger(__name__)

_GROUP_LIMIT = 20  # messages a minute
_LONGEST_QUEUE = 200  # letters for one chat
_ATTEMPTS = 8  # about a minute of an outage
_LONGEST_PAUSE = 900  # seconds
_FILE_TIMEOUT = 120  # seconds


class Outbox:
    def __init__(
        self,
        bot: Bot,
        per_second: int,
        on_sent: Callable[[Letter, int], None],
        on_migrated: Callable[[int, int], None],
    ) -> None:
        self.lanes = Lanes()
        self._bot, self._on_sent, self._on_migrated = bot, on_sent, on_migrated
        self._in_group: Limit[int] = Limit(_GROUP_LIMIT)
        self._in_all: Limit[None] = Limit(per_second, seconds=1)
        self._turn = asyncio.Lock()  # It is fair, so chats take turns at the overall limit.

    def send(self, letter: Letter) -> "asyncio.Future[bool]":
        """Returns at once. The future says whether the letter arrived."""
        arrived: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

        async def job() -> None:
            delivered = False
            try:
                delivered = await self._deliver(letter)
            finally:
                if not arrived.done():
                    arrived.set_result(delivered)

        if self.lanes.length(letter.chat_id) < _LONGEST_QUEUE:
            self.lanes.submit(letter.chat_id, job)
        else:
            arrived.set_result(False)
        return arrived

    async def _deliver(self, letter: Letter) -> bool:
        if letter.deadline:  # Admins' own conversations go ahead, until Telegram itself asks for a pause.
            pause = self._in_group.wait(letter.chat_id)
            if time.time() + pause > letter.deadline:
                return False
            await asyncio.sleep(pause)
        try:
            parts = letter.content.parts()
            if letter.replaces and await self._replace(letter.chat_id, letter.replaces, parts):
                return True
            for part in parts:
                await self._post(letter, part)
        except ChatMigrated as error:
            self._on_migrated(letter.chat_id, error.new_chat_id)
            self.send(replace(letter, chat_id=error.new_chat_id, reply_to=None, replaces=None, thread=None))
        except Forbidden:
            logger.info("Chat %d has blocked or removed the bot.", letter.chat_id)
        except TelegramError as error:
            logger.warning("A message to chat %d may not have arrived: %s", letter.chat_id, error)
        else:
            return True
        return False

    async def _replace(self, chat_id: int, message_id: int, parts: list[Content]) -> bool:
        """Edits the message. Where that cannot be done it is deleted, and the letter is still to be sent."""

        async def edit() -> None:
            await self._pace()
            await self._bot.edit_message_text(chat_id=chat_id, message_id=message_id, **_text(parts[0]))

        if len(parts) == 1 and not parts[0].media:
            try:
                await retried(edit, attempts=_ATTEMPTS, longest_pause=_LONGEST_PAUSE)
                return True
            except (BadRequest, InvalidToken) as error:  # The second is how the library reads "no such method".
                if "not modified" in error.message:
                    return True
        with suppress(TelegramError):
            await self._bot.delete_message(chat_id, message_id)
        return False

    async def _post(self, letter: Letter, part: Content) -> None:
        try:
            sent = await retried(
                lambda: self._call(letter, part), repeatable=False, attempts=_ATTEMPTS, longest_pause=_LONGEST_PAUSE
            )
        except BadRequest as error:
            # A file that is refused costs the file alone, and not the links as well.
            bad_file = any(word in error.message.lower() for word in ("file", "rights to send")) and part.media
            plainer = replace(part, media=None) if bad_file and not isinstance(part.media, Upload) else part.plainer()
            if plainer is None:
                raise
            logger.warning("Trying a plainer message for chat %d, after: %s", letter.chat_id, error)
            for piece in plainer.parts():
                await self._post(letter, piece)
        else:
            if letter.deadline and letter.chat_id < 0:
                self._in_group.count(letter.chat_id)
            if isinstance(sent, Message):  # The library passes on a bare `true`.
                self._on_sent(letter, sent.message_id)

    async def _call(self, letter: Letter, part: Content) -> Message:
        await self._pace()
        reply = ReplyParameters(letter.reply_to, allow_sending_without_reply=True) if letter.reply_to else None
        where: dict[str, Any] = {"message_thread_id": letter.thread, "reply_parameters": reply}
        if isinstance(part.media, Upload):
            file = InputFile(part.media.data, part.media.name)
            slow: dict[str, Any] = {"read_timeout": _FILE_TIMEOUT, "write_timeout": _FILE_TIMEOUT}
            return await self._bot.send_document(letter.chat_id, file, **where, **_caption(part), **slow)
        if part.media:
            # Given as the usual argument, an imported id that names a file on this server would upload that file.
            by_id = {part.media.type: part.media.file_id}
            send = getattr(self._bot, f"send_{part.media.type}")
            sent: Message = await send(letter.chat_id, "", api_kwargs=by_id, **where, **_caption(part))
            return sent
        return await self._bot.send_message(letter.chat_id, **where, **_text(part))

    async def _pace(self) -> None:
        async with self._turn:
            await asyncio.sleep(self._in_all.wait(None))
            self._in_all.count(None)


def markup(content: Content) -> InlineKeyboardMarkup | None:
    rows = [row for row in content.keyboard if row]
    return InlineKeyboardMarkup(rows) if rows else None


def _text(part: Content) -> dict[str, Any]:
    previews = LinkPreviewOptions(is_disabled=not part.previews)
    return {"text": part.text.text, "entities": part.text.entities(), "link_preview_options": previews, **_rest(part)}


def _caption(part: Content) -> dict[str, Any]:
    return {"caption": part.text.text or None, "caption_entities": part.text.entities(), **_rest(part)}


def _rest(part: Content) -> dict[str, Any]:
    return {"reply_markup": markup(part), "parse_mode": None}  # None overrides a host's default.
