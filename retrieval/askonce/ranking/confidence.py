"""From evidence to the chance that an entry is the right answer, and from that to a decision.

Two small logistic models do it, with coefficients from training/fit_confidence.py. The first orders the contenders.
The second says whether one is right at all, since the FAQ may have no answer.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from askonce.result import Candidate, Decision
from askonce.settings import Strictness

Basis = Literal["lexical", "learned", "hybrid"]  # what there is to go on
Evidence = Mapping[str, float]

ANSWER_FROM: Mapping[Strictness, float] = {"careful": 0.9, "balanced": 0.77, "eager": 0.6}
SUGGEST_FROM: Mapping[Strictness, float] = {"careful": 0.25, "balanced": 0.15, "eager": 0.1}
CEILING = 0.99  # Only a stored phrasing, word for word, gets more.

_WALKOVER = math.exp(-5)  # No lead counts for more than these odds.


@dataclass(frozen=True, slots=True)
class Calibration:
    order: Mapping[str, float]
    chance: Mapping[str, float]

    def score(self, evidence: Evidence) -> float:
        return _dot(self.order, evidence)

    def confidence(self, evidence: Evidence, rivals: Sequence[float]) -> float:
        """`rivals` are scores. It is never more than its share among them, so that a close call is only suggested."""
        signals = self.with_share(evidence, rivals)
        odds = _dot(self.chance, signals)
        return CEILING * min(1 / (1 + math.exp(-max(odds, -30))), math.exp(signals["share"]))

    def with_share(self, evidence: Evidence, rivals: Sequence[float]) -> dict[str, float]:
        own = self.score(evidence)
        against = sum([math.exp(rival - own) for rival in rivals])
        # Both are logarithms. `share` tells a close call from a clear one, and `lead` a clear one from a walkover.
        return {**evidence, "share": -math.log1p(against), "lead": -math.log(against + _WALKOVER), "bias": 1.0}


@cache
def calibration(basis: Basis) -> Calibration:
    return Calibration(**json.loads(files("askonce.ranking").joinpath("calibration.json").read_bytes())[basis])


def decide(candidates: Sequence[Candidate], strictness: Strictness) -> Decision:
    if candidates and candidates[0].confidence >= ANSWER_FROM[strictness]:
        return "answer"
    return "suggest" if candidates and candidates[0].suggested else "silent"


def value_of(name: str, evidence: Evidence) -> float:
    """`a*b` is the product of two signals."""
    first, _, second = name.partition("*")
    return evidence[first] * evidence[second] if second else evidence[first]


def _dot(coefficients: Mapping[str, float], evidence: Evidence) -> float:
    return sum([weight * value_of(name, evidence) for name, weight in coefficients.items()])
