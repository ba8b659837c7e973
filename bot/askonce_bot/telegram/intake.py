"""Stores each update that makes work until that work is done, so that a kill loses none and repeats none."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from cachetools import TTLCache
from telegram import Update

from askonce_bot.desk.batch import Batch
from askonce_bot.desk.throttling import DAY
from askonce_bot.desk.updates import Updates
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.runtime.lanes import logged
from askonce_bot.telegram.sending.outbox import COMMIT_WAIT, Outcome


@dataclass(slots=True)
class Receipt:
    """One update in hand. `keep`, `reopen` and `finish` are for use inside a write."""

    updates: Updates
    key: int
    update: Update
    marks: list[int] = field(default_factory=list)
    reply: "asyncio.Future[Outcome] | None" = None  # The update stays stored until this is on its way.

    def is_new(self, mark: int) -> bool:
        """Marks something as acted on, and says whether this is the first time."""
        if self.updates.is_marked(mark):
            return False
        self.updates.mark(mark)
        self.marks.append(mark)
        return True

    def keep(self) -> None:
        self.updates.keep(self.key, self.update.to_json())

    def reopen(self) -> None:
        self.updates.keep(self.key, self.update.to_json(), self.marks)

    def finish(self) -> None:
        self.updates.finish(self.key, self.marks)


Work = Callable[[Receipt], Awaitable[None]]


class Intake:
    def __init__(self, updates: Updates, batch: Batch, client: Client) -> None:
        self._updates, self._batch, self._client = updates, batch, client
        self._seen: TTLCache[int, bool] = TTLCache(20_000, DAY)
        self._unsafe: dict[int, asyncio.Future[None]] = {}

    def submit(self, update: Update, lane: int, work: Work) -> "asyncio.Future[None] | None":
        """The work starts at once. The future, if there is one, is done when Telegram may be told that it arrived."""
        key = hash((update.update_id, lane))  # The hash of numbers is the same in every process.
        if key not in self._seen:
            self._seen[key] = True
            loop, receipt = asyncio.get_running_loop(), Receipt(self._updates, key, update)
            self._unsafe[key] = loop.create_future()
            stored = asyncio.wrap_future(self._batch.add(receipt.keep))
            stored.add_done_callback(lambda _: self._release(key) if stored.result() else None)
            loop.call_soon(self._batch.start)  # after the rest of what came with it
            self._client.lanes.submit(lane, lambda: self._handle(receipt, work))
        return self._unsafe.get(key)

    async def _handle(self, receipt: Receipt, work: Work) -> None:
        """If it is cancelled, as by a stop that has waited long enough, the update stays for the next start."""
        await logged(lambda: work(receipt))
        if receipt.key in self._unsafe:  # The disk is full, or a long import has the lock. Answers must go on.
            asyncio.get_running_loop().call_later(COMMIT_WAIT, self._release, receipt.key)
        if receipt.reply:
            self._client.outbox.lanes.spawn(lambda: self._finish(receipt))
        else:
            await self._finish(receipt)

    async def _finish(self, receipt: Receipt) -> None:
        if receipt.reply:
            await receipt.reply
        self._batch.add(receipt.finish)
        if receipt.marks:
            self._batch.start()

    def _release(self, key: int) -> None:
        if safe := self._unsafe.pop(key, None):
            safe.set_result(None)
