"""A message or a phrasing, with all that ranking works out from its text alone."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from askonce.lexical.grams import gram_vector
from askonce.semantic.encoder import Vectors
from askonce.text.normalise import HAN
from askonce.text.question_kinds import kinds_of
from askonce.text.tokeniser import Analysis


@dataclass(frozen=True, slots=True)
class Wording:
    analysis: Analysis
    key: str
    counts: dict[str, int]  # of each term
    grams: Vectors
    kinds: frozenset[str]  # of question: why, when, where and so on
    chinese: bool

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        text = analysis.text
        counts = dict(Counter(analysis.terms))
        return cls(analysis, analysis.key, counts, gram_vector(analysis), kinds_of(text), bool(HAN.search(text)))
