"""Brings FAQ files in and takes them out: read → screen → merge → plan → store, and back."""

from askonce.files.decoding import decode
from askonce.files.exporting import (
    EXPORT_FORMATS,
    check_export_path,
    export_bytes,
    export_faq,
    records_of,
    write_entries,
)
from askonce.files.formats import read_faq
from askonce.files.importing import import_faq
from askonce.files.limits import MAX_BYTES
from askonce.files.problems import FileError
from askonce.files.report import ImportReport, Note, Place
from askonce.files.rows import Faq

__all__ = [
    "EXPORT_FORMATS",
    "MAX_BYTES",
    "Faq",
    "FileError",
    "ImportReport",
    "Note",
    "Place",
    "check_export_path",
    "decode",
    "export_bytes",
    "export_faq",
    "import_faq",
    "read_faq",
    "records_of",
    "write_entries",
]
