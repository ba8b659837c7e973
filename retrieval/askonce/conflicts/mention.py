"""A word as one text uses it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askonce.conflicts.lexicon import GENERAL, Kind, Sense, is_general
from askonce.conflicts.moods import Mood

STARTS, ENDS = Sense(Kind.SWITCH, GENERAL, 1), Sense(Kind.SWITCH, GENERAL, -1)
LOWERS = Sense(Kind.DEGREE, GENERAL, -1)
_BEFORE = 24  # characters, enough for "possible to the"


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    word: str
    label: str  # the word with whatever reverses it, for people to read
    senses: tuple[Sense, ...]
    mood: Mood
    listed: bool
    is_action: bool  # the verb of a request
    may_end: bool  # an unlisted verb that could mean "stop"
    clause: int
    text: str  # all of it
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.text[max(self.start - _BEFORE, 0) : self.start]

    @property
    def starts(self) -> bool:
        return STARTS in self.senses

    @property
    def ends(self) -> bool:
        return ENDS in self.senses

    @property
    def is_general(self) -> bool:
        return any(map(is_general, self.senses))

    def is_on(self, kind: Kind, side: int) -> bool:
        return any(sense.kind is kind and sense.side == side for sense in self.senses)

    @property
    def is_negative(self) -> bool:
        """Whether it is an ending, a removal or a restriction."""
        return self.is_on(Kind.SWITCH, -1)


Mentions = Sequence[Mention]
Pair = tuple[Mention, Mention]


def sharing_a_scale(asked: Mentions, stored: Mentions) -> Iterator[tuple[Mention, Sense, Mention, Sense]]:
    by_scale = defaultdict(list)
    for theirs in stored if asked else ():
        for sense in theirs.senses:
            by_scale[sense[:2]].append((theirs, sense))
    for ours in asked:
        for sense in ours.senses:
            for theirs, their_sense in by_scale.get(sense[:2], ()):
                yield ours, sense, theirs, their_sense
