"""Reads a file of labelled questions: JSON Lines, or a CSV or TSV table."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askonce.entry import Entry
from askonce.errors import AskonceError
from askonce.files import MAX_BYTES, FileError, decode
from askonce.files.delimited import split_table
from askonce.files.problems import naming
from askonce.files.report import Place
from askonce.files.tables import HEADER_WITHIN, Line, Table, filled

_TEXT = ("text", "question", "问题")
_ANSWER = ("answer", "答案")
_LABELS = (*_ANSWER, "id")
_JSON = re.compile(r"\s*(?:\[\s*)?\{")
_FORM = "Each row needs `text`, and either the right `answer` or the right entry's `id`, empty if the FAQ has none."


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    wanted: Entry | None  # None if the FAQ has no answer to it


def read_questions(path: Path, entries: Sequence[Entry]) -> list[Question]:
    with path.open("rb") as file, naming(path.name):
        data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise FileError("too_large", limit=MAX_BYTES)
        text = decode(data)
    by_id = {str(entry.id): entry for entry in entries}
    by_answer = {" ".join(entry.answer.split()): entry for entry in reversed(entries)}
    questions = []
    try:
        with naming(path.name):
            rows = list(_objects(text) if _JSON.match(text) else _rows(text))
        for place, row in rows:
            try:
                questions.append(_question(row, by_id, by_answer))
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from error
    except ValueError as error:
        raise AskonceError(f"{path.name}, {error}") from error
    if not questions:
        raise AskonceError(f"{path.name} has no questions. {_FORM}")
    return questions


def _question(row: Mapping[str, object], by_id: Mapping[str, Entry], by_answer: Mapping[str, Entry]) -> Question:
    cells = {name.strip().casefold(): "" if value is None else str(value).strip() for name, value in row.items()}
    text = next((cells[name] for name in _TEXT if cells.get(name)), None)
    column = next((name for name in _LABELS if name in cells), None)
    if text is None or column is None:
        raise ValueError(f"a question or its label is missing. {_FORM}")
    label, known = " ".join(cells[column].split()), by_id if column == "id" else by_answer
    if column == "id":
        label = label.removesuffix(".0")  # pandas writes a column with gaps as decimals.
    if label and label not in known:
        raise ValueError(f"no entry has the {column} {label[:60]!r}. {_FORM}")
    return Question(text, known[label] if label else None)


def _objects(text: str) -> Iterator[tuple[Place, Mapping[str, object]]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise ValueError(f"line {number}: this is not a JSON object. Write one object on each line.")
            yield Place(number, "line"), row


def _rows(text: str) -> Iterator[tuple[Place, Mapping[str, object]]]:
    table = split_table(text, _under_header)
    if not table.lines:
        return
    if not (body := _under_header(table)):
        raise ValueError(f"{table.place(table.lines[0][0])}: no header names the columns. {_FORM}")
    (_, header), *lines = body
    for number, cells in lines:
        if "".join(cells[filled(header)[-1] + 1 :]).strip():
            raise FileError("extra_cells", table.place(number), detail=repr(table.delimiter))
        yield table.place(number), dict.fromkeys(header) | dict(zip(header, cells, strict=False))


def _under_header(table: Table) -> Sequence[Line]:
    """The header and the rows below it, without any title above. Empty if there is no header."""
    for at, (_, cells) in enumerate(table.lines[:HEADER_WITHIN]):
        names = {cell.strip().casefold() for cell in cells}
        if names.intersection(_TEXT) and names.intersection(_LABELS):
            return table.lines[at:]
    return ()
