"""Chooses the reader for a file."""

import math
import os
import re
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from askonce.files.archives import unpacked
from askonce.files.columns import Choice
from askonce.files.decoding import decode
from askonce.files.delimited import read_delimited
from askonce.files.folders import files_in
from askonce.files.labels import ANSWER_LABEL, QUESTION_LABEL
from askonce.files.limits import MAX_BYTES, MAX_SECONDS, MAX_UNPACKED
from askonce.files.pictures import FetchPicture, Pictures
from askonce.files.problems import FileError, naming, within_file
from askonce.files.products.qna_files import read_qna
from askonce.files.products.recognising import read_projects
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
    "qna": read_qna,
}
_DOCUMENTS = {
    **dict.fromkeys(("md", "markdown", "mdx"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "rst": "rst",
    "docx": "docx",
}
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_FORMATS = "CSV, TSV, XLSX, XLS, ODS, JSON, JSONL, YAML, MD, HTML, RST, DOCX, TXT, QNA, ZIP"
# In a folder, these show that a file is something else, and not that it is an FAQ with a fault.
_NO_FAQ = ("empty", "no_columns", "bad_entry", "part_of_project")
_SAMPLE = 100_000  # characters
_UNDERLINE = re.compile(r"={4,}|-{4,}")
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
    """Reads a file, a folder, a zip, or bytes with the file's `name`, whose ending gives the format.

    `address` is the URL that the bytes came from. `fetch_picture` is given any http or https address that the file
    names, so it is only for files that the caller trusts.
    """
    path = None if isinstance(source, bytes) else Path(source).expanduser()
    folder = path if path and path.is_dir() else None
    name = name or (folder.resolve().name if folder else path.name if path else "")
    with naming(name), ExitStack() as stack:
        data = source if isinstance(source, bytes) else _bytes_of(path) if path and not folder else b""
        deadline = math.inf
        if not folder and name.lower().endswith(".zip"):
            folder, address = stack.enter_context(unpacked(data, _is_readable)), ""
            deadline = time.monotonic() + MAX_SECONDS  # A small zip can hold thousands of workbooks.
        home = folder or (path and path.parent)
        pictures = Pictures(home, fetch_picture)
        out = Collector(progress, Surroundings(pictures, address, home), Choice(question_column, answer_column))
        if folder:
            _read_folder(folder, out, deadline)
        else:
            _read_file(data, name, out)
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


def _is_readable(name: str) -> bool:
    return bool(_kind_of(name))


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
    """Whether questions are labelled or underlined, or have lines to themselves."""
    lines = [line.strip() for line in lines if line.strip()]
    labelled = [line for line in lines if QUESTION_LABEL.match(line)]
    if labelled and any(map(ANSWER_LABEL.match, [*lines, *(re.split("[?？]", line)[-1] for line in labelled)])):
        return True
    asking = sum(line.endswith(("?", "？")) and "\t" not in line for line in lines)
    is_table = 2 * sum("\t" in line for line in lines) > len(lines)
    has_headings = any(map(_UNDERLINE.fullmatch, lines))
    return (has_headings or 1 < asking < 0.6 * len(lines)) and not is_table


def _read_folder(folder: Path, out: Collector, deadline: float) -> None:
    files = {path.relative_to(folder).as_posix(): path for path in files_in(folder, _is_readable)}
    refusals, size = [], 0
    for name, path in read_projects(files, out).items():
        if time.monotonic() > deadline:
            raise FileError("too_slow", limit=MAX_SECONDS)
        part = out.for_file_in(path.parent)
        try:
            with within_file(name):
                _read_file(_bytes_of(path), name, part)
        except FileError as error:
            if error.problem not in _NO_FAQ:
                raise
            refusals.append(error)
        else:
            size += sum(len(row.entry.answer) for row in part.rows)
            if size > MAX_UNPACKED:
                raise FileError("unpacks_too_large", limit=MAX_UNPACKED)
            if not _are_settings(part):
                out.take(part, name)
                continue
        out.notes.append(Note("file_ignored", Place(file=name)))
    if not out.rows and not any(note.skipped for note in out.notes):
        telling = (error for error in refusals if error.problem in ("no_columns", "part_of_project"))
        raise next(telling, FileError("empty"))


def _are_settings(part: Collector) -> bool:
    """A file such as _config.yml reads as questions with answers too."""
    if part.has_products:
        return False
    return all(_SETTING.fullmatch(row.entry.question) and not row.distinct for row in part.rows)
