"""What to tell the user when SQLite fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from askonce.errors import NotUnicodeError, StoreError

DAMAGED = "is damaged. Restore it from a backup."

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and that you may write there.",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the disk and its free space.",
    sqlite3.SQLITE_NOTADB: "is not an askonce database, or is damaged. Choose another file, or restore a backup.",
    sqlite3.SQLITE_READONLY: (
        "is read-only. Nothing was changed. "
        "Give this user write access to it, to its folder, and to any -wal and -shm files beside it."
    ),
}


def check_sqlite() -> None:
    """Python uses the system's SQLite, which may be old, or built without JSON."""
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("SELECT * FROM json_each('[]')")
        is_enough = sqlite3.sqlite_version_info >= (3, 34)
    except sqlite3.OperationalError:
        is_enough = False
    if not is_enough:
        raise StoreError(
            f"askonce needs SQLite 3.34 or later, with JSON, and this Python has {sqlite3.sqlite_version}. "
            "Upgrade the system's SQLite, or use a Python that brings its own, such as uv's or conda-forge's."
        )


def code_of(error: sqlite3.Error) -> int:
    """SQLite's primary result code."""
    if str(error).startswith("Could not decode to UTF-8"):  # Python's own check, so it comes with no code.
        return sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(code_of(error))
        if cause is None:
            raise
        raise StoreError(f"{path} {cause}") from error
    except UnicodeEncodeError as error:  # SQLite was handed half of a character.
        raise NotUnicodeError from error
