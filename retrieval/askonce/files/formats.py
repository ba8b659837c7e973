"""Chooses the reader for a file."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from askonce.files.columns import Choice
from askonce.files.decoding import decode
from askonce.files.delimited import read_delimited
from askonce.files.documents import has_question_lines, read_markdown, read_question_lines
from askonce.files.folders import files_in
from askonce.files.limits import MAX_BYTES
from askonce.files.pictures import FetchPicture, Pictures
from askonce.files.problems import FileError, naming
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, Faq
from askonce.files.structured import read_json, read_yaml
from askonce.files.surroundings import Surroundings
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
_FORMATS = "CSV, TSV, XLSX, XLS, ODS, JSON, JSONL, YAML, MD, TXT"
# In a folder, these show that a file is something else, and not that it is an FAQ with a fault.
_NO_FAQ = ("empty", "no_columns", "bad_entry")
_SETTING = re.compile(r"[\w.-]+", re.ASCII)


def read_faq(
    source: str | os.PathLike[str] | bytes,
    name: str = "",
    *,
    progress: Progress = no_progress,
    address: str = "",
    question_column: str = "",
    answer_column: str = "",
    fetch_picture: FetchPicture | None = None,
) -> Faq:
    """Reads a file, a folder, or bytes with the file's `name`, whose ending gives the format.

    `address` is the URL that the bytes came from. `fetch_picture` is given any http or https address that the file
    names, so it is only for files that the caller trusts.
    """
    path = None if isinstance(source, bytes) else Path(source).expanduser()
    is_folder = path is not None and path.is_dir()
    pictures = Pictures(path if is_folder else path and path.parent, fetch_picture)
    out = Collector(
        progress, Surroundings(pictures, address, path and path.parent), Choice(question_column, answer_column)
    )
    name = name or (path.resolve().name if path and is_folder else path.name if path else "")
    with naming(name):
        if isinstance(source, bytes):
            _read_file(source, name, out)
        elif path and is_folder:
            _read_folder(path, out)
        elif path:
            _read_file(_bytes_of(path), name, out)
    used = {media.file_id for row in out.rows for media in row.entry.markup.files}
    attachments = tuple(attachment for file_id, attachment in pictures.attachments.items() if file_id in used)
    return Faq(name, tuple(out.rows), tuple(out.notes), attachments)


def _bytes_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _kind_of(name: str) -> str:
    """Empty unless there is a reader for it."""
    kind, inner = (Path(part).suffix[1:].lower() for part in (name, Path(name).stem))
    kind = inner if kind == "txt" and inner in _READERS else kind
    return kind if kind in _READERS or kind in _WORKBOOKS else ""


def _read_file(data: bytes, name: str, out: Collector) -> None:
    if not (kind := _kind_of(name)):
        raise FileError("unknown_format", detail=_FORMATS)
    if len(data) > MAX_BYTES:
        raise FileError("too_large", limit=MAX_BYTES)
    # Renaming a workbook to .csv is common, and many sites serve a text table as .xls.
    if data.startswith(SIGNATURES):
        read_workbook(data, out)
    elif kind in _WORKBOOKS and (kind != "xls" or data.lstrip().startswith(b"<")):
        raise FileError("damaged", detail=f"not {kind.upper()} inside")
    else:
        _READERS.get(kind, read_delimited)(decode(data), out)
    if not out.rows and not out.notes:
        raise FileError("empty")


def _read_folder(folder: Path, out: Collector) -> None:
    refusals = []
    for path in files_in(folder, lambda name: bool(_kind_of(name))):
        name, part = path.relative_to(folder).as_posix(), out.for_file_in(path.parent)
        try:
            _read_file(_bytes_of(path), name, part)
        except FileError as error:
            error.place = replace(error.place, file=name)
            if error.problem not in _NO_FAQ:
                raise
            refusals.append(error)
        else:
            # A file of settings, such as _config.yml, reads as questions with answers too.
            if not all(_SETTING.fullmatch(row.entry.question) and not row.distinct for row in part.rows):
                out.take(part, name)
                continue
        out.notes.append(Note("file_ignored", Place(file=name)))
    if not out.rows:
        raise next((error for error in refusals if error.columns), FileError("empty"))
