"""Reads a file of labelled questions: JSON Lines, or a CSV or TSV table."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askonce.entry import Entry
from askonce.errors import AskonceError
from askonce.files import MAX_BYTES, FileError, decode
from askonce.files.problems import naming

_TEXT = ("text", "question", "问题")
_ANSWER = ("answer", "答案")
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
        for number, row in _objects(text) if text.lstrip().startswith("{") else _rows(text):
            try:
                questions.append(_question(row, by_id, by_answer))
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from error
    except (ValueError, csv.Error) as error:
        raise AskonceError(f"{path.name}, {error}") from error
    if not questions:
        raise AskonceError(f"{path.name} has no questions. {_FORM}")
    return questions


def _question(row: Mapping[str, object], by_id: Mapping[str, Entry], by_answer: Mapping[str, Entry]) -> Question:
    cells = {name.strip().casefold(): "" if value is None else str(value).strip() for name, value in row.items()}
    text = next((cells[name] for name in _TEXT if cells.get(name)), None)
    column = next((name for name in (*_ANSWER, "id") if name in cells), None)
    if text is None or column is None:
        raise ValueError(f"a question or its label is missing. {_FORM}")
    label, known = " ".join(cells[column].split()), by_id if column == "id" else by_answer
    if label and label not in known:
        raise ValueError(f"no entry has the {column} {label[:60]!r}. {_FORM}")
    return Question(text, known[label] if label else None)


def _objects(text: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise ValueError(f"line {number}: this is not a JSON object. Write one object on each line.")
            yield number, row


def _rows(text: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    delimiter = max(",;\t", key=text.lstrip()[:1000].splitlines()[0].count) if text.strip() else ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = (cells for cells in reader if "".join(cells).strip())
    header = next(rows, [])
    for cells in rows:
        if "".join(cells[len(header) :]).strip():
            raise ValueError(f"line {reader.line_num}: more cells than columns. Quote any text with a {delimiter!r}.")
        yield reader.line_num, dict.fromkeys(header) | dict(zip(header, cells, strict=False))
