"""Files and addresses that entries mirror: who may name one, when each is read again, and who hears of a failure."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from askonce.errors import StoreError
from askonce.knowledge_base import KnowledgeBase
from askonce.store import attachments
from askonce_bot.desk.access import Access
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.errands import Errands
from askonce_bot.desk.refusal import Refusal, log_bug
from askonce_bot.desk.settings import Collections
from askonce_bot.desk.throttling import DAY, HOUR
from askonce_bot.locales import Catalogue

if TYPE_CHECKING:
    from askonce.files import Faq, ImportReport
    from askonce.sources import Mirror, Origin, Outcome, Source, SourceError, SyncReport

logger = logging.getLogger(__name__)

Within = Callable[[], AbstractContextManager[object]]  # the caller's transaction, around the storing

_ROUTINE_AUTHOR = "daily sync"


@dataclass(frozen=True, slots=True)
class Outlook:
    """What the two ways to take an origin would do."""

    once: "ImportReport | None"  # None if it is a source already
    synced: "SyncReport"


class Sources:
    """A path or an address reaches the server's files and its network, so only an owner may name one.

    For everything else the caller checks, as for any change, that the person is staff of the collection. `preview`,
    `add`, `sync` and `sync_due` may take minutes, so a surface runs them as errands.
    """

    def __init__(self, kb: KnowledgeBase, access: Access, settings: Collections, errands: Errands) -> None:
        self._kb = kb
        self._access = access
        self._settings = settings
        self._errands = errands
        self._resumes = 0.0  # when the daily sync may run again, by the monotonic clock

    def check_owner(self, user_id: int) -> None:
        if user_id not in self._access.owners:
            raise Refusal("sources.owners_only")

    def preview(self, user_id: int, by: Author, origin: "Origin") -> Outlook:
        """It may raise a SourceError or a FileError."""
        from askonce.sources import read_origin

        self.check_owner(user_id)
        snapshot = read_origin(origin)
        synced = self._mirror.add(snapshot, collection=by.collection, author=by.name, dry_run=True)
        if any(source.origin.is_at(origin.location) for source in self.of(by.collection)):
            self._hold_pictures(snapshot.faq, synced)
            return Outlook(None, synced)
        return Outlook(self.import_once(by, snapshot.faq, dry_run=True), synced)

    def add(
        self,
        user_id: int,
        by: Author,
        origin: "Origin",
        *,
        sync: bool = True,
        dry_run: bool = False,
        within: Within = nullcontext,
    ) -> "ImportReport":
        """Imports it, and with `sync` makes it a source. It may raise a SourceError or a FileError."""
        from askonce.sources import read_origin

        self.check_owner(user_id)
        snapshot = read_origin(origin)
        if not sync:
            return self.import_once(by, snapshot.faq, dry_run=dry_run, within=within)
        report = self._mirror.add(snapshot, collection=by.collection, author=by.name, dry_run=dry_run, within=within)
        self._compute_vectors(report)
        return report

    def import_once(
        self, by: Author, faq: "Faq", *, dry_run: bool = False, within: Within = nullcontext
    ) -> "ImportReport":
        """For what has been read already, such as a file that any of the staff has sent."""
        from askonce.files import import_faq

        report = import_faq(self._kb, faq, collection=by.collection, author=by.name, dry_run=dry_run, within=within)
        if dry_run:
            self._hold_pictures(faq, report)
        self._compute_vectors(report)
        return report

    def of(self, collection: str) -> list["Source"]:
        """Show a source as `origin.name`, which holds no password."""
        return self._mirror.sources(collection) if self._exist() else []

    def get(self, collection: str, source_id: int) -> "Source":
        """Another collection's source is reported just like one that does not exist."""
        for source in self.of(collection):
            if source.id == source_id:
                return source
        raise Refusal("sources.gone")

    def entry_ids(self, collection: str, source_id: int) -> list[int]:
        return self._mirror.entry_ids(self.get(collection, source_id).id)

    def sync(self, by: Author, source_id: int, *, force: bool = False) -> "Outcome":
        """`force` accepts a source that has lost most of its entries."""
        from askonce.sources import NoSuchSourceError

        try:
            outcome = self._mirror.sync(self.get(by.collection, source_id).id, author=by.name, force=force)
        except NoSuchSourceError:  # It was dropped during the fetch.
            raise Refusal("sources.gone") from None
        self._compute_vectors(outcome.report)
        return outcome

    def drop(self, by: Author, source_id: int, *, remove_entries: bool = False) -> int:
        """Says how many entries it removed."""
        return self._mirror.drop(self.get(by.collection, source_id).id, remove_entries=remove_entries, author=by.name)

    def start_due(self) -> None:
        """Starts `sync_due` as an errand, unless that is running, and returns at once. Call it often."""
        # Without the model a reworded question could be taken for a new one, and lose its id and phrasings.
        awaits_model = self._kb.settings.ranker == "hybrid" and self._kb.model.status.state in ("idle", "downloading")
        if not awaits_model and time.monotonic() >= self._resumes:
            self._errands.start(_ROUTINE_AUTHOR, self._sync_due_or_pause)

    def sync_due(self, now: float | None = None) -> list["Outcome"]:
        """Reads each source once a day, or after an hour if its failure may pass by itself."""
        now, outcomes = time.time() if now is None else now, []
        for source in self._followed():
            pause = HOUR if source.failure and source.failure.may_pass else DAY
            if abs(now - source.tried) >= pause:  # A clock that was set back must not put it off.
                outcomes += self._sync_in_routine(source)
        return outcomes

    def untold(self) -> list["Source"]:
        """Those that fail without the owners knowing. Send them `news_of_failure`, and then call `told`."""
        sources = self._followed() if self._access.owners else []
        return [source for source in sources if source.failure and not source.told]

    def told(self, source_id: int) -> None:
        """They hear no more of it, unless it works and then fails anew."""
        self._mirror.note_told(source_id)

    def expire_attachments(self) -> None:
        """Deletes those that no entry, card or line of the journal names, once they are a day old."""
        if self._has_rows("attachments"):
            from askonce.sources import delete_unused_attachments

            delete_unused_attachments(self._kb.store, time.time() - DAY)

    @cached_property
    def _mirror(self) -> "Mirror":
        from askonce.sources import Mirror  # A bot that has no sources never loads the readers.

        return Mirror(self._kb)

    def _followed(self) -> list["Source"]:
        """A refused group's wait until it is approved. Those of a group that the bot has yet to meet do not."""
        sources = self._mirror.sources() if self._exist() else []
        return [source for source in sources if self._settings.get(source.collection).status != "refused"]

    def _sync_due_or_pause(self) -> None:
        try:
            self.sync_due()
        except Exception as error:  # The attempt is not on record, so every call would fetch the source again.
            self._resumes = time.monotonic() + HOUR
            if isinstance(error, StoreError):
                logger.warning("The daily sync waits for an hour. %s", error)
            else:
                log_bug(error)

    def _sync_in_routine(self, source: "Source") -> list["Outcome"]:
        from askonce.sources import NoSuchSourceError, Outcome, SourceError

        try:
            outcome = self._mirror.sync(source.id, author=_ROUTINE_AUTHOR, routine=True)
        except NoSuchSourceError:  # It was dropped meanwhile.
            return []
        except StoreError:
            raise
        except Exception as error:  # Unless it is noted, it would be tried at every call, and no later source ever.
            log_bug(error)
            failure = SourceError("unreadable", f"Unexpected {type(error).__name__}.")
            self._mirror.note_failure(source.id, failure)
            return [Outcome(source, failure=failure)]
        if outcome.failure:
            logger.warning("Source %s was not synced. %s", source.id, outcome.failure)
        self._compute_vectors(outcome.report)
        return [outcome]

    def _compute_vectors(self, report: "ImportReport | None") -> None:
        """While a surface is serving, this only wakes the thread that does it."""
        if report and not report.dry_run and (report.added or report.updated):
            self._kb.prepare()

    def _hold_pictures(self, faq: "Faq", report: "ImportReport") -> None:
        """Stores those of a preview's entries, so that they can be shown. Unless imported, they expire in a day."""
        named = {file.file_id for entry in report.first_entries for file in entry.markup.files if file.is_attachment}
        if named:
            shown = [attachment for attachment in faq.attachments if attachment.file_id in named]
            with self._kb.store.write() as db:
                for attachment in shown:
                    attachments.put(db, attachment)

    def _exist(self) -> bool:
        return self._has_rows("sources")

    def _has_rows(self, table: str) -> bool:
        with self._kb.store.read() as db:
            return db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() is not None


def cause_of(t: Catalogue, error: "SourceError") -> str:
    if error.problem:
        return t(f"problems.{error.problem}", detail=error.detail, limit=f"{error.limit:,}")
    return t(f"source_causes.{error.cause}", detail=error.detail)


def news_of_failure(t: Catalogue, source: "Source") -> str:
    assert source.failure
    return t("sources.failed", id=source.id, name=source.origin.name, cause=cause_of(t, source.failure))
