"""The SQLite file: connections, transactions and backups."""

import logging
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce.errors import StoreError
from askonce.store import schema
from askonce.store.failures import DAMAGED, check_sqlite, code_of, explained

logger = logging.getLogger(__name__)

# Seconds that a writer waits for another. The largest import that is allowed holds the lock for less.
PATIENCE = 900.0
_NOTICED = 5.0  # seconds of waiting after which the user is told why
_PAUSE = 0.005  # seconds between a writer's attempts


class Store:
    """Safe to use from any thread. Each outermost transaction borrows a connection, so readers never wait."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._idle: list[sqlite3.Connection] = []
        self._current = threading.local()
        self._closed = False
        check_sqlite()
        with suppress(OSError):  # SQLite reports the cause just below.
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))  # It will hold members' questions.
        # SQLite leaves these beside a read-only file, read-only too, and they would keep it so after a chmod.
        for companion in (f"{self.path}-wal", f"{self.path}-shm"):
            if not os.access(companion, os.W_OK):
                with suppress(OSError):
                    shutil.copymode(self.path, companion)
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

    def open_write(self) -> sqlite3.Connection:
        """The connection of the `write` that this thread is inside. Unlike a nested `write`, it costs no savepoint."""
        if not self.writing:
            raise RuntimeError("This has to be done inside a write.")
        connection: sqlite3.Connection = self._current.connection
        return connection

    def meta(self, key: str) -> str | None:
        with self.read() as db:
            row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def set_meta(self, key: str, value: str) -> None:
        with self.write() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def backup(self, target: str | os.PathLike[str]) -> None:
        """Writes a consistent copy while others go on writing. The target appears whole or not at all."""
        target = Path(target).expanduser()
        if target.exists():
            raise StoreError(f"{target} exists already. Choose a new name for the backup.")
        try:
            with TemporaryDirectory(dir=target.parent) as scratch:
                draft = Path(scratch, "backup")
                draft.touch(0o600)
                with self.read() as db, closing(sqlite3.connect(draft)) as copy:
                    with explained(target):
                        db.backup(copy)
                    if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                        raise StoreError(f"{self.path} {DAMAGED}")
                draft.rename(target)
        except OSError as error:
            raise StoreError(f"{target} cannot be written: {error.strerror}. Choose another folder.") from error

    def empty_log(self) -> None:
        """Deleted text lingers in the write-ahead log until this is done. It gives way to the file's other users."""
        with explained(self.path), self._connection() as db:
            self._lock(db, "PRAGMA wal_checkpoint(TRUNCATE)", patience=0)

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def _migrate(self) -> None:
        with self.read() as db:
            if not schema.needs_migration(db, self.path):
                return
        with explained(self.path), self._connection() as db:
            self._lock(db, "PRAGMA journal_mode = WAL", PATIENCE)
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
        with explained(self.path), self._connection() as db:
            if writes:  # A deferred transaction that reads and then writes fails at once after another writer.
                self._lock(db, "BEGIN IMMEDIATE", patience)
            else:
                db.execute("BEGIN")
            self._current.connection, self._current.writes = db, writes
            try:
                yield db
                db.commit()
            finally:
                self._current.connection = None
                db.rollback()

    def _lock(self, db: sqlite3.Connection, statement: str, patience: float) -> None:
        """Waits here and not inside SQLite, which would be deaf to Ctrl-C and to `close`."""
        start, told = time.monotonic(), False
        db.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    db.execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    waited = time.monotonic() - start
                    if code_of(error) != sqlite3.SQLITE_BUSY or waited >= patience or self._closed:
                        raise
                if waited > _NOTICED and not told:
                    logger.warning("Waiting for another writer of %s to finish.", self.path)
                    told = True
                time.sleep(_PAUSE)
        finally:
            db.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000:.0f}")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise StoreError(f"{self.path} has been closed. Open it again to use it.")
        try:
            db = self._idle.pop()
        except IndexError:
            db = _connect(self.path)
        try:
            yield db
        finally:
            if self._closed:
                db.close()
            else:
                self._idle.append(db)


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = FULL")  # "Saved" has to survive a power cut.
        db.execute("PRAGMA secure_delete = ON")  # Expired questions must not linger in free pages.
        db.execute("PRAGMA journal_size_limit = 16000000")
    except BaseException as error:
        db.close()
        if isinstance(error, UnicodeDecodeError):  # SQLite's complaint quotes the ruined schema.
            raise StoreError(f"{path} {DAMAGED}") from error
        raise
    return db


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
