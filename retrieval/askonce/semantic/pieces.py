"""Cuts text into a model's word pieces.

A unigram vocabulary runs on sentencepiece. For the 250,000 pieces of a multilingual model, the tokenizers library
takes 300 MB and a second to start.
"""

import base64
import json
import shutil
from collections.abc import Callable
from pathlib import Path

MAX_PIECES = 128  # read from each text; about 90 English words or 180 Chinese characters

_MARKERS = ("<s>", "</s>")


def write_tokenizer(source: Path, folder: Path) -> None:
    spec = json.loads(source.read_bytes())
    normaliser = spec["normalizer"] or {}
    first_step = (normaliser.get("normalizers") or [normaliser])[0]
    added = {token["content"] for token in spec["added_tokens"]}
    if spec["model"].get("type") != "Unigram" or first_step.get("type") != "Precompiled" or not added >= {*_MARKERS}:
        shutil.copyfile(source, folder / "tokenizer.json")
        return

    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model, kinds = ModelProto(), ModelProto.SentencePiece
    for id_, (piece, score) in enumerate(spec["model"]["vocab"]):
        kind = kinds.UNKNOWN if id_ == spec["model"]["unk_id"] else kinds.CONTROL if piece in added else kinds.NORMAL
        model.pieces.add(piece=piece, score=score, type=kind)
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(first_step["precompiled_charsmap"])
    (folder / "unigram.model").write_bytes(model.SerializeToString())


def load_tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """From a text to the ids of its pieces, between the markers of start and end."""
    if (folder / "unigram.model").exists():
        from sentencepiece import SentencePieceProcessor

        unigram = SentencePieceProcessor(model_proto=(folder / "unigram.model").read_bytes())
        start, end = map(unigram.piece_to_id, _MARKERS)
        return lambda text: [start, *unigram.encode(text)[: MAX_PIECES - 2], end]

    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
    tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_PIECES)
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text, encode_special_tokens=True).ids
