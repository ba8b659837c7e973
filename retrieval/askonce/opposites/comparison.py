"""Sets the mentions of a message against those of a phrasing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askonce.opposites.lexicon import Kind, Sense, is_general
from askonce.opposites.moods import Mood
from askonce.opposites.reading import Mention

Pair = tuple[Mention, Mention]


@dataclass(frozen=True, slots=True)
class Comparison:
    opposed: list[Pair]
    asked: list[Mention]  # the words of the message that have no like in the phrasing
    stored: list[Mention]  # and the other way round


def compare(asked: Sequence[Mention], stored: Sequence[Mention]) -> Comparison:
    """Words that agree are set aside first, so "enable or disable" opposes neither "enable" nor "disable"."""
    opposed: list[Pair] = []
    for relations in (_on_the_same_scale, _through_a_general_word):
        found = list(relations(asked, stored))
        agreed = {mention for pair, relation in found if relation > 0 for mention in pair}
        opposed += [pair for pair, relation in found if relation < 0 and agreed.isdisjoint(pair)]
        asked, stored = ([mention for mention in side if mention not in agreed] for side in (asked, stored))
        if opposed:
            break
    return Comparison(opposed, list(asked), list(stored))


def _on_the_same_scale(asked: Sequence[Mention], stored: Sequence[Mention]) -> Iterator[tuple[Pair, int]]:
    by_scale = defaultdict(list)
    for theirs in stored:
        for sense in theirs.senses:
            by_scale[sense[:2]].append((theirs, sense))
    for ours in asked:
        for sense in ours.senses:
            for theirs, their_sense in by_scale.get(sense[:2], ()):
                yield (ours, theirs), _relation(ours, sense, theirs, their_sense)


def _through_a_general_word(asked: Sequence[Mention], stored: Sequence[Mention]) -> Iterator[tuple[Pair, int]]:
    """ "Stop" opposes "subscribe", and "lower" opposes "brighter"."""
    ours, theirs = (
        [(mention, sense) for mention in side for sense in mention.senses if sense.kind in (Kind.SWITCH, Kind.DEGREE)]
        for side in (asked, stored)
    )
    for mention, sense in ours:
        for other, other_sense in theirs:
            if sense.kind is other_sense.kind and (is_general(sense) or is_general(other_sense)):
                yield (mention, other), _relation(mention, sense, other, other_sense)


def _relation(ours: Mention, sense: Sense, theirs: Mention, their_sense: Sense) -> int:
    """1 if the two agree, -1 if they are opposed, 0 if neither."""
    sides = sense.side * their_sense.side
    wishes, facts = ours.mood.wish * theirs.mood.wish, ours.mood.fact * theirs.mood.fact
    if sense.kind is Kind.CHOICE:
        if Mood.REFUSED in (ours.mood, theirs.mood):
            return 0 if wishes < 0 else sides
        return sides
    if sense.kind is Kind.WORD and sides > 0 and wishes < 0:
        # "Delete my account" refuses no account that "close my account" asks for.
        return -1 if ours.is_action or theirs.is_action else 0
    if sense.kind is Kind.WORD and sides > 0 and not wishes:
        return 0
    # A wish says nothing against a fact: "my card is locked" wants "how do I unlock my card".
    return sides * (wishes or facts)
