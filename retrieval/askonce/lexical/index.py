"""One collection's postings in memory, and the exact search for the phrasings closest to a message."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askonce.lexical import weights
from askonce.lexical.sketch import LIGHT, term_id
from askonce.lexical.weights import Floats, Ints
from askonce.settings import Metric, Weighting
from askonce.store.postings import Postings
from askonce.text.tokeniser import function_terms

_COMMON = 16  # A term in more than one phrasing in this many is quicker to add to every row than posting by posting.
_MANY = 500  # postings; fewer are not worth an array of their own
_BAND = 64  # The top of the scores is found among the maxima of groups of this many.


class LexicalIndex:
    """A row is a phrasing's place in the collection. An index never changes: `updated` makes the next one."""

    def __init__(self, weighting: Weighting = "tfidf", metric: Metric = "cosine") -> None:
        self.weighting, self.metric = weighting, metric
        self.size = 0
        self._columns: dict[str, int] = {}
        self._ids: Ints = np.empty(0, np.uint32)  # each column's term, as sketches know it
        self._starts: Ints = np.zeros(1, np.intp)  # column c has the postings from _starts[c] up to _starts[c + 1]
        self._rows: Ints = np.empty(0, np.intp)
        self._counts: Floats = np.empty(0, np.float32)  # already weighted
        self._rarities: Floats = np.empty(0, np.float32)
        self._norms: Floats = np.empty(0, np.float32)
        self._impacts: Floats = np.empty(0, np.float32)  # what a posting adds for a message that has its term once
        self._spread: dict[int, Floats] = {}

    def updated(self, kept: NDArray[np.bool_], added_ids: Ints, added: Postings) -> Self:
        """Keeps the marked rows, in order, and appends a row for each of `added_ids`, which are sorted."""
        starts, rows, counts = self._starts, self._rows, self._counts
        if not kept.all():
            stays = kept[rows]
            starts = starts - np.flatnonzero(~stays).searchsorted(starts)
            rows, counts = (np.cumsum(kept) - 1)[rows[stays]], counts[stays]

        new = type(self)(self.weighting, self.metric)
        new.size = int(kept.sum()) + len(added_ids)
        fresh = [term for term in added.terms if term not in self._columns]
        new._columns = self._columns | {term: column for column, term in enumerate(fresh, len(self._columns))}
        new._ids = np.concatenate([self._ids, np.fromiter(map(term_id, fresh), np.uint32)])
        starts = np.pad(starts, (0, len(fresh)), "edge")

        columns = np.array([new._columns[term] for term in added.terms], np.intp).repeat(added.sizes)
        order = columns.argsort(kind="stable")
        added_rows = new.size - len(added_ids) + added_ids.searchsorted(added.phrasing_ids[order])
        places = starts[columns[order] + 1]
        new._rows = np.insert(rows, places, added_rows)
        new._counts = np.insert(counts, places, weights.by_count(added.counts[order], self.weighting))
        new._starts = starts + np.bincount(columns + 1, minlength=len(starts)).cumsum()
        new._weigh()
        return new

    def frequency(self, term: str) -> int:
        column = self._columns.get(term)
        return 0 if column is None else int(self._starts[column + 1] - self._starts[column])

    def frequencies(self, ids: Ints) -> Ints:
        known, frequencies = self._by_id
        places = known.searchsorted(ids)
        return np.asarray(frequencies.take(places, mode="clip") * (known.take(places, mode="clip") == ids))

    @cached_property
    def _by_id(self) -> tuple[Ints, Ints]:
        order = self._ids.argsort()
        return self._ids[order], np.diff(self._starts)[order]

    def rows_with(self, term: str) -> Ints:
        column = self._columns.get(term)
        return self._rows[:0] if column is None else self._rows[self._starts[column] : self._starts[column + 1]]

    def count_sharing(self, terms: Iterable[str]) -> int:
        """How many phrasings pass the filter."""
        shares = np.zeros(self.size, np.bool_)
        for term in terms:
            shares[self.rows_with(term)] = True
        return int(np.count_nonzero(shares))

    @cached_property
    def vocabulary(self) -> list[str]:
        present = np.diff(self._starts).tolist()
        return [term for term, size in zip(self._columns, present, strict=True) if size]

    def top(self, counts: Mapping[str, int], limit: int) -> dict[int, float]:
        """The closest of the rows that share a term with the message, best first, each with its similarity."""
        sums, norm = self._accumulate(counts)
        if self.metric == "cosine":
            rows = _near_the_top(sums, limit)
            scores = sums.take(rows) / norm
        else:
            rows = sums.nonzero()[0]
            norms = self._norms.take(rows)
            scores = weights.similarity(sums.take(rows) * norms, norm, norms, self.metric)
        order = (-scores).argsort(kind="stable")[:limit]
        return dict(zip(rows.take(order).tolist(), scores.take(order).tolist(), strict=True))

    def _accumulate(self, counts: Mapping[str, int]) -> tuple[Floats, float]:
        """For each row, its dot product with the message over its own norm; and the message's norm."""
        sums, squares = np.zeros(self._padded_size, np.float32), 0.0
        common = max(self.size // _COMMON, _MANY)
        for term, count in counts.items():
            repeats = 1.0 if count == 1 else weights.of_count(count, self.weighting)
            column = self._columns.get(term)
            if column is None:
                squares += (repeats * weights.unseen_rarity(self.size, self.weighting, term in function_terms())) ** 2
                continue
            squares += (repeats * self._rarities.item(column)) ** 2
            start, end = self._starts.item(column), self._starts.item(column + 1)
            impacts = self._for_every_row(column) if end - start > common else self._impacts[start:end]
            if count > 1:
                impacts = impacts * repeats
            if end - start > common:
                sums += impacts
            else:
                np.add.at(sums, self._rows[start:end], impacts)
        return sums, math.sqrt(squares)

    def _for_every_row(self, column: int) -> Floats:
        if column not in self._spread:
            span = slice(self._starts[column], self._starts[column + 1])
            impacts = np.zeros(self._padded_size, np.float32)
            impacts[self._rows[span]] = self._impacts[span]
            self._spread[column] = impacts
        return self._spread[column]

    @property
    def _padded_size(self) -> int:
        return self.size + -self.size % _BAND

    def _weigh(self) -> None:
        frequencies = np.diff(self._starts)
        self._rarities = weights.by_rarity(frequencies, self.size, self._ids & LIGHT, self.weighting)
        self._impacts = np.square(self._rarities).repeat(frequencies)
        self._impacts *= self._counts
        self._norms = np.zeros(self.size, np.float32)
        np.add.at(self._norms, self._rows, self._impacts * self._counts)
        np.sqrt(self._norms, out=self._norms)
        self._impacts /= self._norms.take(self._rows)


def _near_the_top(sums: Floats, limit: int) -> Ints:
    """Rows with a positive sum, among which are the `limit` highest. Those lie in the groups of the highest maxima."""
    groups = len(sums) // _BAND
    if groups <= limit:
        return sums.nonzero()[0]
    maxima = sums.reshape(_BAND, groups).max(axis=0)
    best = maxima.argpartition(-limit)[-limit:]
    rows: Ints = (np.arange(0, len(sums), groups)[:, None] + best).ravel()
    return rows.compress(sums.take(rows) >= max(maxima.item(best[0]), 1e-30))
