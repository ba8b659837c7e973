"""Changes to entries. Each is one transaction, with its postings and its line in the journal."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from sqlite3 import Connection

from askonce.entry import Change, Entry
from askonce.errors import DuplicateError, NoSuchEntryError
from askonce.progress import Progress, no_progress
from askonce.store import collections, entries, journal
from askonce.text.tokeniser import Tokeniser
from askonce.validation import Checked, check


def owned(db: Connection, collection: str, entry_id: int) -> Entry:
    """Another collection's entry is reported just like one that does not exist."""
    entry = entries.fetch(db, [entry_id]).get(entry_id)
    if entry is None or entry.collection != collection:
        raise NoSuchEntryError(entry_id)
    return entry


def refuse_repeats(db: Connection, checked: Checked, before: Entry | None) -> None:
    """Two entries with the same phrasing would tie, and neither would be sent."""
    for text, analysis in checked.analyses.items():
        others = entries.with_key(db, checked.entry.collection, analysis.key).keys() - {checked.entry.id}
        if others and not (before and text in before.wordings):
            raise DuplicateError(text, min(others))


def commit(
    db: Connection,
    collection: str,
    *,
    put: Sequence[Checked] = (),
    remove: Iterable[int] = (),
    action: str,
    author: str,
    progress: Progress = no_progress,
) -> list[Entry]:
    collection_id = collections.ensure(db, collection)
    existing = entries.fetch(db, (checked.entry.id for checked in put))
    before: dict[int, Entry | None] = {entry_id: owned(db, collection, entry_id) for entry_id in remove}
    questions = [entry.question for entry in before.values() if entry]
    for entry_id in before:
        entries.delete(db, entry_id)
    stored = []
    for done, checked in enumerate(put, 1):
        entry, old = checked.entry, existing.get(checked.entry.id)
        if entry.collection != collection:
            entry = replace(entry, collection=collection)
        if old and old.collection != collection:
            raise NoSuchEntryError(entry.id)
        if entry != old:
            entry = entries.put(db, collection_id, entry, checked.analyses, checked.passages)
            before.setdefault(entry.id, old)
            questions.append(entry.question)
        stored.append(entry)
        progress("Saving", done, len(put))
    if before:
        journal.record(db, collection_id, action, author, questions[0], before)
    return stored


def undo(db: Connection, collection: str, author: str, tokeniser: Tokeniser) -> Change | None:
    for change_id, change in journal.recent(db, collection, 1).items():
        before = journal.take_back(db, change_id)
        put = [check(entry, tokeniser) for entry in before.values() if entry]
        added = entries.fetch(db, (entry_id for entry_id, entry in before.items() if entry is None))
        commit(db, collection, put=put, remove=added, action="undo", author=author)
        return change
    return None
