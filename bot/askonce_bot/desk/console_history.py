"""A collection's changes, with each entry as it was before and after."""

from dataclasses import dataclass
from sqlite3 import Connection

from askonce.entry import Entry
from askonce.errors import DuplicateError
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries, journal
from askonce.store.collections import BY_NAME
from askonce.validation import check
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.refusal import Refusal

_LINES = f"""SELECT id, action, question, author, time, undone,
                    (SELECT count(*) FROM changed_entries WHERE change_id = id)
             FROM changes WHERE collection_id = {BY_NAME}"""


@dataclass(frozen=True, slots=True)
class JournalLine:
    id: int
    action: str
    question: str
    author: str
    time: float
    undone: bool
    entry_count: int


@dataclass(frozen=True, slots=True)
class Versions:
    """One entry on both sides of a change. It is None where it did not exist."""

    entry_id: int
    before: Entry | None
    after: Entry | None


@dataclass(frozen=True, slots=True)
class Reversible:
    """The ids of the lines that an undo and a redo would take back."""

    undo: int | None
    redo: int | None


class ChangeLog:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def lines(self, collection: str, entry_id: int = 0) -> list[JournalLine]:
        """Newest first: all that the journal keeps, or those that touched one entry."""
        touches = "NOT ? OR EXISTS (SELECT 1 FROM changed_entries WHERE change_id = id AND entry_id = ?)"
        with self._kb.store.read() as db:
            rows = db.execute(f"{_LINES} AND ({touches}) ORDER BY id DESC", [collection, entry_id, entry_id])
            return [JournalLine(*row) for row in rows]

    def line(self, collection: str, change_id: int) -> JournalLine:
        with self._kb.store.read() as db:
            row = db.execute(f"{_LINES} AND id = ?", [collection, change_id]).fetchone()
        if row is None:
            raise Refusal("web_errors.not_found")
        return JournalLine(*row)

    def versions(self, collection: str, change_id: int, offset: int, limit: int, entry_id: int = 0) -> list[Versions]:
        query = f"""SELECT entry_id, before FROM changes JOIN changed_entries ON change_id = id
                    WHERE collection_id = {BY_NAME} AND id = ? AND ? IN (0, entry_id)
                    ORDER BY entry_id LIMIT ? OFFSET ?"""
        with self._kb.store.read() as db:
            rows = db.execute(query, [collection, change_id, entry_id, limit, offset]).fetchall()
            return [Versions(id_, _parsed(before), _after(db, collection, change_id, id_)) for id_, before in rows]

    def reversible(self, collection: str) -> Reversible:
        with self._kb.store.read() as db:
            return Reversible(next(iter(journal.undoable(db, collection, 1)), None), journal.last_undo(db, collection))

    def reverse(self, by: Author, change_id: int) -> None:
        """Undoes or redoes. It names the line, since someone else may have made a change since the page was drawn."""
        with self._kb.changing(by.collection, by.name) as writer:
            self.line(by.collection, change_id)
            reversible = self.reversible(by.collection)
            if change_id == reversible.undo:
                writer.undo()
            elif change_id == reversible.redo:
                writer.redo()
            else:
                raise Refusal("web_history.moved_on")

    def restore(self, by: Author, change_id: int, entry_id: int) -> Entry:
        """Puts one entry back as it was before an earlier change, as a change of its own."""
        with self._kb.changing(by.collection, by.name) as writer:
            found = self.versions(by.collection, change_id, 0, 1, entry_id) if entry_id else []
            if not found or found[0].before is None:
                raise Refusal("web_errors.not_found")
            if entries.fetch(writer.db, [entry_id]):
                return writer.save(found[0].before)
            for text in found[0].before.wordings:
                if holders := writer.holders(text):
                    raise DuplicateError(text, min(holders))
            return writer.commit("add", put=[check(found[0].before, writer.tokeniser)])[0]


def _after(db: Connection, collection: str, change_id: int, entry_id: int) -> Entry | None:
    """What the next change to the entry found, or else what it is now."""
    query = f"""SELECT before FROM changes CROSS JOIN changed_entries ON change_id = id
                WHERE collection_id = {BY_NAME} AND id > ? AND entry_id = ? ORDER BY id LIMIT 1"""
    row = db.execute(query, [collection, change_id, entry_id]).fetchone()
    return _parsed(row[0]) if row else entries.fetch(db, [entry_id]).get(entry_id)


def _parsed(text: str | None) -> Entry | None:
    return entries.from_json(text) if text else None
