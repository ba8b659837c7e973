"""Reads a text as mentions: its words, each with the sides it takes and what is said about it."""

import re
from collections.abc import Callable
from dataclasses import replace

from askonce.conflicts.forms import is_past
from askonce.conflicts.lexicon import Kind, Lexicon, is_light
from askonce.conflicts.mention import ENDS, Mention
from askonce.conflicts.moods import Mood, Moods
from askonce.conflicts.words import Word, find_words
from askonce.text.tokeniser import Analysis

Leaning = Callable[[str], float | None]  # see `Cwe.leaning`

MAX_TOKENS = 120  # read from each text; the encoder reads no further either
_OBJECT_WORDS = 3  # how many words after "cancel" it cancels
# Leanings. Of listed words that training never saw, over half the endings and none of the startings fall below the
# first, and nine in ten of the startings stay above the second.
_SURELY_ENDS, _PERHAPS_ENDS = -3.0, -0.5
_CONJUNCTION = re.compile(r"(?:\b(?:and|or|then) |[并或再])$")


def read(analysis: Analysis, lexicon: Lexicon, leaning: Leaning) -> tuple[Mention, ...]:
    if len(analysis.tokens) > MAX_TOKENS:
        analysis = Analysis(analysis.text[: analysis.tokens[MAX_TOKENS].start], analysis.tokens[:MAX_TOKENS])
    moods = Moods(analysis)
    words = [word for word in find_words(analysis, lexicon) if word.listed or not moods.is_cue(word.start, word.end)]
    mentions = [_mention(word, analysis.text, moods) for word in words]
    for at, mention in enumerate(mentions):
        # An order begins with its verb, and Chinese often puts the verb last.
        at_edge = at == (0 if mention.word.isascii() else len(mentions) - 1)
        if not mention.listed and (mention.is_action or at_edge or is_past(mention.word)):
            mentions[at] = _with_leaning(mention, leaning)
    return tuple(_without_background(_apply_switches(mentions)))


def _mention(word: Word, text: str, moods: Moods) -> Mention:
    mood = moods.mood(word.start, word.end)
    if mood is Mood.EXCESSIVE and all(sense.kind is not Kind.DEGREE for sense in word.senses):
        mood = Mood.STATED
    return Mention(
        word=word.text,
        label=moods.refusal(word.start) + word.text if mood.wish < 0 or mood is Mood.DENIED else word.text,
        senses=word.senses,
        mood=mood,
        listed=word.listed,
        is_action=mood is Mood.WANTED and moods.follows_request(word.start),
        may_end=False,
        clause=moods.clause(word.start),
        text=text,
        start=word.start,
        end=word.end,
    )


def _with_leaning(verb: Mention, leaning: Leaning) -> Mention:
    if is_light(verb.word):
        return verb
    lean = leaning(verb.word) if len(verb.word) > 1 else 0  # One character alone is too often a piece of a name.
    takes_away = verb.mood is Mood.WANTED and len(verb.word) == 2 and verb.word[1] in "掉走"  # 摘掉, 挪走
    if takes_away or (lean is not None and lean < _SURELY_ENDS and verb.is_action):
        return replace(verb, senses=(*verb.senses, ENDS))
    return replace(verb, may_end=lean is None or lean < _PERHAPS_ENDS)


def _apply_switches(mentions: list[Mention]) -> list[Mention]:
    """A general switch acts on its object: "cancel the booking" refuses booking, and "lift the ban" the ban."""
    absorbed, objects = set(), set()
    for at, switch in enumerate(mentions):
        if at in objects or not switch.mood.wish or not (switch.ends or switch.starts):
            continue
        for place in _objects(mentions, at):
            target = mentions[place]
            objects.add(place)
            if target.is_negative and (switch.ends or target.mood is not Mood.STATED):
                absorbed.add(at)  # "Turn on mute" turns nothing on.
            if switch.ends and switch.mood.wish > 0:
                label = switch.text[min(switch.start, target.start) : max(switch.end, target.end)]
                mentions[place] = replace(target, mood=Mood.REFUSED, label=label, is_action=False)
    return [mention for at, mention in enumerate(mentions) if at not in absorbed]


def _objects(mentions: list[Mention], at: int) -> list[int]:
    """The words after a switch or, if there are none, those before: 自动续费怎么关."""
    switch, after = mentions[at], []
    if at + 1 == len(mentions) or mentions[at + 1].clause != switch.clause:
        return [place for place in range(max(at - _OBJECT_WORDS, 0), at) if not _is_own_request(mentions[place])]
    reach = _OBJECT_WORDS if switch.word.isascii() else 2 * _OBJECT_WORDS  # Chinese puts every attribute first.
    for place, word in enumerate(mentions[at + 1 : at + 1 + reach], at + 1):
        if word.clause != switch.clause or word.is_action or word.starts or _CONJUNCTION.search(word.before):
            break
        # In "delete blocked contacts" the block stays.
        if word.mood is not Mood.STATED and not is_past(word.word) and not _repeats(switch, word):
            after.append(place)
    return after


def _is_own_request(mention: Mention) -> bool:
    is_switch = mention.ends or mention.starts
    return mention.is_action or mention.mood is Mood.REFUSED or (is_switch and mention.mood is not Mood.STATED)


def _repeats(switch: Mention, other: Mention) -> bool:
    """Neither "cancel delete" nor "remove it off the list" is a double negative, as "undo the deletion" is."""
    is_noun = other.word.endswith(("ion", "al", "ing"))
    return other.word in ("off", "down") or (switch.ends and other.ends and not is_noun)


def _without_background(mentions: list[Mention]) -> list[Mention]:
    """In "I bought it, how do I sell it?" only the selling counts."""
    undone = {
        sense._replace(side=-sense.side) for mention in mentions if mention.mood.wish > 0 for sense in mention.senses
    }
    return [mention for mention in mentions if mention.mood is not Mood.STATED or undone.isdisjoint(mention.senses)]
