"""A program that reads a workbook from standard input, and prints its cells as they are shown, in JSON."""

import io
import json
import re
import sys
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

# Text, the digits, and text again: the first section of a format such as "¥"#,##0.00 or 0%.
_TEXT = r'(?:"[^"]*"|\[[^\]]*\]|[\\_*].|[^"\[\\_*;#0?/@Ee])*'
_NUMBER_FORMAT = re.compile(rf"({_TEXT})([#0,]+)(?:\.(0*)(#*))?({_TEXT})(?:;.*)?")
_LITERAL = re.compile(r'"([^"]*)"|\[\$([^-\]]*)[^\]]*\]|\\(.)|\[[^\]]*\]|[_*].')
_STYLED_NUMBERS = re.compile(rb'numFmtId="(?:[1-9]|10|3[7-9]|4[0-4]|1[6-9]\d|[2-9]\d\d)"')
_ODS_NUMBER = re.compile(rb'office:(?:value-type="(?:percentage|currency)"|value="[^"]*")')
_ODS_UNIT_CELL = re.compile(rb'<table:table-cell [^>]*office:value-type="(?:percentage|currency)"[^>]*(?<!/)>')
_ODS_LINK = re.compile(rb'<text:a [^>]*xlink:href="(https?:[^"]*)"[^>]*>(.*?)</text:a>')
_LINK_OR_PICTURE = re.compile(rb'HYPERLINK\(|IMAGE\(|DISPIMG\(|drawing [^<>]*id=| vm="')
_PICTURE_FORMULA = re.compile(r"=(?:_xlfn\.)?DISPIMG\(.*\)")  # what WPS leaves as the value of a picture's cell
_PICTURE_IN_XLS = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff[\xe0\xe1]")


class Bounds(NamedTuple):
    unpacked: int
    cells: int
    rows: int


class LimitError(Exception):
    pass


def read(data: bytes, bounds: Bounds) -> dict[str, Any]:
    kind, has_extras = "xls", False
    has_unreadable_pictures = not data.startswith(b"PK") and _PICTURE_IN_XLS.search(data) is not None
    if data.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > bounds.unpacked:
            raise LimitError("unpacks_too_large")
        kind = "xlsx" if "xl/workbook.xml" in archive.namelist() else "other"
        if "content.xml" in archive.namelist():
            kind, data = "ods", _with_all_as_text(archive)
            has_unreadable_pictures = any(name.startswith("Pictures/") for name in archive.namelist())
        parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml"))
        has_extras = any(_LINK_OR_PICTURE.search(archive.read(name)) for name in parts)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    visible, hidden, rows, characters = [], [], 0, 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            hidden.append(about.name)
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=kind != "ods", load_hyperlinks=kind == "xlsx")
        if sheet.end is None:
            continue
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > bounds.cells:
            raise LimitError("too_many_cells")
        lines = [(number, cells) for number, cells in enumerate(_grid(sheet, data, kind), 1) if "".join(cells).strip()]
        rows += len(lines)
        characters += sum(len(cell) for _, cells in lines for cell in cells)
        if rows > bounds.rows or characters > bounds.unpacked:
            raise LimitError("too_many_rows" if rows > bounds.rows else "unpacks_too_large")
        visible.append({"name": about.name, "lines": lines, "links": _links(sheet, data, kind)})
    return {
        "visible": visible,
        "hidden": hidden,
        "has_extras": has_extras,
        "has_unreadable_pictures": has_unreadable_pictures,
    }


def _links(sheet: CalamineSheet, data: bytes, kind: str) -> list[tuple[int, int, str]]:
    if kind == "xlsx":
        return [(at.range[0][0] + 1, at.range[0][1], at.target) for at in sheet.hyperlinks if at.target]
    if kind == "xls" and "http".encode("utf-16-le") in data:
        links = _xls(data).sheet_by_name(sheet.name).hyperlink_list
        return [(link.frowx + 1, link.fcolx, link.url_or_path) for link in links if link.type == "url"]
    return []


def _xls(data: bytes) -> Any:
    import xlrd

    return xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())


def _grid(sheet: CalamineSheet, data: bytes, kind: str) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False)
    grid = [[_plain(value) for value in row] for row in values]
    numbers = {
        (row, column): value
        for row, cells in enumerate(values)
        for column, value in enumerate(cells)
        if isinstance(value, int | float) and not isinstance(value, bool)
    }
    for row, column, pattern in _number_formats(data, kind, sheet.name) if numbers else ():
        if (row, column) in numbers:
            grid[row][column] = _shown(numbers[row, column], pattern)
    # An answer that is merged down over several questions belongs to each.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if kind != "ods" else ():
        for cells in grid[top + 1 : bottom + 1] if left < len(grid[0]) else ():
            cells[left] = grid[top][left]
    return grid


def _plain(value: object) -> str:
    if isinstance(value, str):
        return "" if value.startswith("=") and _PICTURE_FORMULA.fullmatch(value) else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{Decimal(f'{value:.15g}'):f}"  # Spreadsheets show 15 digits.
    if isinstance(value, datetime | time):
        text = value.isoformat(timespec="seconds" if value.second else "minutes").replace("T", " ")
        return text.removesuffix(" 00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number_formats(data: bytes, kind: str, name: str) -> Iterator[tuple[int, int, str]]:
    """calamine gives 0.15 for a cell that shows 15%. These slower libraries know the format."""
    if kind == "xls":
        book = _xls(data)
        for row, cells in enumerate(book.sheet_by_name(name).get_rows()):
            for column, cell in enumerate(cells):
                yield row, column, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    elif kind == "xlsx":
        archive = ZipFile(io.BytesIO(data))
        if "xl/styles.xml" in archive.namelist() and _STYLED_NUMBERS.search(archive.read("xl/styles.xml")):
            import openpyxl

            sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
            sheet.reset_dimensions()  # Some programs write a wrong size.
            for cell in (cell for cells in sheet.iter_rows() for cell in cells if cell.value is not None):
                yield cell.row - 1, cell.column - 1, cell.number_format


def _shown(value: float, pattern: str) -> str:
    match = _NUMBER_FORMAT.fullmatch(pattern)
    if not match or match[2].endswith(",") or not abs(value) < 1e15:
        return _plain(value)
    before, whole, decimals, optional, after = match.groups("")
    number = Decimal(_plain(abs(value))) * (100 if "%" in _LITERAL.sub("", before + after) else 1)
    rounded = number.quantize(Decimal(10) ** -min(len(decimals + optional), 10), ROUND_HALF_UP)
    integer, _, fraction = format(rounded, ",f" if "," in whole else "f").partition(".")
    digits = f"{integer.zfill(whole.count('0'))}.{fraction.rstrip('0').ljust(len(decimals), '0')}".rstrip(".")
    before, after = (_LITERAL.sub(lambda part: part[1] or part[2] or part[3] or "", text) for text in (before, after))
    return f"{'-' if value < 0 else ''}{before}{digits}{after}".strip()


def _with_all_as_text(archive: ZipFile) -> bytes:
    """ODS stores what a cell shows beside its value. Without the value, calamine reads the former.

    A link's address goes after its words.
    """

    def as_text(cell: re.Match[bytes]) -> bytes:
        return _ODS_NUMBER.sub(b"", cell[0])[:-1] + b' office:value-type="string">'

    copy = io.BytesIO()
    with ZipFile(copy, "w") as rewritten:
        for name in archive.namelist():
            content = archive.read(name)
            if name == "content.xml":
                content = _ODS_LINK.sub(_with_address, _ODS_UNIT_CELL.sub(as_text, content))
            rewritten.writestr(name, content)
    return copy.getvalue()


def _with_address(link: re.Match[bytes]) -> bytes:
    return link[2] if link[1].rstrip(b"/") in link[2] else b"%s (%s)" % (link[2], link[1])


def main() -> None:
    try:
        result = read(sys.stdin.buffer.read(), Bounds(*map(int, sys.argv[1:])))
    except LimitError as error:
        result = {"problem": str(error)}
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
