"""Puts the opposites guard to the leading entries."""

from collections.abc import Sequence

from askonce.conflicts import Guard
from askonce.ranking.evidence import Contender
from askonce.ranking.wording import Wording
from askonce.result import Conflict

Pairs = Sequence[tuple[str, str]]


def opposition(guard: Guard, message: Wording, contender: Contender, pairs: Pairs) -> Conflict | None:
    """The words that make the message the opposite of this entry."""
    closest, *others = contender.wordings
    found = guard.conflict(message.analysis, closest.analysis, pairs)
    if found and others:  # They can only lift a conflict, so most need never be tokenised.
        return guard.conflict(message.analysis, closest.analysis, pairs, [other.analysis for other in others])
    return found


def are_counterparts(guard: Guard, clear: Contender, opposed: Contender, pairs: Pairs) -> bool:
    """Whether two entries are the two directions of one thing, so that ruling out one speaks for the other."""
    return guard.mirrors(clear.wordings[0].analysis, opposed.wordings[0].analysis, pairs)
