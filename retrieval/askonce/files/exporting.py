"""Writes a collection to a file."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from askonce.entry import SHARED, Entry
from askonce.files.cells import guard, join_phrasings
from askonce.files.problems import FileError, naming
from askonce.files.records import fingerprint, to_record

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase

EXPORT_FORMATS = ("jsonl", "yaml", "csv", "xlsx")


def export_bytes(kb: "KnowledgeBase", kind: str, *, collection: str = SHARED) -> bytes:
    """`kind` is one of EXPORT_FORMATS."""
    return _writer(kind)(kb.entries(collection=collection))


def export_faq(kb: "KnowledgeBase", path: str | os.PathLike[str], *, collection: str = SHARED) -> int:
    """Says how many entries were written."""
    entries = kb.entries(collection=collection)
    write_entries(entries, path)
    return len(entries)


def check_export_path(path: str | os.PathLike[str]) -> None:
    """Refuses a name whose format cannot be written."""
    with naming(Path(path).name):
        _writer(Path(path).suffix)


def write_entries(entries: Sequence[Entry], path: str | os.PathLike[str]) -> None:
    """A file of that name is replaced whole, or not at all. Entries that are not stored get no id."""
    check_export_path(path)
    path = Path(path).expanduser()
    write, target = _writer(path.suffix), path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "export")
            draft.write_bytes(write(entries))
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # The draft's name would mean nothing.


def _writer(kind: str) -> Callable[[Sequence[Entry]], bytes]:
    writers = {"jsonl": _json_lines, "yaml": _yaml, "yml": _yaml, "csv": _csv, "xlsx": _xlsx}
    if write := writers.get(kind.lower().removeprefix(".")):
        return write
    raise FileError("export_format", detail=", ".join(f".{known}" for known in EXPORT_FORMATS))


def _json_lines(entries: Sequence[Entry]) -> bytes:
    lines = "".join(json.dumps(to_record(entry), ensure_ascii=False) + "\n" for entry in entries)
    for end in "\x85\u2028\u2029":  # Some programs take these for line ends.
        lines = lines.replace(end, f"\\u{ord(end):04x}")
    return lines.encode()


def _yaml(entries: Sequence[Entry]) -> bytes:
    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        def ignore_aliases(self, data: object) -> bool:
            return True

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.ScalarNode:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, "|" if "\n" in value else None)

    Dumper.add_representer(str, text)
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 1_000_000}
    # In batches, since the dumper holds a node for every value.
    batches = ([to_record(entry) for entry in entries[at : at + 1000]] for at in range(0, len(entries) or 1, 1000))
    return "".join(yaml.dump(batch, Dumper=Dumper, **options) for batch in batches).encode()


def _table(entries: Sequence[Entry]) -> Iterator[list[str]]:
    phrasings = [join_phrasings(entry.phrasings) for entry in entries]
    width = max(map(len, phrasings), default=1)
    yield ["id", "question", "phrasings", *(f"phrasings {n}" for n in range(2, width + 1)), "answer", "fingerprint"]
    for entry, cells in zip(entries, phrasings, strict=True):
        entry_id, mark = (str(entry.id), fingerprint(entry)) if entry.id else ("", "")
        yield [entry_id, entry.question, *cells, *[""] * (width - len(cells)), entry.answer, mark]


def _csv(entries: Sequence[Entry]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guard, cells) for cells in _table(entries))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads the system's code page.


def _xlsx(entries: Sequence[Entry]) -> bytes:
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("FAQ")
        # The text format keeps a cell from turning into a formula, a number or a date when it is edited.
        style = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for row, cells in enumerate(_table(entries)):
            if row == 0:
                sheet.write_row(0, 0, cells, workbook.add_format({"bold": True}))
                for column, width in enumerate([8, *[40] * (len(cells) - 3), 80, 26]):
                    sheet.set_column(column, column, width, style)
                continue
            for column, cell in enumerate(cells):
                # A string cell is never run. Only an apostrophe that the reader would remove needs another.
                text = guard(cell) if cell.startswith("'") else cell
                if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
                    sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
                elif text:
                    sheet.write_string(row, column, text, style)
        sheet.freeze_panes(1, 0)
    return data.getvalue()
