"""The record of changes: who made each, what it replaced, and which entries it touched."""

import json
import time
from collections.abc import Mapping
from sqlite3 import Connection

from askonce.entry import Change, Entry
from askonce.store import entries
from askonce.store.collections import BY_NAME

KEPT = 100  # changes for each collection


def record(
    db: Connection, collection_id: int, action: str, author: str, question: str, before: Mapping[int, Entry | None]
) -> None:
    (revision,) = db.execute(
        "UPDATE collections SET revision = revision + 1 WHERE id = ? RETURNING revision", [collection_id]
    ).fetchone()
    change = db.execute(
        "INSERT INTO changes (collection_id, revision, action, question, author, time) VALUES (?, ?, ?, ?, ?, ?)",
        [collection_id, revision, action, question, author, time.time()],
    )
    db.executemany(
        "INSERT INTO changed_entries VALUES (?, ?, ?)",
        [(change.lastrowid, id_, entry and entries.to_json(entry)) for id_, entry in before.items()],
    )
    db.execute(
        """DELETE FROM changes WHERE id IN
           (SELECT id FROM changes WHERE collection_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        [collection_id, KEPT],
    )


def recent(db: Connection, collection: str, limit: int) -> dict[int, Change]:
    """The changes that can still be undone, newest first, by id."""
    rows = db.execute(
        f"""SELECT id, action, question, author, time FROM changes
            WHERE collection_id = {BY_NAME} AND action != 'undo' AND NOT undone ORDER BY id DESC LIMIT ?""",
        [collection, limit],
    ).fetchall()
    touched = "SELECT entry_id FROM changed_entries WHERE change_id = ?"
    return {
        id_: Change(action, tuple(entry_id for (entry_id,) in db.execute(touched, [id_])), question, author, when)
        for id_, action, question, author, when in rows
    }


def revision(db: Connection, collection: str) -> tuple[int, int] | None:
    """Differs after any change to the entries that go by this name, a merge or a rename included."""
    row = db.execute("SELECT id, revision FROM collections WHERE name = ?", [collection]).fetchone()
    return (row[0], row[1]) if row else None


def former_questions(db: Connection, collection: str) -> dict[int, list[str]]:
    """The questions that each entry has had, as far back as the journal goes."""
    found: dict[int, list[str]] = {}
    for entry_id, before in db.execute(
        f"""SELECT entry_id, before FROM changes JOIN changed_entries ON change_id = id
            WHERE collection_id = {BY_NAME} AND before IS NOT NULL""",
        [collection],
    ):
        # SQLite's own JSON functions would refuse a NaN among the entry's extra keys.
        question, questions = json.loads(before)["question"], found.setdefault(entry_id, [])
        if question not in questions:
            questions.append(question)
    return found


def take_back(db: Connection, change_id: int) -> dict[int, Entry | None]:
    """Marks a change as undone, and gives its entries as they were before it."""
    db.execute("UPDATE changes SET undone = 1 WHERE id = ?", [change_id])
    rows = db.execute("SELECT entry_id, before FROM changed_entries WHERE change_id = ?", [change_id])
    return {entry_id: before and entries.from_json(before) for entry_id, before in rows}


def touched_between(db: Connection, collection_id: int, seen: int, revision: int) -> set[int] | None:
    """The entries that changed after the revision `seen`, or None if the journal cannot tell."""
    rows = db.execute(
        """SELECT revision, entry_id FROM changes JOIN changed_entries ON change_id = id
           WHERE collection_id = ? AND revision > ?""",
        [collection_id, seen],
    ).fetchall()
    return {entry_id for _, entry_id in rows} if len({row[0] for row in rows}) == revision - seen else None
