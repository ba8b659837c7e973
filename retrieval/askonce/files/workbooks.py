"""XLSX, XLS and ODS.

A workbook is opened in a process of its own. A few stray cells can make the library allocate gigabytes, and when that
fails it aborts the process, which must not be the bot.
"""

import json
import subprocess
import sys
from pathlib import Path

from askonce.files import limits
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
    bounds = (limits.MAX_MEMORY, limits.MAX_UNPACKED, limits.MAX_CELLS, limits.MAX_ROWS + HEADER_WITHIN)
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py")), *map(str, bounds)]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        if "memory allocation" in complaint or "Cell limit" in complaint:
            raise FileError("too_many_cells", limit=limits.MAX_CELLS)
        raise FileError("damaged", detail=complaint.rpartition("\n")[2].partition(": ")[2])
    sheets = json.loads(done.stdout)
    if "problem" in sheets:
        raise FileError(sheets["problem"], limit=allowed[sheets["problem"]])
    out.notes += [Note("sheet_ignored", Place(sheet=name)) for name in sheets["hidden"]]
    tables = [
        Table(
            sheet["lines"],
            sheet["name"] if len(sheets["visible"]) > 1 else "",
            links={(number, column): url for number, column, url in sheet["links"]},
        )
        for sheet in sheets["visible"]
    ]
    read_tables(tables, out)
