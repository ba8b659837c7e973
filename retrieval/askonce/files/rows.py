"""What every reader gives: rows that have not yet met a knowledge base."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from askonce.entry import MAX_ANSWER, MAX_PHRASINGS, MAX_QUESTION, Entry
from askonce.files.columns import Choice
from askonce.files.fingerprints import Fingerprint
from askonce.files.limits import MAX_ROWS
from askonce.files.problems import FileError
from askonce.files.report import Note, Place, Reason
from askonce.files.surroundings import Surroundings
from askonce.progress import Progress
from askonce.store.attachments import Attachment


@dataclass(frozen=True, slots=True)
class Row:
    """`entry.id` is what the file says, which may be anything."""

    entry: Entry
    place: Place
    typed: str | None = None  # the answer before its HTML or Markdown was read
    fingerprint: Fingerprint | None = None  # present in askonce's own exports
    distinct: bool = False  # an entry of its own: never merged, and it keeps a wording that another entry has
    all_phrasings: bool = False  # a stored phrasing that the row lacks is to be removed
    all_markup: bool = False  # the same for formatting, media, buttons and extra keys
    is_own: bool = False  # exported from the stored entry that has its id


@dataclass(frozen=True, slots=True)
class Faq:
    """A file that has been read. It can be previewed and then imported without being read again."""

    name: str
    rows: tuple[Row, ...]
    notes: tuple[Note, ...]
    attachments: tuple[Attachment, ...] = ()  # the pictures that the rows name


class Collector:
    """Takes the rows of any reader, and holds each to the same rules."""

    def __init__(self, progress: Progress, surroundings: Surroundings, choice: Choice) -> None:
        self.surroundings = surroundings
        self.choice = choice
        self.is_one_of_many = False  # The file is read as part of a folder.
        self.rows: list[Row] = []
        self.notes: list[Note] = []
        self._progress = progress
        self._seen = 0

    def add(self, row: Row, losses: Iterable[Reason] = ()) -> None:
        """`losses` is what could not be carried over from the file."""
        entry = row.entry
        check_sizes(row.place, entry.wordings, entry.answer)
        # A table cannot hold media, so an exported entry may have an empty answer. The plan decides about it.
        has_answer = entry.answer.strip() or entry.markup.media or row.fingerprint
        if not entry.question:
            self.skip("no_question", row.place, entry.answer[:40])
        elif not has_answer:
            self.skip("nothing_left" if "media_lost" in losses else "no_answer", row.place, entry.question)
        else:
            self._count()
            self.rows.append(row)
            self.notes += [Note(reason, row.place, entry.question) for reason in dict.fromkeys(losses)]

    def skip(self, reason: Reason, place: Place, question: str = "") -> None:
        self._count()
        self.notes.append(Note(reason, place, question[:MAX_QUESTION], skipped=True))

    def for_file_in(self, folder: Path) -> "Collector":
        """A collector for one file of several, which `take` then adds to this one."""
        part = Collector(self._progress, replace(self.surroundings, folder=folder), self.choice)
        part._seen, part.is_one_of_many = self._seen, True
        return part

    def take(self, part: "Collector", file: str) -> None:
        self.rows += [replace(row, place=replace(row.place, file=file)) for row in part.rows]
        self.notes += [replace(note, place=replace(note.place, file=file)) for note in part.notes]
        self._seen = part._seen

    def _count(self) -> None:
        self._seen += 1
        check_rows(self._seen)
        self._progress("Reading", self._seen, 0)


def check_rows(count: int) -> None:
    """Readers also call this with a quick count, so that a file far past the limit is not parsed first."""
    if count > MAX_ROWS:
        raise FileError("too_many_rows", limit=MAX_ROWS)


def check_sizes(place: Place, wordings: tuple[str, ...], answer: str) -> None:
    if len(wordings) > MAX_PHRASINGS + 1:
        raise FileError("too_many_phrasings", place, limit=MAX_PHRASINGS)
    if max(map(len, wordings)) > MAX_QUESTION:
        raise FileError("question_too_long", place, limit=MAX_QUESTION)
    if len(answer) > MAX_ANSWER:
        raise FileError("answer_too_long", place, limit=MAX_ANSWER)


def tidy(wordings: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """The question and the further phrasings: trimmed, with no blanks or repeats."""
    question, *phrasings = dict.fromkeys(filter(None, map(str.strip, wordings))) or [""]
    return question, tuple(phrasings)
