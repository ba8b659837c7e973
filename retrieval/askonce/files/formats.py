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
from askonce.files.folders import files_in
from askonce.files.labels import ANSWER_LABEL, QUESTION_LABEL
from askonce.files.limits import MAX_BYTES
from askonce.files.pictures import FetchPicture, Pictures
from askonce.files.problems import FileError, naming
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, Faq
from askonce.files.structured import read_json, read_yaml
from askonce.files.surroundings import Surroundings
from askonce.files.workbooks import SIGNATURES, read_workbook
from askonce.progress import Progress, no_progress

_READERS: dict[str, Callable[[str, Collector], None]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": partial(read_json, is_lines=True),
    "ndjson": partial(read_json, is_lines=True),
    "yaml": read_yaml,
    "yml": read_yaml,
}
_DOCUMENTS = {
    **dict.fromkeys(("md", "markdown", "mdx"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "rst": "rst",
    "docx": "docx",
}
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_FORMATS = "CSV, TSV, XLSX, XLS, ODS, JSON, JSONL, YAML, MD, HTML, RST, DOCX, TXT"
# In a folder, these show that a file is something else, and not that it is an FAQ with a fault.
_NO_FAQ = ("empty", "no_columns", "bad_entry")
_SAMPLE = 100_000  # characters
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
    kind = inner if kind == "txt" and (inner in _READERS or inner in _DOCUMENTS) else kind
    return kind if kind in (*_READERS, *_DOCUMENTS, *_WORKBOOKS, "txt") else ""


def _read_file(data: bytes, name: str, out: Collector) -> None:
    if not (kind := _kind_of(name)):
        raise FileError("unknown_format", detail=_FORMATS)
    if len(data) > MAX_BYTES:
        raise FileError("too_large", limit=MAX_BYTES)
    if kind in _DOCUMENTS:
        _read_document(data, _DOCUMENTS[kind], out)
    elif data.startswith(SIGNATURES):  # Renaming a workbook to .csv is common.
        read_workbook(data, out)
    elif kind in _WORKBOOKS and (kind != "xls" or data.lstrip().startswith(b"<")):
        raise FileError("damaged", detail=f"not {kind.upper()} inside")
    elif kind == "txt":
        _read_text(data, out)
    else:  # Many sites serve a text table as .xls.
        _READERS.get(kind, read_delimited)(decode(data), out)
    if not out.rows and not out.notes:
        raise FileError("empty")


def _read_document(data: bytes, kind: str, out: Collector) -> None:
    from askonce.files.documents.reading import read_document

    read_document(data, kind, out)


def _read_text(data: bytes, out: Collector) -> None:
    """Excel saves "Unicode text" as a .txt table, and Notepad adds .txt to any name."""
    text = decode(data)
    if text.lstrip().startswith(("{", "[{", "[\n", "[\r")):
        read_json(text, out)
    elif _is_prose(text[:_SAMPLE].splitlines()):
        _read_document(data, "text", out)
    else:
        read_delimited(text, out)


def _is_prose(lines: list[str]) -> bool:
    """Whether questions are labelled, or have lines to themselves."""
    lines = [line.strip() for line in lines if line.strip()]
    labelled = [line for line in lines if QUESTION_LABEL.match(line)]
    if labelled and any(map(ANSWER_LABEL.match, [*lines, *(re.split("[?？]", line)[-1] for line in labelled)])):
        return True
    asking = sum(line.endswith(("?", "？")) and "\t" not in line for line in lines)
    is_table = 2 * sum("\t" in line for line in lines) > len(lines)
    return 1 < asking < 0.6 * len(lines) and not is_table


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
        raise next((error for error in refusals if error.problem == "no_columns"), FileError("empty"))
