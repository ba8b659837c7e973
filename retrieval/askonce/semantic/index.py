"""One collection's vectors in memory, and the search for the nearest."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askonce.lexical.weights import Ints
from askonce.semantic.embedding import Packed

_SCANNED = 1024  # Up to this many rows are compared in full.
_SHORTLIST = 384  # Past that, this many are first picked by the signs of their dimensions alone.
_SPARE = 64  # An index that grows leaves room for one more row in this many.


@dataclass(frozen=True, slots=True)
class VectorIndex:
    """Its rows are those of the lexical index, or the first of them while the newest still lack their vectors."""

    vectors: Packed
    signs: NDArray[np.uint64]  # a column for each row, so that each word of bits is contiguous
    sums: Ints  # over all rows
    # `vectors` is the start of this array, if there is one. Only the first index to be extended may write after it.
    _room: list[Packed] = field(default_factory=list)

    @classmethod
    def of(cls, vectors: Packed) -> Self:
        return cls(vectors, _signs(vectors), vectors.sum(axis=0, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.vectors)

    def extended(self, vectors: Packed) -> Self:
        added = self.of(vectors)
        if not len(self):
            return added
        size = len(self) + len(vectors)
        room = self._room.pop() if self._room else self.vectors
        if len(room) < size:  # Copying 100,000 rows takes longer than all the rest of adding an entry.
            room = np.empty((size + size // _SPARE, vectors.shape[1]), np.int8)
            room[: len(self)] = self.vectors
        room[len(self) : size] = vectors
        return replace(
            self,
            vectors=room[:size],
            _room=[room],
            signs=np.concatenate([self.signs, added.signs], axis=1),
            sums=self.sums + added.sums,
        )

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        if kept.all():
            return self
        gone = self.of(self.vectors[~kept])
        size = int(kept.sum())
        room = np.empty_like(self.vectors)
        self.vectors.take(kept.nonzero()[0], axis=0, out=room[:size], mode="clip")  # Any other mode copies twice.
        return replace(
            self,
            vectors=room[:size],
            _room=[room],
            signs=self.signs.compress(kept, axis=1),
            sums=self.sums - gone.sums,
        )

    def nearest(self, asked: Packed, limit: int, among: Ints | None = None) -> dict[int, float]:
        """Rows, nearest first, and a figure for each that orders them across collections."""
        if (len(self) if among is None else len(among)) > _SCANNED:
            signs = self.signs if among is None else self.signs[:, among]
            differences = np.zeros(signs.shape[1], np.uint16)
            for word, asked_word in zip(signs, _signs(asked[None]), strict=True):
                differences += np.bitwise_count(word ^ asked_word)
            cut = np.partition(differences, _SHORTLIST)[_SHORTLIST]
            shortlist = np.flatnonzero(differences <= cut)
            shortlist = shortlist[differences[shortlist].argsort(kind="stable")[:_SHORTLIST]]
            among = shortlist if among is None else among[shortlist]
        vectors = self.vectors if among is None else self.vectors[among]
        dots = np.vecdot(vectors.astype(np.float32), asked.astype(np.float32))
        order = (-dots).argsort()[:limit]
        return dict(zip((order if among is None else among[order]).tolist(), dots[order].tolist(), strict=True))


def _signs(vectors: Packed) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=1)
    return np.ascontiguousarray(np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64).T)
