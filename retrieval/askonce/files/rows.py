"""What every reader gives: rows that have not yet met a knowledge base."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from askonce.entry import MAX_ANSWER, MAX_PHRASINGS, MAX_QUESTION, Entry, Markup, Media
from askonce.files.columns import Choice
from askonce.files.fingerprints import Fingerprint, Part
from askonce.files.limits import MAX_ROWS
from askonce.files.problems import FileError
from askonce.files.report import Note, Place, Reason
from askonce.files.surroundings import Surroundings
from askonce.progress import Progress
from askonce.store.attachments import Attachment
from askonce.validation import MAX_CATEGORY, MAX_FILES, MAX_FOLLOW_UPS, MAX_TRANSLATIONS


@dataclass(frozen=True, slots=True)
class Row:
    """`entry.id` is what the file says, which may be anything. The row's follow-ups name such ids."""

    entry: Entry
    place: Place
    typed: str | None = None  # the answer before its HTML or Markdown was read
    fingerprint: Fingerprint | None = None  # present in askonce's own exports
    distinct: bool = False  # an entry of its own: never merged, and it keeps a wording that another entry has
    complete: frozenset[Part] = frozenset()  # Of these parts, what the row lacks is removed from the stored entry.
    is_own: bool = False  # exported from the stored entry that has its id
    typed_translations: Mapping[str, str] = field(default_factory=dict, hash=False)  # with a table's empty cells
    targets: tuple[str, ...] = ()  # for each follow-up that has no id, the question that it leads to


@dataclass(frozen=True, slots=True)
class Faq:
    """A file that has been read. It can be previewed and then imported without being read again."""

    name: str
    rows: tuple[Row, ...]
    notes: tuple[Note, ...]
    attachments: tuple[Attachment, ...] = ()  # the files that the rows name


class Collector:
    """Takes the rows of any reader, and holds each to the same rules."""

    def __init__(self, progress: Progress, surroundings: Surroundings, choice: Choice) -> None:
        self.surroundings = surroundings
        self.choice = choice
        self.is_one_of_many = False  # The file is read as part of a folder.
        self.has_products = False  # It is known to be another product's export.
        self.rows: list[Row] = []
        self.notes: list[Note] = []
        self._progress = progress
        self._seen = 0
        self._ids = count(-1, -1)

    def new_id(self) -> int:
        """For a row that follow-ups may lead to, and whose file gives it no number."""
        return next(self._ids)

    def add(self, row: Row, losses: Iterable[Reason] = ()) -> None:
        """`losses` is what could not be carried over from the file."""
        entry = row.entry
        check_sizes(row.place, entry.wordings, entry.answer)
        _check_parts(row)
        if entry.category != (category := " ".join(entry.category.split())[:MAX_CATEGORY].rstrip()):
            row = replace(row, entry=replace(entry, category=category))
        # An exported entry may have files and no text, and its row not name them. The plan decides about it.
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
        part._seen, part._ids, part.is_one_of_many = self._seen, self._ids, True
        return part

    def take(self, part: "Collector", file: str) -> None:
        self.rows += [replace(row, place=replace(row.place, file=file)) for row in part.rows]
        self.notes += [replace(note, place=replace(note.place, file=file)) for note in part.notes]
        self._seen = part._seen

    def _count(self) -> None:
        self._seen += 1
        check_rows(self._seen)
        self._progress("Reading", self._seen, 0)


def check_rows(number: int) -> None:
    """Readers also call this with a quick count, so that a file far past the limit is not parsed first."""
    if number > MAX_ROWS:
        raise FileError("too_many_rows", limit=MAX_ROWS)


def check_sizes(place: Place, wordings: tuple[str, ...], answer: str) -> None:
    if len(wordings) > MAX_PHRASINGS + 1:
        raise FileError("too_many_phrasings", place, limit=MAX_PHRASINGS)
    if max(map(len, wordings)) > MAX_QUESTION:
        raise FileError("question_too_long", place, limit=MAX_QUESTION)
    if len(answer) > MAX_ANSWER:
        raise FileError("answer_too_long", place, limit=MAX_ANSWER)


def _check_parts(row: Row) -> None:
    entry = row.entry
    if any(len(each.answer) > MAX_ANSWER for each in entry.translations):
        raise FileError("answer_too_long", row.place, limit=MAX_ANSWER)
    limited = (
        ("files", entry.markup.files, MAX_FILES),
        ("follow-ups", entry.markup.follow_ups, MAX_FOLLOW_UPS),
        ("translations", entry.translations, MAX_TRANSLATIONS),
    )
    for name, items, limit in limited:
        if len(items) > limit:
            raise FileError("bad_entry", row.place, detail=f"it has more than {limit} {name}")


def with_files(markup: Markup, files: Sequence[Media]) -> Markup:
    return replace(markup, media=files[0] if files else None, album=tuple(files[1:]))


def tidy(wordings: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """The question and the further phrasings: trimmed, with no blanks or repeats."""
    question, *phrasings = dict.fromkeys(filter(None, map(str.strip, wordings))) or [""]
    return question, tuple(phrasings)
