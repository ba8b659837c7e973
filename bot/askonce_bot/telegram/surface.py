"""The whole Telegram side, for `askonce run` and for the plugin alike."""

import asyncio
import json
import time
from contextlib import suppress

from telegram import Bot, Update

from askonce_bot.desk import Desk
from askonce_bot.desk.refusal import log_bug
from askonce_bot.telegram import membership
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.deletions import Deletions
from askonce_bot.telegram.dispatch import Dispatcher
from askonce_bot.telegram.hand_off import Courier
from askonce_bot.telegram.roster import TelegramRoster
from askonce_bot.telegram.runtime.lanes import Lanes
from askonce_bot.telegram.runtime.warm_up import WarmUp
from askonce_bot.telegram.sending.letter import Letter
from askonce_bot.telegram.sending.outbox import Outbox
from askonce_bot.telegram.sending.uploads import Uploads
from askonce_bot.telegram.triage import HostHandles, Triage
from askonce_bot.telegram.upkeep import Upkeep

_BACKLOG = 2_000  # jobs; past this the next update waits
_LAST_JOBS, _LAST_ERRANDS, _LAST_SENDS = 60, 1, 15  # seconds that a stop waits; together less than systemd's 90


class Surface:
    def __init__(self, desk: Desk, bot: Bot, host_handles: HostHandles = lambda name: False) -> None:
        self.desk, self._deletions = desk, Deletions(desk.kb.store, desk.batch)
        per_second, uploads = desk.config.telegram.messages_per_second, Uploads(bot, desk.kb.store, desk.batch)
        outbox = Outbox(bot, per_second, desk.batch, uploads, self._sent, self._migrated)
        self.client = Client(bot, outbox, TelegramRoster(bot, self._migrated), WarmUp(desk.kb))
        self.courier = Courier(desk, self.client)
        self.upkeep = Upkeep(desk, self.client, self.courier, self._deletions)
        self._triage = Triage(desk, self.client, Dispatcher(desk, self.client, self.courier), host_handles)
        self._resumed, self._resuming = False, asyncio.Lock()

    async def resume(self) -> None:
        """Takes up what the last run left: prompts that were never sent, and updates that were never handled."""
        async with self._resuming:
            if not self._resumed:
                left = await self.client.threads.read(self.desk.updates.resume)
                await membership.show_prompts(self.desk, self.client)
                self._resumed = True
                self.desk.batch.add(self.desk.updates.count_start)
                for payload in left:
                    with suppress(KeyError, TypeError):  # A newer library may not read what an older one wrote.
                        self._sort(Update.de_json(json.loads(payload), self.client.bot))

    async def receive(self, update: Update) -> "asyncio.Future[None] | None":
        """The future, if there is one, is done when Telegram may be told that the update arrived."""
        await self.resume()
        while self.client.lanes.waiting > _BACKLOG:  # noqa: ASYNC110 (rare, and only after downtime)
            await asyncio.sleep(0.01)
        return self._sort(update)

    async def finish(self) -> None:
        """Waits for the work in hand."""
        await _wait_for(self.client.lanes, _LAST_JOBS)
        await self._send_and_save()

    async def stop(self) -> None:
        """What is not finished in time stays stored for the next start."""
        await _wait_for(self.client.lanes, _LAST_JOBS)
        await _wait_for(self.client.outbox.lanes, _LAST_ERRANDS)  # Their replies are awaited there.
        self.desk.errands.abandon()
        await self._send_and_save()
        self.client.lanes.cancel()
        self.client.outbox.lanes.cancel()

    async def _send_and_save(self) -> None:
        await _wait_for(self.client.outbox.lanes, _LAST_SENDS)
        await self.client.threads.write(self.desk.batch.flush)

    def _sort(self, update: Update) -> "asyncio.Future[None] | None":
        try:
            return self._triage.sort(update)
        except Exception as error:  # One update must not end the polling.
            log_bug(error)
            return None

    def _sent(self, letter: Letter, message_id: int) -> None:
        if letter.on_sent:
            letter.on_sent(message_id)
        if letter.delete_after:
            self._deletions.add(letter.chat_id, message_id, time.time() + letter.delete_after)

    def _migrated(self, old: int, new: int) -> None:
        self.client.upgraded.put(new, True)
        self.client.lanes.submit(new, lambda: membership.upgrade(self.desk, self.client, old, new))


async def _wait_for(lanes: Lanes, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(lanes.finish(), seconds)
