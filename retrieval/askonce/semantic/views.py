"""A text's meaning as it is stored: a multilingual model's view of it and, for English, a second model's."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import regex
from numpy.typing import NDArray

from askonce.semantic import background
from askonce.semantic.encoder import Encoder, Vectors, unit
from askonce.text.normalise import HAN

Packed = NDArray[np.int8]

_NOT_ENGLISH = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_RANGE = 6  # standard deviations that fit in a byte


class Views:
    def __init__(self, main: Encoder, english: Encoder | None = None) -> None:
        self.main = main
        self._encoders = [main, english] if english else [main]
        recipe = [[encoder.identity for encoder in self._encoders], background.ENGLISH, background.CHINESE, _RANGE]
        self.identity = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]
        ends = np.cumsum([encoder.encode(["a"]).shape[1] for encoder in self._encoders]).tolist()
        self.spans = tuple(map(slice, [0, *ends], ends))  # where each view lies in a row
        self.width: int = ends[-1]
        self._means: dict[tuple[int, bool], Vectors] = {}
        self._helper = ThreadPoolExecutor(1, "askonce-english") if english else None  # Each model gets a core.

    def encode(self, texts: Sequence[str]) -> Packed:
        """A row for each normalised text, with a byte for each dimension. A view that a text lacks is all zeros."""
        with self.encoding(texts) as packed:
            return packed

    def main_view(self, text: str) -> Packed:
        """One row, without the English view."""
        packed = np.zeros((1, self.width), np.int8)
        self._fill(packed, 0, [0], [text])
        return packed.ravel()

    @contextmanager
    def encoding(self, texts: Sequence[str]) -> Iterator[Packed]:
        """The rows have their main view at once, and the English one when the block ends."""
        packed = np.zeros((len(texts), self.width), np.int8)
        english = [row for row, text in enumerate(texts) if not _NOT_ENGLISH.search(text, concurrent=False)]
        second = self._helper.submit(self._fill, packed, 1, english, texts) if self._helper and english else None
        if texts:
            self._fill(packed, 0, list(range(len(texts))), texts)
        yield packed
        # A helper that has not begun is busy with other messages, and then this thread is the quicker.
        if second and second.cancel():
            self._fill(packed, 1, english, texts)
        elif second:
            second.result()

    def _fill(self, packed: Packed, view: int, rows: list[int], texts: Sequence[str]) -> None:
        means = np.array([self._mean(view, bool(HAN.search(texts[row]))) for row in rows])
        centred = unit(self._encoders[view].encode([texts[row] for row in rows]) - means)
        scale = 127 / _RANGE * math.sqrt(centred.shape[1])
        packed[rows, self.spans[view]] = np.rint(np.minimum(np.maximum(centred * scale, -127), 127))

    def _mean(self, view: int, chinese: bool) -> Vectors:
        if (view, chinese) not in self._means:
            texts = background.CHINESE if chinese else background.ENGLISH
            self._means[view, chinese] = self._encoders[view].encode(texts).mean(axis=0)
        return self._means[view, chinese]
