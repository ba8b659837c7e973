"""The figures of answer quality, in percent."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import groupby

PRECISION_KEPT = 0.9


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one labelled message."""

    answerable: bool
    right: bool  # of the first candidate
    confidence: float  # 0 if there was no candidate
    sent: bool


@dataclass(frozen=True, slots=True)
class Figures:
    """A figure is None where there is nothing to count."""

    top1: float | None
    reach90: float | None
    answered: float | None
    precision: float | None
    false_fire: float | None

    def cells(self) -> list[str]:
        return ["-" if figure is None else f"{figure:.1f}" for figure in astuple(self)]


def cut_offs(outcomes: Sequence[Outcome]) -> list[tuple[int, int]]:
    """The right answers and all the answers at each confidence cut-off, from the highest down."""
    ranked = sorted((outcome for outcome in outcomes if outcome.confidence), key=lambda outcome: -outcome.confidence)
    counts, right, given = [], 0, 0
    for _, tied in groupby(ranked, key=lambda outcome: outcome.confidence):
        for outcome in tied:
            right, given = right + outcome.right, given + 1
        counts.append((right, given))
    return counts


def measure(outcomes: Sequence[Outcome]) -> Figures:
    answerable = sum(outcome.answerable for outcome in outcomes)
    sent = [outcome for outcome in outcomes if outcome.sent]
    sent_right = sum(outcome.right for outcome in sent)
    reach = max((right for right, given in cut_offs(outcomes) if right >= PRECISION_KEPT * given), default=0)
    return Figures(
        top1=_percent(sum(outcome.right for outcome in outcomes), answerable),
        reach90=_percent(reach, answerable),
        answered=_percent(sent_right, answerable),
        precision=_percent(sent_right, len(sent)) if answerable else None,
        false_fire=_percent(sum(not outcome.answerable for outcome in sent), len(outcomes) - answerable),
    )


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
