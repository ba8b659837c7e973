"""Character n-grams, which see that `topup` is like `top up`, and keep the order of Chinese characters."""

import zlib
from functools import lru_cache
from itertools import pairwise

import numpy as np

from askonce.semantic.encoder import Vectors, unit
from askonce.text.tokeniser import Analysis, function_terms, is_han

WIDTH = 512
_FUNCTION_WORD = 0.45


def gram_vector(analysis: Analysis) -> Vectors:
    """Of length 1. Grams are hashed with a sign, so that collisions cancel out on average."""
    hashes: list[int] = []
    weights: list[float] = []
    light = function_terms()
    for token in analysis.tokens:
        found = _hashes(token.word)
        hashes += found
        weights += [_FUNCTION_WORD if token.term in light else 1.0] * len(found)
    for left, right in pairwise(analysis.tokens):
        hashes.append(
            zlib.crc32((left.word[-1] + right.word[0] if is_han(left.word) else left.term + right.term).encode())
        )
        weights.append(_FUNCTION_WORD if left.term in light and right.term in light else 1.0)
    codes = np.array(hashes, np.intp)
    signed = np.where(codes & WIDTH, 1, -1) * np.array(weights)
    return unit(np.bincount(codes & (WIDTH - 1), signed, WIDTH).astype(np.float32))


@lru_cache(maxsize=20_000)
def _hashes(word: str) -> tuple[int, ...]:
    text, sizes = (word, (1, 2)) if is_han(word) else (f" {word[:40]} ", (3,))
    return tuple(zlib.crc32(text[i : i + size].encode()) for size in sizes for i in range(len(text) - size + 1))
