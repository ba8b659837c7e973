"""A three-way merge of exported rows: the file, the store, and the entry as it was when it was exported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from askonce.entry import Entry
from askonce.files.fingerprints import Fingerprint, Part, digest, origin_of
from askonce.files.report import Note
from askonce.files.rows import Row
from askonce.store import entries
from askonce.store.journal import Past


@dataclass(slots=True)
class Merged:
    rows: list[Row] = field(default_factory=list)  # to be imported
    notes: list[Note] = field(default_factory=list)  # one for each row that is held back
    held_back: list[Row] = field(default_factory=list)  # those of them whose entry is stored


def merge(db: Connection, collection: str, rows: Sequence[Row], stored: dict[int, Entry], copy: str) -> Merged:
    """`copy` names the file and whoever imports it, so that one copy may be edited and imported again and again."""
    if not any(row.fingerprint for row in rows):
        return Merged(list(rows))
    merged, exports = Merged(), _Exports(db, collection, stored, copy)
    own = exports.own_rows(rows)
    for row in rows:
        entry, question = stored.get(row.entry.id), row.entry.question
        if own.get(row.entry.id) is not row:
            merged.rows.append(row)
        elif entry is None:
            merged.notes.append(Note("removed", row.place, question, skipped=True))
        elif _says(row, entry) or (exports.is_edited(row, entry) and exports.is_as_exported(row, entry)):
            merged.rows.append(replace(row, is_own=True))
        elif exports.is_edited(row, entry):
            merged.notes.append(Note("changed_twice", row.place, question, skipped=True, other=entry.id))
            merged.held_back.append(replace(row, is_own=True))
        else:
            merged.notes.append(Note("outdated", row.place, question, other=entry.id))
            merged.held_back.append(replace(row, is_own=True))
    return merged


def remember(db: Connection, rows: Sequence[Row], updated: Iterable[Entry], copy: str, *, is_restored: bool) -> None:
    """Notes what this copy of an export has made of its entries."""
    own = {row.entry.id: row for row in rows if row.is_own or (is_restored and row.fingerprint)}
    db.executemany(
        "INSERT OR REPLACE INTO imported_rows VALUES (?, ?, ?)",
        [(new.id, _copy_of(own[new.id], copy), str(Fingerprint.of(new))) for new in updated if new.id in own],
    )


class _Exports:
    """What can be known of the entries as they were exported: from the fingerprints, and from the journal."""

    def __init__(self, db: Connection, collection: str, stored: dict[int, Entry], copy: str) -> None:
        self._db, self._stored, self._copy = db, stored, copy
        self._origin, self._last_id = origin_of(db, collection), entries.last_id(db)
        self._past = Past(db, collection)

    def own_rows(self, rows: Sequence[Row]) -> dict[int, Row]:
        """By id, the rows that were exported from this collection. Of a row and its copies, the least edited."""
        exported = [(row, row.fingerprint) for row in rows if row.fingerprint and 0 < row.entry.id <= self._last_id]
        own = [row for row, fingerprint in exported if self._came_from_here(row.entry.id, fingerprint)]
        if own and not self._past.is_whole:
            # The journal no longer vouches for every row that has no origin, but the rest of its file does.
            elsewhere = entries.fetch(self._db, {row.entry.id for row, _ in exported} - self._stored.keys())
            own += [
                row
                for row, fingerprint in exported
                if not (fingerprint.origin or row.entry.id in elsewhere or row.entry.id in self._past.last_action)
            ]
        own.sort(key=self._likeness, reverse=True)
        return {row.entry.id: row for row in reversed(own)}

    def _came_from_here(self, entry_id: int, fingerprint: Fingerprint) -> bool:
        if fingerprint.origin == self._origin:
            # A database that was restored from a backup gives out again the ids that came after it.
            is_on_record = self._past.is_whole or entry_id in self._past.added
            return not is_on_record or self._has_asked(entry_id, fingerprint)
        if entry_id not in self._stored and self._past.last_action.get(entry_id) == "undo":
            return False  # An import that was undone can be made again.
        if fingerprint.origin:  # Another database's, but this one may have been restored from it.
            return any(_agree(Fingerprint.of(old), fingerprint, ["phrasings"]) for old in self._versions(entry_id))
        return self._has_asked(entry_id, fingerprint)

    def _has_asked(self, entry_id: int, fingerprint: Fingerprint) -> bool:
        """Whether the entry has ever had the exported question."""
        return any(fingerprint.had_question(old.question) for old in self._versions(entry_id))

    def _likeness(self, row: Row) -> tuple[bool, bool]:
        assert row.fingerprint
        stored, question = self._stored.get(row.entry.id), row.entry.question
        same_question = row.fingerprint.had_question(question) or (stored is not None and stored.question == question)
        return same_question, row.fingerprint.had_answer(row.entry.answer)

    def is_edited(self, row: Row, stored: Entry) -> bool:
        """Whether the row differs from what was exported."""
        assert row.fingerprint
        if row.fingerprint.origin:
            return not _fits(row, Fingerprint.of(row.entry), row.fingerprint)
        if not (row.fingerprint.had_question(row.entry.question) and row.fingerprint.had_answer(row.entry.answer)):
            return True
        bases = self._bases(row.fingerprint, stored)
        return bool(bases) and not any(_says(row, base) for base in bases)

    def is_as_exported(self, row: Row, stored: Entry) -> bool:
        """Whether nobody has changed the stored entry since, but for an earlier import of this copy."""
        assert row.fingerprint
        now = Fingerprint.of(stored)
        imported = self._db.execute("SELECT copy, fingerprint FROM imported_rows WHERE entry_id = ?", [stored.id])
        if imported.fetchone() == (_copy_of(row, self._copy), str(now)):
            return True
        if row.fingerprint.origin:
            return _fits(row, now, row.fingerprint)
        bases = self._bases(row.fingerprint, stored)
        if stored not in bases:
            return False
        # Such a fingerprint says nothing of phrasings and markup, so the journal has to.
        if not all(_fits(row, now, Fingerprint.of(base)) for base in bases):
            return False
        markup = replace(stored.markup, spans=row.entry.markup.spans)  # Spans move when the answer is edited.
        reworded = replace(stored, question=row.entry.question, answer=row.entry.answer, markup=markup)
        return stored.id in self._past.added or _says(row, reworded)

    def _bases(self, fingerprint: Fingerprint, stored: Entry) -> list[Entry]:
        """The versions that a row without an origin may have been exported from."""
        asked = [old for old in self._versions(stored.id) if fingerprint.had_question(old.question)]
        return [old for old in asked if fingerprint.had_answer(old.answer)]

    def _versions(self, entry_id: int) -> list[Entry]:
        now = [self._stored[entry_id]] if entry_id in self._stored else []
        return now + self._past.versions(entry_id)


def _copy_of(row: Row, copy: str) -> str:
    return digest(f"{row.fingerprint} {copy}")


def _fits(row: Row, one: Fingerprint, other: Fingerprint) -> bool:
    """Whether the two agree in the parts that this row's format holds."""
    return _agree(one, other, row.complete)


def _agree(one: Fingerprint, other: Fingerprint, parts: Iterable[Part]) -> bool:
    return all(getattr(one, part) == getattr(other, part) for part in ("question", "answer", *parts))


def _says(row: Row, entry: Entry) -> bool:
    """Whether the row is this entry, as far as its format goes."""
    return _fits(row, Fingerprint.of(row.entry), Fingerprint.of(entry))
