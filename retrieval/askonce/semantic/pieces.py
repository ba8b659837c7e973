"""Cuts text into a model's word pieces.

For the vocabulary of a multilingual model, the tokenizers library takes 300 MB and a second to start. So a unigram
vocabulary runs on sentencepiece, and a byte-level BPE one on tiktoken.
"""

import base64
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

MAX_PIECES = 128  # read from each text; about 100 English words or 170 Chinese characters

_MARKERS = ("<s>", "</s>")
_READ = 16 * MAX_PIECES  # characters; BPE slows down on a long run of one letter


def write_tokenizer(source: Path, folder: Path) -> None:
    spec = json.loads(source.read_bytes())
    if _is_sentencepiece(spec):
        _write_unigram(spec, folder / "unigram.model")
    elif _is_tiktoken(spec):
        _write_ranks(spec, folder)
    else:
        shutil.copyfile(source, folder / "tokenizer.json")


def load_tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """From a text to the ids of its pieces, between the markers of start and end."""
    if (folder / "unigram.model").exists():
        from sentencepiece import SentencePieceProcessor

        unigram = SentencePieceProcessor(model_proto=(folder / "unigram.model").read_bytes())
        start, end = map(unigram.piece_to_id, _MARKERS)
        return lambda text: [start, *unigram.encode(text)[: MAX_PIECES - 2], end]

    if (folder / "ranks.txt").exists():
        from tiktoken import Encoding

        pattern, start, end = json.loads((folder / "bpe.json").read_bytes())
        with (folder / "ranks.txt").open() as lines:
            ranks = {bytes.fromhex(line): rank for rank, line in enumerate(lines)}
        bpe = Encoding(folder.name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
        ranks.clear()  # tiktoken has made its own copy, and would keep these 20 MB only to be pickled.
        return lambda text: [start, *bpe.encode_ordinary(text[:_READ])[: MAX_PIECES - 2], end]

    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
    tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_PIECES)
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text, encode_special_tokens=True).ids


def _is_sentencepiece(spec: dict[str, Any]) -> bool:
    added = {token["content"] for token in spec["added_tokens"]}
    is_unigram = spec["model"].get("type") == "Unigram"
    return is_unigram and _first_normaliser(spec).get("type") == "Precompiled" and added >= {*_MARKERS}


def _first_normaliser(spec: dict[str, Any]) -> dict[str, Any]:
    normaliser = spec["normalizer"] or {}
    return dict((normaliser.get("normalizers") or [normaliser])[0])


def _write_unigram(spec: dict[str, Any], target: Path) -> None:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    added = {token["content"] for token in spec["added_tokens"]}
    model, kinds = ModelProto(), ModelProto.SentencePiece
    for id_, (piece, score) in enumerate(spec["model"]["vocab"]):
        kind = kinds.UNKNOWN if id_ == spec["model"]["unk_id"] else kinds.CONTROL if piece in added else kinds.NORMAL
        model.pieces.add(piece=piece, score=score, type=kind)
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(_first_normaliser(spec)["precompiled_charsmap"])
    target.write_bytes(model.SerializeToString())


def _is_tiktoken(spec: dict[str, Any]) -> bool:
    """Whether the vocabulary came from tiktoken, in which a piece's id is also the rank of its merge."""
    steps = [step["type"] for step in (spec["pre_tokenizer"] or {}).get("pretokenizers", [])]
    return bool(spec["model"].get("ignore_merges")) and steps == ["Split", "ByteLevel"] and not spec["normalizer"]


def _write_ranks(spec: dict[str, Any], folder: Path) -> None:
    # The file shows a printable byte as itself, and the other bytes, in order, as the characters from U+0100.
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    to_byte = dict(enumerate(sorted(set(range(0x100)).difference(printable)), 0x100))
    vocabulary, template = spec["model"]["vocab"], spec["post_processor"]
    pieces = (piece.translate(to_byte).encode("latin-1") for piece in sorted(vocabulary, key=vocabulary.get))
    (folder / "ranks.txt").write_text("".join(f"{piece.hex()}\n" for piece in pieces))
    start, _, end = template["single"]
    markers = [template["special_tokens"][marker["SpecialToken"]["id"]]["ids"][0] for marker in (start, end)]
    pattern = spec["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"]
    (folder / "bpe.json").write_text(json.dumps([pattern, *markers]))
