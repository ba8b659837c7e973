"""Why a whole file is refused."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from askonce.errors import AskonceError
from askonce.files.report import Place

Problem = Literal[
    "unknown_format",
    "export_format",
    "export_too_large",
    "not_text",
    "damaged",
    "bad_archive",
    "part_of_project",
    "syntax",
    "empty",
    "no_columns",
    "repeated_column",
    "extra_cells",
    "bad_quotes",
    "bad_entry",
    "too_large",
    "unpacks_too_large",
    "too_many_rows",
    "too_many_files",
    "too_many_cells",
    "too_deep",
    "too_much_text",
    "too_many_elements",
    "too_slow",
    "question_too_long",
    "answer_too_long",
    "too_many_phrasings",
]

_MESSAGES: dict[Problem, str] = {
    "unknown_format": "this kind of file cannot be imported. Save it as one of: {detail}.",
    "export_format": "this kind of file cannot be written. End the name with one of: {detail}.",
    "export_too_large": (
        "the export would be past an import's limit of {limit:,} {detail}. Copy the database with `askonce backup`."
    ),
    "not_text": "it is not text in an encoding that askonce reads. Save it as UTF-8.",
    "damaged": (
        "it is damaged, has a password, or is not what its name says ({detail}). "
        "Open it and save it again as XLSX or DOCX."
    ),
    "bad_archive": "it cannot be unpacked ({detail}). Make an ordinary zip of it, without a password.",
    "part_of_project": (
        "it is only part of a {detail} project, without its intents or without its responses. "
        "Import the project's folder, or a zip of it."
    ),
    "syntax": "it cannot be parsed ({detail}). Correct it and try again.",
    "empty": "it holds no questions with answers. Check that it is the right file.",
    "no_columns": (
        "it is not clear which columns to read. Found: {detail}. "
        "Choose with --question-column and --answer-column, or add a header row with `question` and `answer`."
    ),
    "repeated_column": "several columns could be meant ({detail}). Choose with --answer-column, or rename the others.",
    "extra_cells": (
        "it has more cells than the table has columns. "
        "Put double quotes around text that holds {detail}, or give the further column a header."
    ),
    "bad_quotes": 'a double quote is not closed, or has text after it. Quote the whole cell, and write "" for a quote.',
    "bad_entry": "this is not an entry ({detail}). Correct it and try again.",
    "too_large": "it is larger than the limit of {limit:,} bytes. Split it.",
    "unpacks_too_large": "it unpacks to more than the limit of {limit:,} bytes. Split it.",
    "too_many_rows": "it has more than the limit of {limit:,} rows. Split it.",
    "too_many_files": "it holds more than the limit of {limit:,} files. Name a folder inside it.",
    "too_many_cells": "it spans more than the limit of {limit:,} cells. Delete stray cells far from the table.",
    "too_much_text": "it has more than the limit of {limit:,} characters. Split it.",
    "too_many_elements": "it has more than the limit of {limit:,} lines or elements. Split it.",
    "too_slow": "it could not be read within the limit of {limit:,} seconds. Split it.",
    "too_deep": "it is nested deeper than the limit of {limit:,} levels. Flatten it.",
    "question_too_long": "a question is longer than the limit of {limit:,} characters. Shorten it.",
    "answer_too_long": "the answer is longer than the limit of {limit:,} characters. Shorten or split it.",
    "too_many_phrasings": "the entry has more than the limit of {limit:,} phrasings. Split it.",
}


class FileError(AskonceError):
    """Nothing was stored. `detail` is untranslated: a parser's words, or text from the file.

    Where the columns are unclear, `columns` has their names. `read_faq` takes any of them as a choice.
    """

    def __init__(
        self,
        problem: Problem,
        place: Place | None = None,
        *,
        detail: str = "",
        limit: int = 0,
        columns: Iterable[str] = (),
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.place = place or Place()
        self.columns = tuple(dict.fromkeys(filter(None, map(str.strip, columns))))
        self.detail = (detail or ", ".join(name[:40] for name in self.columns))[:200]
        self.limit = limit
        self.name = ""  # Filled in by the caller that knows the file.

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.name, str(self.place))))
        return f"{where or 'The file'}: {_MESSAGES[self.problem].format(detail=self.detail, limit=self.limit)}"


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name into any refusal raised inside."""
    try:
        yield
    except FileError as error:
        error.name = name
        raise


@contextmanager
def within_file(name: str) -> Iterator[None]:
    """The same for one file of a folder."""
    try:
        yield
    except FileError as error:
        error.place = replace(error.place, file=name)
        raise
