"""Sets the mentions of a message against those of a phrasing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askonce.opposites.lexicon import GENERAL, Kind, Sense, is_general, is_light, is_nuisance
from askonce.opposites.moods import Mood
from askonce.opposites.reading import Mention

Pair = tuple[Mention, Mention]
Mentions = Sequence[Mention]

_ROOT = 5  # letters that "sponsor" and "sponsorship" must share
_PASSIVE = re.compile(r"(?:\b(?:is|are|was|were|been|got|am|i'm|accidentally) |被.{0,3}|不小心.{0,4}|误)$")


@dataclass(frozen=True, slots=True)
class Comparison:
    opposed: list[Pair]
    asked: list[Mention]  # the words of the message that agree with none in the phrasing
    stored: list[Mention]  # and the other way round


def compare(message: Mentions, phrasing: Mentions) -> Comparison:
    """Words that agree are set aside first, so "enable or disable" opposes neither "enable" nor "disable"."""
    asked, stored = _without_remedies(message, phrasing), _without_remedies(phrasing, message)
    opposed: list[Pair] = []
    for relations in (_on_the_same_scale, _through_a_general_word):
        found = list(relations(asked, stored))
        agreed = {mention for pair, relation in found if relation > 0 for mention in pair}
        opposed += [pair for pair, relation in found if relation < 0 and agreed.isdisjoint(pair)]
        asked, stored = ([mention for mention in side if mention not in agreed] for side in (asked, stored))
    opposed += _refused(asked, message, stored, phrasing)
    opposed += [(ours, theirs) for theirs, ours in _refused(stored, phrasing, asked, message)]
    opposed += _suffered(asked, stored)
    return Comparison(opposed, asked, stored)


def agrees(mention: Mention, text: Mentions) -> bool:
    """Whether the text takes the mention's side."""
    relations = [*_on_the_same_scale([mention], text), *_through_a_general_word([mention], text)]
    return any(relation > 0 for _, relation in relations)


def _sharing_a_scale(asked: Mentions, stored: Mentions) -> Iterator[tuple[Mention, Sense, Mention, Sense]]:
    by_scale = defaultdict(list)
    for theirs in stored:
        for sense in theirs.senses:
            by_scale[sense[:2]].append((theirs, sense))
    for ours in asked:
        for sense in ours.senses:
            for theirs, their_sense in by_scale.get(sense[:2], ()):
                yield ours, sense, theirs, their_sense


def _on_the_same_scale(asked: Mentions, stored: Mentions) -> Iterator[tuple[Pair, int]]:
    for ours, sense, theirs, their_sense in _sharing_a_scale(asked, stored):
        yield (ours, theirs), _relation(ours, sense, theirs, their_sense)


def _through_a_general_word(asked: Mentions, stored: Mentions) -> Iterator[tuple[Pair, int]]:
    """So that "stop" opposes "subscribe", and "lower" opposes "brighter"."""
    ours, theirs = (
        [(mention, sense) for mention in side for sense in mention.senses if sense.kind in (Kind.SWITCH, Kind.DEGREE)]
        for side in (asked, stored)
    )
    for mention, sense in ours:
        for other, other_sense in theirs:
            if sense.kind is other_sense.kind and (is_general(sense) or is_general(other_sense)):
                relation = _relation(mention, sense, other, other_sense)
                if not is_light(other.word if is_general(sense) else mention.word):
                    yield (mention, other), relation


def _relation(ours: Mention, sense: Sense, theirs: Mention, their_sense: Sense) -> int:
    """1 if the two agree, -1 if they are opposed, 0 if neither."""
    sides = sense.side * their_sense.side
    moods = (ours.mood, theirs.mood)
    wishes, facts = ours.mood.wish * theirs.mood.wish, ours.mood.fact * theirs.mood.fact
    if sense.kind is Kind.CHOICE:
        if sides > 0 and isinstance(sense.scale, str):
            return 0  # A prefix in common is mostly chance.
        # Not to buy is not to sell.
        return 0 if wishes < 0 or (Mood.DENIED in moods and facts <= 0 and sides < 0) else sides
    if sense.kind is Kind.WORD and sides > 0:
        if Mood.EXCESSIVE in moods and ours.word.isascii():
            return 1  # "Too low" and "low" both describe; a wish would say "lower".
        return max(ours.mood.accord(theirs.mood), 0)  # `_refused` judges a word that only one side wants.
    if sense.kind is not Kind.STATE and not wishes and facts < 0 and sides > 0:
        return 0  # "I did not cancel it" and "it was cancelled" tell of the same surprise.
    return sides * ours.mood.accord(theirs.mood)


def _refused(ours: Mentions, our_text: Mentions, theirs: Mentions, their_text: Mentions) -> list[Pair]:
    """Words that one text refuses and the other wants: "stop the statements", and "how do I get statements"."""
    pairs = [
        (mention, other)
        for mention, sense, other, other_sense in _sharing_a_scale(ours, theirs)
        if mention.mood is Mood.REFUSED and other.mood.wish > 0 and sense.side == other_sense.side
        if mention.listed or not is_light(mention.word)
    ]
    refused = [mention for mention in our_text if mention.mood is Mood.REFUSED]
    if not pairs or any(mention not in ours for mention in refused):
        return []  # The refusal has found its like: "I don't want my card locked", and "unlock my card".
    if any(other.mood in (Mood.REFUSED, Mood.DENIED) or other.is_negative for other in their_text):
        return []
    paired = {mention for pair in pairs for mention in pair}
    # The other text may be refusing in a word that the lists lack.
    doubtful = any(other.may_end for other in theirs if other not in paired)
    # "Stop the app from lagging" refuses the lag, and not the app.
    roots = {other.word[:_ROOT] for other in theirs}
    partial = any(not (each in paired or is_light(each.word) or each.word[:_ROOT] in roots) for each in refused)
    if doubtful or (partial and not any(other.is_on(Kind.SWITCH, 1) and not is_light(other.word) for other in theirs)):
        return [pair for pair in pairs if pair[1].is_action]
    return pairs


def _suffered(asked: Mentions, stored: Mentions) -> list[Pair]:
    """Whoever says "my account was locked" does not ask how to lock it."""
    if any(mention.is_negative and mention.mood.wish > 0 for mention in asked):
        return []
    return [
        (ours, theirs)
        for ours, sense, theirs, their_sense in _sharing_a_scale(asked, stored)
        if sense.kind is Kind.SWITCH and sense.side == their_sense.side == -1 and theirs.is_action
        if ours.mood is Mood.STATED and _PASSIVE.search(ours.before)
    ]


def _without_remedies(text: Mentions, other: Mentions) -> list[Mention]:
    """Leaves out the "reduce" of "reduce the lag", unless the other text speaks of a nuisance too."""
    remedies = {
        mention
        for at, mention in enumerate(text)
        if mention.ends or Sense(Kind.DEGREE, GENERAL, -1) in mention.senses
        if any(is_nuisance(near.word) and near.clause == mention.clause for near in text[max(at - 1, 0) : at + 3])
    }
    if not remedies or any(is_nuisance(mention.word) for mention in other):
        return list(text)
    return [mention for mention in text if mention not in remedies and mention.mood is not Mood.REFUSED]
