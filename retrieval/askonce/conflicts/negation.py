"""Opposites without an antonym: the same word, wanted in one text and refused or denied in the other.

Each function takes the mentions that have found no like in the other text, and some take the whole texts too.
"""

import re
from itertools import pairwise

from askonce.conflicts.lexicon import Kind, is_change, is_light
from askonce.conflicts.mention import Mentions, Pair, sharing_a_scale
from askonce.conflicts.moods import Mood
from askonce.text.normalise import HAN

ROOT = 5  # letters that "sponsor" and "sponsorship" must share
_PASSIVE = re.compile(r"(?:\b(?:is|are|was|were|been|got|am|i'm|accidentally) |被.{0,3}|不小心.{0,4}|误)$")
_WHY = re.compile(r"\b(?:why|how come)\b|为什么|为啥|为何|怎么还?没")


def refused(ours: Mentions, our_text: Mentions, theirs: Mentions, their_text: Mentions) -> list[Pair]:
    """Words that one text refuses and the other wants: "stop the statements", and "how do I get statements"."""
    unwanted = [mention for mention in our_text if mention.mood is Mood.REFUSED]
    if not unwanted:
        return []
    pairs = [
        (mention, other)
        for mention, sense, other, other_sense in sharing_a_scale(ours, theirs)
        if mention.mood is Mood.REFUSED and other.mood.wish > 0 and sense.side == other_sense.side
        if mention.listed or not is_light(mention.word)
    ]
    if theirs and unwanted[-1] in ours and _is_chinese(our_text) != _is_chinese(their_text):
        # Two languages share no word, so the other text must start something in so many words.
        pairs += [(unwanted[-1], other) for other in theirs if other.is_action and other.starts]
    if not pairs:
        return []
    if any(each.mood is Mood.WANTED and each.clause > unwanted[-1].clause and each not in ours for each in our_text):
        return []  # The refusal only leads up to the question: "I don't want it, can I get a refund?"
    if any(other.mood in (Mood.REFUSED, Mood.DENIED) or other.is_negative for other in their_text):
        return []
    if _is_heading(their_text) or any(is_change(other.word) for other in theirs):
        return []
    paired = {mention for pair in pairs for mention in pair}
    # The other text may be refusing in a word that the lists lack.
    doubtful = any(other.may_end for other in theirs if other not in paired)
    # "Stop the app from lagging" refuses the lag, and not the app.
    roots = {other.word[:ROOT] for other in theirs}
    heads = unwanted if unwanted[-1].word.isascii() else unwanted[-1:]  # A Chinese phrase ends in its head.
    partial = any(not (each in paired or is_light(each.word) or each.word[:ROOT] in roots) for each in heads)
    if doubtful or (partial and not any(other.is_on(Kind.SWITCH, 1) and not is_light(other.word) for other in theirs)):
        return [pair for pair in pairs if pair[1].is_action]
    return pairs


def _is_chinese(text: Mentions) -> bool:
    return HAN.search(text[0].text) is not None


def _is_heading(text: Mentions) -> bool:
    """Bare words, such as "email notifications", name a subject and ask for neither direction."""
    bare = not text[0].before and all(after.before.rstrip(" -").endswith(word.word) for word, after in pairwise(text))
    return bare and all(mention.mood is Mood.WANTED and not mention.is_general for mention in text)


def denied(ours: Mentions, our_text: Mentions, theirs: Mentions, their_text: Mentions) -> list[Pair]:
    """The same complaint with and without a "not": "why was I charged", and "why was I not charged"."""
    pairs = [
        (mention, other)
        for mention, sense, other, other_sense in sharing_a_scale(_in_mood(ours, Mood.DENIED), theirs)
        if sense.side == other_sense.side
    ]
    if labels := [pair for pair in pairs if (pair[0].before[-1:], pair[1].before[-1:]) == ("未", "已")]:
        return labels  # the two values of a status: 未读 and 已读
    if not pairs or not all(_WHY.search(text[0].text) for text in (our_text, their_text)):
        return []
    if any(mention.mood is Mood.DENIED and mention not in ours for mention in our_text):
        return []  # The denial has found its like: "did not go through", and "failed".
    paired = {mention for first, _, second, _ in sharing_a_scale(ours, theirs) for mention in (first, second)}
    # Any other word may carry the negation, as "missing" does.
    same_words = all(mention in paired or is_light(mention.word) for mention in (*ours, *theirs))
    return pairs if same_words and all(other.mood.fact >= 0 for other in their_text) else []


def suffered(asked: Mentions, stored: Mentions) -> list[Pair]:
    """Whoever says "my account was locked" does not ask how to lock it."""
    if any(mention.is_negative and mention.mood.wish > 0 for mention in asked):
        return []
    return [
        (ours, theirs)
        for ours, sense, theirs, their_sense in sharing_a_scale(_in_mood(asked, Mood.STATED), stored)
        if sense.kind is Kind.SWITCH and sense.side == their_sense.side == -1 and theirs.is_action
        if _PASSIVE.search(ours.before)
    ]


def _in_mood(mentions: Mentions, mood: Mood) -> Mentions:
    return [mention for mention in mentions if mention.mood is mood]
