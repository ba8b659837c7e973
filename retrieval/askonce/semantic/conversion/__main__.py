"""usage: python -m askonce.semantic.conversion SOURCE TARGET [TUNING]"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx  # This also teaches numpy bfloat16, in which some checkpoints are saved.
from safetensors import safe_open

from askonce.errors import ModelError
from askonce.semantic.conversion.bert import Bert
from askonce.semantic.conversion.graph import Graph
from askonce.semantic.conversion.modern_bert import ModernBert
from askonce.semantic.encoder import Vectors, quantise
from askonce.semantic.pieces import write_tokenizer

_CHUNK = 16_384  # word pieces converted at a time, to keep within a small server's memory
_ARCHITECTURES: dict[str, type[Bert | ModernBert]] = {
    "bert": Bert,
    "roberta": Bert,
    "xlm-roberta": Bert,
    "modernbert": ModernBert,
}


def convert(source: Path, target: Path, tuning_file: Path | None = None) -> None:
    """`tuning_file` holds a low-rank delta on the weights, and the heads that were trained with it."""
    config = json.loads((source / "config.json").read_bytes())
    if (kind := config.get("model_type")) not in _ARCHITECTURES:
        raise ModelError(f"its architecture is {kind}, and only BERT, XLM-RoBERTa and ModernBERT are supported")
    modules = json.loads((source / "modules.json").read_bytes())
    if others := {module["type"].rpartition(".")[2] for module in modules} - {"Transformer", "Pooling", "Normalize"}:
        raise ModelError(f"it has a {min(others)} module, which is not supported")
    pooling = json.loads((source / "1_Pooling/config.json").read_bytes())
    first_piece = bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"
    tuning = {name: array.astype(np.float32) for name, array in np.load(tuning_file).items()} if tuning_file else {}

    checkpoint, graph = source / "model.safetensors", Graph()
    _write_pieces(checkpoint, _ARCHITECTURES[kind].TABLE, target / "pieces.npy")
    with safe_open(checkpoint, "numpy") as file:

        def weights(name: str) -> Vectors:
            weight = np.array(file.get_tensor(name), np.float32)
            return weight + tuning[f"{name}.up"] @ tuning[f"{name}.down"] if f"{name}.up" in tuning else weight

        network = _ARCHITECTURES[kind](graph, weights, config)
        outputs = network.outputs(first_piece)
    if tuning and isinstance(network, ModernBert):
        outputs |= network.heads(outputs["vector"], tuning)
        verifier = {name.removeprefix("verifier."): tuning[name] for name in tuning if name.startswith("verifier.")}
        np.savez(target / "verifier.npz", allow_pickle=False, **verifier)
    onnx.save(graph.model(config["hidden_size"], outputs), target / "model.onnx")
    write_tokenizer(source / "tokenizer.json", target)


def _write_pieces(checkpoint: Path, name: str, target: Path) -> None:
    """The table is most of the model. Kept outside the graph, it is mapped, and only the rows in use are read."""
    with safe_open(checkpoint, "numpy") as weights:
        rows, width = weights.get_slice(name).get_shape()
    table = np.empty(rows, [("scale", np.float32), ("values", np.int8, width)])
    for start in range(0, rows, _CHUNK):
        with safe_open(checkpoint, "numpy") as weights:  # Closing it each time gives the mapped pages back.
            chunk = weights.get_slice(name)[start : min(start + _CHUNK, rows)].astype(np.float32)
        table["values"][start : start + _CHUNK], table["scale"][start : start + _CHUNK] = quantise(chunk)
    np.save(target, table)


if __name__ == "__main__":
    try:
        convert(*map(Path, sys.argv[1:]))
    except (ModelError, OSError) as error:
        sys.exit(str(error))
