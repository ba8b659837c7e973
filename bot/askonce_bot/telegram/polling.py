"""Long polling for `askonce run`.

The library's own loop confirms updates that are only in memory, lives on with a revoked token, and never gets past an
update that it cannot parse.
"""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from telegram import Update
from telegram.error import Conflict, EndPointNotFound, InvalidToken, RetryAfter, TelegramError

from askonce_bot.desk.throttling import Limit
from askonce_bot.telegram.roster import is_in
from askonce_bot.telegram.sending.outbox import COMMIT_WAIT
from askonce_bot.telegram.sending.raw import call_once
from askonce_bot.telegram.sending.retry import pause_for
from askonce_bot.telegram.surface import Surface
from askonce_bot.telegram.triage import UPDATES

logger = logging.getLogger(__name__)

_LONG_POLL = 25  # seconds
_LONGEST_PAUSE = 15  # seconds
_AT_A_STRETCH = 20  # updates; then replies get a turn, so that a large batch does not hold them up
_SECOND_COPY = (
    "Another program is using this bot's token, or has set a webhook for it, and takes some of its updates. "
    "Stop the other copy, or get a token for each from @BotFather."
)


class Poller:
    def __init__(self, surface: Surface) -> None:
        self._surface, self._bot = surface, surface.client.bot
        self._offset: int | None = None
        self._complaints: Limit[str] = Limit(1)

    async def run(self) -> None:
        pause = 0.0
        while True:
            try:
                updates = await self._fetch(_LONG_POLL)
            except EndPointNotFound:  # what a raw call makes of a rejected token
                raise InvalidToken from None
            except TelegramError as error:
                cause = _SECOND_COPY if isinstance(error, Conflict) else f"No updates from Telegram: {error}."
                self._complain(f"{cause} Trying again.")
                pause = min(2 * pause or 0.5, _LONGEST_PAUSE)
                await asyncio.sleep(pause_for(error) if isinstance(error, RetryAfter) else pause)
                continue
            # All before are confirmed now. After a quiet week the ids start again, perhaps below the old offset.
            pause, self._offset = 0.0, None
            taken = []
            for number, fields in enumerate(updates, 1):
                taken.append((fields["update_id"], await self._take(fields)))
                if number % _AT_A_STRETCH == 0:
                    await asyncio.sleep(0)
            if storing := [safe for _, safe in taken if safe]:
                await asyncio.wait(storing, timeout=COMMIT_WAIT)
            for update_id, safe in taken:
                if safe and not safe.done():  # It comes again, with any newer ones, until it is stored.
                    break
                self._offset = update_id + 1
            if not updates:
                await asyncio.sleep(0.05)  # in case the server does not hold a poll open

    async def confirm(self) -> None:
        """Tells Telegram which updates were taken, so that the next start does not get them again."""
        if self._offset:
            with suppress(TelegramError):
                await self._fetch(0)

    async def _fetch(self, seconds: int) -> list[dict[str, Any]]:
        parameters = {"offset": self._offset, "timeout": seconds, "allowed_updates": UPDATES}
        return list(await call_once(self._bot, "getUpdates", parameters, read_timeout=seconds + 10))

    async def _take(self, fields: dict[str, Any]) -> "asyncio.Future[None] | None":
        try:
            update = Update.de_json(_without_rights(fields), self._bot)
        except Exception as error:  # Telegram adds kinds of content before the library knows them.
            self._complain(f"Skipped an update that python-telegram-bot cannot read ({type(error).__name__}).")
            return None
        return await self._surface.receive(update)

    def _complain(self, text: str) -> None:
        if self._complaints.allow(text):
            logger.warning("%s", text)


def _without_rights(fields: dict[str, Any]) -> dict[str, Any]:
    """Only joining and leaving matter. The library demands every right that it knows, which an older server lacks."""
    if not (change := fields.get("my_chat_member")):
        return fields
    standings = {
        name: {"user": change[name]["user"], "status": "member" if is_in(change[name]) else "left"}
        for name in ("old_chat_member", "new_chat_member")
    }
    return fields | {"my_chat_member": change | standings}
