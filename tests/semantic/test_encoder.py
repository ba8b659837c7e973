import json
from pathlib import Path

import numpy as np
import onnx  # It also teaches numpy bfloat16.
import pytest
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from askonce import Settings
from askonce.semantic.cache import TUNING, cache_folder, load_encoder
from askonce.semantic.embedding import Embedder
from askonce.semantic.encoder import unit
from askonce.semantic.hub import download
from askonce.semantic.index import VectorIndex
from askonce.semantic.pieces import load_tokenizer
from askonce.settings import FORMER_MODEL

TEXTS = ["how do i reset my password?", "请问vpn怎么连", "err_403 на сервере 🙏", "a"]


def reference(model, texts):
    """The published checkpoint and tokenizer, run in plain numpy at full precision."""
    config, pooling = (
        json.loads(open(hf_hub_download(model, name), "rb").read())  # noqa: PTH123, SIM115
        for name in ("config.json", "1_Pooling/config.json")
    )
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.padding = None
    tokenizer = tokenizer.compile()
    with safe_open(hf_hub_download(model, "model.safetensors"), "numpy") as file:
        table = file.get_tensor("embeddings.word_embeddings.weight")
        w = {key: file.get_tensor(key).astype(np.float32) for key in file.keys() if "word_emb" not in key}  # noqa: SIM118

    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + config["layer_norm_eps"])
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    for text in texts:
        ids = tokenizer.encode(text).ids
        positions = np.arange(len(ids)) + (0 if config["model_type"] == "bert" else 2)
        x = table[ids].astype(np.float32) + w["embeddings.position_embeddings.weight"][positions]
        x = norm(x + w["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for name in (f"encoder.layer.{layer}" for layer in range(config["num_hidden_layers"])):
            q, k, v = (
                linear(x, f"{name}.attention.self.{part}").reshape(len(ids), config["num_attention_heads"], -1)
                for part in ("query", "key", "value")
            )
            scores = np.einsum("ihd,jhd->hij", q, k) / np.sqrt(q.shape[-1])
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = np.einsum("hij,jhd->ihd", scores / scores.sum(-1, keepdims=True), v).reshape(x.shape)
            x = norm(x + linear(mixed, f"{name}.attention.output.dense"), f"{name}.attention.output")
            inner = linear(x, f"{name}.intermediate.dense")
            inner *= (1 + np.tanh(0.79788 * (inner + 0.044715 * inner**3))) / 2
            x = norm(x + linear(inner, f"{name}.output.dense"), f"{name}.output")
        vector = x[0] if pooling["pooling_mode_cls_token"] else x.mean(0)
        yield vector / np.linalg.norm(vector)


def test_a_converted_bert_agrees_with_its_checkpoint():
    cosines = np.vecdot(load_encoder(FORMER_MODEL).encode(TEXTS), np.array(list(reference(FORMER_MODEL, TEXTS))))
    assert cosines.min() > 0.998


def test_the_converted_default_model_agrees_with_its_training(encoder):
    """training/tuning/train.py wrote down what PyTorch gave at full precision."""
    with np.load(Path(__file__).with_name("tuned_outputs.npz")) as expected:
        texts = expected["texts"].tolist()
        centre = expected["vectors"].mean(axis=0)
        assert np.vecdot(unit(encoder.encode(texts) - centre), unit(expected["vectors"] - centre)).min() > 0.99
        embeddings = [Embedder(encoder).embed(text) for text in texts]
        assert [embedding.asking for embedding in embeddings] == pytest.approx(expected["asking"], abs=0.4)
        phrasing, answer = (embedding.pieces for embedding in embeddings[-2:])
        verdicts = [encoder.verifier.verdict(embedding.pieces, phrasing, answer) for embedding in embeddings]
        assert verdicts == pytest.approx(expected["verdicts"].tolist(), abs=0.25, rel=0.1)


def test_the_default_models_pieces_are_those_of_its_published_tokenizer(encoder):
    published = Tokenizer.from_file(download(Settings().model) / "tokenizer.json")
    published.padding = None
    compiled, ids_of = published.compile(), load_tokenizer(cache_folder(Settings().model))
    for text in [*TEXTS, "can't  pay €12,345.678 via c++/c#\n\n好的😀", "<|return|>"]:
        assert ids_of(text) == compiled.encode(text, encode_special_tokens=True).ids, text


def test_no_pair_of_weights_can_overflow_a_processor_without_vnni(encoder):
    graph = onnx.load(cache_folder(Settings().model) / "model.onnx").graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    matrices = [constants[node.input[1]].astype(int) for node in graph.node if node.op_type == "DynamicQuantizeMatMul"]
    assert len(matrices) == 84
    assert 255 * max(np.abs(weights[::2] + weights[1::2]).max() for weights in matrices) < 2**15


def test_a_vector_does_not_depend_on_its_batch(encoder):
    texts = [*TEXTS, "how do i reset my username?", "word " * 3000, "字" * 4000, ""]
    alone = np.vstack([encoder.encode([text]) for text in texts])
    assert (load_encoder(Settings().model).encode(texts) == alone).all()


def test_what_is_shipped_of_the_tuning_is_under_ten_megabytes():
    assert TUNING.stat().st_size < 10_000_000


def test_two_indexes_that_grow_from_one_keep_their_own_rows():
    rows = np.random.default_rng(0).normal(0, 20, (203, 64)).astype(np.int8)
    common = VectorIndex.of(rows[:100]).extended(rows[100:200])
    for base in (common, common.keeping(np.arange(200) > 1)):
        first, second = base.extended(rows[200:201]), base.extended(rows[201:202])
        assert np.shares_memory(base.vectors, first.vectors)
        assert (first.extended(rows[202:]).vectors == np.vstack([base.vectors, rows[[200, 202]]])).all()
        assert (second.vectors == np.vstack([base.vectors, rows[201]])).all()


def test_the_shortlist_of_a_large_index_keeps_the_nearest():
    random = np.random.default_rng(0)
    vectors = random.normal(0, 20, (5000, 384)).astype(np.int8)
    kept = random.random(5000) < 0.9
    index = VectorIndex.of(vectors[:3000]).extended(vectors[3000:]).keeping(kept)
    assert (index.sums == vectors[kept].sum(axis=0)).all()
    for row in range(0, len(index), 200):
        asked = (vectors[kept][row] * 0.6 + random.normal(0, 20, 384)).clip(-127, 127).astype(np.int8)
        assert next(iter(index.nearest(asked, 3))) == row
