"""Finds the few phrasings of a large collection that could be the closest, by adding up a byte for each posting.

The byte is what the posting adds to a score, rounded up to whole steps. So no sum is ever below the score.
"""

import numpy as np

from askonce.lexical.tables import Table
from askonce.lexical.weights import Floats, Ints

_STEPS = 50  # in the most that one posting can add
_COMMON = 32  # A term in more than one phrasing in this many is quicker to add to every row than posting by posting.
_BAND = 64  # The top of the sums is found among the maxima of groups of this many.


class Sums:
    def __init__(self, sums: Ints, firsts: Ints) -> None:
        self._sums, self._firsts = sums, firsts
        self._maxima = np.maximum.reduce(sums.reshape(_BAND, -1))

    def reached_by(self, count: int) -> int:
        """A sum that at least so many rows have."""
        maxima = self._maxima.astype(np.int32)
        maxima.partition(-count)
        return int(maxima[-count])

    def rows_from(self, least: int) -> Ints:
        rows: Ints = (self._firsts + (self._maxima >= least).nonzero()[0]).ravel()
        return rows.compress(self._sums.take(rows) >= least)


class Ceilings:
    def __init__(self, postings: Table, size: int, scores: Floats, largest: float) -> None:
        """`size` counts the rows. `scores`, which it overwrites, says what each posting adds: `largest` at most."""
        self.step = largest / _STEPS
        self._starts, self._rows = postings.starts.data, postings.places
        self._steps = np.ceil(np.divide(scores, self.step, out=scores), out=scores).astype(np.uint8)
        self._size = size + -size % _BAND
        self._firsts = np.arange(0, self._size, self._size // _BAND)[:, None]  # the rows of the first group
        self._spread: dict[int, Ints] = {}

    def sums(self, columns: list[int], most: float) -> Sums:
        """Over these terms, which may repeat. Before rounding, no row comes to more than `most`."""
        sums = np.zeros(self._size, np.min_scalar_type(int(most / self.step) + len(columns)))
        rows, steps, common = [], [], self._size // _COMMON
        for column in columns:
            start, end = self._starts[column], self._starts[column + 1]
            if end - start > common:
                sums += self._for_every_row(column)
            else:
                rows.append(self._rows[start:end])
                steps.append(self._steps[start:end])
        if rows:
            np.add.at(sums, np.concatenate(rows), np.concatenate(steps, dtype=sums.dtype))
        return Sums(sums, self._firsts)

    def _for_every_row(self, column: int) -> Ints:
        if column not in self._spread:
            span = slice(self._starts[column], self._starts[column + 1])
            steps = np.zeros(self._size, np.uint8)
            steps[self._rows[span]] = self._steps[span]
            self._spread[column] = steps
        return self._spread[column]
