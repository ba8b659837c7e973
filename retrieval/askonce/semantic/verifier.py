"""Reads a message with an entry, piece by piece, and says whether the entry answers it.

It is decomposable attention (Parikh et al. 2016): each piece is aligned with the other text, and compared with what it
finds there. The piece vectors are stored with the entry, so verifying needs no further pass through the encoder.
training/tuning/network.py has the same sums in PyTorch.
"""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SHARPNESS = 12.0  # of the attention, on cosines


class Verifier:
    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as saved:
            self._weights: dict[str, Floats] = dict(saved)
        self._width: int = self._weights["message.weight.weight"].shape[1]

    def verdict(self, message: bytes, phrasing: bytes, answer: bytes) -> float:
        """What the texts' pieces add to the log-odds that their cosines give."""
        asked, stored, said = map(self._unpacked, (message, phrasing, answer))
        pooled = [*self._compared("message", asked, stored, said), *self._compared("phrasing", stored, asked)]
        return float(self._linear("verdict", _relu(self._linear("joined", np.concatenate(pooled))))[0])

    def _compared(self, name: str, own: Floats, *others: Floats) -> tuple[Floats, Floats]:
        """The weighted mean, and the maximum, of what the text's pieces make of the other texts."""
        size = math.sqrt(self._width)  # It brings the entries of a vector of length 1 to about 1.
        features = [own * size / 2]
        for other in others:
            likeness = own @ other.T
            aligned = _softmax(likeness * SHARPNESS, axis=1) @ other
            features += [(own - aligned) * size, own * aligned * size**2 / 2, likeness.max(1, keepdims=True) * size]
        hidden = _relu(self._linear(f"{name}.first", np.hstack(features)))
        compared = _relu(self._linear(f"{name}.second", hidden))
        weights = _softmax(self._linear(f"{name}.weight", own * size), axis=0)
        return (compared * weights).sum(axis=0), compared.max(axis=0)

    def _unpacked(self, pieces: bytes) -> Floats:
        rows = np.frombuffer(pieces, np.int8).reshape(-1, self._width).astype(np.float32)
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


def _softmax(values: Floats, axis: int) -> Floats:
    powers = np.exp(values - values.max(axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis, keepdims=True))
