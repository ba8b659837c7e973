"""Writes that no member's reply may wait for. Each commit waits for the disk, so they share one: a group commit."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import ParamSpec

from askonce.errors import AskonceError
from askonce.store.database import Store
from askonce_bot.desk.refusal import log_bug
from askonce_bot.desk.throttling import Limit

logger = logging.getLogger(__name__)

P = ParamSpec("P")
Write = tuple[Callable[[], object], Future[bool]]

_TOGETHER = 200  # writes in one transaction, so that a backlog does not keep other writers out
_MOST = 50_000  # writes held while another writer has the database; further ones fail


class Batch:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._writes: deque[Write] = deque()
        self._thread = ThreadPoolExecutor(1, "askonce-batch")  # One thread keeps the writes in order.
        self._next: Future[None] | None = None
        self._complaints: Limit[str] = Limit(1)

    def add(self, write: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> Future[bool]:
        """Returns at once. After the next commit, the future says whether the write succeeded."""
        written: Future[bool] = Future()
        written.set_running_or_notify_cancel()  # Whoever stops waiting for it does not cancel it.
        if len(self._writes) < _MOST:
            self._writes.append((partial(write, *args, **kwargs), written))
        else:
            written.set_result(False)
        return written

    def start(self) -> Future[None]:
        """Has everything added so far committed, and returns at once."""
        commit = self._next
        if commit is None or commit.running() or commit.done():
            commit = self._next = self._thread.submit(self._drain)
        return commit

    def flush(self) -> None:
        """Never call it inside a transaction, which it would wait for."""
        self.start().result()

    def _drain(self) -> None:
        for left in range(len(self._writes), 0, -_TOGETHER):
            self._commit([self._writes.popleft() for _ in range(min(left, _TOGETHER))])

    def _commit(self, writes: list[Write]) -> None:
        """If they fail together, each is tried alone."""
        try:
            with self._store.write():
                for write, _ in writes:
                    write()
        except Exception as error:
            if len(writes) > 1:
                for one in writes:
                    self._commit([one])
                return
            if not isinstance(error, AskonceError):
                log_bug(error)
            elif self._complaints.allow(str(error)):
                logger.warning("%s", error)
            writes[0][1].set_result(False)
        else:
            for _, written in writes:
                written.set_result(True)
