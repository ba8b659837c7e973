"""Sentence vectors from a converted model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from askonce.semantic.pieces import load_tokenizer
from askonce.semantic.verifier import Verifier

Vectors = NDArray[np.float32]

THREADS = min(os.cpu_count() or 1, 4)  # for many texts; each thread takes whole texts

_RECENT = 256  # outputs kept, because the inbox wants that of a question which has just been asked


class Encoder(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the same text would get another vector."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""


@dataclass(frozen=True, slots=True)
class Output:
    """Only the tuned default model gives more than the vector."""

    vector: Vectors  # of length 1
    pieces: Vectors | None = None  # a row for each word piece
    asking: float | None = None  # log-odds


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
        self.verifier = Verifier(folder / "verifier.npz") if (folder / "verifier.npz").exists() else None
        self._ids_of = load_tokenizer(folder)
        self._pieces = np.asarray(np.load(folder / "pieces.npy", mmap_mode="r"))
        options = onnxruntime.SessionOptions()
        # A short text gains little from a second thread, which would spin on the core that the bot needs.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._width = self._pieces["values"].shape[1]
        self.run = lru_cache(maxsize=_RECENT)(self._compute)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One text at a time, so that a vector never depends on the other texts."""
        return np.array([self.run(text).vector for text in texts], np.float32).reshape(len(texts), self._width)

    def _compute(self, text: str) -> Output:
        found = self._pieces.take([self._ids_of(text)])
        vector, *heads = self._session.run(None, {"pieces": found["values"] * found["scale"][..., None]})
        if not heads:
            return Output(unit(vector[0]))
        pieces, asking = heads
        return Output(unit(vector[0]), pieces[0], asking.item())
