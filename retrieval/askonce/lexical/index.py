"""One collection's postings in memory, and the exact search for the phrasings closest to a message."""

import math
import threading
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askonce.lexical import weights
from askonce.lexical.weights import Floats, Ints
from askonce.settings import Metric, Weighting
from askonce.store.postings import Postings

_LONG = 24  # A term in more than one phrasing in this many has long postings, which a search tries to skip.
_SHORT = 500  # Postings up to this length cost less to read than to skip.
_LIKELY_FLOOR = 0.45  # A first guess at the lowest cosine that will be returned. It affects only the speed.


class _Term(NamedTuple):
    weight: float  # in the message
    column: int
    size: int


class LexicalIndex:
    """A row is a phrasing's place in the collection. An index never changes: `updated` makes the next one."""

    def __init__(self, weighting: Weighting = "tfidf", metric: Metric = "cosine") -> None:
        self.weighting, self.metric = weighting, metric
        self.size = 0
        self._columns: dict[str, int] = {}
        self._priors: Floats = np.empty(0, np.float32)
        self._starts: Ints = np.zeros(1, np.intp)  # column c has the postings from _starts[c] up to _starts[c + 1]
        self._rows: Ints = np.empty(0, np.intp)
        self._counts: Floats = np.empty(0, np.float32)  # already weighted
        self._rarities: Floats = np.empty(0, np.float32)
        self._norms: Floats = np.empty(0, np.float32)
        self._spread_out: dict[int, Floats] = {}
        self._summing = threading.Lock()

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
        new._priors = np.concatenate([self._priors, weights.priors_of(fresh)])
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

    def frequencies(self, terms: Iterable[str]) -> Ints:
        columns = np.array([self._columns.get(term, -1) for term in terms], np.intp)
        return np.where(columns < 0, 0, self._starts[columns + 1] - self._starts[columns])

    def rows_with(self, term: str) -> Ints:
        column = self._columns.get(term)
        return self._rows[:0] if column is None else self._postings(column)[0]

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
        """The closest of the rows that share a term with the message, best first, each with its similarity.

        A row with none but the skipped terms has a cosine of at most the norm of those terms in the message.
        So once `limit` rows lie above that bound, the skipped postings cannot change the result.
        """
        terms, norm = self._weigh_message(counts)
        floor = _LIKELY_FLOOR if self.metric == "cosine" else 0.0
        while True:
            read, skipped, bound = self._split(terms, floor * norm)
            found = self._best(read, skipped, norm, limit) if read else {}
            floor = min(found.values()) if len(found) == limit else 0.0
            if not skipped or bound <= floor * norm:
                return found

    def _weigh(self) -> None:
        frequencies = np.diff(self._starts)
        self._rarities = weights.by_rarity(frequencies, self.size, self._priors, self.weighting)
        squares = self._rarities.repeat(frequencies)
        squares *= self._counts
        squares *= squares
        self._norms = np.zeros(self.size, np.float32)
        np.add.at(self._norms, self._rows, squares)
        np.sqrt(self._norms, out=self._norms)

    def _weigh_message(self, counts: Mapping[str, int]) -> tuple[list[_Term], float]:
        """The terms that have postings, and the norm of all the terms."""
        terms, squares = [], 0.0
        for term, count in counts.items():
            weight = 1.0 if count == 1 else float(weights.by_count(np.array(count), self.weighting))
            column = self._columns.get(term)
            if column is None:
                weight *= weights.unseen_rarity(self.size, self.weighting, weights.prior_of(term))
            else:
                weight *= self._rarities.item(column)
                if size := self._starts.item(column + 1) - self._starts.item(column):
                    terms.append(_Term(weight, column, size))
            squares += weight * weight
        return terms, math.sqrt(squares)

    def _split(self, terms: list[_Term], allowed: float) -> tuple[list[_Term], list[_Term], float]:
        """The terms to read, the terms to skip, and the norm of the skipped ones, which stays within `allowed`."""
        read, skipped, squares = [], [], 0.0
        long = max(_SHORT, self.size // _LONG)
        for term in sorted(terms):
            if term.size > long and math.sqrt(squares + term.weight**2) <= allowed:
                skipped.append(term)
                squares += term.weight**2
            else:
                read.append(term)
        return read, skipped, math.sqrt(squares)

    def _best(self, read: list[_Term], skipped: list[_Term], norm: float, limit: int) -> dict[int, float]:
        postings = [self._postings(term.column) for term in read]
        rows = np.concatenate([rows for rows, _ in postings])
        dots = np.concatenate([counts * self._gain(term) for (_, counts), term in zip(postings, read, strict=True)])
        if len(read) > 1:
            with self._summing:
                self._sums[rows] = 0
                np.add.at(self._sums, rows, dots)
                dots = self._sums.take(rows)
        for term in skipped:
            dots += self._counts_by_row(term.column).take(rows) * self._gain(term)
        scores = weights.similarity(dots, norm, self._norms.take(rows), self.metric)
        enough = limit * len(read)  # A row is listed once for each of its terms.
        if len(rows) > enough:
            chosen = scores.argpartition(-enough)[-enough:]
            rows, scores = rows.take(chosen), scores.take(chosen)
        order = np.lexsort((rows, -scores))
        best = dict(zip(rows.take(order).tolist(), scores.take(order).tolist(), strict=True))
        return dict(list(best.items())[:limit])

    def _gain(self, term: _Term) -> float:
        return term.weight * float(self._rarities.item(term.column))

    def _postings(self, column: int) -> tuple[Ints, Floats]:
        start, end = self._starts.item(column), self._starts.item(column + 1)
        return self._rows[start:end], self._counts[start:end]

    def _counts_by_row(self, column: int) -> Floats:
        """A skipped term's count in every row, so that it can be looked up for the rows that other terms found."""
        if column not in self._spread_out:
            rows, counts = self._postings(column)
            spread = np.zeros(self.size, np.float32)
            spread[rows] = counts
            self._spread_out[column] = spread
        return self._spread_out[column]

    @cached_property
    def _sums(self) -> Floats:
        return np.empty(self.size, np.float32)
