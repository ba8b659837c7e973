"""An encoder that needs no download: texts with the same pairs of characters lie close together."""

import zlib

import numpy as np

from askonce.semantic.encoder import unit


class ToyEncoder:
    def __init__(self, identity="toy", width=64):
        self.identity, self.width = identity, width
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.zeros((len(texts), self.width), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for start in range(len(text)):
                vector[zlib.crc32(f"{self.identity}{text[start : start + 2]}".encode()) % self.width] += 1
        return unit(vectors)
