"""Chooses the reader for a file."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from askonce.files.decoding import decode
from askonce.files.delimited import read_delimited
from askonce.files.documents import has_question_lines, read_markdown, read_question_lines
from askonce.files.limits import MAX_BYTES
from askonce.files.problems import FileError, naming
from askonce.files.rows import Collector, Faq
from askonce.files.structured import read_json, read_yaml
from askonce.files.workbooks import SIGNATURES, read_workbook
from askonce.progress import Progress, no_progress


def _read_text(text: str, out: Collector) -> None:
    """Excel saves "Unicode text" as a .txt table, and Notepad adds .txt to any name."""
    if text.lstrip().startswith(("{", "[{", "[\n", "[\r")):
        read_json(text, out)
    else:
        (read_question_lines if has_question_lines(text) else read_delimited)(text, out)


_READERS: dict[str, Callable[[str, Collector], None]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": partial(read_json, is_lines=True),
    "ndjson": partial(read_json, is_lines=True),
    "yaml": read_yaml,
    "yml": read_yaml,
    "md": read_markdown,
    "markdown": read_markdown,
    "txt": _read_text,
}
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")


def read_faq(source: str | os.PathLike[str] | bytes, name: str = "", *, progress: Progress = no_progress) -> Faq:
    """Reads a path, or bytes with the file's `name`, whose ending gives the format."""
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        with path.open("rb") as file:
            source, name = file.read(MAX_BYTES + 1), name or path.name
    out = Collector(progress)
    with naming(name):
        kind, inner = (Path(part).suffix[1:].lower() for part in (name, Path(name).stem))
        kind = inner if kind == "txt" and inner in _READERS else kind
        if kind not in _READERS and kind not in _WORKBOOKS:
            raise FileError("unknown_format", detail="CSV, TSV, XLSX, XLS, ODS, JSON, JSONL, YAML, MD, TXT")
        if len(source) > MAX_BYTES:
            raise FileError("too_large", limit=MAX_BYTES)
        # Renaming a workbook to .csv is common, and many sites serve a text table as .xls.
        if source.startswith(SIGNATURES):
            read_workbook(source, out)
        elif kind in _WORKBOOKS and (kind != "xls" or source.lstrip().startswith(b"<")):
            raise FileError("damaged", detail=f"not {kind.upper()} inside")
        else:
            _READERS.get(kind, read_delimited)(decode(source), out)
        if not out.rows and not out.notes:
            raise FileError("empty")
    return Faq(name, tuple(out.rows), tuple(out.notes))
