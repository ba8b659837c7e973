"""Character n-grams, which see that `topup` is like `top up`, and keep the order of Chinese characters."""

import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from askonce.lexical.weights import Floats
from askonce.text.tokeniser import WORDS_KEPT, Analysis, function_terms, is_han

_WIDTH = 512

# A gram's code is its place, plus _WIDTH if its sign is positive, plus _LIGHT if it comes from function words.
_LIGHT = 2 * _WIDTH
_WEIGHTS = np.array([-1, 1, -0.45, 0.45], np.float32)


def grams_of(analysis: Analysis) -> bytes:
    """Two bytes for each. Grams are hashed with a sign, so that collisions cancel out on average."""
    codes = []
    light, edge, was_light, was_han = function_terms(), "", False, False
    for word, term, _, _, _ in analysis.tokens:
        is_light = term in light
        within, han = _codes(word, is_light)
        codes.append(within)
        if edge:  # The gram that spans two words.
            codes.append(_code(edge + (word[0] if was_han else term), is_light and was_light))
        edge, was_light, was_han = word[-1] if han else term, is_light, han
    return b"".join(codes)


def gram_counts(texts: Sequence[bytes]) -> Floats:
    """A row for the grams of each text."""
    codes = np.frombuffer(b"".join(texts), "<u2")
    starts = np.arange(0, len(texts) * _WIDTH, _WIDTH).repeat([len(grams) // 2 for grams in texts])
    counts = np.zeros(len(texts) * _WIDTH, np.float32)
    np.add.at(counts, starts + codes % _WIDTH, _WEIGHTS.take(codes // _WIDTH, mode="clip"))
    return counts.reshape(-1, _WIDTH)


@lru_cache(maxsize=WORDS_KEPT)
def _codes(word: str, is_light: bool) -> tuple[bytes, bool]:
    """Those within a word, and whether it is Chinese."""
    han = is_han(word)
    text, sizes = (word, (1, 2)) if han else (f" {word[:40]} ", (3,))
    return b"".join(_code(text[i : i + size], is_light) for size in sizes for i in range(len(text) - size + 1)), han


def _code(gram: str, is_light: bool) -> bytes:
    return struct.pack("<H", zlib.crc32(gram.encode()) % _LIGHT + is_light * _LIGHT)
