"""What every reader gives: rows that have not yet met a knowledge base."""

from dataclasses import dataclass

from askonce.entry import Entry
from askonce.files.report import Note, Place


@dataclass(frozen=True, slots=True)
class Row:
    """`entry.id` is what the file says, which may be anything."""

    entry: Entry
    place: Place
    typed: str | None = None  # the answer before its HTML or Markdown was read
    fingerprint: str = ""  # present in askonce's own exports
    distinct: bool = False  # an entry of its own: never merged, and it keeps a wording that another entry has
    all_phrasings: bool = False  # a stored phrasing that the row lacks is to be removed
    all_markup: bool = False  # the same for formatting, media, buttons and extra keys


@dataclass(frozen=True, slots=True)
class Faq:
    """A file that has been read. It can be previewed and then imported without being read again."""

    name: str
    rows: tuple[Row, ...]
    notes: tuple[Note, ...]
