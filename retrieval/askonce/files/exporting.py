"""Writes a collection to a file."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from askonce.entry import SHARED
from askonce.files.problems import FileError
from askonce.files.records import to_record

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase

EXPORT_FORMATS = ("jsonl",)


def export_bytes(kb: "KnowledgeBase", kind: str, *, collection: str = SHARED) -> bytes:
    if kind not in EXPORT_FORMATS:
        raise FileError("export_format", detail=", ".join(EXPORT_FORMATS))
    records = map(to_record, kb.entries(collection=collection))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def export_faq(kb: "KnowledgeBase", path: str | os.PathLike[str], *, collection: str = SHARED) -> int:
    Path(path).write_bytes(export_bytes(kb, Path(path).suffix[1:], collection=collection))
    return kb.count(collection=collection)
