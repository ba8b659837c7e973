"""Files and addresses that entries mirror: who may name one, when each is read again, and who hears of a failure."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from askonce.errors import StoreError
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.desk.access import Access
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.refusal import Refusal, log_bug
from askonce_bot.desk.throttling import DAY, HOUR
from askonce_bot.locales import Catalogue

if TYPE_CHECKING:
    from askonce.files import ImportReport
    from askonce.sources import Mirror, Origin, Outcome, Source, SourceError

logger = logging.getLogger(__name__)

_ROUTINE_AUTHOR = "daily sync"


class Sources:
    """A path or an address reaches the server's files and its network, so only an owner may name one.

    For everything else the caller checks, as for any change, that the person is staff of the collection. `add`, `sync`
    and `sync_due` may take minutes, and must not be called on an event loop.
    """

    def __init__(self, kb: KnowledgeBase, access: Access) -> None:
        self._kb = kb
        self._access = access

    def add(
        self,
        user_id: int,
        by: Author,
        origin: "Origin",
        *,
        sync: bool = True,
        dry_run: bool = False,
        within: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> "ImportReport":
        """Imports it, and with `sync` makes it a source. It may raise a SourceError or a FileError."""
        from askonce.files import import_faq
        from askonce.sources import read_origin

        if user_id not in self._access.owners:
            raise Refusal("sources.owners_only")
        snapshot = read_origin(origin)
        if sync:
            return self._mirror.add(snapshot, collection=by.collection, author=by.name, dry_run=dry_run, within=within)
        return import_faq(
            self._kb, snapshot.faq, collection=by.collection, author=by.name, dry_run=dry_run, within=within
        )

    def of(self, collection: str) -> list["Source"]:
        """Show a source as `origin.name`, which holds no password."""
        return self._mirror.sources(collection) if self._exist() else []

    def entry_ids(self, collection: str, source_id: int) -> list[int]:
        return self._mirror.entry_ids(self._own(collection, source_id))

    def sync(self, by: Author, source_id: int, *, force: bool = False) -> "Outcome":
        """`force` accepts a source that has lost most of its entries."""
        return self._mirror.sync(self._own(by.collection, source_id), author=by.name, force=force)

    def drop(self, by: Author, source_id: int, *, remove_entries: bool = False) -> int:
        """Says how many entries it removed."""
        return self._mirror.drop(self._own(by.collection, source_id), remove_entries=remove_entries, author=by.name)

    def sync_due(self, now: float | None = None) -> list["Outcome"]:
        """Reads each source once a day, or after an hour if its failure may pass by itself. Call it often."""
        now, outcomes = time.time() if now is None else now, []
        for source in self._mirror.sources() if self._exist() else ():
            pause = HOUR if source.failure and source.failure.may_pass else DAY
            if abs(now - source.tried) >= pause:  # A clock that was set back must not put it off.
                outcomes += self._sync_in_routine(source)
        return outcomes

    def untold(self) -> list["Source"]:
        """Those that fail without the owners knowing. Send them `news_of_failure`, and then call `told`."""
        sources = self._mirror.sources() if self._exist() and self._access.owners else []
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
        return [outcome]

    def _own(self, collection: str, source_id: int) -> int:
        """Another collection's source is reported just like one that does not exist."""
        if source_id not in (source.id for source in self.of(collection)):
            raise Refusal("sources.gone")
        return source_id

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
