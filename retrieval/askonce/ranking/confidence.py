"""From evidence to the chance that an entry is the right answer, and from that to the decision.

Small logistic models do it, with coefficients from training/fit_confidence.py.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Literal

from askonce.result import Candidate, Decision
from askonce.settings import Strictness

# What there is to go on: words; words and the vectors of `learn`; another model's vectors; the tuned default model.
Basis = Literal["lexical", "learned", "vectors", "verified"]
Evidence = Mapping[str, float]

ANSWER_FROM: Mapping[Strictness, float] = {"careful": 0.9, "balanced": 0.77, "eager": 0.6}
SUGGEST_FROM: Mapping[Strictness, float] = {"careful": 0.35, "balanced": 0.25, "eager": 0.15}
LISTED_FROM = 0.1  # An offer that is made anyway also lists the entries with this much.
CEILING = 0.99  # Only a stored phrasing, word for word, gets more.

_BEST_VERDICT = 2.0  # One in a hundred is higher.


@dataclass(frozen=True, slots=True)
class Calibration:
    order: Mapping[str, float]  # ranks the contenders
    chance: Mapping[str, float]  # says whether one is right at all, since the FAQ may have no answer
    asking: Mapping[str, float]
    subject: Mapping[str, float]

    def score(self, evidence: Evidence) -> float:
        return _dot(self.order, evidence)

    def confidence(self, evidence: Evidence, rivals: Sequence[float]) -> float:
        """`rivals` are scores. It is never more than its share among them, so that a close call is only suggested."""
        signals = self.with_share(evidence, rivals)
        return CEILING * min(_chance(_dot(self.chance, signals)), math.exp(signals["share"]))

    def with_share(self, evidence: Evidence, rivals: Sequence[float]) -> dict[str, float]:
        """`share` is a logarithm. An entry that was not worth verifying has a neutral verdict."""
        own = self.score(evidence)
        against = sum([math.exp(rival - own) for rival in rivals])
        return {"verdict": 0.0, **evidence, "share": -math.log1p(against), "bias": 1.0}

    def is_worth_verifying(self, evidence: Evidence, leader: Evidence) -> bool:
        """Whether the best of verdicts would get the entry shown at any strictness."""
        rivals = [] if evidence is leader else [self.score(leader)]
        return self.confidence({**evidence, "verdict": _BEST_VERDICT}, rivals) >= LISTED_FROM

    def asking_chance(self, odds: float) -> float:
        return _chance(_dot(self.asking, {"bias": 1.0, "odds": odds}))

    def is_on_subject(self, evidence: Evidence) -> bool:
        return _dot(self.subject, {"bias": 1.0, **evidence}) > 0


@cache
def calibration(basis: Basis) -> Calibration:
    return Calibration(**json.loads(files("askonce.ranking").joinpath("calibration.json").read_bytes())[basis])


def decide(
    candidates: Sequence[Candidate], strictness: Strictness, asking: float = 1.0
) -> tuple[Decision, tuple[Candidate, ...]]:
    """`asking` is the chance that the message wants an answer at all. It goes into each candidate's confidence."""
    best = candidates[0].confidence * asking if candidates else 0.0
    is_shown = best >= SUGGEST_FROM[strictness]
    weighed = tuple(
        replace(
            each, confidence=each.confidence * asking, suggested=is_shown and each.confidence * asking >= LISTED_FROM
        )
        for each in candidates
    )
    if best >= ANSWER_FROM[strictness]:
        return "answer", weighed
    return "suggest" if is_shown else "silent", weighed


def value_of(name: str, evidence: Evidence) -> float:
    """`a*b` is the product of two signals."""
    first, _, second = name.partition("*")
    return evidence[first] * evidence[second] if second else evidence[first]


def _dot(coefficients: Mapping[str, float], evidence: Evidence) -> float:
    total = 0.0
    for name, weight in coefficients.items():
        total += weight * (value_of(name, evidence) if "*" in name else evidence[name])
    return total


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -30)))
