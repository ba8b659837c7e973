"""An import: all or nothing, and one change for `undo`."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from sqlite3 import Connection

from askonce.entry import SHARED, Entry
from askonce.files.matching import Stored
from askonce.files.merging import Merged, merge, remember
from askonce.files.planning import Plan, plan
from askonce.files.problems import naming
from askonce.files.report import ImportReport
from askonce.files.rows import Faq
from askonce.files.screening import Wordings, screen
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress, no_progress
from askonce.store import attachments, collections, entries, journal
from askonce.validation import Checked

_PREVIEWED = 3  # entries


def import_faq(
    kb: KnowledgeBase,
    faq: Faq,
    *,
    collection: str = SHARED,
    author: str = "",
    dry_run: bool = False,
    progress: Progress = no_progress,
    within: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> ImportReport:
    """Adds and updates entries, and removes none.

    Other writers wait only while the result is stored. That is done `within` a transaction of the caller's, if given.
    """
    wordings, copy = Wordings(kb.tokeniser, keys_only=dry_run), f"{author} {faq.name}"
    screened = screen(faq.rows, wordings, progress)

    def checked(entry: Entry) -> Checked:
        passages = entries.analysed_passages(entry.question, entry.answer, kb.tokeniser)
        return Checked(entry, {text: wordings[text] for text in entry.wordings}, passages)

    def planned(db: Connection) -> tuple[Merged, Plan]:
        stored = Stored(db, collection, wordings)
        merged = merge(db, collection, screened.rows, stored.entries, copy)
        with naming(faq.name):
            made = plan(merged.rows, stored, wordings, collections.current_name(db, collection))
        return merged, made

    with kb.store.read() as db:
        revision = journal.revision(db, collection)
        merged, result = planned(db)
    if result.changed and not dry_run:
        batch = [checked(entry) for entry in result.changed]
        with within(), kb.changing(collection, author) as writer:
            if journal.revision(writer.db, collection) != revision:
                merged, result = planned(writer.db)
                batch = [checked(entry) for entry in result.changed]
            if not entries.last_id(writer.db):
                batch = _with_ids(batch, result.exported_ids)
            named = {media.file_id for entry in result.changed for media in entry.markup.files}
            for attachment in faq.attachments:
                if attachment.file_id in named:
                    attachments.put(writer.db, attachment)
            remember(writer.db, merged.rows, writer.commit("import", put=batch, progress=progress), copy)

    notes = [*faq.notes, *screened.notes, *merged.notes, *result.notes]
    updated = len(result.updated_questions)
    return ImportReport(
        added=len(result.changed) - updated,
        updated=updated,
        unchanged=result.unchanged + sum(not note.skipped for note in merged.notes),
        notes=tuple(sorted(notes, key=lambda note: (note.place.file, note.place.sheet, note.place.number))),
        updated_questions=tuple(result.updated_questions),
        dry_run=dry_run,
        first_entries=tuple(result.changed[:_PREVIEWED]),
    )


def _with_ids(batch: list[Checked], ids: list[int]) -> list[Checked]:
    """An export restored into a new database keeps its ids. A huge one would use up those that are left."""
    if len(set(ids)) < len(ids) or not all(0 < entry_id < 2**31 for entry_id in ids):
        return batch
    return [replace(new, entry=replace(new.entry, id=id_)) for new, id_ in zip(batch, ids, strict=True)]
