import json

import numpy as np
import pytest
from safetensors.numpy import save_file

WIDTH = 32


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """A folder with a BERT of no layers and random weights. The cache is a new one, in `tmp_path`."""
    monkeypatch.setenv("ASKONCE_CACHE", str(tmp_path / "cache"))
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[UNK]", *letters, *(f"##{letter}" for letter in letters)]
    wordpiece = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    documents = {
        "config.json": {
            "model_type": "bert",
            "hidden_act": "gelu",
            "hidden_size": WIDTH,
            "num_hidden_layers": 0,
            "layer_norm_eps": 1e-12,
        },
        "modules.json": [{"type": "sentence_transformers.models.Transformer"}],
        "1_Pooling/config.json": {"pooling_mode_mean_tokens": True},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "normalizer": None,
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {"type": "WordPiece", "vocab": {piece: id_ for id_, piece in enumerate(pieces)}, **wordpiece},
        },
    }
    folder = tmp_path / "tiny"
    (folder / "1_Pooling").mkdir(parents=True)
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    shapes = {
        "word_embeddings.weight": (len(pieces), WIDTH),
        "position_embeddings.weight": (128, WIDTH),
        "token_type_embeddings.weight": (1, WIDTH),
        "LayerNorm.weight": WIDTH,
        "LayerNorm.bias": WIDTH,
    }
    normal = np.random.default_rng(0).standard_normal
    weights = {f"embeddings.{name}": normal(shape, np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder
