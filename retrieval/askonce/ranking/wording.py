"""A message or a phrasing, with all that ranking works out from its text alone."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache

from askonce.lexical.sketch import LIGHT, PART, Sketch, term_id
from askonce.text.tokeniser import Analysis, Tokeniser

_SIGNS = re.compile("[<>≤≥≠]")
_ANSWER_READ = 600  # characters


class Wording:
    """Most phrasings in a pool are needed only for their sketches, so the rest is worked out on demand."""

    def __init__(self, text: str, analyse: Callable[[str], Analysis], sketch: Sketch | None = None) -> None:
        self.text, self._analyse = text, analyse
        if sketch:
            self.sketch = sketch

    @cached_property
    def analysis(self) -> Analysis:
        return self._analyse(self.text)

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch.of(self.analysis)

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(Counter(self.analysis.terms))

    @cached_property
    def key(self) -> str:
        return self.analysis.key

    @cached_property
    def ids(self) -> set[int]:
        """Of all its terms."""
        return {code & ~PART for code in self.sketch.codes}

    @cached_property
    def words(self) -> list[int]:
        """The id of each token's term."""
        return [code for code in self.sketch.codes if code < PART]

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """The ids of each word's parts."""
        parts: dict[int, list[int]] = {}
        latest: list[int] = []
        for code in self.sketch.codes:
            if code < PART:
                latest = parts[code] = []
            else:
                latest.append(code - PART)
        return parts

    @property
    def chinese(self) -> bool:
        return self.sketch.chinese

    @property
    def signs(self) -> list[str]:
        return signs_in(self.analysis.text)


class Reader:
    """Makes wordings, and remembers the texts that it last had to tokenise."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self._analyse = tokeniser.analyse
        self._analyse_message = lru_cache(maxsize=128)(tokeniser.analyse)  # The bot screens one, and then asks it.
        self._analyse_stored = lru_cache(maxsize=1024)(tokeniser.analyse)
        self._ids_in = lru_cache(maxsize=4096)(self._ids)

    def message(self, text: str) -> Wording:
        return Wording(text, self._analyse_message)

    def stored(self, text: str, sketch: Sketch | None = None) -> Wording:
        return Wording(text, self._analyse_stored, sketch)

    def answer(self, text: str) -> Wording:
        return Wording(text[:_ANSWER_READ], self._analyse)

    def answer_ids(self, text: str) -> Collection[int]:
        return self._ids_in(text[:_ANSWER_READ])

    def _ids(self, text: str) -> Collection[int]:
        return array("I", map(term_id, set(self._analyse(text).terms)))  # A set would take twenty times the memory.


def signs_in(text: str) -> list[str]:
    """Terms leave them out, yet `a < b` is not `a > b`."""
    return _SIGNS.findall(text)


def replacements(message: Wording, phrasing: Wording) -> list[tuple[int, int]]:
    """Pairs of content words that stand in the same place, each of which the other text lacks, as token numbers."""
    ours = _unmatched_by_neighbour(message, phrasing)
    theirs = _unmatched_by_neighbour(phrasing, message) if ours else {}
    return [(at, theirs[place]) for place, at in ours.items() if place in theirs]


def _unmatched_by_neighbour(wording: Wording, other: Wording) -> dict[tuple[int, int], int]:
    words, others = wording.words, other.ids
    return {
        (side, words[at + side]): at
        for at, word in enumerate(words)
        if not word & LIGHT and word not in others
        for side in (-1, 1)
        if 0 <= at + side < len(words) and words[at + side] in others
    }
