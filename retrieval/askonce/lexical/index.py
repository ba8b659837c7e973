"""One collection's postings in memory, and the exact search for the phrasings closest to a message."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askonce.lexical import weights
from askonce.lexical.ceilings import Ceilings
from askonce.lexical.sketch import LIGHT, term_id
from askonce.lexical.tables import Table
from askonce.lexical.weights import Floats, Ints
from askonce.settings import Metric, Weighting
from askonce.text.tokeniser import function_terms

_SUMMED = 500  # With no more rows than this for each one wanted, every posting of the message's terms is scored.
_MARGIN = 3  # steps; about what rounding up adds to the score of a close phrasing


@dataclass(frozen=True, slots=True)
class Postings:
    """`sizes[i]` consecutive places of `text_ids` and `counts` belong to `terms[i]`."""

    terms: list[str]
    sizes: NDArray[np.int64]
    text_ids: NDArray[np.int64]
    counts: NDArray[np.int64]


class _Asked(NamedTuple):
    weights: dict[int, float]  # for each column: what one of its weighted counts adds to the dot product
    again: list[int]  # columns, once for each repeat, with the weight of the repeats rounded up
    norm: float


class LexicalIndex:
    """A row is a text's place in the collection. An index never changes: `updated` makes the next one."""

    def __init__(self, weighting: Weighting = "tfidf", metric: Metric = "cosine") -> None:
        self.weighting, self.metric = weighting, metric
        self.size = 0
        self._columns: dict[str, int] = {}
        self._ids: Ints = np.empty(0, np.uint32)  # each column's term, as sketches know it
        self._postings, self._phrasings = Table.empty(np.intp), Table.empty(np.int32)  # The counts are weighted.
        self._rarities: Floats = np.empty(0, np.float32)
        self._norms: Floats = np.empty(0, np.float32)

    def updated(self, kept: NDArray[np.bool_], added_ids: Ints, added: Postings) -> Self:
        """Keeps the marked rows, in order, and appends a row for each of `added_ids`, which are sorted."""
        new = type(self)(self.weighting, self.metric)
        new.size = int(kept.sum()) + len(added_ids)
        fresh = [term for term in added.terms if term not in self._columns]
        new._columns = self._columns | {term: column for column, term in enumerate(fresh, len(self._columns))}
        new._ids = np.concatenate([self._ids, np.fromiter(map(term_id, fresh), np.uint32)])

        postings, phrasings = self._postings, self._phrasings
        if not kept.all():
            postings, phrasings = postings.keeping_places(kept), phrasings.keeping_lines(kept)
        columns = np.array([new._columns[term] for term in added.terms], np.intp).repeat(added.sizes)
        rows = new.size - len(added_ids) + added_ids.searchsorted(added.text_ids)
        counts = weights.by_count(added.counts, self.weighting)
        new._postings = postings = postings.with_cells(len(new._columns), columns, rows, counts)
        new._phrasings = phrasings.with_cells(new.size, rows, columns, counts)

        new._rarities = weights.by_rarity(postings.sizes, new.size, new._ids & LIGHT, self.weighting)
        new._norms = np.zeros(new.size, np.float32)
        np.add.at(new._norms, postings.places, np.square(new._rarities.repeat(postings.sizes) * postings.values))
        np.sqrt(new._norms, out=new._norms)
        return new

    def frequency(self, term: str) -> int:
        column, starts = self._columns.get(term), self._postings.starts
        return 0 if column is None else starts.item(column + 1) - starts.item(column)

    def known(self, terms: Iterable[str]) -> set[str]:
        return {term for term in self._columns.keys() & terms if self.frequency(term)}

    def frequencies(self, ids: Ints) -> Ints:
        known, frequencies = self._by_id
        places = known.searchsorted(ids)
        return np.asarray(frequencies.take(places, mode="clip") * (known.take(places, mode="clip") == ids))

    def rows_with(self, term: str) -> Ints:
        column, starts, rows = self._columns.get(term), self._postings.starts, self._postings.places
        return rows[:0] if column is None else rows[starts[column] : starts[column + 1]]

    def count_sharing(self, terms: Iterable[str]) -> int:
        """How many phrasings pass the filter."""
        shares = np.zeros(self.size, np.bool_)
        for term in terms:
            shares[self.rows_with(term)] = True
        return int(np.count_nonzero(shares))

    @cached_property
    def vocabulary(self) -> list[str]:
        return [term for term, size in zip(self._columns, self._postings.sizes.tolist(), strict=True) if size]

    def top(self, counts: Mapping[str, int], limit: int) -> dict[int, float]:
        """The closest of the rows that share a term with the message, best first, each with its similarity."""
        asked = self._weigh(counts)
        if not asked.weights:
            return {}
        if self.size > _SUMMED * limit and self.metric == "cosine":
            return self._top_of_many(asked, limit)
        dots = self._postings.sum_of(np.array([*asked.weights]), np.array([*asked.weights.values()]))
        rows = dots.nonzero()[0]
        return _best(rows, weights.similarity(dots.take(rows), asked.norm, self._norms.take(rows), self.metric), limit)

    def similarities(self, counts: Mapping[str, int], rows: Ints) -> Floats:
        """Of each of these rows with the message."""
        asked = self._weigh(counts)
        dots = self._phrasings.products(rows, self._as_vector(asked))
        return weights.similarity(dots, asked.norm, self._norms.take(rows), self.metric).clip(0)

    def ids_in(self, rows: Ints) -> list[list[int]]:
        """The ids of each of these rows' terms."""
        places, starts = self._phrasings.places_in(rows)
        ids = self._ids.take(places).tolist()
        return [ids[start:end] for start, end in pairwise([*starts.tolist(), len(ids)])]

    def _as_vector(self, asked: _Asked) -> Floats:
        vector = np.zeros(len(self._ids), np.float32)
        vector.put([*asked.weights], [*asked.weights.values()])
        return vector

    def _weigh(self, counts: Mapping[str, int]) -> _Asked:
        found, again, squares = {}, [], 0.0
        for term, count in counts.items():
            repeats = 1.0 if count == 1 else weights.of_count(count, self.weighting)
            column = self._columns.get(term)
            if column is None:
                rarity = weights.unseen_rarity(self.size, self.weighting, term in function_terms())
            else:
                rarity = self._rarities.item(column)
                found[column] = repeats * rarity * rarity
                if count > 1:
                    again += [column] * (math.ceil(repeats) - 1)
            squares += (repeats * rarity) ** 2
        return _Asked(found, again, math.sqrt(squares))

    def _top_of_many(self, asked: _Asked, limit: int) -> dict[int, float]:
        """Scores the rows with the highest ceilings, and more of them if one that was left out might be closer."""
        vector = self._as_vector(asked)
        most = asked.norm + sum(map(self._rarities.item, asked.again))  # that a row can score, with repeats rounded up
        sums = self._ceilings.sums([*asked.weights, *asked.again], most)
        least = max(sums.reached_by(limit) - _MARGIN, 1)
        while True:
            rows = sums.rows_from(least)
            best = _best(rows, self._phrasings.products(rows, vector) / (self._norms.take(rows) * asked.norm), limit)
            beaten_from = int(min(best.values()) * asked.norm / self._ceilings.step) + 1 if len(best) == limit else 1
            if least <= beaten_from:
                return best
            least = beaten_from

    @cached_property
    def _ceilings(self) -> Ceilings:
        postings = self._postings
        scores = np.square(self._rarities).repeat(postings.sizes)
        scores *= postings.values
        scores /= self._norms.take(postings.places)
        return Ceilings(postings, self.size, scores, weights.unseen_rarity(self.size, self.weighting))

    @cached_property
    def _by_id(self) -> tuple[Ints, Ints]:
        order = self._ids.argsort()
        return self._ids[order], self._postings.sizes[order]


def _best(rows: Ints, scores: Floats, limit: int) -> dict[int, float]:
    order = (-scores).argsort(kind="stable")[:limit]
    return dict(zip(rows.take(order).tolist(), scores.take(order).tolist(), strict=True))
