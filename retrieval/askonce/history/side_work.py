"""A second thread for long work, which reports its progress only while it is waited for, and stops when told."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Self, TypeVar

from askonce.progress import Progress

T = TypeVar("T")


class SideWork:
    """Jobs run one at a time, in order. They must call `progress` often: that is where Ctrl-C reaches them."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._pool = ThreadPoolExecutor(1)
        self._is_awaited = False
        self._is_over = False

    def start(self, job: Callable[[], T]) -> Future[T]:
        return self._pool.submit(job)

    def wait_for(self, job: Future[T]) -> T:
        self._is_awaited = True
        try:
            return job.result()
        finally:
            self._is_awaited = False

    def progress(self, task: str, done: int, total: int) -> None:
        if self._is_over:
            raise CancelledError
        if self._is_awaited:
            self._progress(task, done, total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_over = True
        self._pool.shutdown(cancel_futures=True)
