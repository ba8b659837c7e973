"""The graph of a BERT or XLM-RoBERTa encoder."""

from typing import Any

import numpy as np

from askonce.errors import ModelError
from askonce.semantic.conversion.graph import MICROSOFT, Graph, Weights
from askonce.semantic.encoder import Vectors


class Bert:
    TABLE = "embeddings.word_embeddings.weight"

    def __init__(self, graph: Graph, weights: Weights, config: dict[str, Any]) -> None:
        if (config.get("hidden_act"), config.get("position_embedding_type", "absolute")) != ("gelu", "absolute"):
            raise ModelError("it is a variant of BERT that is not supported")
        self._graph, self._weights, self._config = graph, weights, config

    def outputs(self, first_piece: bool) -> dict[str, str]:
        graph = self._graph
        # RoBERTa numbers its positions from just past the padding token.
        skipped = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        table = self._weights("embeddings.position_embeddings.weight")[skipped:]
        table += self._weights("embeddings.token_type_embeddings.weight")[0]
        positions = graph.node("Slice", graph.constant(table), graph.integers(0), graph.length)
        states = self._normalised(graph.node("Add", "pieces", positions), *self._pair("embeddings.LayerNorm"))
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            wanted = graph.first_piece(states) if first_piece and layer == layers - 1 else states
            states = self._layer(wanted, states, f"encoder.layer.{layer}")
        return {"vector": graph.mean(states)}

    def _layer(self, states: str, context: str, name: str) -> str:
        graph = self._graph
        sources = {"query": states, "key": context, "value": context}
        inputs = [graph.linear(source, *self._pair(f"{name}.attention.self.{to}")) for to, source in sources.items()]
        heads = self._config["num_attention_heads"]
        attended = graph.node("MultiHeadAttention", *inputs, domain=MICROSOFT, num_heads=heads)
        summed = graph.node("Add", graph.linear(attended, *self._pair(f"{name}.attention.output.dense")), states)
        scale, shift = self._pair(f"{name}.attention.output.LayerNorm")
        weight, bias = self._pair(f"{name}.intermediate.dense")
        # This scale makes the largest activations of all, so it goes into the weights that follow it.
        plain = self._normalised(summed, np.ones_like(scale), np.zeros_like(shift))
        inner = graph.node("Gelu", graph.linear(plain, weight * scale, bias + weight @ shift), domain=MICROSOFT)
        output = graph.linear(inner, *self._pair(f"{name}.output.dense"))
        summed = graph.node("Add", output, self._normalised(summed, scale, shift))
        return self._normalised(summed, *self._pair(f"{name}.output.LayerNorm"))

    def _normalised(self, states: str, scale: Vectors, shift: Vectors) -> str:
        return self._graph.normalised(states, scale, shift, self._config["layer_norm_eps"])

    def _pair(self, name: str) -> tuple[Vectors, Vectors]:
        return self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
