"""Sources, their syncs and their versions of entries, as rows. Callers hold the transaction."""

import json
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from askonce.entry import Entry
from askonce.inbox.source_changes import SourceChange
from askonce.sources.fetching import Validators
from askonce.sources.origin import Origin, Snapshot
from askonce.sources.source_errors import SourceError
from askonce.store import entries
from askonce.store.collections import BY_NAME

_CARDS = f"SELECT id, sent, proposal FROM open_cards WHERE collection_id = {BY_NAME} AND kind = 'changed'"


@dataclass(frozen=True, slots=True)
class Source:
    """Its id is never used for another source."""

    id: int
    collection: str
    origin: Origin
    entries: int  # how many mirror it
    synced: float  # when it was last read with success
    tried: float
    failure: SourceError | None  # of the last attempt
    told: bool  # The owners know that it fails.


@dataclass(frozen=True, slots=True)
class LastReading:
    validators: Validators
    digest: str  # of the entries that it held
    complete: bool  # false if a picture was missed, or a wording left to another entry: the next sync may do better
    undone: bool  # A sync has been undone since.


@dataclass(frozen=True, slots=True)
class Version:
    """An entry as its source last gave it, with the id that it is stored under."""

    entry: Entry
    gone: bool = False  # The source has dropped it since.


def of_collection(db: Connection, collection: str | None) -> list[Source]:
    """Those of every collection for None."""
    return _select(db, "1", []) if collection is None else _select(db, f"collection_id = {BY_NAME}", [collection])


def fetch(db: Connection, source_id: int) -> Source | None:
    return next(iter(_select(db, "s.id = ?", [source_id if 0 < source_id <= entries.LARGEST_ID else 0])), None)


def create(db: Connection, collection_id: int, origin: Origin) -> int:
    # One whose first sync was undone must not come back beside this one by a redo.
    db.execute("DELETE FROM sources WHERE collection_id = ? AND location = ?", [collection_id, origin.location])
    insert = "INSERT INTO sources (collection_id, location) VALUES (?, ?)"
    return db.execute(insert, [collection_id, origin.location]).lastrowid or 0


def delete(db: Connection, source_id: int) -> None:
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])


def last_reading(db: Connection, source_id: int) -> LastReading:
    query = "SELECT etag, modified, digest, complete, undone FROM sources WHERE id = ?"
    etag, modified, digest, complete, undone = db.execute(query, [source_id]).fetchone()
    return LastReading(Validators(etag, modified), digest, bool(complete), bool(undone))


def note_reading(db: Connection, source_id: int, snapshot: Snapshot, digest: str, *, complete: bool) -> None:
    origin = snapshot.origin.absolute()
    db.execute(
        "UPDATE sources SET (location, question_column, answer_column, digest, complete, undone) = (?, ?, ?, ?, ?, 0)"
        " WHERE id = ?",
        [origin.location, origin.question_column, origin.answer_column, digest, complete, source_id],
    )
    note_success(db, source_id, snapshot.validators)


def note_success(db: Connection, source_id: int, validators: Validators) -> None:
    db.execute(
        "UPDATE sources SET (etag, modified, tried, synced, failure, told) = (?1, ?2, ?3, ?3, NULL, 0) WHERE id = ?4",
        [validators.etag, validators.modified, time.time(), source_id],
    )


def note_failure(db: Connection, source_id: int, error: SourceError) -> None:
    db.execute("UPDATE sources SET (tried, failure) = (?, ?) WHERE id = ?", [time.time(), error.to_json(), source_id])


def note_told(db: Connection, source_id: int) -> None:
    db.execute("UPDATE sources SET told = 1 WHERE id = ? AND failure IS NOT NULL", [source_id])


def entry_ids(db: Connection, source_id: int) -> list[int]:
    return [id_ for (id_,) in db.execute("SELECT entry_id FROM source_entries WHERE source_id = ?", [source_id])]


def of_other_sources(db: Connection, collection: str, source_id: int) -> set[int]:
    query = f"""SELECT entry_id FROM source_entries
                WHERE source_id IN (SELECT id FROM sources WHERE collection_id = {BY_NAME} AND id != ?)"""
    return {entry_id for (entry_id,) in db.execute(query, [collection, source_id])}


def versions(db: Connection, source_id: int) -> dict[int, Version]:
    """By the entry's id."""
    rows = db.execute("SELECT entry_id, entry, gone FROM current_versions WHERE source_id = ?", [source_id])
    return {entry_id: Version(entries.from_json(entry), bool(gone)) for entry_id, entry, gone in rows}


def last_phrasings(db: Connection, removed: Collection[int]) -> dict[int, tuple[str, ...]]:
    """Those that removed entries had, as far as the journal remembers."""
    query = """SELECT entry_id, before FROM changed_entries
               WHERE entry_id IN (SELECT value FROM json_each(?)) AND before IS NOT NULL ORDER BY change_id"""
    latest = dict(db.execute(query, [json.dumps(list(removed))])) if removed else {}
    return {entry_id: entries.from_json(text).phrasings for entry_id, text in latest.items()}


def waiting_changes(db: Connection, collection: str) -> dict[int, SourceChange]:
    """What the inbox's open cards propose, by the entry's id."""
    return {entry_id: SourceChange.from_json(text) for _, entry_id, text in db.execute(_CARDS, [collection])}


def card_ids(db: Connection, collection: str) -> set[int]:
    return {card_id for card_id, _, _ in db.execute(_CARDS, [collection])}


def add_sync(db: Connection, source_id: int, change_id: int | None, changed: Iterable[Version]) -> None:
    sync_id = db.execute("INSERT INTO syncs (source_id, change_id) VALUES (?, ?)", [source_id, change_id]).lastrowid
    db.executemany(
        "INSERT INTO source_versions VALUES (?, ?, ?, ?, ?)",
        [(source_id, version.entry.id, sync_id, version.gone, entries.to_json(version.entry)) for version in changed],
    )
    _prune(db, source_id)


def _prune(db: Connection, source_id: int) -> None:
    """Deletes the versions that no undo or redo can lead back to, since a later sync is out of the journal's reach."""
    db.execute("DELETE FROM syncs WHERE source_id = ? AND undone AND change_id IS NULL", [source_id])
    db.execute(
        """DELETE FROM source_versions AS v WHERE source_id = ?1 AND EXISTS (
               SELECT 1 FROM source_versions later CROSS JOIN syncs s ON s.id = later.sync_id
               WHERE later.source_id = ?1 AND later.entry_id = v.entry_id AND s.change_id IS NULL
               AND (later.sync_id > v.sync_id OR (later.sync_id = v.sync_id AND later.gone)))""",
        [source_id],
    )


def _select(db: Connection, where: str, parameters: list[object]) -> list[Source]:
    rows = db.execute(
        f"""SELECT s.id, name, location, question_column, answer_column, synced, tried, failure, told,
                   (SELECT count(*) FROM source_entries WHERE source_id = s.id)
            FROM live_sources s JOIN collections c ON c.id = collection_id WHERE {where} ORDER BY s.id""",
        parameters,
    )
    return [
        Source(id_, name, Origin(*origin), count, synced, tried, failure and SourceError.from_json(failure), bool(told))
        for id_, name, *origin, synced, tried, failure, told, count in rows
    ]
