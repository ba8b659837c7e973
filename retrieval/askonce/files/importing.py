"""An import: all or nothing, and one change for `undo`."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import count
from sqlite3 import Connection

from askonce.entry import SHARED, Entry
from askonce.files.linking import FIRST_PROVISIONAL, with_final_ids
from askonce.files.matching import Stored
from askonce.files.merging import Merged, merge, remember
from askonce.files.planning import Plan, plan
from askonce.files.problems import naming
from askonce.files.report import PREVIEWED, ImportReport, in_order
from askonce.files.rows import Faq
from askonce.files.screening import Wordings, screen, screen_files
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress, no_progress
from askonce.store import attachments, collections, entries, journal
from askonce.validation import Checked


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
        usable = screen_files(db, screened.rows, faq.attachments)
        merged = merge(db, collection, usable.rows, stored.entries, copy)
        with naming(faq.name):
            made = plan(merged.rows, stored, wordings, collections.current_name(db, collection), merged.held_back)
        made.notes += usable.notes
        return merged, made

    with kb.store.read() as db:
        revision = journal.revision(db, collection)
        merged, result = planned(db)
        ids = _new_ids(db, result)
    if result.changed and not dry_run:
        batch = [checked(entry) for entry in result.changed]
        with within(), kb.changing(collection, author) as writer:
            if journal.revision(writer.db, collection) != revision:
                merged, result = planned(writer.db)
                batch = [checked(entry) for entry in result.changed]
            ids, is_restored = _new_ids(writer.db, result), _is_restored(writer.db, result)
            new_ids = iter(ids.values())
            for at, each in enumerate(batch):
                entry = with_final_ids(each.entry, ids)
                batch[at] = replace(each, entry=entry if entry.id else replace(entry, id=next(new_ids)))
            named = {media.file_id for entry in result.changed for media in entry.markup.files}
            for attachment in faq.attachments:
                if attachment.file_id in named:
                    attachments.put(writer.db, attachment)
            saved = writer.commit("import", put=batch, progress=progress)
            remember(writer.db, merged.rows, saved, copy, is_restored=is_restored)

    notes = [*faq.notes, *screened.notes, *merged.notes, *result.notes]
    updated = len(result.updated_questions)
    return ImportReport(
        added=len(result.changed) - updated,
        updated=updated,
        unchanged=result.unchanged + sum(not note.skipped for note in merged.notes),
        notes=in_order(notes),
        updated_questions=tuple(result.updated_questions),
        dry_run=dry_run,
        first_entries=tuple(with_final_ids(entry, ids) for entry in result.changed[:PREVIEWED]),
    )


def _new_ids(db: Connection, planned: Plan) -> dict[int, int]:
    """For each new entry in turn, its id by its provisional one. Follow-ups need them before anything is stored."""
    first, added = entries.last_id(db) + 1, len(planned.changed) - len(planned.updated_questions)
    ids = planned.exported_ids if _is_restored(db, planned) else range(first, first + added)
    return dict(zip(count(FIRST_PROVISIONAL), ids, strict=False))


def _is_restored(db: Connection, planned: Plan) -> bool:
    """An export restored into a new database keeps its ids. A huge one would use up those that are left."""
    ids = planned.exported_ids
    return not entries.last_id(db) and len(set(ids)) == len(ids) and all(0 < entry_id < 2**31 for entry_id in ids)
