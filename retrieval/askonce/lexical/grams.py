"""Character n-grams, which see that `topup` is like `top up`, and keep the order of Chinese characters."""

import math
import zlib
from functools import lru_cache

import numpy as np

from askonce.semantic.encoder import Vectors
from askonce.text.tokeniser import Analysis, function_terms, is_han

WIDTH = 512

# A gram's code is its place, plus WIDTH if its sign is positive, plus _LIGHT if it comes from function words.
_LIGHT = 2 * WIDTH
_WEIGHTS = np.array([-1, 1, -0.45, 0.45])


def gram_vector(analysis: Analysis) -> Vectors:
    """Of length 1. Grams are hashed with a sign, so that collisions cancel out on average."""
    codes: list[int] = []
    light, edge, was_light, was_han = function_terms(), "", False, False
    for word, term, *_ in analysis.tokens:
        is_light = term in light
        within, han = _codes(word, is_light)
        codes += within
        if edge:  # The gram that spans two words.
            codes.append(_code(edge + (word[0] if was_han else term), is_light and was_light))
        edge, was_light, was_han = word[-1] if han else term, is_light, han
    vector = _WEIGHTS @ np.bincount(np.array(codes, np.intp), minlength=4 * WIDTH).reshape(4, WIDTH)
    return np.asarray(vector / (math.sqrt(vector @ vector) or 1), np.float32)


@lru_cache(maxsize=30_000)
def _codes(word: str, is_light: bool) -> tuple[tuple[int, ...], bool]:
    """Those within a word, and whether it is Chinese."""
    han = is_han(word)
    text, sizes = (word, (1, 2)) if han else (f" {word[:40]} ", (3,))
    return tuple(_code(text[i : i + size], is_light) for size in sizes for i in range(len(text) - size + 1)), han


def _code(gram: str, is_light: bool) -> int:
    return zlib.crc32(gram.encode()) % _LIGHT + is_light * _LIGHT
