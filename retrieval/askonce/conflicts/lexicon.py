"""The word lists: which scales a word lies on, and on which side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from askonce.conflicts.forms import base_forms
from askonce.text.tokeniser import stem

Term = tuple[str, ...]  # English words, or Chinese characters


class Kind(Enum):
    """What kind of scale it is. The first four name the files that list them."""

    SWITCH = "switches"
    DEGREE = "degrees"
    STATE = "states"
    CHOICE = "choices"
    WORD = "word"  # any word, against itself refused or with a reversing prefix

    __hash__ = object.__hash__  # An enum's own is written in Python, and senses are hashed all the time.


class Sense(NamedTuple):
    kind: Kind
    scale: int | str
    side: int  # 1 or -1


GENERAL = 0  # the first scale of switches and of degrees, whose words stand in for those of any other
_WITH_GENERAL_SCALE = (Kind.SWITCH, Kind.DEGREE)


def is_general(sense: Sense) -> bool:
    return sense.scale == GENERAL and sense.kind in _WITH_GENERAL_SCALE


class Lexicon:
    """A term with no senses is neutral. With `by_stem`, a term matches every word that has its stem."""

    def __init__(self, senses: dict[Term, tuple[Sense, ...]], *, by_stem: bool = False) -> None:
        self.senses = senses
        self.prefixes = {term[:length] for term in senses for length in range(1, len(term))}
        self.openers = {word for term in senses for word in term[:1]}
        self._by_stem = by_stem

    def spellings(self, word: str) -> tuple[str, ...]:
        """The forms under which a word may be listed."""
        if not word.isascii():
            return (word,)
        return (stem(word),) if self._by_stem else base_forms(word)

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[Term, Term]]) -> "Lexicon":
        senses: dict[Term, tuple[Sense, ...]] = defaultdict(tuple)
        for scale, pair in enumerate(pairs):
            for term, side in zip(pair, (1, -1), strict=True):
                senses[tuple(map(stem, term))] += (Sense(Kind.CHOICE, scale, side),)
        return cls(dict(senses), by_stem=True)


def _lines(name: str) -> list[list[str]]:
    text = (files(__package__) / "words" / f"{name}.txt").read_text("utf-8")
    return [line.split() for line in text.splitlines() if line and not line.startswith("#")]


def _term(listed: str) -> Term:
    return tuple(listed.split("_") if listed.isascii() else listed)


def scales() -> Iterator[tuple[Kind, int, list[str], list[str]]]:
    """Each listed scale, with its number and the words of its two sides."""
    for kind in (Kind.SWITCH, Kind.DEGREE, Kind.STATE, Kind.CHOICE):
        lines = _lines(kind.value)
        for number, (plus, minus) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
            yield kind, number, plus[1:], minus[1:]


@cache
def _word_set(name: str) -> frozenset[str]:
    return frozenset(word for line in _lines(name) for word in line)


def is_light(word: str) -> bool:
    return not _word_set("light").isdisjoint(base_forms(word))


def is_change(word: str) -> bool:
    return not _word_set("changes").isdisjoint(base_forms(word))


def is_nuisance(word: str) -> bool:
    return not _word_set("nuisances").isdisjoint(base_forms(word))


def is_remedy(word: str) -> bool:
    return not _word_set("remedies").isdisjoint(base_forms(word))


@cache
def built_in() -> Lexicon:
    senses: dict[Term, tuple[Sense, ...]] = {_term(word): () for line in _lines("neutral") for word in line}
    for kind, number, plus, minus in scales():
        for words, side in ((plus, 1), (minus, -1)):
            sense = (Sense(kind, number, side),)
            for term in map(_term, words):
                senses[term] = senses.get(term, ()) + sense
    return Lexicon(senses)
