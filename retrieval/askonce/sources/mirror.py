"""Adds, syncs and drops sources. A sync is all or nothing, and one change for `undo`."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from sqlite3 import Connection

from askonce.editing import Writer
from askonce.entry import SHARED
from askonce.errors import EntryError
from askonce.files import Faq, FileError
from askonce.files.problems import naming
from askonce.files.report import PREVIEWED, in_order
from askonce.files.screening import Wordings, screen, screen_files
from askonce.inbox import Inbox
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress, no_progress
from askonce.sources import source_rows
from askonce.sources.fetching import UNCONDITIONAL
from askonce.sources.origin import Snapshot, read_if_changed
from askonce.sources.parts import CONTENT, differing
from askonce.sources.reconciling import Reconciler, SyncPlan, SyncReport
from askonce.sources.source_errors import NoSuchSourceError, SourceError
from askonce.sources.source_rows import Source
from askonce.store import attachments, collections, entries, journal
from askonce.store.effects import NO_EFFECTS, Effects


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of one source's sync: a report, or why nothing was changed."""

    source: Source
    report: SyncReport | None = None
    failure: SourceError | None = None


@dataclass(frozen=True, slots=True)
class _Request:
    collection: str
    author: str
    dry_run: bool
    force: bool  # even if the source has lost most of its entries
    source_id: int = 0  # 0 for whichever source is at the snapshot's origin, or else a new one


class Mirror:
    """Its methods block while they fetch, and hold the write lock only to store the result."""

    def __init__(self, kb: KnowledgeBase, progress: Progress = no_progress) -> None:
        self._kb = kb
        self._progress = progress

    def sources(self, collection: str | None = None) -> list[Source]:
        """Those of every collection, unless one is named."""
        with self._kb.store.read() as db:
            return source_rows.of_collection(db, collection)

    def get(self, source_id: int) -> Source:
        with self._kb.store.read() as db:
            return _existing(db, source_id)

    def entry_ids(self, source_id: int) -> list[int]:
        with self._kb.store.read() as db:
            return source_rows.entry_ids(db, source_id)

    def add(
        self,
        snapshot: Snapshot,
        *,
        collection: str = SHARED,
        author: str = "",
        dry_run: bool = False,
        force: bool = False,
        within: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> SyncReport:
        """Makes the snapshot's origin a source, unless it is one, and syncs it. It is stored `within`, if given."""
        return self._apply(snapshot, _Request(collection, author, dry_run, force), within)

    def sync(
        self, source_id: int, *, author: str = "", dry_run: bool = False, force: bool = False, routine: bool = False
    ) -> Outcome:
        """A failure is noted with the source. A `routine` sync does not repeat one that was undone."""
        with self._kb.store.read() as db:
            source, last = _existing(db, source_id), source_rows.last_reading(db, source_id)
        is_settled = routine if last.undone else last.complete
        try:
            snapshot = read_if_changed(source.origin, last.validators if is_settled else UNCONDITIONAL, self._progress)
            if snapshot and not (is_settled and _digest(snapshot.faq) == last.digest):
                request = _Request(source.collection, author, dry_run, force, source_id)
                return Outcome(source, self._apply(snapshot, request, nullcontext))
        except (SourceError, FileError, EntryError) as error:
            failure = SourceError.of(error)
            failure.name = source.origin.name
            if not dry_run:
                self.note_failure(source_id, failure)
            return Outcome(source, failure=failure)
        if not dry_run:
            with self._kb.store.write() as db:
                source_rows.note_success(db, source_id, snapshot.validators if snapshot else last.validators)
        return Outcome(source, SyncReport(0, 0, source.entries, (), (), dry_run))

    def sync_all(
        self, source_ids: Iterable[int], *, author: str = "", dry_run: bool = False, force: bool = False
    ) -> Iterator[Outcome]:
        """A question that moved to one source from a later one is free only then, so the first is read again."""
        blocked: dict[int, set[int]] = {}  # for a source, the entries that have its wordings
        for source_id in source_ids:
            yield (outcome := self.sync(source_id, author=author, dry_run=dry_run, force=force))
            notes = outcome.report.notes if outcome.report else ()
            blocked[source_id] = {note.other for note in notes if isinstance(note.other, int)}
        for source_id, holders in blocked.items():
            with self._kb.store.read() as db:
                is_freed = len(entries.fetch(db, holders)) < len(holders)
            if is_freed:
                yield self.sync(source_id, author=author, dry_run=dry_run, force=force)

    def drop(self, source_id: int, *, remove_entries: bool = False, author: str = "") -> int:
        """Its entries stay as ordinary ones. `remove_entries` removes and counts those that staff have not changed."""
        with self._kb.store.write() as db:
            source, versions = _existing(db, source_id), source_rows.versions(db, source_id)
            stored = entries.fetch(db, source_rows.entry_ids(db, source_id) if remove_entries else ())
            untouched = [id_ for id_, entry in stored.items() if not differing(versions[id_].entry, entry, CONTENT)]
            with self._kb.changing(source.collection, author) as writer:
                writer.commit("remove", remove=untouched)
            source_rows.delete(db, source_id)
        return len(untouched)

    def note_failure(self, source_id: int, failure: SourceError) -> None:
        with self._kb.store.write() as db:
            source_rows.note_failure(db, source_id, failure)

    def note_told(self, source_id: int) -> None:
        """That the owners know of its failure. This lasts until a sync succeeds."""
        with self._kb.store.write() as db:
            source_rows.note_told(db, source_id)

    def _apply(
        self, snapshot: Snapshot, request: _Request, within: Callable[[], AbstractContextManager[object]]
    ) -> SyncReport:
        kb, faq, wordings = self._kb, snapshot.faq, Wordings(self._kb.tokeniser, keys_only=True)
        screened = screen(faq.rows, wordings, self._progress)

        def state(db: Connection) -> tuple[int, object]:
            """The source's id, and what changes whenever a plan would be out of date."""
            source_id = _source_at(db, snapshot, request)
            last = source_id and source_rows.last_reading(db, source_id)
            return source_id, (last, journal.revision(db, request.collection), entries.last_id(db))

        def planned(db: Connection, source_id: int) -> tuple[Reconciler, SyncPlan]:
            reconciler = Reconciler(kb, db, collections.current_name(db, request.collection), source_id, wordings)
            usable = screen_files(db, screened.rows, faq.attachments)
            with naming(faq.name):
                plan = reconciler.plan(usable.rows, snapshot.missed)
                plan.notes += usable.notes
                if not screened.rows and not plan.had:
                    raise FileError("empty")
            if 2 * plan.lost > plan.had and not request.force:
                error = SourceError("lost_most", f"{plan.lost:,}/{plan.had:,}")
                error.name = snapshot.origin.name
                raise error
            return reconciler, plan

        with kb.store.read() as db:
            seen = state(db)
            reconciler, plan = planned(db, seen[0])
        if not request.dry_run:
            with within(), kb.changing(request.collection, request.author) as writer:
                if (now := state(writer.db)) != seen:
                    reconciler, plan = planned(writer.db, now[0])
                self._store(writer, now[0], snapshot, reconciler, plan)
        notes = [*faq.notes, *screened.notes, *plan.notes]
        return SyncReport(
            added=len(plan.put) - len(plan.replaced),
            updated=len(plan.replaced),
            unchanged=plan.unchanged,
            notes=in_order(notes),
            updated_questions=tuple(entry.question for entry in plan.replaced.values()),
            dry_run=request.dry_run,
            first_entries=tuple(plan.put.values())[:PREVIEWED],
            removed_questions=tuple(entry.question for entry in plan.removed),
            disputed_questions=tuple(entry.question for entry in (*plan.proposed.values(), *plan.proposed_removals)),
            declined_questions=tuple(plan.declined),
        )

    def _store(
        self, writer: Writer, source_id: int, snapshot: Snapshot, reconciler: Reconciler, plan: SyncPlan
    ) -> None:
        db, collection_id = writer.db, collections.ensure(writer.db, writer.collection)
        named = {file.file_id for entry in (*plan.put.values(), *plan.proposed.values()) for file in entry.markup.files}
        for attachment in snapshot.faq.attachments:
            if attachment.file_id in named:
                attachments.put(db, attachment)
        before = journal.undoable(db, writer.collection, 1)
        writer.commit(
            "import",
            put=[reconciler.checked(entry) for entry in plan.put.values()],
            remove=[entry.id for entry in plan.removed],
            effects=Effects(opened=sorted(self._post_cards(writer, plan))),
            name="" if plan.put or plan.removed else snapshot.faq.name,
            progress=self._progress,
        )
        origin = snapshot.origin.absolute()
        if not source_id and journal.undoable(db, writer.collection, 1) == before:
            # No entry changed. There is a line all the same, so that `undo` takes back the source.
            journal.record(db, collection_id, journal.Step("import", writer.author, snapshot.faq.name, {}, NO_EFFECTS))
        after = journal.undoable(db, writer.collection, 1)
        source_id = source_id or source_rows.create(db, collection_id, origin)
        if plan.versions or after != before:
            source_rows.add_sync(db, source_id, after[0] if after != before else None, plan.versions)
        is_complete = not (plan.yielded or snapshot.missed)
        source_rows.note_reading(db, source_id, snapshot, _digest(snapshot.faq), complete=is_complete)

    def _post_cards(self, writer: Writer, plan: SyncPlan) -> Iterable[int]:
        """Returns the ids of the new ones."""
        inbox, waiting = Inbox(self._kb), source_rows.card_ids(writer.db, writer.collection)
        for entry_id in plan.withdrawn:
            inbox.withdraw_change(writer.collection, entry_id)
        for entry in plan.proposed.values():
            inbox.propose_change(writer.collection, entry)
        for entry in plan.proposed_removals:
            inbox.propose_change(writer.collection, entry, removed=True)
        return source_rows.card_ids(writer.db, writer.collection) - waiting


def _existing(db: Connection, source_id: int) -> Source:
    if (source := source_rows.fetch(db, source_id)) is None:
        raise NoSuchSourceError(source_id)
    return source


def _source_at(db: Connection, snapshot: Snapshot, request: _Request) -> int:
    if request.source_id:
        return _existing(db, request.source_id).id  # It may have been dropped during the fetch.
    sources = source_rows.of_collection(db, request.collection)
    return next((source.id for source in sources if source.origin.is_at(snapshot.origin.location)), 0)


def _digest(faq: Faq) -> str:
    """Of the entries and not of the bytes, which differ in every download of a spreadsheet and of many a page."""
    digest = hashlib.sha256()
    for row in faq.rows:
        digest.update(repr((row.entry, row.targets)).encode())
    return digest.hexdigest()
