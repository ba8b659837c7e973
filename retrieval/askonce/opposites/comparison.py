"""Sets the mentions of a message against those of a phrasing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askonce.opposites.forms import is_past
from askonce.opposites.lexicon import Kind, Sense, is_general, is_light
from askonce.opposites.moods import Mood
from askonce.opposites.reading import Mention

Pair = tuple[Mention, Mention]
Mentions = Sequence[Mention]


@dataclass(frozen=True, slots=True)
class Comparison:
    opposed: list[Pair]
    asked: list[Mention]  # the words of the message that agree with none in the phrasing
    stored: list[Mention]  # and the other way round


def compare(message: Mentions, phrasing: Mentions) -> Comparison:
    """Words that agree are set aside first, so "enable or disable" opposes neither "enable" nor "disable"."""
    asked, stored = list(message), list(phrasing)
    opposed: list[Pair] = []
    for relations in (_on_the_same_scale, _through_a_general_word):
        found = list(relations(asked, stored))
        agreed = {mention for pair, relation in found if relation > 0 for mention in pair}
        opposed += [pair for pair, relation in found if relation < 0 and agreed.isdisjoint(pair)]
        asked, stored = ([mention for mention in side if mention not in agreed] for side in (asked, stored))
    opposed += _refused(asked, message, stored, phrasing)
    opposed += [(ours, theirs) for theirs, ours in _refused(stored, phrasing, asked, message)]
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
    """Words that one text refuses and the other wants: "stop the statements", and "how do I get statements".

    The other text may be refusing them too, in a word that the lists lack, so an unknown verb there gives no pair.
    """
    pairs = [
        (mention, other)
        for mention, sense, other, other_sense in _sharing_a_scale(ours, theirs)
        if mention.mood is Mood.REFUSED and other.mood.wish > 0 and sense.side == other_sense.side
    ]
    if not pairs or any(mention.mood is Mood.REFUSED and mention not in ours for mention in our_text):
        return []  # The refusal has found its like: "I don't want my card locked", and "unlock my card".
    if any(other.mood in (Mood.REFUSED, Mood.DENIED) or other.is_negative for other in their_text):
        return []
    shared = {other for _, other in pairs}
    if any(_may_be_unknown_verb(other, their_text) for other in theirs if other not in shared):
        return [pair for pair in pairs if pair[1].is_action]
    return pairs


def _may_be_unknown_verb(mention: Mention, text: Mentions) -> bool:
    # Chinese often puts the verb last.
    is_verb = mention.is_action or is_past(mention.word) or mention is text[0 if mention.word.isascii() else -1]
    return is_verb and not mention.listed and not is_light(mention.word)
