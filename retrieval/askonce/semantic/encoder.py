"""Sentence vectors from a converted model."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from askonce.semantic.pieces import load_tokenizer

Vectors = NDArray[np.float32]

_BATCH_PIECES = 512


class Encoder(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the same text would get another vector."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""


def unit(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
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

    def encode(self, texts: Sequence[str]) -> Vectors:
        ids = [self._ids_of(text) for text in texts]
        by_length = defaultdict(list)
        for row, pieces in enumerate(ids):
            by_length[len(pieces)].append(row)
        vectors = np.empty((len(texts), self._width), np.float32)
        for length, rows in by_length.items():
            size = _BATCH_PIECES // length
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                found = self._pieces[np.array([ids[row] for row in batch])]
                (vectors[batch],) = self._session.run(None, {"pieces": found["values"] * found["scale"][..., None]})
        return unit(vectors)
