"""How often one person may be served. All of it is in memory, and bounded."""

import threading
from collections.abc import Hashable
from time import monotonic
from typing import Generic, TypeVar

from cachetools import TTLCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MINUTE, HOUR, DAY = 60, 3_600, 86_400  # seconds
KEEPS_OUT = 30 * MINUTE  # for which the bot leaves a private conversation to the person who has written in it

Member = tuple[int, int]  # a chat's id and a sender's

_PRIVATE_REPLIES = 20  # a minute; there a member troubles nobody else


class Expiring(Generic[K, V]):
    """A TTL cache that threads may share."""

    def __init__(self, size: int, seconds: float) -> None:
        self._cache: TTLCache[K, V] = TTLCache(size, seconds, monotonic)
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._cache.get(key)

    def put(self, key: K, value: V) -> None:
        with self._lock:
            self._cache[key] = value

    def drop(self, key: K) -> None:
        with self._lock:
            self._cache.pop(key, None)


class Limit(Generic[K]):
    """Allows each key so many events in any span of `seconds`: a sliding window."""

    def __init__(self, events: int, seconds: float = MINUTE) -> None:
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


class Limits:
    def __init__(self, replies: int) -> None:
        self.requests: Limit[Member] = Limit(max(40, 2 * replies))
        self.refusals: Limit[Member] = Limit(max(_PRIVATE_REPLIES, replies))
        self.offers: Limit[Member] = Limit(replies)  # unasked ones, which must not use up a member's answers
        self._group_replies: Limit[Member] = Limit(replies)
        self._private_replies: Limit[Member] = Limit(max(_PRIVATE_REPLIES, replies))

    def may_reply(self, member: Member) -> bool:
        """Counts the reply, if the member has not had too many."""
        chat_id, sender_id = member
        return (self._private_replies if chat_id == sender_id > 0 else self._group_replies).allow(member)
