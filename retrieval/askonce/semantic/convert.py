"""Turns a BERT or XLM-RoBERTa checkpoint into an int8 ONNX graph and a table of word pieces, without PyTorch."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx  # This also teaches numpy bfloat16, in which some checkpoints are saved.
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from askonce.errors import ModelError
from askonce.semantic.encoder import Vectors, quantise
from askonce.semantic.pieces import write_tokenizer

_MICROSOFT = "com.microsoft"
_CHUNK = 16_384  # word pieces converted at a time, to keep within a small server's memory
_ROTATED = 64  # dimensions that are mixed together; more is closer to the original, and slower


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    kind = (config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute"))
    if kind[0] not in ("bert", "roberta", "xlm-roberta") or kind[1:] != ("gelu", "absolute"):
        raise ModelError(f"its architecture is {kind[0]}, and only plain BERT and XLM-RoBERTa encoders are supported")
    modules = json.loads((source / "modules.json").read_bytes())
    if others := {module["type"].rpartition(".")[2] for module in modules} - {"Transformer", "Pooling", "Normalize"}:
        raise ModelError(f"it has a {min(others)} module, which is not supported")
    pooling = json.loads((source / "1_Pooling/config.json").read_bytes())
    first_piece = bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"
    checkpoint = source / "model.safetensors"
    _write_pieces(checkpoint, target / "pieces.npy")
    with safe_open(checkpoint, "numpy") as weights:
        onnx.save(_Graph(weights, config).build(first_piece), target / "model.onnx")
    write_tokenizer(source / "tokenizer.json", target)


def _write_pieces(checkpoint: Path, target: Path) -> None:
    """The table is most of the model. Kept outside the graph, it is mapped, and only the rows in use are read."""
    name = "embeddings.word_embeddings.weight"
    with safe_open(checkpoint, "numpy") as weights:
        rows, width = weights.get_slice(name).get_shape()
    table = np.empty(rows, [("scale", np.float32), ("values", np.int8, width)])
    for start in range(0, rows, _CHUNK):
        with safe_open(checkpoint, "numpy") as weights:  # Closing it each time gives the mapped pages back.
            chunk = weights.get_slice(name)[start : min(start + _CHUNK, rows)].astype(np.float32)
        table["values"][start : start + _CHUNK], table["scale"][start : start + _CHUNK] = quantise(chunk)
    np.save(target, table)


def hadamard(size: int) -> Vectors:
    """The rotation that gives each of `size` dimensions, a power of two, an equal share of every other."""
    places = np.arange(size)
    return np.asarray((-1.0) ** np.bitwise_count(places[:, None] & places) / math.sqrt(size), np.float32)


def quantise_weights(rows: Vectors) -> tuple[NDArray[np.int8], Vectors]:
    """No two neighbours add up to more than 128. An x86 processor without VNNI sums their products in 16 bits."""
    pairs = rows.reshape(len(rows), -1, 2).sum(axis=2)
    values, scales = quantise(np.hstack([rows, pairs]))
    return values[:, : rows.shape[1]], scales


class _Graph:
    """Takes one text's `pieces` [1, length, width], and gives its `vector` [1, width]."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._rotated: dict[str, str] = {}

    def build(self, first_piece: bool) -> onnx.ModelProto:
        # RoBERTa numbers its positions from just past the padding token.
        skipped = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        table = self._weight("embeddings.position_embeddings.weight")[skipped:]
        table += self._weight("embeddings.token_type_embeddings.weight")[0]
        zero = self._constant(np.array([0]))
        positions = self._node("Slice", self._constant(table), zero, self._node("Shape", "pieces", start=1, end=2))
        states = self._normalised(self._node("Add", "pieces", positions), *self._pair("embeddings.LayerNorm"))
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            outputs = states
            if first_piece and layer == layers - 1:  # Only the first piece's state is wanted, so only it is computed.
                one = self._constant(np.array([1]))
                outputs = self._node("Slice", states, zero, one, one)
            states = self._layer(outputs, states, f"encoder.layer.{layer}")
        self._nodes.append(helper.make_node("ReduceMean", [states], ["vector"], axes=[1], keepdims=0))
        width = self._config["hidden_size"]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("pieces", onnx.TensorProto.FLOAT, [1, "length", width])],
            [helper.make_tensor_value_info("vector", onnx.TensorProto.FLOAT, [1, width])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _layer(self, states: str, context: str, name: str) -> str:
        sources = {"query": states, "key": context, "value": context}
        inputs = [
            self._linear(source, *self._pair(f"{name}.attention.self.{part}")) for part, source in sources.items()
        ]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *inputs, domain=_MICROSOFT, num_heads=heads)
        summed = self._node("Add", self._linear(attended, *self._pair(f"{name}.attention.output.dense")), states)
        scale, shift = self._pair(f"{name}.attention.output.LayerNorm")
        weight, bias = self._pair(f"{name}.intermediate.dense")
        # This scale makes the largest activations of all, so it goes into the weights that follow it.
        plain = self._normalised(summed, np.ones_like(scale), np.zeros_like(shift))
        inner = self._node("Gelu", self._linear(plain, weight * scale, bias + weight @ shift), domain=_MICROSOFT)
        output = self._linear(inner, *self._pair(f"{name}.output.dense"))
        summed = self._node("Add", output, self._normalised(summed, scale, shift))
        return self._normalised(summed, *self._pair(f"{name}.output.LayerNorm"))

    def _linear(self, states: str, weight: Vectors, bias: Vectors) -> str:
        """In bytes, with one scale for all of a text's activations.

        A few dimensions are tens of times the size of the rest, and would take most of a byte's range. So the
        activations and the weights are both rotated, which spreads those out and leaves the product as it was.
        """
        inputs = weight.shape[1]
        rotation = hadamard(math.gcd(inputs, _ROTATED))
        if states not in self._rotated:
            blocks = self._node("Reshape", states, self._constant(np.array([-1, len(rotation)])))
            blocks = self._node("MatMul", blocks, self._constant(rotation))
            self._rotated[states] = self._node("Reshape", blocks, self._constant(np.array([1, -1, inputs])))
        values, scales = quantise_weights((weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape))
        operands = (self._constant(values.T), self._constant(scales), "", self._constant(bias))
        return self._node("DynamicQuantizeMatMul", self._rotated[states], *operands, domain=_MICROSOFT)

    def _normalised(self, states: str, scale: Vectors, shift: Vectors) -> str:
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", states, self._constant(scale), self._constant(shift), epsilon=epsilon)

    def _pair(self, name: str) -> tuple[Vectors, Vectors]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.array(self._weights.get_tensor(name), np.float32)

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except (ModelError, OSError) as error:
        sys.exit(str(error))
