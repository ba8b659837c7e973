"""The record of changes: who made each, what it replaced, and which entries it touched."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from sqlite3 import Connection

from askonce.entry import Change, Entry
from askonce.store import entries
from askonce.store.collections import BY_NAME
from askonce.store.effects import Effects

KEPT = 100  # changes for each collection, not counting those that undo one

_LINES = "changes JOIN changed_entries ON change_id = id"


@dataclass(frozen=True, slots=True)
class Step:
    """A change as the journal holds it. An entry that it added was None before."""

    action: str
    author: str
    question: str
    before: Mapping[int, Entry | None]
    effects: Effects
    reverses: int | None = None  # for an undo, the id of the change that it took back


def record(db: Connection, collection_id: int, step: Step) -> None:
    if step.before:
        db.execute("UPDATE collections SET revision = revision + 1 WHERE id = ?", [collection_id])
    change = db.execute(
        """INSERT INTO changes (collection_id, revision, action, question, author, time, effects, reverses)
           SELECT id, revision, ?, ?, ?, ?, ?, ? FROM collections WHERE id = ?""",
        [step.action, step.question, step.author, time.time(), step.effects.to_json(), step.reverses, collection_id],
    )
    db.executemany(
        "INSERT INTO changed_entries VALUES (?, ?, ?)",
        [(change.lastrowid, id_, entry and entries.to_json(entry)) for id_, entry in step.before.items()],
    )
    db.execute(
        """DELETE FROM changes WHERE collection_id = ?1 AND id <= (SELECT id FROM changes
           WHERE collection_id = ?1 AND action != 'undo' ORDER BY id DESC LIMIT 1 OFFSET ?2)""",
        [collection_id, KEPT],
    )


def fetch(db: Connection, change_id: int) -> Step:
    query = "SELECT action, author, question, effects, reverses FROM changes WHERE id = ?"
    action, author, question, effects, reverses = db.execute(query, [change_id]).fetchone()
    rows = db.execute("SELECT entry_id, before FROM changed_entries WHERE change_id = ?", [change_id])
    before = {entry_id: entry and entries.from_json(entry) for entry_id, entry in rows}
    return Step(action, author, question, before, Effects.from_json(effects), reverses)


def summary(db: Connection, change_id: int) -> Change:
    query = "SELECT action, question, author, time FROM changes WHERE id = ?"
    action, question, author, when = db.execute(query, [change_id]).fetchone()
    touched = db.execute("SELECT entry_id FROM changed_entries WHERE change_id = ?", [change_id])
    return Change(action, tuple(entry_id for (entry_id,) in touched), question, author, when)


def undoable(db: Connection, collection: str, limit: int) -> list[int]:
    """The ids of the changes that still stand, newest first."""
    query = f"""SELECT id FROM changes
                WHERE collection_id = {BY_NAME} AND action != 'undo' AND NOT undone ORDER BY id DESC LIMIT ?"""
    return [change_id for (change_id,) in db.execute(query, [collection, limit])]


def last_undo(db: Connection, collection: str) -> int | None:
    """The id of the latest undo that has not been redone, and whose change is still on record."""
    query = f"""SELECT max(id) FROM changes
                WHERE collection_id = {BY_NAME} AND NOT undone AND reverses IN (SELECT id FROM changes)"""
    return db.execute(query, [collection]).fetchone()[0]  # type: ignore[no-any-return]


def mark_undone(db: Connection, change_id: int) -> None:
    db.execute("UPDATE changes SET undone = 1 WHERE id = ?", [change_id])


def add_closed_card(db: Connection, change_id: int, card_id: int) -> None:
    """Makes the closing of a card part of the change that answered it."""
    for (stored,) in db.execute("SELECT effects FROM changes WHERE id = ?", [change_id]).fetchall():
        effects = Effects.from_json(stored)
        effects = replace(effects, closed=[*effects.closed, card_id])
        db.execute("UPDATE changes SET effects = ? WHERE id = ?", [effects.to_json(), change_id])


def latest_to(db: Connection, entry_id: int) -> int | None:
    """The id of the latest change to an entry."""
    return db.execute(f"SELECT max(id) FROM {_LINES} WHERE entry_id = ?", [entry_id]).fetchone()[0]  # type: ignore[no-any-return]


def revision(db: Connection, collection: str) -> tuple[int, int] | None:
    """Differs after any change to the entries that go by this name, a merge or a rename included."""
    row = db.execute(f"SELECT id, revision FROM collections WHERE id = {BY_NAME}", [collection]).fetchone()
    return (row[0], row[1]) if row else None


def touched_between(db: Connection, collection_id: int, seen: int, revision: int) -> set[int] | None:
    """The entries that changed after the revision `seen`, or None if the journal cannot tell."""
    query = f"SELECT revision, entry_id FROM {_LINES} WHERE collection_id = ? AND revision > ?"
    rows = db.execute(query, [collection_id, seen]).fetchall()
    return {entry_id for _, entry_id in rows} if len({row[0] for row in rows}) == revision - seen else None


class Past:
    """What a collection's entries have been, as far back as the journal goes."""

    def __init__(self, db: Connection, collection: str) -> None:
        self._versions: dict[int, list[str]] = defaultdict(list)  # as JSON, since few are ever looked at
        self.added: set[int] = set()  # The whole life of these is on record.
        self.last_action: dict[int, str] = {}
        revisions = set()
        query = f"SELECT entry_id, before, action, revision FROM {_LINES} WHERE collection_id = {BY_NAME} ORDER BY id"
        for entry_id, before, action, number in db.execute(query, [collection]):
            if before:
                self._versions[entry_id].append(before)
            elif action != "undo" and entry_id not in self.last_action:
                self.added.add(entry_id)
            self.last_action[entry_id] = action
            revisions.add(number)
        self.is_whole = len(revisions) == (revision(db, collection) or (0, 0))[1]

    def versions(self, entry_id: int) -> list[Entry]:
        return [entries.from_json(text) for text in self._versions.get(entry_id, ())]
