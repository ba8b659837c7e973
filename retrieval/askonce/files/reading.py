"""Chooses the reader for a file."""

import json
import os
from pathlib import Path

from askonce.entry import Entry
from askonce.files.decoding import decode
from askonce.files.problems import FileError, naming
from askonce.files.report import Place
from askonce.files.rows import Faq, Row
from askonce.progress import Progress, no_progress


def read_faq(source: str | os.PathLike[str] | bytes, name: str = "", *, progress: Progress = no_progress) -> Faq:
    """Reads a path, or bytes with the file's `name`, whose ending gives the format."""
    if not isinstance(source, bytes):
        source, name = Path(source).read_bytes(), name or Path(source).name
    with naming(name):
        if not name.endswith(".jsonl"):
            raise FileError("unknown_format", detail=".jsonl")
        rows = []
        for number, line in enumerate(decode(source).split("\n"), 1):
            if line.strip():
                r = json.loads(line)
                entry = Entry(r["question"], r["answer"], tuple(r.get("phrasings", ())), id=r.get("id", 0))
                rows.append(Row(entry, Place(number, "line"), None, r.get("fingerprint", ""), True, "phrasings" in r))
        return Faq(name, tuple(rows), ())
