"""What an import did, as counts and codes that a caller can put into any language."""

from dataclasses import dataclass
from typing import Literal

from askonce.entry import Entry

PREVIEWED = 3  # entries

Reason = Literal[
    "no_question",
    "no_answer",
    "no_words",
    "conflict",
    "duplicate",
    "disabled",
    "media_lost",
    "nothing_left",
    "button_lost",
    "formatting_lost",
    "turns_lost",
    "sheet_ignored",
    "file_ignored",
    "outdated",
    "changed_twice",
    "removed",
    "holds_questions",
    "may_be_part",
    "few_questions",
    "text_left_out",
    "links_lost",
    "link_unread",
    "part_lost",
    "shortened",
    "stray_picture",
    "pictures_unread",
    "follow_up_lost",
    "translation_lost",
    "file_left_behind",
    "markup_left_behind",
    "computed",
    "in_context",
    "logic_lost",
    "payload_lost",
    "entities_lost",
    "index_lost",
    "reference_unread",
    "outside_project",
]

_REASONS: dict[Reason, str] = {
    "no_question": "has no question",
    "no_answer": "has no answer",
    "no_words": "has no word to search by",
    "conflict": "is a conflict: {other} has the same wording",
    "duplicate": "repeats {other}",
    "disabled": "is switched off in the file, or is meant only for some users",
    "media_lost": "lost a picture or file that is out of reach, or that Telegram would not show",
    "nothing_left": "has nothing left to send without a picture or file that is out of reach",
    "button_lost": "lost a button that does not lead to a web address",
    "formatting_lost": "lost the formatting or link of words that are no longer in its answer",
    "sheet_ignored": "was not read: it is hidden, or has no question and answer columns",
    "file_ignored": "was not read: no questions with answers were found in it",
    "turns_lost": "has further turns or alternative replies, of which only the first answer was taken",
    "outdated": "is older than {other}, which was kept",
    "changed_twice": "is a conflict: {other} has changed too since the export, and was kept",
    "removed": "has been removed since the export. To add it again, empty its id and fingerprint",
    "holds_questions": (
        "has what looks like further questions within its answer. If they are, write them like the other questions"
    ),
    "may_be_part": (
        "was made an entry, but may be a part of the answer to the heading above it. If it is, write it as a bold line"
    ),
    "few_questions": "and most of the other titles do not read as questions. Check that this is an FAQ",
    "text_left_out": "starts text that was left out, since it belongs to no question",
    "links_lost": (
        "has a link to another page of its site, as later entries may. "
        "Such links keep only their words unless the page is imported by its address"
    ),
    "link_unread": "lost a link that is computed, or does not lead to a web address",
    "part_lost": "lost a video, or text that the site takes from another file",
    "shortened": "is too long, and only its opening was kept, with a link to the page",
    "stray_picture": "has a picture but no entry. Move the picture's top left corner into its entry's row",
    "pictures_unread": "The workbook's pictures were not read. Save it as XLSX to keep them",
    "follow_up_lost": "lost a follow-up, since the entry that it leads to was not found",
    "translation_lost": "lost a translation whose language has no two-letter code, or has another version",
    "file_left_behind": (
        "lost a picture or file that the export names but does not hold. JSON Lines and YAML hold as many as fit"
    ),
    "markup_left_behind": "had formatting, buttons or extra keys, which a table does not hold. JSON Lines and YAML do",
    "computed": "takes its answer from code, a form or variables",
    "in_context": "is answered only at some point of a conversation, or under a condition",
    "logic_lost": "lost a condition, a filter or a further step of its dialog. Check that its answer holds by itself",
    "payload_lost": "has a custom payload or a rich message that could not be carried over",
    "entities_lost": "has entities, synonyms or patterns, which are not imported",
    "index_lost": "lost an index that does not read as a question",
    "reference_unread": "names a file or an address that was not read. Import it too",
    "outside_project": "was not read: it is none of the bot's intents and responses. Import it by itself",
}


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a file something stands. Numbers count from 1, and 0 means the whole file or sheet."""

    number: int = 0
    unit: Literal["row", "line", "item"] = "row"
    sheet: str = ""  # only where a workbook has several
    file: str = ""  # only within a folder

    def __str__(self) -> str:
        parts = (self.file, self.sheet and f"sheet {self.sheet!r}", self.number and f"{self.unit} {self.number}")
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the admin should know about one row."""

    reason: Reason
    place: Place
    question: str = ""  # the wording concerned
    skipped: bool = False  # true when nothing of the row was taken
    other: Place | int | None = None  # the other row concerned, or the stored entry's id

    def __str__(self) -> str:
        other = f"entry {self.other}" if isinstance(self.other, int) else str(self.other)
        subject = ": ".join(filter(None, (str(self.place), self.question and repr(self.question))))
        return f"{subject} {_REASONS[self.reason].format(other=other)}.".lstrip()


@dataclass(frozen=True, slots=True)
class ImportReport:
    """`added`, `updated` and `unchanged` count entries. `skipped` counts rows, and each has a note."""

    added: int
    updated: int
    unchanged: int
    notes: tuple[Note, ...]
    updated_questions: tuple[str, ...]  # as they were before the import
    dry_run: bool
    first_entries: tuple[Entry, ...] = ()  # the first few to be added or updated, as they are stored

    @property
    def skipped(self) -> int:
        return sum(note.skipped for note in self.notes)

    @property
    def conflicts(self) -> int:
        return sum(note.reason in ("conflict", "changed_twice") for note in self.notes)


def in_order(notes: list[Note]) -> tuple[Note, ...]:
    return tuple(sorted(notes, key=lambda note: (note.place.file, note.place.sheet, note.place.number)))
