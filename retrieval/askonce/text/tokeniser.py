"""The one pipeline that turns entries and messages into terms."""

import hashlib
import json
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, NamedTuple

import regex
import snowballstemmer

from askonce.text import function_words
from askonce.text.normalise import HAN, HAN_RANGES, normalise
from askonce.text.question_kinds import KINDS
from askonce.text.segmenter import segment

# Raise this whenever the same text would give other terms or another sketch: those that are stored are then rebuilt.
VERSION = 3

WORDS_KEPT = 8_192  # by each cache of what has been worked out about a word

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{HAN_RANGES}]]"
# A dot joins only beside a digit (v2.1): people leave out the space after a full stop.
_WORD = (
    rf"{_LETTER}+(?:(?:['_]|\.(?=\d)|(?<=\d)\.(?=x\b)){_LETTER}+)*(?:(?:(?<=[a-z\d])\+\+?|(?<=[a-z])#)(?!{_LETTER}))?"
)
# A currency, a comparison, a sign, an arrow or an emoji can be all that tells two questions apart.
_SYMBOL = (
    r"\p{Regional_Indicator}{2}|[\p{Sc}\p{So}\p{Block=Arrows}<>≤≥≠\p{Extended_Pictographic}]"
    rf"|(?<=[{HAN_RANGES}])\+|(?<= )-(?=\d)"
)
_PIECES = re.compile(r"[a-z]+|\d+(?:\.\d+)*")

_MUTE = regex.compile(r"[^\p{L}\p{N}\p{Sc}]+")  # A text of nothing but such emoji and signs has no terms.

_NEGATED = [
    "do",
    "does",
    "did",
    "is",
    "are",
    "was",
    "were",
    "has",
    "have",
    "had",
    "could",
    "would",
    "should",
    "must",
    "need",
]
_CONTRACTIONS = {
    **{verb + ending: (verb, "not") for verb in _NEGATED for ending in ("n't", "nt")},
    **dict.fromkeys(("can't", "cant", "cannot"), ("can", "not")),
    **dict.fromkeys(("won't", "wont"), ("will", "not")),
    **dict.fromkeys(("ain't", "aint"), ("is", "not")),
}
_CLITICS = ("'s", "'m", "'re", "'ve", "'ll", "'d")


class Token(NamedTuple):
    word: str  # as typed, after normalisation
    term: str  # as indexed
    start: int  # where the word stands in the normalised text
    end: int
    parts: tuple[str, ...] = ()  # further terms: a Chinese word's characters, the pieces of err_403


@dataclass(frozen=True, slots=True)
class Analysis:
    text: str  # normalised
    tokens: tuple[Token, ...]

    @property
    def terms(self) -> list[str]:
        """Everything that is indexed, with repeats."""
        return [term for token in self.tokens for term in (token.term, *token.parts)]

    @property
    def key(self) -> str:
        """Equal for texts that are the same word for word, whatever their case, spacing and punctuation."""
        return _key_of(token.word for token in self.tokens)


def _key_of(words: Iterable[str]) -> str:
    return " ".join(" ".join(word) if is_han(word) else word for word in words)


def is_han(word: str) -> bool:
    return not word.isascii() and HAN.fullmatch(word) is not None


def is_spelt_word(word: str) -> bool:
    """Whether it is one token in any text, whatever the custom words are."""
    return regex.fullmatch(_WORD, word, regex.V1) is not None


_stemmer_lock = threading.Lock()  # A stemmer keeps state between calls.


@cache
def _stemmer() -> Any:
    """PyStemmer's compiled one where that is installed, and the same algorithm in Python elsewhere."""
    return snowballstemmer.stemmer("english")


@cache
def _stemmer_version() -> str:
    return version("pystemmer" if find_spec("Stemmer") else "snowballstemmer")


@lru_cache(maxsize=WORDS_KEPT)
def stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    with _stemmer_lock:
        return str(_stemmer().stemWord(word))


@cache
def function_terms() -> frozenset[str]:
    return frozenset(map(stem, (function_words.ENGLISH + function_words.CHINESE).split()))


class Tokeniser:
    """`synonyms` holds groups of words that mean the same. Each is indexed as the first of its group."""

    def __init__(self, custom_words: Sequence[str] = (), synonyms: Sequence[Sequence[str]] = ()) -> None:
        groups = [words for group in synonyms if (words := [word for word in map(normalise, group) if word])]
        custom = sorted({*map(normalise, custom_words), *(word for group in groups for word in group)} - {""})
        self._custom = frozenset(custom)
        self.han_words = tuple(word for word in custom if is_han(word))
        phrases = [word for word in custom if not is_han(word) and not is_spelt_word(word)]
        alternatives = "|".join(map(whole_phrase, sorted(phrases, key=len, reverse=True))) or "(?!)"
        han = rf"(?:(?!{alternatives})[{HAN_RANGES}])+" if phrases else HAN.pattern
        self._pattern = regex.compile(f"({alternatives})|({han})|{_WORD}|{_SYMBOL}", regex.V1)
        self._synonyms = {stem(word): group[0] for group in groups for word in group[1:]}
        self.vocabulary = json.dumps([custom, groups])  # the arguments that build this tokeniser again
        recipe = json.dumps([VERSION, _stemmer_version(), sorted(function_terms()), KINDS, custom, groups])
        self.signature = hashlib.sha256(recipe.encode()).hexdigest()[:16]

    def analyse(self, text: str) -> Analysis:
        text = normalise(text)
        tokens = tuple(self._tokens(text))
        return Analysis(text, tokens if any(self._tells(token.word) for token in tokens) else ())

    def key(self, text: str) -> str:
        """`analyse(text).key` in a fraction of the time, since a key needs no segmenting and no stemming."""
        words: list[str] = []
        for match in self._pattern.finditer(normalise(text), concurrent=False):
            words += (match[0],) if match.lastindex else _expand(match[0])
        return _key_of(words) if any(map(self._tells, words)) else ""

    def _tells(self, word: str) -> bool:
        return word in self._custom or not _MUTE.fullmatch(word, concurrent=False)

    def read_otherwise_by(self, other: "Tokeniser") -> set[str]:
        """A text that has none of these words, in any inflection, gets the same terms from both."""
        return {
            word
            for word in self._custom | other._custom
            if (word in self._custom) != (word in other._custom)
            or self._synonyms.get(stem(word)) != other._synonyms.get(stem(word))
        }

    def _tokens(self, text: str) -> Iterator[Token]:
        for match in self._pattern.finditer(text, concurrent=False):
            start, end = match.span()
            if match[2]:
                for word in segment(match[2], self.han_words):
                    yield self._token(word, start, start + len(word))
                    start += len(word)
            else:
                for word in (match[1],) if match[1] else _expand(match[0]):
                    yield self._token(word, start, end)

    def _token(self, word: str, start: int, end: int) -> Token:
        term, parts = _index_terms(self._synonyms.get(stem(word), word) if self._synonyms else word)
        return Token(word, term, start, end, parts)


def whole_phrase(phrase: str) -> str:
    """A pattern for the phrase that does not match inside a longer word."""
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return f"{edge}{regex.escape(phrase)}{edge}"


def _expand(word: str) -> tuple[str, ...]:
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word]
    return (word.rpartition("'")[0] if word.endswith(_CLITICS) else word,)


@lru_cache(maxsize=WORDS_KEPT)
def _index_terms(word: str) -> tuple[str, tuple[str, ...]]:
    if is_han(word):
        # Characters are indexed too, because Chinese shortens and recombines words freely.
        pieces = [] if word in function_terms() else list(word)
    else:
        pieces = [stem(piece) for piece in _PIECES.findall(word)] if word.isascii() and " " not in word else []
    return stem(word), tuple(pieces) if len(pieces) > 1 else ()
