"""The graph of a ModernBERT encoder."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from askonce.errors import ModelError
from askonce.semantic.conversion.graph import MICROSOFT, Graph, Weights
from askonce.semantic.encoder import Vectors
from askonce.semantic.pieces import MAX_PIECES


class ModernBert:
    TABLE = "embeddings.tok_embeddings.weight"

    def __init__(self, graph: Graph, weights: Weights, config: dict[str, Any]) -> None:
        has_biases = any(config.get(f"{part}_bias") for part in ("attention", "mlp", "norm"))
        if has_biases or config.get("hidden_activation") != "silu" or "global_rope_theta" not in config:
            raise ModelError("it is a variant of ModernBERT that is not supported")
        self._graph, self._weights, self._config = graph, weights, config
        self._inputs: list[str] = []  # of each layer, normalised
        places = np.arange(MAX_PIECES)
        far = np.abs(places[:, None] - places) > config["local_attention"] // 2
        window = graph.constant(np.where(far, -1e4, 0).astype(np.float32)[None, None])
        ends = graph.node("Concat", graph.length, graph.length, axis=0)
        self._window = graph.node("Slice", window, graph.integers(0, 0), ends, graph.integers(2, 3))

    def outputs(self, first_piece: bool) -> dict[str, str]:
        states = self._normalised("pieces", self._weights("embeddings.norm.weight"))
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            states = self._layer(states, layer, first_only=first_piece and layer == layers - 1)
        return {"vector": self._graph.mean(self._normalised(states, self._weights("final_norm.weight")))}

    def heads(self, vector: str, tuning: Mapping[str, Vectors]) -> dict[str, str]:
        """What training/tuning adds: a vector for each piece, for the verifier, and the log-odds that the text asks."""
        graph = self._graph
        taps = graph.node("Concat", *(self._inputs[int(layer)] for layer in tuning["taps"]), axis=2)
        summary = graph.node("Concat", vector, graph.mean(taps), axis=1)
        asking = (graph.constant(tuning[f"asking.{part}"]) for part in ("weight", "bias"))
        projected = graph.node("MatMul", taps, graph.constant(tuning["project.weight"].T))
        return {
            "piece_vectors": graph.node("Add", projected, graph.constant(tuning["project.bias"])),
            "asking": graph.node("Gemm", summary, *asking, transB=1),
        }

    def _layer(self, states: str, layer: int, *, first_only: bool) -> str:
        graph, name = self._graph, f"layers.{layer}"
        self._inputs.append(self._normalised(states))
        attended = self._attention(states, layer)
        if first_only:
            states, attended = graph.first_piece(states), graph.first_piece(attended)
        states = graph.node("Add", states, graph.linear(attended, self._weights(f"{name}.attn.Wo.weight")))

        # A norm's scale goes into the weights that follow it, which keeps the activations even.
        plain, scale = self._normalised(states), self._weights(f"{name}.mlp_norm.weight")
        inner, gate = (
            graph.linear(plain, half) for half in np.split(self._weights(f"{name}.mlp.Wi.weight") * scale, 2)
        )
        gated = graph.node("Mul", graph.node("QuickGelu", inner, domain=MICROSOFT, alpha=1.0), gate)  # That is SiLU.
        # Here one piece can be a hundred times the size of the others, so each is scaled by itself.
        sizes = graph.node("Max", graph.node("ReduceL2", gated, axes=[2]), graph.constant(np.array(1e-6, np.float32)))
        output = graph.linear(graph.node("Div", gated, sizes), self._weights(f"{name}.mlp.Wo.weight"))
        return graph.node("Add", states, graph.node("Mul", output, sizes))

    def _attention(self, states: str, layer: int) -> str:
        graph, weight = self._graph, self._weights(f"layers.{layer}.attn.Wqkv.weight")
        if layer:  # The first layer reads the embeddings as they are.
            states, weight = self._inputs[layer], weight * self._weights(f"layers.{layer}.attn_norm.weight")
        query, key, value = (graph.linear(states, third) for third in np.split(weight, 3))
        is_global = layer % self._config["global_attn_every_n_layers"] == 0
        theta = self._config["global_rope_theta" if is_global else "local_rope_theta"]
        window = [] if is_global else ["", "", self._window]
        inputs = [self._rotary(query, theta), self._rotary(key, theta), value, *window]
        heads = self._config["num_attention_heads"]
        return graph.node("MultiHeadAttention", *inputs, domain=MICROSOFT, num_heads=heads)

    def _rotary(self, states: str, theta: float) -> str:
        graph, size = self._graph, self._config["hidden_size"] // self._config["num_attention_heads"]
        angles = np.arange(MAX_PIECES)[:, None] * theta ** (-np.arange(0, size, 2) / size)
        tables = (graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin))
        return graph.node("RotaryEmbedding", states, graph.integers(0), *tables, domain=MICROSOFT)

    def _normalised(self, states: str, scale: Vectors | None = None) -> str:
        ones = np.ones(self._config["hidden_size"], np.float32)
        return self._graph.normalised(states, ones if scale is None else scale, ones * 0, self._config["norm_eps"])
