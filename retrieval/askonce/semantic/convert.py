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
from askonce.semantic.encoder import quantise
from askonce.semantic.pieces import write_tokenizer

_MICROSOFT = "com.microsoft"
_CHUNK = 16_384  # word pieces converted at a time, to keep within a small server's memory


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


class _Graph:
    """Takes `pieces` [texts, length, width], all of one length so that no mask is needed, and gives `vectors`."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def build(self, first_piece: bool) -> onnx.ModelProto:
        # RoBERTa numbers its positions from just past the padding token.
        skipped = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        table = self._weight("embeddings.position_embeddings.weight")[skipped:]
        table += self._weight("embeddings.token_type_embeddings.weight")[0]
        zero = self._constant(np.array([0]))
        positions = self._node("Slice", self._constant(table), zero, self._node("Shape", "pieces", start=1, end=2))
        states = self._add_and_normalise("pieces", positions, "embeddings.LayerNorm")
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            outputs = states
            if first_piece and layer == layers - 1:  # Only the first piece's state is wanted, so only it is computed.
                one = self._constant(np.array([1]))
                outputs = self._node("Slice", states, zero, one, one)
            states = self._layer(outputs, states, f"encoder.layer.{layer}")
        self._nodes.append(helper.make_node("ReduceMean", [states], ["vectors"], axes=[1], keepdims=0))
        width = self._config["hidden_size"]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("pieces", onnx.TensorProto.FLOAT, ["texts", "length", width])],
            [helper.make_tensor_value_info("vectors", onnx.TensorProto.FLOAT, ["texts", width])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _layer(self, states: str, context: str, name: str) -> str:
        sources = {"query": states, "key": context, "value": context}
        inputs = [self._linear(source, f"{name}.attention.self.{part}") for part, source in sources.items()]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *inputs, domain=_MICROSOFT, num_heads=heads)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalise(attended, states, f"{name}.attention.output.LayerNorm")
        inner = self._node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_MICROSOFT)
        return self._add_and_normalise(self._linear(inner, f"{name}.output.dense"), states, f"{name}.output.LayerNorm")

    def _linear(self, states: str, name: str) -> str:
        """Both weights and activations are scaled block by block, so a text's vector never depends on its batch."""
        weight = self._weight(f"{name}.weight")
        outputs, inputs = weight.shape
        block = math.gcd(inputs, 128)
        values, scales = quantise(weight.reshape(-1, block))
        unsigned = self._constant((values.view(np.uint8) ^ 128).reshape(outputs, -1, block))
        bias = self._constant(self._weight(f"{name}.bias"))
        operands = (states, unsigned, self._constant(scales.reshape(outputs, -1)), "", "", bias)
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": block}
        return self._node("MatMulNBits", *operands, domain=_MICROSOFT, accuracy_level=4, **sizes)

    def _add_and_normalise(self, states: str, other: str, name: str) -> str:
        scale, bias = (self._constant(self._weight(f"{name}.{part}")) for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._node("SkipLayerNormalization", states, other, scale, bias, domain=_MICROSOFT, epsilon=epsilon)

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
