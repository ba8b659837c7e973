"""The bytes of each export format."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import yaml

from askonce.entry import Entry
from askonce.files import limits
from askonce.files.cells import guard, join_files, join_follow_ups, join_phrasings
from askonce.files.fingerprints import Fingerprint
from askonce.files.problems import FileError

# XML cannot hold these. A workbook writes them as _xHHHH_, and so the first character of text that looks like that.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# Columns that are there only if some entry needs them.
_OCCASIONAL: dict[str, Callable[[Entry], str]] = {
    "follow-ups": lambda entry: join_follow_ups(entry.markup.follow_ups),
    "follow-up only": lambda entry: "yes" if entry.follow_up_only else "",
    "files": lambda entry: join_files(entry.markup.files),
    "page": lambda entry: entry.markup.page,
}
_WIDTHS = {"id": 8, "answer": 80, "category": 18, "follow-up": 14, "fingerprint": 26}  # by a name's first word


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise FileError("export_too_large", detail=unit, limit=limit)


def as_json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    for end in "\x85\u2028\u2029":  # Some programs take these for line ends.
        lines = lines.replace(end, f"\\u{ord(end):04x}")
    return lines.encode()


def as_yaml(records: Iterable[dict[str, Any]]) -> bytes:
    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        def ignore_aliases(self, data: object) -> bool:
            return True

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.ScalarNode:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, "|" if "\n" in value else None)

    Dumper.add_representer(str, text)
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 1_000_000}
    # In batches, since the dumper holds a node for every value.
    remaining = iter(records)
    batches = iter(lambda: list(islice(remaining, 1000)), [])
    return "".join(yaml.dump(batch, Dumper=Dumper, **options) for batch in batches).encode() or b"[]\n"


def _table(entries: Sequence[Entry], origin: str) -> Iterator[list[str]]:
    phrasings = [join_phrasings(entry.phrasings) for entry in entries]
    width = max(map(len, phrasings), default=1)
    languages = dict.fromkeys(each.language for entry in entries for each in entry.translations)
    occasional = {name: cell_of for name, cell_of in _OCCASIONAL.items() if any(map(cell_of, entries))}
    header = ["id", "question", "phrasings", *(f"phrasings {n}" for n in range(2, width + 1)), "answer"]
    header += [*(f"answer ({language})" for language in languages), "category", *occasional, "fingerprint"]
    check_size(len(header) * (len(entries) + 1), limits.MAX_CELLS, "cells")
    yield header
    for entry, cells in zip(entries, phrasings, strict=True):
        entry_id, mark = (str(entry.id), str(Fingerprint.of(entry, origin))) if entry.id else ("", "")
        versions = {each.language: each.answer for each in entry.translations}
        row = [entry_id, entry.question, *cells, *[""] * (width - len(cells)), entry.answer]
        row += [*(versions.get(language, "") for language in languages), entry.category]
        yield [*row, *(cell_of(entry) for cell_of in occasional.values()), mark]


def as_csv(entries: Sequence[Entry], origin: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guard, cells) for cells in _table(entries, origin))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads the system's code page.


def as_xlsx(entries: Sequence[Entry], origin: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter

    workbook, table = Workbook(write_only=True), _table(entries, origin)
    sheet, header = workbook.create_sheet("FAQ"), next(table)
    # The text format keeps a cell from turning into a formula, a number or a date when it is edited.
    wrapped = Alignment(wrap_text=True, vertical="top")
    workbook.add_named_style(NamedStyle("body", Font("Calibri", 11), number_format="@", alignment=wrapped))
    workbook.add_named_style(NamedStyle("header", Font("Calibri", 11, bold=True)))
    sheet.freeze_panes = "A2"
    for number, name in enumerate(header, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.number_format, column.alignment = _WIDTHS.get(name.split()[0], 40), "@", wrapped

    def cell(text: str, style: str) -> Any:
        # A string cell is never run. Only an apostrophe that the reader would remove needs another.
        made, text = WriteOnlyCell(sheet), guard(text) if text.startswith("'") else text
        # The `value` property would take "=1+1" for a formula, and cut a long text short once it is escaped.
        made._value = _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        made.style, made.data_type = style, "s"
        return made

    sheet.append([cell(text, "header") for text in header])
    for texts in table:
        sheet.append([cell(text, "body") if text else None for text in texts])
    workbook.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), limits.MAX_UNPACKED, "bytes unpacked")
    return data.getvalue()
