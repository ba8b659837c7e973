"""Error codes, versions and model numbers: the words with a digit."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from askonce.text.tokeniser import Analysis, Token

_CODE = re.compile(r"(0x|\D*?)_?((?<=0x).+|\d.*)")  # its prefix, and all from the first digit


def look_alike(code: str, other: str) -> bool:
    """Whether two codes have digits and letters in the same places, or differ in little else."""
    shape, other_shape = (re.sub(r"[a-z]", "a", re.sub(r"\d", "0", word)) for word in (code, other))
    return shape == other_shape or Levenshtein.normalized_similarity(code, other) >= 0.6


class Codes:
    """The codes of some texts, to be found however they are spaced or their prefixes shortened."""

    def __init__(self, texts: Sequence[Analysis]) -> None:
        self._prefixes: defaultdict[str, set[str]] = defaultdict(set)
        for text in texts:
            for at, token in enumerate(text.tokens):
                if is_code(token):
                    prefix, spellings = _spellings(text, at)
                    for spelling in spellings:
                        self._prefixes[spelling].add(prefix)

    def has(self, text: Analysis, at: int) -> bool:
        prefix, spellings = _spellings(text, at)
        others = [other for spelling in spellings for other in self._prefixes.get(spelling, ())]
        return any(prefix.startswith(other) or other.startswith(prefix) for other in others)


def is_code(token: Token) -> bool:
    return _CODE.fullmatch(token.word) is not None


def _spellings(text: Analysis, at: int) -> tuple[str, set[str]]:
    """A code's prefix, and the rest with and without the next word, which may be its unit."""
    prefix, rest = _CODE.findall(text.tokens[at].word)[0]
    return prefix, {rest, *(rest + token.word for token in text.tokens[at + 1 : at + 2])}
