"""The work of an import or a sync, as the process of a job does it. Nothing here imports the web framework."""

from dataclasses import dataclass
from pathlib import Path

from askonce.entry import Entry
from askonce.files import Faq, ImportReport, Note, import_faq, read_faq
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress
from askonce.sources import Mirror, Origin, SyncReport, read_origin
from askonce_bot.desk.authoring import Author

_LISTED = 100  # notes, and questions of each kind


@dataclass(frozen=True, slots=True)
class Abridged:
    """A report short enough for a page. `counts` and `questions` go by what happened to the entries."""

    counts: dict[str, int]
    questions: dict[str, tuple[str, ...]]
    notes: tuple[Note, ...]  # those on what was left out come first
    unlisted_notes: int
    first_entries: tuple[Entry, ...]
    dry_run: bool

    @classmethod
    def of(cls, report: ImportReport) -> "Abridged":
        questions = {"updated": report.updated_questions}
        if isinstance(report, SyncReport):
            questions["removed"] = report.removed_questions
            questions["disputed"] = report.disputed_questions
            questions["declined"] = report.declined_questions
        counts = {"added": report.added, **{kind: len(texts) for kind, texts in questions.items()}}
        return cls(
            counts=counts | {"unchanged": report.unchanged, "skipped": report.skipped},
            questions={kind: texts[:_LISTED] for kind, texts in questions.items() if texts},
            notes=tuple(sorted(report.notes, key=lambda note: not note.skipped)[:_LISTED]),
            unlisted_notes=max(0, len(report.notes) - _LISTED),
            first_entries=report.first_entries,
            dry_run=report.dry_run,
        )

    @property
    def has_changes(self) -> bool:
        return bool(self.counts["added"] or self.questions.keys() - {"declined"})


@dataclass(frozen=True, slots=True)
class ImportTask:
    """With an `upload`, the origin's location is only the file's name. Without one, it is for an owner alone."""

    origin: Origin
    by: Author
    upload: Path | None = None
    makes_source: bool = False
    dry_run: bool = True

    def __call__(self, kb: KnowledgeBase, progress: Progress) -> Abridged:
        collection, author, dry_run = self.by.collection, self.by.name, self.dry_run
        if self.makes_source:
            snapshot = read_origin(self.origin, progress)
            return Abridged.of(
                Mirror(kb, progress).add(snapshot, collection=collection, author=author, dry_run=dry_run)
            )
        faq = self._read(progress)
        return Abridged.of(
            import_faq(kb, faq, collection=collection, author=author, dry_run=dry_run, progress=progress)
        )

    def _read(self, progress: Progress) -> Faq:
        if self.upload is None:
            return read_origin(self.origin, progress).faq
        return read_faq(
            self.upload.read_bytes(),
            self.origin.location,
            progress=progress,
            question_column=self.origin.question_column,
            answer_column=self.origin.answer_column,
        )


@dataclass(frozen=True, slots=True)
class SyncTask:
    source_id: int
    by: Author
    force: bool

    def __call__(self, kb: KnowledgeBase, progress: Progress) -> Abridged:
        outcome = Mirror(kb, progress).sync(self.source_id, author=self.by.name, force=self.force)
        if outcome.failure:
            raise outcome.failure
        assert outcome.report
        return Abridged.of(outcome.report)
