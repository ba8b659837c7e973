"""How a setting, a place in a file and a long answer are put to people, on any surface."""

from typing import TYPE_CHECKING

from askonce_bot.desk.settings import Value
from askonce_bot.desk.throttling import HOUR, MINUTE
from askonce_bot.locales import Catalogue, catalogue, languages

if TYPE_CHECKING:
    from askonce.files import FileError, Note, Place

LONG_ANSWER, OPENING = 1_500, 800  # characters; a longer answer that has a page is cut to its opening

_LONGEST_NAME = 100  # characters of a file's name, a sheet's, or a question in a note


def setting_label(t: Catalogue, name: str, value: Value) -> str:
    """None is the value of a topic that follows its group. A number is a time in seconds."""
    if value is None:
        return t("values.inherit")
    if isinstance(value, str):
        is_language = name == "language" and value in languages()
        return catalogue(value)("common.language") if is_language else t(f"values.{value}")
    if isinstance(value, bool) or value == 0:
        return t("values.on" if value else "values.off")
    if value % HOUR == 0:
        return t("values.hours", count=value // HOUR)
    return t("values.seconds", count=value) if value % MINUTE else t("values.minutes", count=value // MINUTE)


def place_label(t: Catalogue, place: "Place", name: str = "") -> str:
    """`name` is that of the whole file, folder or archive."""
    sheet = t("files.sheet", name=_clipped(place.sheet)) if place.sheet else ""
    number = t(f"files.{place.unit}", number=place.number) if place.number else ""
    return t("common.comma").join(filter(None, (name, _clipped(place.file), sheet, number)))


def note_text(t: Catalogue, note: "Note") -> str:
    other = f"#{note.other}" if isinstance(note.other, int) else place_label(t, note.other) if note.other else ""
    reason = t(f"reasons.{note.reason}", other=other)
    question = f"“{_clipped(note.question)}”" if note.question else ""
    subject = " ".join(filter(None, (place_label(t, note.place), question)))
    return t("files.note", subject=subject, reason=reason) if subject else reason


def file_problem(t: Catalogue, error: "FileError", name: str) -> str:
    cause = t(f"problems.{error.problem}", detail=error.detail, limit=f"{error.limit:,}")
    return t("files.problem", where=place_label(t, error.place, name), cause=cause)


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"
