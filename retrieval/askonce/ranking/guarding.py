"""Puts the opposites guard to the leading entries."""

from collections.abc import Sequence

from askonce.conflicts import Guard
from askonce.lexical.sketch import term_id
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


def wrong_subject(guard: Guard, message: Wording, ordered: Sequence[Contender], pairs: Pairs) -> Conflict | None:
    """A conflict for a leader that shares only its verb with a message that is the opposite of another entry.

    Where the FAQ has "turn on 2FA", "turn off 2FA" must not be answered with "turn off alerts".
    """
    leader, *rest = ordered
    subject = guard.subject(message.analysis)
    ids = set(map(term_id, subject))

    def names_it(contender: Contender) -> bool:
        return any(ids & wording.ids for wording in contender.wordings)

    if message.chinese != leader.wordings[0].chinese or names_it(leader):
        return None
    if not any(names_it(other) and opposition(guard, message, other, pairs) for other in rest):
        return None
    stored = guard.subject(leader.wordings[0].analysis)
    return Conflict(" ".join(subject.values()), " ".join(stored.values()) or leader.phrasing)


def are_counterparts(guard: Guard, clear: Contender, opposed: Contender, pairs: Pairs) -> bool:
    """Whether two entries are the two directions of one thing, so that ruling out one speaks for the other."""
    return guard.mirrors(clear.wordings[0].analysis, opposed.wordings[0].analysis, pairs)
