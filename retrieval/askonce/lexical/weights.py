"""How much a term weighs, and how two weighted texts compare."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askonce.settings import Metric, Weighting

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

_PADDING = 24  # phrasings
# For a content word, and for a function word: the share of its weight that it keeps, and how much padding has it.
_PRIORS, _PADS = np.array([1, 0.65]), np.array([1, _PADDING / 3])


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


def by_rarity(frequencies: Ints, total: int, light: Ints, weighting: Weighting) -> Floats:
    """The weight of a term that `frequencies` of `total` phrasings have. `light` is 1 for a function word.

    A small FAQ cannot show which words are common, so it is padded with imagined phrasings of ordinary text.
    That keeps every weight positive, and a term that the FAQ has never seen weighs the most.
    """
    if weighting != "tfidf":
        return np.ones(len(frequencies), np.float32)
    padded = frequencies + _PADS.take(light)
    return np.asarray(_PRIORS.take(light) * (1 + np.log((_PADDING + total) / padded)), np.float32)


@lru_cache(maxsize=4096)
def unseen_rarity(total: int, weighting: Weighting, light: bool = False) -> float:
    return float(by_rarity(np.zeros(1, np.intp), total, np.array([light], np.intp), weighting)[0])


def similarity(dots: Floats, asked_norm: float, norms: Floats, metric: Metric) -> Floats:
    """Higher is closer. A distance is rescaled so that it equals the cosine when the two norms are equal."""
    if metric == "cosine":
        return dots / (asked_norm * norms)
    return 1 - distance(dots, asked_norm, norms) ** 2 / (2 * asked_norm**2)


def distance(dots: Floats, asked_norm: float, norms: Floats) -> Floats:
    return np.sqrt(np.maximum(asked_norm**2 + norms**2 - 2 * dots, 0))
