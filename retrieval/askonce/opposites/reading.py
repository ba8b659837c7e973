"""Reads a text as mentions: its words, each with the sides it takes and what is said about it."""

from dataclasses import dataclass, replace

from askonce.opposites.forms import is_past
from askonce.opposites.lexicon import GENERAL, Kind, Lexicon, Sense
from askonce.opposites.moods import Mood, Moods
from askonce.opposites.words import Word, find_words
from askonce.text.tokeniser import Analysis

MAX_TOKENS = 120  # read from each text; the encoder reads no further either
_OBJECT_WORDS = 3  # how many words after "cancel" it cancels
_BEFORE = 24  # characters, enough for "possible to the"
_STARTS, _ENDS = Sense(Kind.SWITCH, GENERAL, 1), Sense(Kind.SWITCH, GENERAL, -1)


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    word: str
    label: str  # the word with whatever reverses it, for people to read
    senses: tuple[Sense, ...]
    mood: Mood
    listed: bool
    is_action: bool  # the verb of a request
    clause: int
    before: str  # the text just before the word

    @property
    def ends_something(self) -> bool:
        return _ENDS in self.senses

    @property
    def is_negative(self) -> bool:
        """Whether it is an ending, a removal or a restriction."""
        return any(sense.kind is Kind.SWITCH and sense.side < 0 for sense in self.senses)


def read(analysis: Analysis, lexicon: Lexicon) -> tuple[Mention, ...]:
    if len(analysis.tokens) > MAX_TOKENS:
        analysis = Analysis(analysis.text[: analysis.tokens[MAX_TOKENS].start], analysis.tokens[:MAX_TOKENS])
    moods = Moods(analysis)
    words = [word for word in find_words(analysis, lexicon) if word.listed or not moods.is_cue(word.start, word.end)]
    return tuple(_without_background(_apply_switches([_mention(word, analysis.text, moods) for word in words])))


def _mention(word: Word, text: str, moods: Moods) -> Mention:
    mood = moods.mood(word.start, word.end)
    if mood is Mood.EXCESSIVE and all(sense.kind is not Kind.DEGREE for sense in word.senses):
        mood = Mood.STATED
    label = moods.refusal(word.start) + word.text if mood.wish < 0 or mood is Mood.DENIED else word.text
    is_action = mood is Mood.WANTED and moods.follows_request(word.start)
    before = text[max(word.start - _BEFORE, 0) : word.start]
    return Mention(word.text, label, word.senses, mood, word.listed, is_action, moods.clause(word.start), before)


def _apply_switches(mentions: list[Mention]) -> list[Mention]:
    """A general switch acts on its object: "cancel the booking" refuses booking, and "lift the ban" the ban."""
    absorbed, objects = set(), set()
    for at, switch in enumerate(mentions):
        if not switch.mood.wish or not (switch.ends_something or _STARTS in switch.senses):
            continue
        if at in objects:
            continue
        for place in _objects(mentions, at):
            target = mentions[place]
            objects.add(place)
            if target.is_negative and (switch.ends_something or target.mood is not Mood.STATED):
                absorbed.add(at)
            if switch.ends_something and switch.mood.wish > 0:
                joint = " " if target.word.isascii() else ""
                label = f"{switch.word}{joint}{target.word}"
                mentions[place] = replace(target, mood=Mood.REFUSED, label=label, is_action=False)
    return [mention for at, mention in enumerate(mentions) if at not in absorbed]


def _objects(mentions: list[Mention], at: int) -> list[int]:
    """The words after a switch or, if there are none, those before: 自动续费怎么关."""
    switch = mentions[at]
    after = [
        place
        for place in range(at + 1, min(at + 1 + _OBJECT_WORDS, len(mentions)))
        if mentions[place].clause == switch.clause
    ]
    if not after:
        before = range(max(at - _OBJECT_WORDS, 0), at)
        return [place for place in before if not _is_own_request(mentions[place])]
    for count, place in enumerate(after):
        if mentions[place].is_action or _STARTS in mentions[place].senses or mentions[place].mood is Mood.STATED:
            after = after[:count]
            break
    # In "delete blocked contacts" the block stays.
    return [place for place in after if not is_past(mentions[place].word) and not _repeats(switch, mentions[place])]


def _is_own_request(mention: Mention) -> bool:
    is_switch = mention.ends_something or _STARTS in mention.senses
    return mention.is_action or mention.mood is Mood.REFUSED or (is_switch and mention.mood is not Mood.STATED)


def _repeats(switch: Mention, other: Mention) -> bool:
    """ "Cancel or delete" is no double negative, as "undo the deletion" is."""
    if other.word in ("off", "down"):  # remove it off the list
        return True
    return switch.ends_something and other.ends_something and not other.word.endswith(("ion", "al", "ing"))


def _without_background(mentions: list[Mention]) -> list[Mention]:
    """In "I bought it, how do I sell it?" only the selling counts."""
    undone = {
        sense._replace(side=-sense.side) for mention in mentions if mention.mood.wish > 0 for sense in mention.senses
    }
    return [mention for mention in mentions if mention.mood is not Mood.STATED or undone.isdisjoint(mention.senses)]
