"""The SQLite file: connections, transactions, and what to tell the user when they fail."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce.errors import StoreError
from askonce.store import schema

# Seconds that a writer waits for another. The largest import that is allowed holds the lock for less.
PATIENCE = 300.0

_DAMAGED = "is damaged. Restore it from a backup."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and that you may write there.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the disk and its free space.",
    sqlite3.SQLITE_NOTADB: "is not an askonce database, or is damaged. Choose another file, or restore a backup.",
    sqlite3.SQLITE_READONLY: "is read-only. Nothing was changed. Give this user write access to it and to its folder.",
}


class Store:
    """Safe to use from any thread. Each outermost transaction borrows a connection, so readers never wait."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._idle: list[sqlite3.Connection] = []
        self._current = threading.local()
        self._closed = False
        with suppress(OSError):  # SQLite reports the cause just below.
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))  # It will hold members' questions.
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent snapshot. Inside another transaction on this thread, it joins that one."""
        return self._transaction(writes=False, patience=PATIENCE)

    def write(self, patience: float = PATIENCE) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing. It nests inside another `write`. Never await inside it."""
        return self._transaction(writes=True, patience=patience)

    @property
    def writing(self) -> bool:
        """Whether this thread is inside a `write`, and so sees changes that may yet be rolled back."""
        return getattr(self._current, "connection", None) is not None and bool(self._current.writes)

    def meta(self, key: str) -> str | None:
        with self.read() as db:
            row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def set_meta(self, key: str, value: str) -> None:
        with self.write() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def backup(self, target: str | os.PathLike[str]) -> None:
        """Writes a consistent copy while others go on writing. The target appears whole or not at all."""
        target = Path(target)
        if target.exists():
            raise StoreError(f"{target} exists already. Choose a new name for the backup.")
        try:
            with TemporaryDirectory(dir=target.parent) as scratch:
                draft = Path(scratch, "backup")
                draft.touch(0o600)
                with self.read() as db, self._explained(target), closing(sqlite3.connect(draft)) as copy:
                    db.backup(copy)
                    if copy.execute("PRAGMA quick_check").fetchone() != ("ok",):
                        raise StoreError(f"{self.path} {_DAMAGED}")
                draft.rename(target)
        except OSError as error:
            raise StoreError(f"{target} cannot be written: {error.strerror}. Choose another folder.") from error

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def _migrate(self) -> None:
        with self.read() as db:
            if not schema.needs_migration(db, self.path):
                return
        with self._explained(self.path), self._connection() as db:
            _enable_wal(db)
        with self.write() as db:
            if schema.needs_migration(db, self.path):  # Another process may have been first.
                schema.migrate(db)

    @contextmanager
    def _transaction(self, *, writes: bool, patience: float) -> Iterator[sqlite3.Connection]:
        outer: sqlite3.Connection | None = getattr(self._current, "connection", None)
        if outer is not None:
            if writes and not self._current.writes:
                raise RuntimeError("A write cannot start inside a read: its snapshot may be stale.")
            yield from _savepoint(outer) if writes else (outer,)
            return
        with self._explained(self.path), self._connection() as db:
            if writes:
                db.execute(f"PRAGMA busy_timeout = {int(patience * 1000)}")
            # A deferred transaction that reads and then writes fails at once after another writer.
            db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            self._current.connection, self._current.writes = db, writes
            try:
                yield db
                db.commit()
            finally:
                self._current.connection = None
                db.rollback()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise StoreError(f"{self.path} has been closed. Open it again to use it.")
        try:
            db = self._idle.pop()
        except IndexError:
            db = sqlite3.connect(self.path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = FULL")  # "Saved" has to survive a power cut.
            db.execute("PRAGMA secure_delete = ON")  # Expired questions must not linger in free pages.
            db.execute("PRAGMA journal_size_limit = 16000000")
        try:
            yield db
        finally:
            if self._closed:
                db.close()
            else:
                self._idle.append(db)

    @staticmethod
    @contextmanager
    def _explained(path: Path) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise
            raise StoreError(f"{path} {cause}") from error


def _savepoint(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    db.execute("SAVEPOINT nested")
    try:
        yield db
    except BaseException:
        if db.in_transaction:  # A full disk ends the whole transaction.
            db.execute("ROLLBACK TO nested")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE nested")


def _enable_wal(db: sqlite3.Connection) -> None:
    """This pragma ignores the busy timeout, and two processes may be creating the file at once."""
    deadline = time.monotonic() + 10
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
