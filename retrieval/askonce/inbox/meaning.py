"""Groups texts that mean the same, for the inbox and for drafts."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from math import log, sqrt

import numpy as np

from askonce.conflicts import Guard
from askonce.inbox import anchors
from askonce.knowledge_base import KnowledgeBase
from askonce.semantic.encoder import Encoder, Vectors, unit
from askonce.text.normalise import HAN, normalise
from askonce.text.tokeniser import Analysis, function_terms

SAME = 0.7  # the least mean similarity to a group's members

_WORD_SHARE = 0.35  # of the similarity, when there are sentence vectors too
_WORD_REWORDING = 0.7  # the tf-idf cosine of a close rewording
_FUNCTION_WEIGHT = 0.3
_OWN_CENTRE = 0.7  # below 1, so that a flood of one question still forms a group
_SIGNS = 512  # the bits of a BLAKE2b digest
_BLOCK = 256  # points compared in one matrix product

_scales: dict[tuple[str, object], tuple[Vectors, float]] = {}  # for each model and language


def encoder_of(kb: KnowledgeBase) -> Encoder | None:
    return kb.model.encoder() if kb.settings.ranker == "hybrid" else None


def guard_of(kb: KnowledgeBase, collection: str) -> Guard:
    return Guard(kb.tokeniser, [*kb.settings.opposites, *kb.lessons.pairs("opposite", collection=collection)])


class Meanings:
    """Texts as points. With any model, a dot product is about 0 for unrelated texts and 1 for a close rewording."""

    def __init__(
        self, analyses: Sequence[Analysis], encoder: Encoder | None = None, vectors: Vectors | None = None
    ) -> None:
        """`vectors` are the encoder's, a row for each text."""
        self._analyses = analyses
        self.points = _word_points(analyses) / np.float32(sqrt(_WORD_REWORDING))
        if encoder is not None and vectors is not None:
            sentences = _sentence_points(analyses, encoder, vectors)
            self.points = np.hstack([self.points * sqrt(_WORD_SHARE), sentences * sqrt(1 - _WORD_SHARE)])

    def group(
        self,
        guard: Guard,
        placed: Sequence[int] = (),
        *,
        threshold: float = SAME,
        apart: Callable[[int, int], bool] | None = None,
    ) -> list[int]:
        """For each text, the position of its group's first text. `placed` gives that for the texts at the start.

        Each further text joins the group that it is closest to on average, or starts one. Nothing ever moves, so a
        group keeps its identity. Opposites stay apart, and so do the pairs that `apart` names.
        """
        labels, leaders = list(placed), list(dict.fromkeys(placed))
        slots = {leader: slot for slot, leader in enumerate(leaders)}
        sums, sizes = np.zeros_like(self.points), np.zeros(len(self.points), np.float32)
        for row, leader in enumerate(placed):
            sums[slots[leader]] += self.points[row]
            sizes[slots[leader]] += 1

        def choose(row: int, scores: Vectors) -> int:
            close = np.flatnonzero(scores >= threshold)
            for slot in close[np.argsort(-scores[close], kind="stable")]:
                leader = leaders[slot]
                if not (apart and apart(row, leader)) and not guard.conflict(
                    self._analyses[row], self._analyses[leader]
                ):
                    return int(slot)
            leaders.append(row)
            return len(leaders) - 1

        for start in range(len(placed), len(self.points), _BLOCK):
            block = self.points[start : start + _BLOCK]
            totals, among = block @ sums[: len(leaders) + len(block)].T, block @ block.T
            for at, point in enumerate(block):
                slot = choose(start + at, totals[at, : len(leaders)] / sizes[: len(leaders)])
                totals[:, slot] += among[at]
                sums[slot] += point
                sizes[slot] += 1
                labels.append(leaders[slot])
        return labels


def _word_points(analyses: Sequence[Analysis]) -> Vectors:
    """Tf-idf, projected on fixed random signs, so that a dot product is the cosine give or take 0.04."""
    bags = [dict.fromkeys(analysis.terms) for analysis in analyses]
    seen = Counter(term for bag in bags for term in bag)
    rows = {term: row for row, term in enumerate(seen)}
    digests = b"".join(hashlib.blake2b(term.encode()).digest() for term in seen)
    signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, _SIGNS).view(np.int8) * 2 - 1
    # Smoothed, since in a handful of questions a frequent word is their subject and not filler.
    weights = np.array([log((len(bags) + 500) / (times + 5)) for times in seen.values()], np.float32)
    weights[[rows[term] for term in function_terms() & rows.keys()]] *= _FUNCTION_WEIGHT
    points = np.zeros((len(bags), _SIGNS), np.float32)
    for point, bag in zip(points, bags, strict=True):
        found = [rows[term] for term in bag]
        point[:] = weights[found] @ signs[found]
    return unit(points)


def _sentence_points(analyses: Sequence[Analysis], encoder: Encoder, vectors: Vectors) -> Vectors:
    chinese = np.array([HAN.search(analysis.text) is not None for analysis in analyses], bool)
    points = np.empty_like(vectors)
    for rows, pairs in ((~chinese, anchors.ENGLISH), (chinese, anchors.CHINESE)):
        if rows.any():
            if (encoder.identity, pairs) not in _scales:
                _scales[encoder.identity, pairs] = _scale(encoder, pairs)
            centre, rewording = _scales[encoder.identity, pairs]
            # Many questions also show what all of this group's share, which is no sign that two mean the same.
            own = _OWN_CENTRE * float(rows.sum() / (rows.sum() + 100))
            centre = centre + own * (vectors[rows].mean(axis=0) - centre)
            points[rows] = unit(vectors[rows] - centre) / sqrt(rewording)
    return points


def _scale(encoder: Encoder, pairs: tuple[tuple[str, str], ...]) -> tuple[Vectors, float]:
    vectors = encoder.encode([normalise(text) for pair in pairs for text in pair])
    centre = vectors.mean(axis=0)
    centred = unit(vectors - centre)
    loose = float((centred[::2] * centred[1::2]).sum(axis=1).mean())
    return centre, (1 + loose) / 2  # A close rewording lies halfway between these pairs and the very same text.
