"""The work that no update asks for: saving statistics, deleting messages, digests, expiry and news of the model."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from telegram.error import BadRequest, ChatMigrated, Forbidden

from askonce_bot.admin import digest, hand_off, menu
from askonce_bot.hub import Hub
from askonce_bot.runtime.lanes import Job
from askonce_bot.sending.letter import Content
from askonce_bot.sending.raw import call
from askonce_bot.sending.rich import rich

_DAY = 86_400  # seconds
_DELETIONS_AT_ONCE = 10


@dataclass
class _Chore:
    job: Job
    every: float  # seconds
    due: float = 0.0
    task: asyncio.Task[None] | None = None

    async def run(self) -> None:
        try:
            await self.job()
        except Exception:
            self.due = time.monotonic() + 60  # A full disk must not fill the log as well.
            raise


class Upkeep:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._told: tuple[str, frozenset[int]] = ("ready", frozenset())
        self._menu_is_set = False
        self._chores = [
            _Chore(hub.batch.flush, 1),
            _Chore(self._delete_messages, 1),
            _Chore(self._report_model, 0),
            _Chore(partial(hand_off.catch_up, hub), 5),
            _Chore(self._set_menu, 60),
            _Chore(partial(digest.send_due, hub), 60),
            _Chore(self._expire, 3600),
        ]

    def tick(self) -> None:
        """Starts each chore that is due and is not still running. A slow one delays no other."""
        now = time.monotonic()
        for chore in self._chores:
            if now >= chore.due and (chore.task is None or chore.task.done()):
                chore.due, chore.task = now + chore.every, self._hub.lanes.spawn(chore.run)

    async def _set_menu(self) -> None:
        if not self._menu_is_set:
            await menu.set_for_all(self._hub)
            self._menu_is_set = True

    async def _delete_messages(self) -> None:
        hub = self._hub
        due = await hub.threads.read(hub.traffic.due_deletions, time.time())
        for start in range(0, len(due), _DELETIONS_AT_ONCE):
            await asyncio.gather(*(self._delete(*message) for message in due[start : start + _DELETIONS_AT_ONCE]))
        if due:
            await hub.batch.flush()

    async def _delete(self, chat_id: int, message_id: int) -> None:
        with suppress(BadRequest, ChatMigrated, Forbidden):  # It is gone, too old or out of reach for good.
            await call(self._hub.bot, "deleteMessage", chat_id=chat_id, message_id=message_id)
        self._hub.batch.add(self._hub.traffic.deleted, chat_id, message_id)

    async def _report_model(self) -> None:
        """Owners hear of trouble and of its end, and so does an owner who arrives in the middle of it."""
        hub, status = self._hub, self._hub.kb.model.status
        if status.state == "idle" or (status.state, hub.owners) == self._told:
            return
        all_well = status.state == self._told[0] == "ready"
        self._told = (status.state, hub.owners)
        if not all_well:
            await hub.tell_owners(lambda t: Content(rich(t(f"model.{status.state}", cause=status.detail))))

    async def _expire(self) -> None:
        hub, now, days = self._hub, time.time(), self._hub.config.retention_days
        hub.memory.prune()
        await hub.threads.write(hub.inbox.expire, days)
        await hub.threads.write(hub.questions.expire, now - days * _DAY, now)
        await hub.threads.write(hub.links.expire, now - days * _DAY)
