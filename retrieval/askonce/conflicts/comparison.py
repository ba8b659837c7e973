"""Sets the mentions of a message against those of a phrasing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from askonce.conflicts import negation
from askonce.conflicts.lexicon import Kind, Sense, is_general, is_light, is_nuisance
from askonce.conflicts.mention import LOWERS, Mention, Mentions, Pair, sharing_a_scale
from askonce.conflicts.moods import Mood


@dataclass(frozen=True, slots=True)
class Comparison:
    opposed: list[Pair]
    asked: list[Mention]  # the words of the message that agree with none in the phrasing
    stored: list[Mention]  # and the other way round


def compare(message: Mentions, phrasing: Mentions) -> Comparison:
    """Words that agree are set aside first, so "enable or disable" opposes neither "enable" nor "disable"."""
    asked, stored = _without_remedies(message, phrasing), _without_remedies(phrasing, message)
    opposed: list[Pair] = []
    for relations in (_on_the_same_scale, _across_scales):
        found = list(relations(asked, stored))
        alike = [pair for pair, relation in found if relation > 0]
        agreed = {mention for pair in alike for mention in pair} | _refusals_met(alike, asked, stored)
        opposed += [pair for pair, relation in found if relation < 0 and agreed.isdisjoint(pair)]
        asked, stored = ([mention for mention in side if mention not in agreed] for side in (asked, stored))
    if all(any(mention.ends for mention in text) for text in (message, phrasing)):
        # "Cancel my order" and "my order was cancelled" differ only in where the object stands.
        opposed = [pair for pair in opposed if pair[0].word != pair[1].word or pair[0].is_action or pair[1].is_action]
    for find in (negation.refused, negation.denied):
        opposed += find(asked, message, stored, phrasing)
        opposed += [(ours, theirs) for theirs, ours in find(stored, phrasing, asked, message)]
    opposed += negation.suffered(asked, stored)
    opposed.sort(key=lambda pair: not pair[1].is_action)  # The request's own verb explains it best.
    return Comparison(opposed, asked, stored)


def antonyms(message: Mentions, phrasing: Mentions) -> list[Pair]:
    """Only the listed words that lie on opposite sides of a scale."""
    opposed = compare(*([mention for mention in text if mention.listed] for text in (message, phrasing))).opposed
    return [
        (ours, theirs)
        for ours, theirs in opposed
        if any(sense.side != other.side for _, sense, _, other in sharing_a_scale([ours], [theirs]))
    ]


def share_a_subject(first: Mentions, second: Mentions) -> bool:
    """Whether two texts, their listed verbs aside, have at least half the shorter one's words in common."""
    ours, theirs = (
        [mention for mention in text if not (mention.listed and (mention.is_action or mention.is_general))]
        for text in (first, second)
    )
    shared = {mention for mention, *_ in sharing_a_scale(ours, theirs)}
    return not (ours or theirs) or (bool(shared) and 2 * len(shared) >= min(len(ours), len(theirs)))


def supports(text: Mentions, mention: Mention, subject: Mentions) -> bool:
    """Whether the text takes the mention's side, and either in the same terms or about some word of `subject`."""
    if any(relation > 0 for _, relation in _on_the_same_scale([mention], text)) and not mention.is_general:
        return True
    agrees = any(relation > 0 for find in (_on_the_same_scale, _across_scales) for _, relation in find([mention], text))
    objects = [[each for each in side if not each.is_general] for side in (text, subject)]
    return agrees and (not objects[0] or any(sharing_a_scale(*objects)))


def _refusals_met(alike: list[Pair], asked: Mentions, stored: Mentions) -> set[Mention]:
    """Once "don't want to be seen" has met "hide", the other words that it refuses have been accounted for."""
    return {
        mention
        for pair in alike
        for refused, other, text in ((*pair, asked), (*pair[::-1], stored))
        if refused.mood is Mood.REFUSED and other.mood is not Mood.REFUSED
        for mention in text
        if mention.mood is Mood.REFUSED
    }


def _on_the_same_scale(asked: Mentions, stored: Mentions) -> Iterator[tuple[Pair, int]]:
    for ours, sense, theirs, their_sense in sharing_a_scale(asked, stored):
        yield (ours, theirs), _relation(ours, sense, theirs, their_sense)


def _across_scales(asked: Mentions, stored: Mentions) -> Iterator[tuple[Pair, int]]:
    """A general word meets any scale of its kind, as "stop" does "subscribe". So do the verbs of two requests."""
    ours, theirs = (
        [(mention, sense) for mention in side for sense in mention.senses if sense.kind in (Kind.SWITCH, Kind.DEGREE)]
        for side in (asked, stored)
    )
    for (mention, sense), (other, other_sense) in product(ours, theirs):
        if sense.kind is not other_sense.kind:
            continue
        if is_general(sense) or is_general(other_sense):
            if not is_light(other.word if is_general(sense) else mention.word):
                yield (mention, other), _relation(mention, sense, other, other_sense)
        elif sense.kind is Kind.SWITCH and all(each.is_action and not is_light(each.word) for each in (mention, other)):
            yield (mention, other), sense.side * other_sense.side


def _relation(ours: Mention, sense: Sense, theirs: Mention, their_sense: Sense) -> int:
    """1 if the two agree, -1 if they are opposed, 0 if neither."""
    sides = sense.side * their_sense.side
    moods = (ours.mood, theirs.mood)
    wishes, facts = ours.mood.wish * theirs.mood.wish, ours.mood.fact * theirs.mood.fact
    if sense.kind is Kind.CHOICE:
        if sides > 0 and isinstance(sense.scale, str):
            return 0  # A prefix in common is mostly chance.
        # Not to buy is not to sell.
        one_denies = moods.count(Mood.DENIED) == 1
        return 0 if wishes < 0 or (one_denies and (facts < 0 or sides < 0)) else sides
    if sense.kind is Kind.WORD and sides > 0:
        if sense.side < 0 and ours.listed and theirs.listed:
            return 0  # The lists know better than the prefixes of "inflate" and "deflate".
        if Mood.EXCESSIVE in moods and facts >= 0 and ours.word.isascii():
            return 1  # "Too low" and "low" both describe; a wish would say "lower".
        return max(ours.mood.accord(theirs.mood), 0)  # `negation` judges a word that only one side wants.
    if sense.kind is not Kind.STATE and not wishes and facts < 0 and sides > 0:
        return 0  # "I did not cancel it" and "it was cancelled" tell of the same surprise.
    return sides * ours.mood.accord(theirs.mood)


def _without_remedies(text: Mentions, other: Mentions) -> list[Mention]:
    """Leaves out "reduce the lag", unless the other text speaks of a nuisance too."""
    remedies = {
        mention
        for at, mention in enumerate(text)
        if mention.ends or LOWERS in mention.senses
        if any(is_nuisance(near.word) and near.clause == mention.clause for near in text[max(at - 1, 0) : at + 3])
    }
    if not remedies or any(is_nuisance(mention.word) for mention in other):
        return list(text)
    return [each for each in text if not (each in remedies or each.mood is Mood.REFUSED or is_nuisance(each.word))]
