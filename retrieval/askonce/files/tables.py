"""Finds the header and the columns of a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from askonce.files.columns import NO_CHOICE, Choice, Columns, find_columns, is_clear_name, is_known_name
from askonce.files.grid import Line, Table
from askonce.files.problems import FileError
from askonce.files.products.recognising import read_product_table
from askonce.files.report import Note
from askonce.files.rows import Collector
from askonce.files.table_rows import read_rows

__all__ = ["HEADER_WITHIN", "Line", "Table", "filled", "find_header", "read_tables"]

HEADER_WITHIN = 30  # rows that are not empty
_ASKS = ("?", "？")
_LONGEST_NAME = 20  # characters


def read_tables(tables: Sequence[Table], out: Collector) -> None:
    """Where some sheets have a header, the others are taken for notes and instructions."""
    filled_tables = [table for table in tables if table.lines]
    tables = [table for table in filled_tables if out.choice or not read_product_table(table, out)]
    headers = [find_header(table, out.choice) for table in tables]
    for table, header in zip(tables, headers, strict=True):
        if header:
            at, columns = header
            names = table.lines[at][1]
            lines = [line for line in table.lines[at + 1 :] if line[1] != names]
            asked, told = (names[column].rstrip().endswith(_ASKS) for column in (columns.questions[0], columns.answer))
            if out.choice and asked and not told:
                lines.insert(0, table.lines[at])  # There is no header: the columns were chosen by their first cells.
            body = replace(table, lines=lines)
            if table.delimiter:
                _refuse_spills(body, names, columns)
            if table.delimiter and columns.fingerprint is None:
                _refuse_swallowed_rows(body, len(filled(names)))
            read_rows(body, columns, [name.strip().casefold() for name in names], out)
        elif any(headers) or len(tables) < len(filled_tables):
            out.notes.append(Note("sheet_ignored", table.place(0)))
        elif out.choice:
            raise _unclear(table)
        else:
            if table.delimiter:
                _refuse_swallowed_rows(table, 2)
            read_rows(table, _two_columns(table), [], out)


def find_header(table: Table, choice: Choice = NO_CHOICE) -> tuple[int, Columns] | None:
    for at, (number, cells) in enumerate(table.lines[:HEADER_WITHIN]):
        if columns := find_columns(cells, table.place(number), choice):
            return at, columns
    if table.lines:
        at = _likely_header(table)
        if columns := find_columns(table.lines[at][1], table.place(table.lines[at][0]), choice, loosely=True):
            return at, columns
    return None


def _likely_header(table: Table) -> int:
    """The first of the fullest rows near the top."""
    widths = [len(filled(cells)) for _, cells in table.lines[:HEADER_WITHIN]]
    return widths.index(max(widths))


def filled(cells: Sequence[str]) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(cells) if cell.strip())


def _unclear(table: Table) -> FileError:
    number, cells = table.lines[_likely_header(table)]
    return FileError("no_columns", table.place(number), columns=cells)


def _two_columns(table: Table) -> Columns:
    shapes = [(number, filled(cells), cells) for number, cells in table.lines]
    wide = [shape for shape in shapes if len(shape[1]) > 1]
    _, pair, cells = wide[0] if wide else shapes[0]
    # A first row with one known name is a header that is only half understood.
    if len(pair) != 2 or any(map(is_clear_name, cells)) or all(is_known_name(cells[at]) for at in pair):
        raise _unclear(table)
    for number, used, _ in wide:
        if used != pair and table.delimiter:
            raise FileError("extra_cells", table.place(number), detail=repr(table.delimiter))
        if used != pair:
            raise _unclear(table)
    asking = [sum(cells[column].rstrip().endswith(_ASKS) for *_, cells in wide) for column in pair]
    question, answer = reversed(pair) if asking[0] == 0 and asking[1] > len(wide) / 2 and len(wide) > 1 else pair
    # Two short names above a column of questions are a header in words that we do not know.
    is_named = all(len(cells[at]) <= _LONGEST_NAME and cells[at].replace(" ", "").isalpha() for at in pair)
    if is_named and len(wide) > 2 and max(asking) == len(wide) - 1:
        raise _unclear(table)
    return Columns((question,), (), answer)


def _refuse_swallowed_rows(table: Table, width: int) -> None:
    """A quote that is never closed runs on until some later row happens to end with one."""
    delimiter = table.delimiter
    for number, cells in table.lines:
        for cell in (cell for cell in cells if "\n" in cell and delimiter in cell):
            further = [line for line in cell.splitlines()[1:] if line.strip()]
            are_rows = further and all(line.count(delimiter) >= width - 1 and line[0] != delimiter for line in further)
            if are_rows and (delimiter == "\t" or any(mark + delimiter in cell for mark in _ASKS)):
                raise FileError("bad_quotes", table.place(number))


def _refuse_spills(table: Table, names: Sequence[str], columns: Columns) -> None:
    """An unquoted delimiter pushes the rest of a cell into the next one. Reading on would cut the answer short."""
    last = filled(names)[-1]
    lengths = Counter(len(cells) for _, cells in table.lines)
    usual = max(len(names), min(lengths, key=lambda length: (-lengths[length], length), default=0))
    for number, cells in table.lines:
        has_shifted = len(cells) > usual and "".join(cells[columns.answer + 1 :]).strip()
        if has_shifted or "".join(cells[last + 1 :]).strip():
            raise FileError("extra_cells", table.place(number), detail=repr(table.delimiter))
