"""Sends letters within Telegram's limits. Each chat has its own queue, so a flooded one holds up no other."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypeVar

from telegram import Bot, InlineKeyboardMarkup, InputFile, LinkPreviewOptions, Message, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from askonce_bot.desk.batch import Batch
from askonce_bot.desk.throttling import Limit
from askonce_bot.telegram.runtime.lanes import Lanes
from askonce_bot.telegram.sending.letter import Content, Letter, Upload
from askonce_bot.telegram.sending.retry import had_no_effect, retried

logger = logging.getLogger(__name__)

T = TypeVar("T")
Outcome = Literal["sent", "failed", "postponed"]  # The last one did not arrive, and may be tried again.

COMMIT_WAIT = 0.25  # seconds that a reply or a poll waits for the database, which a long import may hold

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
        batch: Batch,
        on_sent: Callable[[Letter, int], None],
        on_migrated: Callable[[int, int], None],
    ) -> None:
        self.lanes = Lanes()
        self._bot, self._batch, self._on_sent, self._on_migrated = bot, batch, on_sent, on_migrated
        self._in_group: Limit[int] = Limit(_GROUP_LIMIT)
        self._in_all: Limit[None] = Limit(per_second, seconds=1)
        self._turn = asyncio.Lock()  # It is fair, so chats take turns at the overall limit.

    def send(self, letter: Letter) -> "asyncio.Future[Outcome]":
        """Returns at once."""
        outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

        async def job() -> None:
            try:
                outcome.set_result(await self._deliver(letter))
            except Exception:
                outcome.set_result("failed")
                raise

        if self.lanes.length(letter.chat_id) < _LONGEST_QUEUE:
            self.lanes.submit(letter.chat_id, job)
        else:
            outcome.set_result("postponed")
        return asyncio.shield(outcome)

    async def _deliver(self, letter: Letter) -> Outcome:
        if letter.deadline:  # Admins' own conversations go ahead, until Telegram itself asks for a pause.
            pause = self._in_group.wait(letter.chat_id)
            if time.time() + pause > letter.deadline:
                return "failed"
            await asyncio.sleep(pause)
        parts, begun = letter.content.parts(), False
        try:
            if letter.replaces and await self._replace(letter, letter.replaces, parts):
                return "sent"
            for part in parts:
                await self._post(replace(letter, pending=None) if begun else letter, part)
                begun = True
        except ChatMigrated as error:
            self._on_migrated(letter.chat_id, error.new_chat_id)
            return await self.send(
                replace(letter, chat_id=error.new_chat_id, reply_to=None, replaces=None, thread=None)
            )
        except Forbidden:
            logger.info("Chat %d has blocked or removed the bot.", letter.chat_id)
            return "failed"
        except TelegramError as error:
            logger.warning("A message to chat %d may not have arrived: %s", letter.chat_id, error)
            return "postponed" if had_no_effect(error) and not begun else "failed"
        return "sent"

    async def _replace(self, letter: Letter, message_id: int, parts: list[Content]) -> bool:
        """Edits the message. Where that cannot be done it is deleted, and the letter is still to be sent."""
        if len(parts) == 1 and not parts[0].media:
            edit = partial(
                self._bot.edit_message_text, chat_id=letter.chat_id, message_id=message_id, **_text(parts[0])
            )
            try:
                await retried(lambda: self._attempt(letter, edit), attempts=_ATTEMPTS, longest_pause=_LONGEST_PAUSE)
                return True
            except (BadRequest, InvalidToken) as error:  # The second is how the library reads "no such method".
                if "not modified" in error.message:
                    return True
        with suppress(TelegramError):
            await self._bot.delete_message(letter.chat_id, message_id)
        return False

    async def _post(self, letter: Letter, part: Content) -> None:
        attempt = partial(self._attempt, letter, lambda: self._call(letter, part))
        try:
            sent = await retried(attempt, repeatable=False, attempts=_ATTEMPTS, longest_pause=_LONGEST_PAUSE)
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

    async def _attempt(self, letter: Letter, call: Callable[[], Awaitable[T]]) -> T:
        async with self._turn:
            await asyncio.sleep(self._in_all.wait(None))
            self._in_all.count(None)
        if letter.pending:
            await self._record(letter.pending.sending)
        try:
            return await call()
        except TelegramError as error:
            if letter.pending and had_no_effect(error):
                await self._record(letter.pending.not_sent)
            raise

    async def _record(self, write: Callable[[], None]) -> None:
        written = asyncio.wrap_future(self._batch.add(write))
        self._batch.start()
        await asyncio.wait([written], timeout=COMMIT_WAIT)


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
