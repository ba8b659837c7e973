"""Sorts out a file's rows among themselves, before any stored entry is looked at."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection

from askonce.files.report import Note
from askonce.files.rows import Row, with_files
from askonce.progress import Progress
from askonce.store.attachments import Attachment
from askonce.store.entries import Indexed
from askonce.text.tokeniser import Tokeniser


class Wordings(dict[str, Indexed]):
    """Analyses each wording once, however often it is looked at.

    A preview needs `keys_only`, which takes a fraction of the time. Such analyses must not be stored.
    """

    def __init__(self, tokeniser: Tokeniser, *, keys_only: bool = False) -> None:
        self._tokeniser = tokeniser
        self._keys_only = keys_only
        self._blank = Indexed.of(tokeniser.analyse(""))

    def __missing__(self, text: str) -> Indexed:
        if self._keys_only:
            self[text] = Indexed(self._tokeniser.key(text), (), self._blank.sketch)
        else:
            self[text] = Indexed.of(self._tokeniser.analyse(text))
        return self[text]


@dataclass(frozen=True, slots=True)
class Screened:
    rows: list[Row]
    notes: list[Note]


def screen(rows: Sequence[Row], wordings: Wordings, progress: Progress) -> Screened:
    """Drops the wordings that nobody could ask, and settles those that several rows have."""
    notes: list[Note] = []
    usable = []
    for done, row in enumerate(rows, 1):
        lost = {text: Note("no_words", row.place, text) for text in row.entry.wordings if not wordings[text].key}
        if kept := without(row, lost, notes):
            usable.append(kept)
        progress("Checking", done, len(rows))

    # The first row to have a wording keeps it, but a question outranks a further phrasing.
    # No question leads to an entry that is only a follow-up, so any number of those may be called "Yes".
    owners: dict[str, Row] = {}
    for row in usable:
        if not row.entry.follow_up_only:
            owners.setdefault(wordings[row.entry.question].key, row)
    settled = []
    for row in usable:
        lost = {}
        for text in () if row.entry.follow_up_only else row.entry.wordings:
            owner = owners.setdefault(wordings[text].key, row)
            if owner is row:
                continue
            if row.distinct:
                notes.append(Note("conflict", row.place, text, other=owner.place))
            elif (owner.entry.answer, owner.entry.markup) != (row.entry.answer, row.entry.markup):
                lost[text] = Note("conflict", row.place, text, other=owner.place)
            elif not row.entry.phrasings:
                lost[text] = Note("duplicate", row.place, text, other=owner.place)
        if kept := without(row, lost, notes):
            settled.append(kept)
    return Screened(settled, notes)


def screen_files(db: Connection, rows: Sequence[Row], brought: Iterable[Attachment]) -> Screened:
    """Drops the attachments whose bytes are neither in the file nor in the database."""
    named = {media.file_id for row in rows for media in row.entry.markup.files if media.is_attachment}
    named -= {attachment.file_id for attachment in brought}
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT file_id FROM attachments)"
    missing = {file_id for (file_id,) in db.execute(query, [json.dumps(list(named))])}
    screened = Screened([], [])
    for row in rows:
        entry = row.entry
        files = [media for media in entry.markup.files if media.file_id not in missing]
        if len(files) == len(entry.markup.files):
            screened.rows.append(row)
        elif files or entry.answer.strip():
            entry = replace(entry, markup=with_files(entry.markup, files))
            screened.rows.append(replace(row, entry=entry, complete=row.complete - {"files"}))
            screened.notes.append(Note("file_left_behind", row.place, entry.question))
        else:
            screened.notes.append(Note("file_left_behind", row.place, entry.question, skipped=True))
    return screened


def without(row: Row, lost: dict[str, Note], notes: list[Note]) -> Row | None:
    """The row less some wordings, or None if it has none left. Why each was lost is added to `notes`."""
    if not lost:
        return row
    kept = [text for text in row.entry.wordings if text not in lost]
    first, *others = lost.values()
    notes += [replace(first, skipped=not kept), *others]
    return replace(row, entry=replace(row.entry, question=kept[0], phrasings=tuple(kept[1:]))) if kept else None
