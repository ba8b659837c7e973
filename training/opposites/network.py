"""The CWE network while it learns: lookup, linear, tanh, sum and linear, under a margin ranking loss."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from askonce.conflicts.cwe import CONTRADICTION, PARAPHRASE, Floats, Layers, activations

Integers = NDArray[np.int64]
Parameters = dict[str, Floats]

MARGIN = 1.0


@dataclass(frozen=True)
class Batch:
    """Pairs of phrases, laid out as every word of the one against every word of the other."""

    left: Integers  # rows of the table
    right: Integers
    starts: Integers  # where each pair of phrases begins in `left` and `right`
    labels: Integers

    @classmethod
    def of(cls, examples: list[tuple[list[int], list[int], int]]) -> "Batch":
        left, right = np.array([(a, b) for ours, theirs, _ in examples for a in ours for b in theirs]).T
        sizes = np.array([len(ours) * len(theirs) for ours, theirs, _ in examples])
        return cls(left, right, sizes.cumsum() - sizes, np.array([label for _, _, label in examples]))


class Network:
    """A word's row in the table is its pretrained vector, projected, plus an offset of its own.

    The projection is shared, so it also moves the words that training never sees.
    """

    def __init__(self, pretrained: Floats, width: int, units: int, random: np.random.Generator) -> None:
        def noise(rows: int, columns: int, size: float = 1) -> Floats:
            return np.asarray(random.standard_normal((rows, columns)) * size / np.sqrt(rows), pretrained.dtype)

        self.pretrained = pretrained
        self.offsets = np.zeros((len(pretrained), width), pretrained.dtype)
        self.parameters: Parameters = {
            "projection": noise(pretrained.shape[1], width),
            "hidden": noise(width, units, 0.25),
            "hidden_bias": np.zeros(units, pretrained.dtype),
            "output": noise(units, 2),
            "output_bias": np.zeros(2, pretrained.dtype),
        }

    @property
    def layers(self) -> Layers:
        return Layers(*(self.parameters[name] for name in Layers._fields))

    def table(self) -> Floats:
        return self.pretrained @ self.parameters["projection"] + self.offsets

    def gradients(self, batch: Batch, kept: Floats) -> tuple[float, Parameters, Floats]:
        """The mean loss, its gradient for each parameter, and that for the offset of each word in turn, left first.

        `kept` holds, for each of those words, 1 to use its offset or 0 to read it as if it were unseen.
        """
        layers, rows = self.layers, np.concatenate([batch.left, batch.right])
        inputs = self.pretrained[rows]
        left, right = np.split(inputs @ self.parameters["projection"] + self.offsets[rows] * kept[:, None], 2)
        units = activations(layers, left, right)
        sums = np.add.reduceat(units, batch.starts)
        scores = sums @ layers.output + layers.output_bias
        signs = np.where(batch.labels == CONTRADICTION, 1, -1)
        shortfalls = np.maximum(MARGIN - signs * (scores[:, CONTRADICTION] - scores[:, PARAPHRASE]), 0)

        by_score = np.zeros_like(scores)
        by_score[:, PARAPHRASE] = signs * (shortfalls > 0) / len(signs)
        by_score[:, CONTRADICTION] = -by_score[:, PARAPHRASE]
        sizes = np.diff(batch.starts, append=len(units))
        by_unit = np.repeat(by_score @ layers.output.T, sizes, axis=0) * (1 - units**2)
        by_product = by_unit @ layers.hidden.T
        by_vector = np.concatenate([by_product * right, by_product * left])
        gradients = {
            "projection": inputs.T @ by_vector,
            "hidden": (left * right).T @ by_unit,
            "hidden_bias": by_unit.sum(axis=0),
            "output": sums.T @ by_score,
            "output_bias": by_score.sum(axis=0),
        }
        return float(shortfalls.mean()), gradients, by_vector * kept[:, None]


class Adam:
    def __init__(self, parameters: Parameters, decay: float) -> None:
        self._parameters, self._decay, self._steps = parameters, decay, 0
        self._means = {name: np.zeros_like(values) for name, values in parameters.items()}
        self._squares = {name: np.zeros_like(values) for name, values in parameters.items()}

    def step(self, gradients: Parameters, rate: float) -> None:
        self._steps += 1
        for name, gradient in gradients.items():
            self._means[name] += 0.1 * (gradient - self._means[name])
            self._squares[name] += 0.001 * (gradient**2 - self._squares[name])
            mean, square = self._means[name] / (1 - 0.9**self._steps), self._squares[name] / (1 - 0.999**self._steps)
            self._parameters[name] -= rate * (mean / (np.sqrt(square) + 1e-8) + self._decay * self._parameters[name])
