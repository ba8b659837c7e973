"""An import: all or nothing, and one change for `undo`."""

from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING

from askonce import editing
from askonce.entry import SHARED, Entry
from askonce.files.matching import Stored
from askonce.files.planning import Plan, plan
from askonce.files.problems import naming
from askonce.files.report import ImportReport
from askonce.files.rows import Faq
from askonce.files.screening import Wordings, screen
from askonce.progress import Progress, no_progress
from askonce.store import entries, journal
from askonce.validation import Checked

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase


def import_faq(
    kb: "KnowledgeBase",
    faq: Faq,
    *,
    collection: str = SHARED,
    author: str = "",
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportReport:
    """Adds and updates entries, and removes none. Other writers wait only while the result is stored."""
    wordings = Wordings(kb.tokeniser)
    screened = screen(faq.rows, wordings, progress)

    def checked(entry: Entry) -> Checked:
        passages = entries.analysed_passages(entry.question, entry.answer, kb.tokeniser)
        return Checked(entry, {text: wordings[text] for text in entry.wordings}, passages)

    def planned(db: Connection) -> tuple[Plan, list[Checked]]:
        with naming(faq.name):
            made = plan(screened.rows, Stored(db, collection, wordings), wordings, collection)
        return made, [checked(entry) for entry in made.changed]

    with kb.store.read() as db:
        revision = journal.revision(db, collection)
        result, batch = planned(db)
    if batch and not dry_run:
        with kb._changing() as db:
            if journal.revision(db, collection) != revision:
                result, batch = planned(db)
            if entries.is_unused(db):
                batch = _with_ids(batch, result.exported_ids)
            editing.commit(db, collection, put=batch, action="import", author=author, progress=progress)

    notes = sorted((*faq.notes, *screened.notes, *result.notes), key=lambda note: (note.place.sheet, note.place.number))
    updated = len(result.updated_questions)
    return ImportReport(
        added=len(batch) - updated,
        updated=updated,
        unchanged=result.unchanged,
        notes=tuple(notes),
        updated_questions=tuple(result.updated_questions),
        dry_run=dry_run,
    )


def _with_ids(batch: list[Checked], ids: list[int]) -> list[Checked]:
    """An export restored into a new database keeps its ids. A huge one would use up those that are left."""
    if len(set(ids)) < len(ids) or not all(0 < entry_id < 2**31 for entry_id in ids):
        return batch
    return [replace(new, entry=replace(new.entry, id=id_)) for new, id_ in zip(batch, ids, strict=True)]
