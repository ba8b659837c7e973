"""XLSX, XLS and ODS."""

import base64
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from askonce.entry import Media
from askonce.files import limits
from askonce.files.isolation import run_isolated
from askonce.files.problems import FileError
from askonce.files.report import Note, Place
from askonce.files.rows import Collector
from askonce.files.tables import HEADER_WITHIN, Table, read_tables

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, out: Collector) -> None:
    allowed = {
        "unpacks_too_large": limits.MAX_UNPACKED,
        "too_many_cells": limits.MAX_CELLS,
        "too_many_rows": limits.MAX_ROWS,
    }
    bounds = (limits.MAX_UNPACKED, limits.MAX_CELLS, limits.MAX_ROWS + HEADER_WITHIN)
    book = _printed_by("workbook_process.py", data, *bounds)
    if "problem" in book:
        raise FileError(book["problem"], limit=allowed[book["problem"]])
    out.notes += [Note("sheet_ignored", Place(sheet=name)) for name in book["hidden"]]
    if book["has_unreadable_pictures"]:
        out.notes.append(Note("pictures_unread", Place()))
    extras = _printed_by("xlsx_process.py", data) if book["has_extras"] else {"sheets": {}, "pictures": {}}
    media = {
        name: out.surroundings.pictures.from_bytes(base64.b64decode(text)) for name, text in extras["pictures"].items()
    }
    tables = []
    for sheet in book["visible"]:
        extra = extras["sheets"].get(sheet["name"], {})
        pictures: dict[int, list[Media | None]] = defaultdict(list)
        for number, _, name in sorted(extra.get("pictures", ()), key=lambda picture: picture[:2]):
            pictures[number].append(media.get(name))
        links = {(number, column): url for number, column, url in (*sheet["links"], *extra.get("links", ()))}
        name = sheet["name"] if len(book["visible"]) > 1 else ""
        tables.append(Table(sheet["lines"], name, links=links, pictures=dict(pictures)))
    read_tables(tables, out)


def _printed_by(program: str, data: bytes, *arguments: int) -> Any:
    return json.loads(run_isolated(Path(__file__).with_name(program), data, *arguments))
