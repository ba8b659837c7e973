"""Sends letters within Telegram's limits. Each chat has its own queue, so a flooded one holds up no other."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, EndPointNotFound, Forbidden, TelegramError

from askonce.entry import Media
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.throttling import DAY, MINUTE, Expiring, Limit
from askonce_bot.telegram.runtime.lanes import Lanes
from askonce_bot.telegram.sending import methods
from askonce_bot.telegram.sending.letter import Content, Letter
from askonce_bot.telegram.sending.retry import had_no_effect, retried
from askonce_bot.telegram.sending.uploads import Uploads

logger = logging.getLogger(__name__)

T = TypeVar("T")
# One that failed may have arrived all the same. One that was postponed did not, and may be tried again.
Outcome = Literal["sent", "refused", "failed", "postponed"]

COMMIT_WAIT = 0.25  # seconds that a reply or a poll waits for the database, which a long import may hold

_GROUP_LIMIT = 20  # messages a minute
_LONGEST_QUEUE = 200  # letters for one chat
_ATTEMPTS = 8  # about a minute of an outage
_LONGEST_PAUSE = 900  # seconds
_ABOUT_THE_FILE = ("file", "rights to send", "voice", "photo", "image", "media")  # in Telegram's refusal


class Outbox:
    def __init__(
        self,
        bot: Bot,
        per_second: int,
        batch: Batch,
        uploads: Uploads,
        on_sent: Callable[[Letter, int], None],
        on_migrated: Callable[[int, int], None],
    ) -> None:
        self.lanes = Lanes()
        self._bot, self._batch, self._on_sent, self._on_migrated = bot, batch, on_sent, on_migrated
        self._uploads = uploads
        self._siblings: Expiring[tuple[int, int], list[int]] = Expiring(5_000, 2 * DAY)  # the messages of one letter
        self._replies: Expiring[int, list[tuple[Letter, int]]] = Expiring(2_000, 2 * MINUTE)  # with each message's id
        self.leaks = False  # The server has posted in public what was meant for one member.
        self._in_group: Limit[int] = Limit(_GROUP_LIMIT)
        self._in_all: Limit[None] = Limit(per_second, seconds=1)
        self._turn = asyncio.Lock()  # It is fair, so chats take turns at the overall limit.

    def send(self, letter: Letter) -> "asyncio.Future[Outcome]":
        """Returns at once. A letter that has only buttons changes those of the message that it replaces."""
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

    def withdraw(self, chat_id: int, token: int) -> None:
        """Deletes the recent letters that answer this message. It queues behind them, so they may be unsent yet."""

        async def job() -> None:
            for letter, message_id in self._replies.get(token) or ():
                with suppress(TelegramError):
                    await methods.delete(self._bot, letter, message_id)

        self.lanes.submit(chat_id, job)

    async def _deliver(self, letter: Letter) -> Outcome:
        if letter.deadline:  # Admins' own conversations go ahead, until Telegram itself asks for a pause.
            pause = self._in_group.wait(letter.chat_id)
            if time.time() + pause > letter.deadline:
                return "postponed"
            await asyncio.sleep(pause)
        parts, sent = letter.content.parts(), list[int]()
        if letter.only_for:  # An album cannot be ephemeral.
            parts = [single for part in parts for single in _singly(part)]
        begun = False
        try:
            if letter.replaces and await self._replace(letter, letter.replaces, parts):
                return "sent"
            for part in parts:
                sent += await self._post(replace(letter, pending=None) if begun else letter, part)
                begun = True
        except ChatMigrated as error:
            self._on_migrated(letter.chat_id, error.new_chat_id)
            return await self.send(
                replace(letter, chat_id=error.new_chat_id, reply_to=None, replaces=None, thread=None)
            )
        except Forbidden:
            logger.info("Chat %d has blocked or removed the bot.", letter.chat_id)
            return "refused"
        except BadRequest as error:
            logger.warning("Telegram refused a message to chat %d: %s", letter.chat_id, error)
            return "refused"
        except TelegramError as error:
            logger.warning("A message to chat %d may not have arrived: %s", letter.chat_id, error)
            return "postponed" if had_no_effect(error) and not begun else "failed"
        for message_id in sent if len(sent) > 1 and not letter.business else ():
            self._siblings.put((letter.chat_id, message_id), sent)
        return "sent"

    async def _replace(self, letter: Letter, message_id: int, parts: list[Content]) -> bool:
        """Edits the message. Where that cannot be done it is deleted, and the letter is still to be sent."""
        siblings = None if letter.only_for else self._siblings.get((letter.chat_id, message_id))
        if not letter.content.text and not letter.content.media:
            with suppress(BadRequest, EndPointNotFound):
                await self._call(letter, partial(methods.edit_buttons, self._bot, letter))
            return True
        if len(parts) == 1 and not siblings and letter.edits == ("caption" if parts[0].media else "text"):
            try:
                await self._call(letter, partial(methods.edit, self._bot, letter, parts[0]))
                return True
            except (BadRequest, EndPointNotFound) as error:
                if "not modified" in error.message:
                    return True
        for each in siblings or [message_id]:
            with suppress(TelegramError):
                await methods.delete(self._bot, letter, each)
        return False

    async def _post(self, letter: Letter, part: Content) -> list[int]:
        """Returns the ids of the messages that it took."""
        post = partial(methods.post, self._bot, self._uploads, letter, part)
        try:
            messages = await self._call(letter, post, repeatable=False)
        except BadRequest as error:
            if (plainer := self._plainer(part, error)) is None:
                raise
            logger.warning("Trying a plainer message for chat %d, after: %s", letter.chat_id, error)
            return [message_id for piece in plainer for message_id in await self._post(letter, piece)]
        if letter.deadline and letter.chat_id < 0:
            self._in_group.count(letter.chat_id)
        if letter.answers:
            posted = [(letter, each.api_kwargs.get("ephemeral_message_id", each.message_id)) for each in messages]
            self._replies.put(letter.answers, [*(self._replies.get(letter.answers) or ()), *posted])
        sent = [message.message_id for message in messages if message.message_id]  # An ephemeral one has 0.
        for message_id in sent:
            if letter.only_for:
                self.leaks = True
                await methods.delete(self._bot, replace(letter, only_for=None), message_id)
            else:
                self._on_sent(letter, message_id)
        return sent

    def _plainer(self, part: Content, error: BadRequest) -> list[Content] | None:
        """What to try after a refusal. A file that is refused costs the file alone, and not the links as well."""
        if part.album:
            return _singly(part)
        if isinstance(file := part.media, Media) and any(word in error.message.lower() for word in _ABOUT_THE_FILE):
            if not file.is_attachment:
                return replace(part, media=None).parts()
            self._uploads.forget(file)  # A picture that is too large for a photo will do as a document.
            return replace(part, media=None if file.type == "document" else replace(file, type="document")).parts()
        plainer = part.plainer()
        return plainer.parts() if plainer else None

    async def _call(self, letter: Letter, call: Callable[[], Awaitable[T]], *, repeatable: bool = True) -> T:
        attempt = partial(self._attempt, letter, call)
        return await retried(attempt, repeatable=repeatable, attempts=_ATTEMPTS, longest_pause=_LONGEST_PAUSE)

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


def _singly(part: Content) -> list[Content]:
    return [replace(part, media=file, album=()) for file in part.files] or [part]
