"""Finds the FAQ's own word for a misspelt one. A word that may be meant as typed is left alone."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from askonce.lexical.index import LexicalIndex
from askonce.text.segmenter import commonness
from askonce.text.tokeniser import Analysis, Token, function_terms, is_han

_MOST_REPAIRS = 6  # words looked up in one message; text with more than this is in another language
_REAL_WORD = 150  # A Chinese word this common is meant as typed: 试用 is not a slip for 使用.
_STANDS_ALONE = 20_000  # So is a single character this common: 有件 is not a slip for 邮件.


class Slip(NamedTuple):
    start: int
    end: int
    term: str  # the FAQ's


@cache
def english_stems() -> frozenset[str]:
    data = files("askonce.lexical").joinpath("english_stems.txt.gz").read_bytes()
    return frozenset(gzip.decompress(data).decode().split()) | function_terms()


def slips(message: Analysis, indexes: Sequence[LexicalIndex], han_words: tuple[str, ...]) -> list[Slip]:
    unknown = [
        token
        for token in message.tokens
        if len(token.word) >= 4
        and token.word.isascii()
        and token.word.isalpha()
        and not _frequency(token.term, indexes)
        and token.term not in english_stems()
    ]
    found = [slip for token in unknown[:_MOST_REPAIRS] if (slip := _misspelt(token, indexes))]
    return found if message.text.isascii() else found + list(_homophones(message, indexes, han_words))


def _frequency(term: str, indexes: Sequence[LexicalIndex]) -> int:
    return sum(index.frequency(term) for index in indexes)


def _misspelt(token: Token, indexes: Sequence[LexicalIndex]) -> Slip | None:
    allowed = 2 if len(token.term) >= 9 else 1
    close = [
        (distance, -_frequency(term, indexes), term)
        for index in indexes
        for typed in {token.word, token.term}
        for term, distance, _ in process.extract(
            typed, index.vocabulary, scorer=OSA.distance, score_cutoff=allowed, limit=None
        )
        if _is_plausible(typed, term)
    ]
    return Slip(token.start, token.end, min(close)[2]) if close else None


def _is_plausible(typed: str, term: str) -> bool:
    """Short names differ by a letter on purpose (usdt and usdc, vless and vmess), and few slip on the first letter."""
    if term[0] != typed[0] or len(term) < 4 or not term.isalpha():
        return False
    if sorted(typed) == sorted(term):
        return True
    if term not in english_stems():
        return len(typed) >= 7
    return len(typed) >= 5 or len(term) > len(typed)


def _homophones(message: Analysis, indexes: Sequence[LexicalIndex], han_words: tuple[str, ...]) -> Iterator[Slip]:
    """A pinyin keyboard offers the wrong character of the right sound, and the word then falls apart or is rare."""

    def is_suspect(token: Token) -> bool:
        if not is_han(token.word) or token.term in function_terms():
            return False
        if len(token.word) == 1:
            return commonness(token.word, han_words) < _STANDS_ALONE
        return commonness(token.word, han_words) < _REAL_WORD and not _frequency(token.term, indexes)

    done = 0
    for token in islice(filter(is_suspect, message.tokens), 2 * _MOST_REPAIRS):  # A broken word is two suspects.
        if token.start < done:
            continue
        spans = {
            message.text[start:place] + character + message.text[place + 1 : end]: (start, end)
            for start, end in _windows(token, message, done)
            if not _frequency(message.text[start:end], indexes)
            for place in range(token.start, token.end)
            for character in _sounding_like(message.text[place])
        }
        known = {word for index in indexes for word in index.known(spans)}
        options = [(len(word), _frequency(word, indexes), Slip(*spans[word], word)) for word in known]
        if options:
            slip = max(options)[2]
            done = slip.end
            yield slip


def _windows(token: Token, message: Analysis, done: int) -> list[tuple[int, int]]:
    """The runs of whole tokens around this one that are as long as a word."""
    near = [other for other in message.tokens if token.end - 4 <= other.start and other.end <= token.start + 4]
    starts = [other.start for other in near if done <= other.start <= token.start]
    ends = [other.end for other in near if other.end >= token.end]
    return [(start, end) for start in starts for end in ends if 2 <= end - start <= 4]


def _sounding_like(character: str) -> str:
    return _characters_by_sound().get(anyascii(character), "")


@cache
def _characters_by_sound() -> dict[str, str]:
    """Of the 3,755 everyday characters, which are the first level of GB 2312."""
    codes = bytes(byte for high in range(0xB0, 0xD8) for low in range(0xA1, 0xFF) for byte in (high, low))
    by_sound: defaultdict[str, str] = defaultdict(str)
    for character in codes[: 2 * 3755].decode("gb2312"):
        by_sound[anyascii(character)] += character
    return dict(by_sound)
