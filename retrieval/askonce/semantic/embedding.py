"""A text's meaning as it is stored and compared, at a byte a dimension."""

import hashlib
import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from askonce.semantic import background
from askonce.semantic.encoder import Encoder, OnnxEncoder, Output, Vectors, quantise, unit
from askonce.text.normalise import HAN

Packed = NDArray[np.int8]

_RANGE = 6  # standard deviations that fit in a byte


@dataclass(frozen=True, slots=True)
class Embedding:
    vector: Packed
    pieces: bytes  # for the verifier; empty if the model has none
    asking: float | None  # the log-odds that the text asks for help, if the model can tell


class Embedder:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.verifier = encoder.verifier if isinstance(encoder, OnnxEncoder) else None
        recipe = [encoder.identity, background.ENGLISH, background.CHINESE, _RANGE]
        self.identity = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]
        self.width: int = encoder.encode(["a"]).shape[1]
        self._means: dict[bool, Vectors] = {}

    def embed(self, text: str) -> Embedding:
        """`text` is normalised."""
        encoder = self.encoder
        output = encoder.run(text) if isinstance(encoder, OnnxEncoder) else Output(encoder.encode([text])[0])
        centred = unit(output.vector - self._mean(chinese=bool(HAN.search(text))))
        vector = np.rint((centred * (127 / _RANGE * math.sqrt(self.width))).clip(-127, 127)).astype(np.int8)
        pieces = b"" if output.pieces is None else quantise(output.pieces)[0].tobytes()
        return Embedding(vector, pieces, output.asking)

    def embed_all(self, texts: Sequence[str], threads: int) -> list[Embedding]:
        """Each is what `embed` gives. A host's own encoder may not be safe to call from several threads."""
        if threads < 2 or len(texts) < 2 or not isinstance(self.encoder, OnnxEncoder):
            return [self.embed(text) for text in texts]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self.embed, texts))

    def _mean(self, *, chinese: bool) -> Vectors:
        if chinese not in self._means:
            texts = background.CHINESE if chinese else background.ENGLISH
            self._means[chinese] = self.encoder.encode(texts).mean(axis=0)
        return self._means[chinese]


def cosines(asked: Packed, vectors: Packed) -> Vectors:
    return unit(vectors.astype(np.float32)) @ unit(asked.astype(np.float32))
