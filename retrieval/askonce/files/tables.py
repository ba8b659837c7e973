"""Finds the entries in a grid of cells, wherever the grid came from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from askonce.entry import Entry, Markup, Span
from askonce.files.cells import split_phrasings, split_question, unguard
from askonce.files.columns import NO_CHOICE, Choice, Columns, find_columns, is_clear_name, is_off
from askonce.files.fingerprints import Fingerprint
from askonce.files.formatting import read_answer, unix_lines
from askonce.files.html_text import Formatted
from askonce.files.problems import FileError
from askonce.files.records import read_id
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, Row, tidy
from askonce.files.spans import is_link, units

HEADER_WITHIN = 30  # rows that are not empty
_QNA_BREAK = re.compile(r"(?:\\n){2,}")  # QnA Maker writes a line end as a backslash and an n.

Line = tuple[int, list[str]]  # a row's number, as a spreadsheet shows it, and its cells


@dataclass(frozen=True, slots=True)
class Table:
    lines: Sequence[Line]  # none of them empty
    sheet: str = ""
    delimiter: str = ""  # of a text file
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row number and column

    def place(self, number: int) -> Place:
        return Place(number, "row", self.sheet)


def read_tables(tables: Sequence[Table], out: Collector) -> None:
    """Where some sheets have a header, the others are taken for notes and instructions."""
    tables = [table for table in tables if table.lines]
    headers = [find_header(table, out.choice) for table in tables]
    for table, header in zip(tables, headers, strict=True):
        if header:
            at, columns = header
            names = table.lines[at][1]
            body = replace(table, lines=[line for line in table.lines[at + 1 :] if line[1] != names])
            if table.delimiter:
                _refuse_spills(body, names, columns)
            _read_rows(body, columns, [name.strip().casefold() for name in names], out)
        elif any(headers):
            out.notes.append(Note("sheet_ignored", table.place(0)))
        elif out.choice:
            raise _unclear(table)
        else:
            _read_rows(table, _two_columns(table), [], out)


def find_header(table: Table, choice: Choice = NO_CHOICE) -> tuple[int, Columns] | None:
    for at, (number, cells) in enumerate(table.lines[:HEADER_WITHIN]):
        if columns := find_columns(cells, table.place(number), choice):
            return at, columns
    return None


def filled(cells: Sequence[str]) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(cells) if cell.strip())


def _unclear(table: Table) -> FileError:
    """The header is taken to be the first of the fullest rows near the top."""
    number, cells = max(table.lines[:HEADER_WITHIN], key=lambda line: len(filled(line[1])))
    return FileError("no_columns", table.place(number), columns=cells)


def _two_columns(table: Table) -> Columns:
    shapes = [(number, filled(cells), cells) for number, cells in table.lines]
    wide = [shape for shape in shapes if len(shape[1]) > 1]
    _, pair, cells = wide[0] if wide else shapes[0]
    # A first row with one known name is a header that is only half understood.
    if len(pair) != 2 or any(map(is_clear_name, cells)):
        raise _unclear(table)
    for number, used, _ in wide:
        if used != pair and table.delimiter:
            raise FileError("extra_cells", table.place(number), detail=repr(table.delimiter))
        if used != pair:
            raise _unclear(table)
    asking = [sum(cells[column].rstrip().endswith(("?", "？")) for *_, cells in wide) for column in pair]
    question, answer = reversed(pair) if asking[0] == 0 and asking[1] > len(wide) / 2 and len(wide) > 1 else pair
    return Columns((question,), (), answer)


def _refuse_spills(table: Table, names: Sequence[str], columns: Columns) -> None:
    """An unquoted delimiter pushes the rest of a cell into the next one. Reading on would cut the answer short."""
    last = filled(names)[-1]
    lengths = Counter(len(cells) for _, cells in table.lines)
    usual = max(len(names), min(lengths, key=lambda length: (-lengths[length], length), default=0))
    for number, cells in table.lines:
        has_shifted = len(cells) > usual and "".join(cells[columns.answer + 1 :]).strip()
        if has_shifted or "".join(cells[last + 1 :]).strip():
            raise FileError("extra_cells", table.place(number), detail=repr(table.delimiter))


def _read_rows(table: Table, columns: Columns, names: Sequence[str], out: Collector) -> None:
    is_qna_maker = "qnaid" in names or {"source", "metadata"} <= set(names)
    context_only = names.index("iscontextonly") if "iscontextonly" in names else None
    for number, cells, further in _with_continuations(table, columns):
        place, typed = table.place(number), _cell(cells, columns.answer)
        mark = Fingerprint.parse(_cell(cells, columns.fingerprint).strip())
        asked = [_cell(cells, column) for column in columns.questions]
        question, phrasings = tidy(
            (asked if mark else [text for cell in asked for text in split_question(cell)])
            + [text for cell in further for text in split_phrasings(cell, is_export=bool(mark))]
        )
        if mark and not "".join(asked).strip():
            question = ""  # An exported phrasing may be a member's words, and must not become the title.
        if not question and not typed.strip():
            continue  # Only other columns are filled: a category's heading, or a row number.
        if is_off(_cell(cells, columns.enabled)) or _cell(cells, context_only).lower() == "true":
            out.skip("disabled", place, question)
            continue
        if mark and not mark.had_answer(typed):
            typed = unix_lines(typed)
        if mark and mark.had_answer(typed):
            answer = Formatted(typed)
        else:
            answer = read_answer(_QNA_BREAK.sub(r"\n\n", typed).replace("\\n", "\n") if is_qna_maker else typed, place)
        spans, link = answer.spans, table.links.get((number, columns.answer), "")
        if is_link(link) and answer.text and answer.text not in link and link.rstrip("/") not in answer.text:
            spans += (Span("text_link", 0, units(answer.text), link),)
        entry = Entry(question, answer.text, phrasings, Markup(spans), id=read_id(_cell(cells, columns.id)))
        row = Row(entry, place, typed, mark, distinct=bool(mark), all_phrasings=bool(mark and columns.phrasings))
        out.add(row, answer.losses)


def _with_continuations(table: Table, columns: Columns) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row with its cells of phrasings, and those of the rows below it that hold nothing but phrasings."""
    current = None
    for number, cells in table.lines:
        further = [_cell(cells, column) for column in columns.phrasings]
        is_own = any(_cell(cells, column).strip() for column in (*columns.questions, columns.answer))
        if current and not is_own:
            current[2].extend(further)
            continue
        if current:
            yield current
        current = (number, cells, further)
    if current:
        yield current


def _cell(cells: Sequence[str], column: int | None) -> str:
    return unguard(cells[column]) if column is not None and column < len(cells) else ""
