"""Work in order within a chat, and side by side across chats."""

import asyncio
import logging
import traceback
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from telegram.error import TelegramError

from askonce.errors import StoreError

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[Any]]


class Lanes:
    """After `patience` seconds a lane goes on beside a slow job, such as a write that waits for a large import."""

    def __init__(self, patience: float | None = None) -> None:
        self._patience = patience
        self._queues: dict[int, deque[Job]] = {}
        self._runners: dict[int, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        # By the task of each job that has begun: its lane, and what lets that lane go on without it.
        self._begun: dict[asyncio.Task[Any], tuple[int, asyncio.Future[None]]] = {}
        self.waiting = 0  # jobs, over all lanes

    def submit(self, lane: int, job: Job) -> None:
        if lane not in self._queues:
            self._queues[lane] = deque()
            self._runners[lane] = self.spawn(lambda: self._run(lane))
        self._queues[lane].append(job)
        self.waiting += 1

    def spawn(self, job: Job) -> asyncio.Task[None]:
        """Runs a job outside any lane."""
        task = asyncio.create_task(logged(job))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def step_aside(self) -> None:
        """Called by a job that knows it will be slow: its lane goes on at once."""
        if (task := asyncio.current_task()) in self._begun and not (released := self._begun[task][1]).done():
            released.set_result(None)

    def length(self, lane: int) -> int:
        return len(self._queues.get(lane, ()))

    @property
    def idle(self) -> bool:
        return not self._tasks

    async def finish_lane(self, lane: int) -> None:
        if runner := self._runners.get(lane):
            await asyncio.wait([runner], timeout=self._patience)
        if aside := [task for task, (its_lane, _) in self._begun.items() if its_lane == lane]:
            await asyncio.wait(aside, timeout=self._patience)

    async def finish(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _run(self, lane: int) -> None:
        queue = self._queues[lane]
        try:
            while queue:
                self.waiting -= 1
                task, released = self.spawn(queue.popleft()), asyncio.get_running_loop().create_future()
                self._begun[task] = lane, released
                task.add_done_callback(self._begun.pop)
                await asyncio.wait([task, released], timeout=self._patience, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.waiting -= len(queue)
            del self._queues[lane], self._runners[lane]


async def logged(job: Job) -> None:
    """A failure stops here, and so never reaches a host's error handler."""
    try:
        await job()
    except (StoreError, TelegramError) as error:
        logger.warning("%s", error)
    except Exception as error:
        # An unforeseen exception's own message may quote what a member wrote.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Unexpected %s. Please report it.\n%s", type(error).__name__, frames)
