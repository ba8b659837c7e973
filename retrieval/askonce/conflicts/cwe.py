"""Contradiction-specific word embeddings (Li, Qin and Liu, 2017), for the opposites that the lists lack."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askonce.conflicts.forms import base_forms

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("cwe.npz")
MAX_WORDS = 3  # in each phrase: texts that differ in more are not mirror images
CONTRADICTION, PARAPHRASE = 0, 1
_STARTING = ("enable", "add", "start", "create", "开启", "添加")
_ENDING = ("disable", "remove", "stop", "cancel", "关闭", "取消")


class Layers(NamedTuple):
    hidden: Floats  # [width, units]
    hidden_bias: Floats
    output: Floats  # [units, 2]
    output_bias: Floats


def activations(layers: Layers, left: Floats, right: Floats) -> Floats:
    """The tanh layer, for pairs of word vectors. Their product is what lets two words count only together."""
    return np.asarray(np.tanh((left * right) @ layers.hidden + layers.hidden_bias))


class Verdict(NamedTuple):
    lead: float  # of the contradiction score over the paraphrase score
    left: str  # the two words that added most to it
    right: str


@dataclass(frozen=True)
class Cwe:
    words: NDArray[np.bytes_]  # sorted, in UTF-8
    table: NDArray[np.int8]
    scales: Floats  # for each row of the table
    layers: Layers
    threshold: float  # the lead that counts as a contradiction

    @classmethod
    def load(cls, path: Path) -> "Cwe":
        with np.load(path, allow_pickle=False) as saved:
            layers = Layers(*(saved[name] for name in Layers._fields))
            return cls(saved["words"], saved["table"], saved["scales"], layers, float(saved["threshold"]))

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)} | self.layers._asdict()
        del arrays["layers"]
        np.savez_compressed(path, allow_pickle=False, **arrays)

    def judge(self, left: Sequence[str], right: Sequence[str]) -> Verdict | None:
        """Scores two phrases. None if either is too long, or has no known word."""
        if max(len(left), len(right)) > MAX_WORDS:
            return None
        ours, theirs = self._vectors(left), self._vectors(right)
        if not ours or not theirs:
            return None
        shares = self._shares(ours, np.array([*theirs.values()]))
        bias = self.layers.output_bias[CONTRADICTION] - self.layers.output_bias[PARAPHRASE]
        row, column = divmod(int(shares.argmax()), len(theirs))
        return Verdict(float(shares.sum() + bias), [*ours][row], [*theirs][column])

    def leaning(self, word: str) -> float | None:
        """Above 0 for a word that contradicts "stop" more than "start", and below 0 for the reverse."""
        if not (vector := self._vectors([word])):
            return None
        probes, weights = self._probes
        return float(self._shares(vector, probes)[0] @ weights)

    @cached_property
    def _probes(self) -> tuple[Floats, Floats]:
        """Their vectors, and the weights that take the mean over the starting ones from that over the ending ones."""
        ending, starting = self._vectors(_ENDING), self._vectors(_STARTING)
        weights = [1 / len(ending)] * len(ending) + [-1 / len(starting)] * len(starting)
        return np.array([*ending.values(), *starting.values()]), np.array(weights, np.float32)

    def _shares(self, ours: dict[str, Floats], theirs: Floats) -> Floats:
        """What each pair of words adds to the lead. The last layer is linear, so it can come before the sum."""
        units = activations(self.layers, np.array([*ours.values()])[:, None], theirs)
        return np.asarray(units @ (self.layers.output[:, CONTRADICTION] - self.layers.output[:, PARAPHRASE]))

    def _vectors(self, words: Sequence[str]) -> dict[str, Floats]:
        rows = {word: find_row(self.words, word) for word in words}
        return {word: self.table[row] * self.scales[row] for word, row in rows.items() if row is not None}


def find_row(words: NDArray[np.bytes_], word: str) -> int | None:
    first, space, rest = word.partition(" ")
    for form in base_forms(first):
        key = (form + space + rest).encode()
        if len(key) <= words.itemsize and (row := int(words.searchsorted(key))) < len(words) and words[row] == key:
            return row
    return None


@cache
def shipped() -> Cwe:
    return Cwe.load(WEIGHTS)
