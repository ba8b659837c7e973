"""Maps that forget, so that memory does not grow with traffic."""

from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Expiring(Generic[K, V]):
    """Holds at most `size` items, each for `seconds`. When it is full, the oldest goes."""

    def __init__(self, size: int, seconds: float) -> None:
        self._size, self._seconds = size, seconds
        self._items: OrderedDict[K, tuple[float, V]] = OrderedDict()

    def get(self, key: K) -> V | None:
        item = self._items.get(key)
        return item[1] if item and item[0] > monotonic() else None

    def put(self, key: K, value: V, seconds: float | None = None) -> None:
        self._items[key] = (monotonic() + (self._seconds if seconds is None else seconds), value)
        self._items.move_to_end(key)
        self.prune()

    def pop(self, key: K) -> V | None:
        value = self.get(key)
        self._items.pop(key, None)
        return value

    def prune(self) -> None:
        now = monotonic()
        while self._items and (len(self._items) > self._size or next(iter(self._items.values()))[0] <= now):
            self._items.popitem(last=False)

    def __len__(self) -> int:
        return len(self._items)


class Limit(Generic[K]):
    """Allows each key so many events in any span of `seconds`."""

    def __init__(self, events: int, seconds: float = 60) -> None:
        self._events, self._seconds = events, seconds
        self._times: Expiring[K, list[float]] = Expiring(50_000, seconds)

    def wait(self, key: K) -> float:
        """Seconds until the key's next event is allowed."""
        times = self._times.get(key) or []
        return max(0.0, times[0] + self._seconds - monotonic()) if len(times) == self._events else 0.0

    def count(self, key: K) -> None:
        self._times.put(key, [*(self._times.get(key) or []), monotonic()][-self._events :])

    def allow(self, key: K) -> bool:
        """Counts the event, if it is allowed."""
        if self.wait(key):
            return False
        self.count(key)
        return True
