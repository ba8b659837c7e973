"""The work that no update asks for: statistics, deletions, digests, expiry, the daily sync and news of the model."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial

from askonce_bot.desk import Desk
from askonce_bot.desk.throttling import HOUR, MINUTE
from askonce_bot.telegram import daily_digest, menu, notices
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.deletions import Deletions
from askonce_bot.telegram.hand_off import Courier
from askonce_bot.telegram.runtime.lanes import Job
from askonce_bot.telegram.sending.letter import Content
from askonce_bot.telegram.sending.rich import rich
from askonce_bot.telegram.staff import mirroring

TICK = 0.2  # seconds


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
            self.due = time.monotonic() + MINUTE  # A full disk must not fill the log as well.
            raise


class Upkeep:
    def __init__(self, desk: Desk, client: Client, courier: Courier, deletions: Deletions) -> None:
        self._desk, self._client = desk, client
        self._told: tuple[str, frozenset[int]] = ("ready", frozenset())
        self._menu_is_set = False
        self._chores = [
            _Chore(partial(deletions.carry_out, client), 1),
            _Chore(self._report_model, 0),
            _Chore(courier.catch_up, 5),
            _Chore(partial(client.threads.write, desk.kb.store.empty_log), 5),  # It holds handled updates.
            _Chore(self._keep_sources, 10),
            _Chore(self._set_menu, MINUTE),
            _Chore(partial(daily_digest.send_due, desk, client), MINUTE),
            _Chore(partial(client.threads.slow, desk.expire), HOUR),
        ]

    def tick(self) -> None:
        """Starts each chore that is due and is not still running. A slow one delays no other."""
        self._desk.batch.start()
        now = time.monotonic()
        for chore in self._chores:
            if now >= chore.due and (chore.task is None or chore.task.done()):
                chore.due, chore.task = now + chore.every, self._client.lanes.spawn(chore.run)

    async def _set_menu(self) -> None:
        if not self._menu_is_set:
            await menu.set_for_all(self._desk, self._client)
            self._menu_is_set = True

    async def _keep_sources(self) -> None:
        self._desk.sources.start_due()
        await mirroring.tell_of_failures(self._desk, self._client)

    async def _report_model(self) -> None:
        """Owners hear of trouble and of its end, and so does an owner who arrives in the middle of it."""
        status = self._desk.kb.model.status
        if status.state == "idle" or status.state == self._told[0] == "ready":
            return
        if (news := (status.state, self._desk.access.owners)) != self._told:
            self._told = news
            await notices.tell_owners(
                self._desk, self._client, lambda t: Content(rich(t(f"model.{status.state}", cause=status.detail)))
            )
