"""Writes a collection to a file."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from askonce.entry import SHARED, Entry
from askonce.errors import AskonceError
from askonce.files.cells import guard, join_phrasings
from askonce.files.fingerprints import Fingerprint, origin_of
from askonce.files.formats import read_faq
from askonce.files.problems import FileError, naming
from askonce.files.records import to_record
from askonce.knowledge_base import KnowledgeBase

EXPORT_FORMATS = ("jsonl", "yaml", "csv", "xlsx")

# XML cannot hold these. A workbook writes them as _xHHHH_, and so the first character of text that looks like that.
_ESCAPED_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def records_of(kb: KnowledgeBase, collection: str) -> Iterator[dict[str, Any]]:
    """The objects that a JSON Lines export holds."""
    entries, origin = _contents(kb, collection)
    return (to_record(entry, origin) for entry in entries)


def export_bytes(kb: KnowledgeBase, kind: str, *, collection: str = SHARED) -> bytes:
    """`kind` is one of EXPORT_FORMATS."""
    return _writer(kind)(*_contents(kb, collection))


def export_faq(
    kb: KnowledgeBase, path: str | os.PathLike[str], *, collection: str = SHARED, force: bool = False
) -> int:
    """Says how many entries were written."""
    check_export_path(path)
    entries, origin = _contents(kb, collection)
    if not force and (loss := _loss(Path(path).expanduser(), entries, origin)):
        raise AskonceError(f"{path} was left as it is: {loss}. Check --collection and --db, or give --force.")
    write_entries(entries, path, origin)
    return len(entries)


def _contents(kb: KnowledgeBase, collection: str) -> tuple[list[Entry], str]:
    with kb.store.read() as db:
        return kb.entries(collection=collection), origin_of(db, collection)


def _loss(path: Path, entries: Sequence[Entry], origin: str) -> str:
    """Why these entries must not take the file's place, if they must not."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    try:
        rows = read_faq(path).rows
    except FileError as error:
        return "there are no entries to export" if not entries and error.problem != "empty" else ""
    if not entries:
        return "there are no entries to export"
    if origins := {row.fingerprint.origin for row in rows if row.fingerprint and row.fingerprint.origin}:
        return "" if origins == {origin} else "it is the export of another collection or database"
    known = {text for entry in entries for text in (*entry.wordings, entry.answer)}
    familiar = sum(row.entry.question in known or row.entry.answer in known for row in rows)
    return "" if 2 * familiar >= len(rows) else "it holds another FAQ"


def check_export_path(path: str | os.PathLike[str]) -> None:
    """Refuses a name whose format cannot be written."""
    with naming(Path(path).name):
        _writer(Path(path).suffix)


def write_entries(entries: Sequence[Entry], path: str | os.PathLike[str], origin: str = "") -> None:
    """A file of that name is replaced whole, or not at all. Entries that are not stored get no id."""
    check_export_path(path)
    path = Path(path).expanduser()
    write, target = _writer(path.suffix), path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "export")
            draft.write_bytes(write(entries, origin))
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # The draft's name would mean nothing.


def _writer(kind: str) -> Callable[[Sequence[Entry], str], bytes]:
    writers = {"jsonl": _json_lines, "yaml": _yaml, "yml": _yaml, "csv": _csv, "xlsx": _xlsx}
    if write := writers.get(kind.lower().removeprefix(".")):
        return write
    raise FileError("export_format", detail=", ".join(f".{known}" for known in EXPORT_FORMATS))


def _json_lines(entries: Sequence[Entry], origin: str) -> bytes:
    lines = "".join(json.dumps(to_record(entry, origin), ensure_ascii=False) + "\n" for entry in entries)
    for end in "\x85\u2028\u2029":  # Some programs take these for line ends.
        lines = lines.replace(end, f"\\u{ord(end):04x}")
    return lines.encode()


def _yaml(entries: Sequence[Entry], origin: str) -> bytes:
    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        def ignore_aliases(self, data: object) -> bool:
            return True

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.ScalarNode:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, "|" if "\n" in value else None)

    Dumper.add_representer(str, text)
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 1_000_000}
    # In batches, since the dumper holds a node for every value.
    starts = range(0, len(entries) or 1, 1000)
    batches = ([to_record(entry, origin) for entry in entries[at : at + 1000]] for at in starts)
    return "".join(yaml.dump(batch, Dumper=Dumper, **options) for batch in batches).encode()


def _table(entries: Sequence[Entry], origin: str) -> Iterator[list[str]]:
    phrasings = [join_phrasings(entry.phrasings) for entry in entries]
    width = max(map(len, phrasings), default=1)
    yield ["id", "question", "phrasings", *(f"phrasings {n}" for n in range(2, width + 1)), "answer", "fingerprint"]
    for entry, cells in zip(entries, phrasings, strict=True):
        entry_id, mark = (str(entry.id), str(Fingerprint.of(entry, origin))) if entry.id else ("", "")
        yield [entry_id, entry.question, *cells, *[""] * (width - len(cells)), entry.answer, mark]


def _csv(entries: Sequence[Entry], origin: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guard, cells) for cells in _table(entries, origin))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads the system's code page.


def _xlsx(entries: Sequence[Entry], origin: str) -> bytes:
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
    for number, width in enumerate([8, *[40] * (len(header) - 3), 80, 26], 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.number_format, column.alignment = width, "@", wrapped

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
    return data.getvalue()
