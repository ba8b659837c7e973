"""Work in order within a chat, and side by side across chats."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from telegram.error import TelegramError

from askonce.errors import StoreError
from askonce_bot.desk.refusal import log_bug

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[Any]]


class Lanes:
    """After `patience` seconds a lane goes on beside a slow job, such as a write that waits for a large import."""

    def __init__(self, patience: float | None = None) -> None:
        self._patience = patience
        self._queues: dict[int, deque[Job]] = {}
        self._lengths: Counter[int] = Counter()
        self._tasks: set[asyncio.Task[None]] = set()
        self._released: dict[asyncio.Task[Any] | None, asyncio.Future[None]] = {}  # by the task of each job begun
        self.waiting = 0  # jobs, over all lanes

    def submit(self, lane: int, job: Job) -> None:
        if lane not in self._queues:
            self._queues[lane] = deque()
            self.spawn(lambda: self._run(lane))
        self._queues[lane].append(job)
        self._lengths[lane] += 1
        self.waiting += 1

    def spawn(self, job: Job) -> asyncio.Task[None]:
        """Runs a job outside any lane."""
        task = asyncio.create_task(logged(job))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def way_aside(self) -> Callable[[], None]:
        """For the job that asks: a function that lets its lane go on without it. Any thread may call that."""
        loop, released = asyncio.get_running_loop(), self._released.get(asyncio.current_task())

        def release() -> None:
            if released and not released.done():
                released.set_result(None)

        def step_aside() -> None:
            loop.call_soon_threadsafe(release)

        return step_aside

    def length(self, lane: int) -> int:
        """Its jobs that are not done, those that have stepped aside included."""
        return self._lengths[lane]

    @property
    def idle(self) -> bool:
        return not self._tasks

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
                self._released[task] = released
                task.add_done_callback(partial(self._forget, lane))
                await asyncio.wait([task, released], timeout=self._patience, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.waiting -= len(queue)
            del self._queues[lane]

    def _forget(self, lane: int, task: asyncio.Task[None]) -> None:
        del self._released[task]
        self._lengths[lane] -= 1
        if not self._lengths[lane]:
            del self._lengths[lane]


async def logged(job: Job) -> None:
    """A failure stops here, and so never reaches a host's error handler."""
    try:
        await job()
    except (StoreError, TelegramError) as error:
        logger.warning("%s", error)
    except Exception as error:
        log_bug(error)
