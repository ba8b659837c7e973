"""Sentence vectors from a converted model."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from askonce.semantic.pieces import load_tokenizer

Vectors = NDArray[np.float32]

_RECENT = 512  # vectors kept, because the inbox wants that of a question which has just been asked


class Encoder(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the same text would get another vector."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""


def unit(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def quantise(rows: Vectors) -> tuple[NDArray[np.int8], Vectors]:
    """Whole numbers, and for each row the scale that turns them back."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / np.float32(127)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class OnnxEncoder:
    def __init__(self, folder: Path, identity: str) -> None:
        import onnxruntime

        self.identity = identity
        self._ids_of = load_tokenizer(folder)
        self._pieces = np.asarray(np.load(folder / "pieces.npy", mmap_mode="r"))
        options = onnxruntime.SessionOptions()
        # A short text gains little from a second thread, which would spin on the core that the bot needs.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._width = self._pieces["values"].shape[1]
        self._vector = lru_cache(maxsize=_RECENT)(self._compute)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One text at a time, so that a vector never depends on the other texts."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(len(texts), self._width)

    def _compute(self, text: str) -> Vectors:
        found = self._pieces.take([self._ids_of(text)])
        (vector,) = self._session.run(["vector"], {"pieces": found["values"] * found["scale"][..., None]})
        return unit(vector[0])
