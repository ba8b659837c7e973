"""A text as numbers. A phrasing's sketch is stored with it, so that ranking need not tokenise it again."""

import struct
import zlib
from functools import lru_cache
from typing import NamedTuple, Self

from askonce.lexical.grams import grams_of
from askonce.text.normalise import HAN
from askonce.text.question_kinds import kinds_of
from askonce.text.tokeniser import WORDS_KEPT, Analysis, function_terms

LIGHT = 1  # in the id of a function word
PART = 1 << 31  # added to the id of a term that is a part of the word before it


def term_id(term: str) -> int:
    """A hash. Of 100,000 terms, a handful share one, and then count as the same when a message has both in its pool."""
    return zlib.crc32(term.encode()) & ~(PART | LIGHT) | (term in function_terms())


class Sketch(NamedTuple):
    terms: bytes  # four bytes for each, in the order of `Analysis.terms`
    grams: bytes
    kinds: int  # of question, a bit for each
    chinese: bool

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        terms = b"".join([_packed(token.term, token.parts) for token in analysis.tokens])
        return cls(terms, grams_of(analysis), kinds_of(analysis.text), HAN.search(analysis.text) is not None)

    @property
    def codes(self) -> tuple[int, ...]:
        """Each term's id, with PART where that applies."""
        return struct.unpack(f"<{len(self.terms) // 4}I", self.terms)


@lru_cache(maxsize=WORDS_KEPT)
def _packed(term: str, parts: tuple[str, ...]) -> bytes:
    return struct.pack(f"<{1 + len(parts)}I", term_id(term), *(term_id(part) | PART for part in parts))
