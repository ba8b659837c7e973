"""What a stored entry becomes under a row. What the file has no way to say is kept."""

from dataclasses import replace
from typing import TypeVar

from askonce.entry import Entry, Markup, Span, Translation
from askonce.files.fingerprints import Part
from askonce.files.report import Note
from askonce.files.rows import Row, with_files
from askonce.files.spans import covered, relocate

_Value = TypeVar("_Value")
_Text = tuple[str, tuple[Span, ...]]


def revised(row: Row, old: Entry, notes: list[Note]) -> Entry:
    def taken(part: Part, given: _Value, stored: _Value) -> _Value:
        return given if given or part in row.complete else stored

    new = row.entry
    answer, spans = _formatted(row, row.typed, (new.answer, new.markup.spans), (old.answer, old.markup.spans), notes)
    markup = Markup(
        spans,
        buttons=taken("markup", new.markup.buttons, old.markup.buttons),
        follow_ups=taken("follow_ups", new.markup.follow_ups, old.markup.follow_ups),
        page=taken("page", new.markup.page, old.markup.page),
    )
    # In an export of 0.2.0, a category is one of the user's own keys.
    keeps_category = row.fingerprint is not None and "category" not in row.complete
    return replace(
        new,
        answer=answer,
        markup=with_files(markup, taken("files", new.markup.files, old.markup.files)),
        extra=new.extra if "extra" in row.complete else {**old.extra, **new.extra},
        category=old.category if keeps_category else taken("category", new.category, old.category),
        translations=_translations(row, old, notes),
        follow_up_only=taken("follow_up_only", new.follow_up_only, old.follow_up_only),
    )


def _translations(row: Row, old: Entry, notes: list[Note]) -> tuple[Translation, ...]:
    """A table speaks only for the languages that have a column."""
    given, kept = {each.language: each for each in row.entry.translations}, []
    for stored in old.translations:
        typed = row.typed_translations.get(stored.language)
        if new := given.pop(stored.language, None):
            text = _formatted(row, typed, (new.answer, new.spans), (stored.answer, stored.spans), notes)
            kept.append(Translation(stored.language, *text))
        elif "translations" not in row.complete or (typed is None and "markup" not in row.complete):
            kept.append(stored)
    return (*kept, *given.values())


def _formatted(row: Row, typed: str | None, new: _Text, old: _Text, notes: list[Note]) -> _Text:
    (text, spans), (old_text, old_spans) = new, old
    if typed == old_text != text:  # A cell that spells the stored answer is that answer, even if it reads as Markdown.
        return old
    if "markup" in row.complete:
        return new
    if not spans and text == old_text:
        return old
    # An exported table shows no formatting, so an edit there cannot mean to remove any.
    carried = [span for span in old_spans if row.fingerprint or (span.type == "placeholder" and not spans)]
    moved = [relocate(span, covered(span, old_text), text) for span in carried]
    if None in moved and row.fingerprint:
        notes.append(Note("formatting_lost", row.place, row.entry.question))
    return text, tuple(dict.fromkeys((*filter(None, moved), *spans)))
