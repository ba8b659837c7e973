"""A message or a phrasing, with all that ranking works out from its text alone."""

import re
from collections import Counter
from functools import cached_property

from askonce.lexical.grams import gram_vector
from askonce.semantic.encoder import Vectors
from askonce.text.normalise import HAN
from askonce.text.question_kinds import kinds_of
from askonce.text.tokeniser import Analysis, Token, function_terms

_SIGNS = re.compile("[<>≤≥≠]")


class Wording:
    """Most phrasings in a pool are needed only for their terms and grams, so the rest is worked out on demand."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.counts = dict(Counter(analysis.terms))
        self.chinese = HAN.search(analysis.text) is not None

    @cached_property
    def grams(self) -> Vectors:
        return gram_vector(self.analysis)

    @cached_property
    def key(self) -> str:
        return self.analysis.key

    @cached_property
    def kinds(self) -> frozenset[str]:
        """Of question: why, when, where and so on."""
        return kinds_of(self.analysis.text)

    @property
    def signs(self) -> list[str]:
        return signs_in(self.analysis.text)


def signs_in(text: str) -> list[str]:
    """Terms leave them out, yet `a < b` is not `a > b`."""
    return _SIGNS.findall(text)


def replacements(message: Wording, phrasing: Wording) -> list[tuple[Token, Token]]:
    """Pairs of content words that stand in the same place, each of which the other text lacks."""
    theirs = _unmatched_by_neighbour(phrasing, message)
    return [
        (token, theirs[place]) for place, token in _unmatched_by_neighbour(message, phrasing).items() if place in theirs
    ]


def _unmatched_by_neighbour(wording: Wording, other: Wording) -> dict[tuple[int, str], Token]:
    tokens, light = wording.analysis.tokens, function_terms()
    return {
        (side, tokens[at + side].term): token
        for at, token in enumerate(tokens)
        if token.term not in other.counts and token.term not in light
        for side in (-1, 1)
        if 0 <= at + side < len(tokens)
    }
