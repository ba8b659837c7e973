"""Writes that nobody waits for. Each commit waits for the disk, so they share one."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import ParamSpec

from askonce.store.database import Store
from askonce_bot.runtime.threads import Pool

P = ParamSpec("P")

_TOGETHER = 200  # writes in one transaction, so that a backlog does not keep other writers out
_MOST = 50_000  # writes held while another writer has the database; past that the oldest statistics are lost


class Batch:
    def __init__(self, store: Store, writer: Pool) -> None:
        self._store, self._writer = store, writer
        self._writes: deque[Callable[[], object]] = deque(maxlen=_MOST)

    def add(self, write: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._writes.append(partial(write, *args, **kwargs))

    async def flush(self) -> None:
        """Returns once everything added so far is committed."""
        await self._writer(self._commit)

    def _commit(self) -> None:
        for left in range(len(self._writes), 0, -_TOGETHER):
            with self._store.write():
                for _ in range(min(left, _TOGETHER)):
                    self._writes.popleft()()
