"""Keeps the database and the ranking off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Pool:
    def __init__(self, name: str, size: int) -> None:
        self._executor = ThreadPoolExecutor(size, f"askonce-{name}")

    async def __call__(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, partial(function, *args, **kwargs))


class Threads:
    """Separate pools, so that a member's question never queues behind a write or a file."""

    def __init__(self) -> None:
        self.rank = Pool("rank", 2)  # More would only take the interpreter lock from one another.
        self.read = Pool("read", 4)
        self.write = Pool("write", 1)  # One thread keeps the writes in order.
        self.slow = Pool("slow", 2)
