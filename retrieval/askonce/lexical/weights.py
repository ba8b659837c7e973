"""How much a term weighs, and how two weighted texts compare."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askonce.settings import Metric, Weighting
from askonce.text.tokeniser import function_terms

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

FUNCTION_WORD = 0.65  # the share of its weight that a function word keeps
_PADDING = 24  # phrasings; any one function word is in a third of them


def by_count(counts: Ints, weighting: Weighting) -> Floats:
    """The weight of a term that a text has `counts` times. It is 0 for none and 1 for one."""
    values = counts.astype(np.float32)
    if weighting == "count":
        return values
    present = np.minimum(values, 1)
    return present if weighting == "boolean" else present + np.log(np.maximum(values, 1))


@lru_cache(maxsize=256)
def of_count(count: int, weighting: Weighting) -> float:
    return float(by_count(np.array(count), weighting))


def by_rarity(frequencies: Ints, total: int, priors: Floats, weighting: Weighting) -> Floats:
    """The weight of a term that `frequencies` of `total` phrasings have.

    A small FAQ cannot show which words are common, so it is padded with imagined phrasings of ordinary text.
    That keeps every weight positive, and a term that the FAQ has never seen weighs the most.
    """
    if weighting != "tfidf":
        return np.ones(len(frequencies), np.float32)
    padded = frequencies + np.where(priors < 1, _PADDING / 3, 1)
    return np.asarray(priors * (1 + np.log((_PADDING + total) / padded)), np.float32)


@lru_cache(maxsize=4096)
def unseen_rarity(total: int, weighting: Weighting, prior: float = 1.0) -> float:
    return float(by_rarity(np.zeros(1, np.intp), total, np.array([prior]), weighting)[0])


def prior_of(term: str) -> float:
    return FUNCTION_WORD if term in function_terms() else 1.0


def priors_of(terms: Iterable[str]) -> Floats:
    return np.where(np.fromiter(map(function_terms().__contains__, terms), np.bool_), np.float32(FUNCTION_WORD), 1)


def similarity(dots: Floats, asked_norm: float, norms: Floats, metric: Metric) -> Floats:
    """Higher is closer. A distance is rescaled so that it equals the cosine when the two norms are equal."""
    if metric == "cosine":
        return dots / (asked_norm * norms)
    return 1 - distance(dots, asked_norm, norms) ** 2 / (2 * asked_norm**2)


def distance(dots: Floats, asked_norm: float, norms: Floats) -> Floats:
    return np.sqrt(np.maximum(asked_norm**2 + norms**2 - 2 * dots, 0))
