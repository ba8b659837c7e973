"""Keeps the database and the ranking off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from queue import PriorityQueue
from typing import Any, ParamSpec, TypeVar

from askonce_bot.desk.throttling import Limit

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


class PriorityPool:
    def __init__(self, name: str, size: int) -> None:
        self._executor = ThreadPoolExecutor(size, f"askonce-{name}")
        self._calls: PriorityQueue[tuple[bool, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
        self._numbers = count()
        self._complaints: Limit[None] = Limit(1)

    async def __call__(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._submit(partial(function, *args, **kwargs), patient=False)

    async def when_idle(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Lets every ordinary call go first."""
        return await self._submit(partial(function, *args, **kwargs), patient=True)

    @property
    def waiting(self) -> int:
        return self._calls.qsize()

    def warn_of_overload(self) -> None:
        if self._complaints.allow(None):
            logger.warning("The server cannot keep up. Some overheard messages are being passed over.")

    def _submit(self, call: Callable[[], T], *, patient: bool) -> "asyncio.Future[T]":
        future: Future[T] = Future()
        self._calls.put((patient, next(self._numbers), call, future))
        self._executor.submit(self._run_next)
        return asyncio.wrap_future(future)

    def _run_next(self) -> None:
        *_, call, future = self._calls.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)


class Threads:
    """Separate pools, so that a member's question never queues behind a listing, a write or a file."""

    def __init__(self) -> None:
        self.rank = PriorityPool("rank", 2)  # More would only take the interpreter lock from one another.
        self.read = PriorityPool("read", 4)
        self.write = PriorityPool("write", 4)  # for whatever may have to wait for the database's lock
        self.slow = PriorityPool("slow", 2)
