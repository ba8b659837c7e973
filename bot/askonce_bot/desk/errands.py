"""Work that waits for someone else's server, perhaps for minutes."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future


class Errands:
    """Each has a daemon thread. In a pool, one slow server would hold up other work, and the end of the process."""

    def __init__(self) -> None:
        self._running: dict[Hashable, Future[None]] = {}

    def start(self, key: Hashable, work: Callable[[], None]) -> Future[None] | None:
        """Returns at once: None, and nothing is started, while an errand with this key is running."""
        done: Future[None] = Future()
        if self._running.setdefault(key, done) is not done:
            return None
        threading.Thread(target=self._run, args=(key, work, done), name="askonce-errand", daemon=True).start()
        return done

    def abandon(self) -> None:
        """Cancels the futures. The threads end with the process, and a transaction that is cut short stores nothing."""
        for done in list(self._running.values()):
            done.cancel()

    def _run(self, key: Hashable, work: Callable[[], None], done: Future[None]) -> None:
        failure = None
        try:
            work()
        except Exception as error:
            failure = error
        del self._running[key]
        if not done.set_running_or_notify_cancel():
            return
        if failure:
            done.set_exception(failure)
        else:
            done.set_result(None)
