"""A sparse table. An index has one with a line for each term, and one with a line for each phrasing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askonce.lexical.weights import Floats, Ints


@dataclass(frozen=True, slots=True)
class Table:
    """Line `i` has the cells from `starts[i]` up to `starts[i + 1]`. A cell has a place in its line, and a value."""

    starts: Ints
    places: Ints
    values: Floats

    @classmethod
    def empty(cls, places: type[np.integer]) -> Self:
        return cls(np.zeros(1, np.intp), np.empty(0, places), np.empty(0, np.float32))

    @property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def keeping_lines(self, kept: NDArray[np.bool_]) -> Self:
        sizes = self.sizes
        stays = kept.repeat(sizes)
        return type(self)(np.concatenate([[0], sizes[kept].cumsum()]), self.places[stays], self.values[stays])

    def keeping_places(self, kept: NDArray[np.bool_]) -> Self:
        """The places that stay are numbered afresh."""
        stays = kept.take(self.places)
        starts = self.starts - np.flatnonzero(~stays).searchsorted(self.starts)
        return type(self)(starts, (kept.cumsum() - 1).take(self.places[stays]), self.values[stays])

    def with_cells(self, size: int, lines: Ints, places: Ints, values: Floats) -> Self:
        """With `size` lines, and these cells at the ends of theirs."""
        starts = self.starts.take(np.arange(size + 1), mode="clip")
        order = lines.argsort(kind="stable")
        ends = starts.take(lines.take(order) + 1)
        return type(self)(
            starts + np.bincount(lines + 1, minlength=size + 1).cumsum(),
            np.insert(self.places, ends, places.take(order)),
            np.insert(self.values, ends, values.take(order)),
        )

    def sum_of(self, lines: Ints, weights: Floats) -> Floats:
        """For each place, up to the last that has a cell, the weighted sum of these lines."""
        cells, sizes, _ = self._cells_of(lines)
        return np.asarray(np.bincount(self.places.take(cells), self.values.take(cells) * weights.repeat(sizes)))

    def products(self, lines: Ints, vector: Floats) -> Floats:
        """The dot product of each of these lines, none of them empty, with a vector over the places."""
        cells, _, firsts = self._cells_of(lines)
        return np.add.reduceat(vector.take(self.places.take(cells)) * self.values.take(cells), firsts)

    def places_in(self, lines: Ints) -> tuple[Ints, Ints]:
        """Returns the places of these lines' cells, and the offset of each line among them."""
        cells, _, firsts = self._cells_of(lines)
        return self.places.take(cells), firsts

    def _cells_of(self, lines: Ints) -> tuple[Ints, Ints, Ints]:
        """Returns a CSR matrix of these lines: cell numbers, row lengths and row offsets."""
        starts = self.starts.take(lines)
        sizes = self.starts[1:].take(lines) - starts
        firsts = sizes.cumsum() - sizes
        cells = (starts - firsts).repeat(sizes)
        cells += np.arange(len(cells))
        return cells, sizes, firsts
