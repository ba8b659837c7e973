"""jieba's dictionary in 6 MB. As a dict of strings it takes 65."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

_RECENT = 16_384  # words


class WordCounts:
    """What jieba needs of a dict: each word's count, and 0 for a mere prefix of one. It keeps words as hashes."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        hashes, counts, previous = array("q"), array("i"), ""
        self.total = 0
        for line in lines:
            word, count, *_ = line.decode().split()
            self.total += int(count)
            if word[0].isascii():  # It is never looked up, and two ASCII letters hash like one Han character.
                continue
            for end in range(len(word) - 1, 0, -1):
                if previous.startswith(word[:end]):  # The file is mostly sorted, so most prefixes have just been added.
                    break
                hashes.append(hash(word[:end]))
                counts.append(0)
            hashes.append(hash(word))
            counts.append(int(count))
            previous = word
        order = np.lexsort([np.negative(counts), np.asarray(hashes)])  # A word goes before its like as a prefix.
        self._hashes, self._counts = np.take(hashes, order).data, np.take(counts, order).data
        self._added: dict[str, int] = {}
        self._count_of = lru_cache(maxsize=_RECENT)(self._find)

    def get(self, word: str, default: int | None = None) -> int | None:
        count = self._count_of(word)
        return default if count is None else count

    def __contains__(self, word: str) -> bool:
        return self._count_of(word) is not None

    def __getitem__(self, word: str) -> int:
        if (count := self._count_of(word)) is None:
            raise KeyError(word)
        return count

    def __setitem__(self, word: str, count: int) -> None:
        self._added[word] = count
        self._count_of.cache_clear()

    def _find(self, word: str) -> int | None:
        if word in self._added:
            return self._added[word]
        at = bisect_left(self._hashes, hash(word))
        return self._counts[at] if at < len(self._hashes) and self._hashes[at] == hash(word) else None
