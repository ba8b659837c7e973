"""The parts that every encoder's ONNX graph is built from."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from askonce.semantic.encoder import Vectors, quantise

Weights = Callable[[str], Vectors]  # a checkpoint's tensor, by name

MICROSOFT = "com.microsoft"
_ROTATED = 64  # dimensions that are mixed together; more is closer to the original, and slower


def hadamard(size: int) -> Vectors:
    """The rotation that gives each of `size` dimensions, a power of two, an equal share of every other."""
    places = np.arange(size)
    return np.asarray((-1.0) ** np.bitwise_count(places[:, None] & places) / math.sqrt(size), np.float32)


def quantise_weights(rows: Vectors) -> tuple[NDArray[np.int8], Vectors]:
    """No two neighbours add up to more than 128. An x86 processor without VNNI sums their products in 16 bits."""
    pairs = rows.reshape(len(rows), -1, 2).sum(axis=2)
    values, scales = quantise(np.hstack([rows, pairs]))
    return values[:, : rows.shape[1]], scales


class Graph:
    """Its input is one text's `pieces` [1, length, width]. A method adds nodes, and returns the name of the result."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._rotated: dict[str, str] = {}
        self.length = self.node("Shape", "pieces", start=1, end=2)

    def model(self, width: int, outputs: Mapping[str, str]) -> onnx.ModelProto:
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("pieces", onnx.TensorProto.FLOAT, [1, "length", width])],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def linear(self, states: str, weight: Vectors, bias: Vectors | None = None) -> str:
        """In bytes, with one scale for all of a text's activations.

        A few dimensions are tens of times the size of the rest, and would take most of a byte's range. So the
        activations and the weights are both rotated, which spreads those out and leaves the product as it was.
        """
        inputs = weight.shape[1]
        rotation = hadamard(math.gcd(inputs, _ROTATED))
        if states not in self._rotated:
            blocks = self.node("Reshape", states, self.integers(-1, len(rotation)))
            blocks = self.node("MatMul", blocks, self.constant(rotation))
            self._rotated[states] = self.node("Reshape", blocks, self.integers(1, -1, inputs))
        values, scales = quantise_weights((weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape))
        operands = [self.constant(values.T), self.constant(scales)]
        if bias is not None:
            operands += ["", self.constant(bias)]
        return self.node("DynamicQuantizeMatMul", self._rotated[states], *operands, domain=MICROSOFT)

    def normalised(self, states: str, scale: Vectors, shift: Vectors, epsilon: float) -> str:
        return self.node("LayerNormalization", states, self.constant(scale), self.constant(shift), epsilon=epsilon)

    def first_piece(self, states: str) -> str:
        return self.node("Slice", states, self.integers(0), self.integers(1), self.integers(1))

    def mean(self, states: str) -> str:
        """Over the pieces."""
        return self.node("ReduceMean", states, axes=[1], keepdims=0)

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
