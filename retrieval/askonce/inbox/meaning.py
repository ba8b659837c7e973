"""Groups texts that mean the same, for the inbox and for drafts."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from math import log

import numpy as np

from askonce.semantic.encoder import Vectors, unit
from askonce.text.tokeniser import Analysis, function_terms

_WORD_BITS = 512
_BLOCK = 256


def word_points(analyses: Sequence[Analysis]) -> Vectors:
    """Tf-idf, projected on fixed random signs, so that a dot product is the cosine give or take 0.04."""
    bags = [dict.fromkeys(analysis.terms) for analysis in analyses]
    seen = Counter(term for bag in bags for term in bag)
    rows = {term: row for row, term in enumerate(seen)}
    digests = b"".join(hashlib.blake2b(term.encode()).digest() for term in seen)
    signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, _WORD_BITS).view(np.int8) * 2 - 1
    light = function_terms()
    weights = np.array(
        [log((len(bags) + 50) / times) * (0.25 if term in light else 1) for term, times in seen.items()], np.float32
    )
    points = np.zeros((len(bags), _WORD_BITS), np.float32)
    for point, bag in zip(points, bags, strict=True):
        found = [rows[term] for term in bag]
        point[:] = weights[found] @ signs[found]
    return unit(points)


def group(points: Vectors, labels: Sequence[int], threshold: float, clash: Callable[[int, int], bool]) -> list[int]:
    """For each point, the row of its group's first member. `labels` gives that for the points already placed."""
    labels = list(labels)
    leaders = list(dict.fromkeys(labels))
    slots = {leader: slot for slot, leader in enumerate(leaders)}
    sums, sizes = np.zeros_like(points), np.zeros(len(points), np.float32)
    for row, leader in enumerate(labels):
        sums[slots[leader]] += points[row]
        sizes[slots[leader]] += 1
    for row in range(len(labels), len(points)):
        scores = sums[: len(leaders)] @ points[row] / sizes[: len(leaders)]
        slot = int(scores.argmax()) if leaders else 0
        if not leaders or scores[slot] < threshold or clash(row, leaders[slot]):
            slot = len(leaders)
            leaders.append(row)
        sums[slot] += points[row]
        sizes[slot] += 1
        labels.append(leaders[slot])
    return labels
