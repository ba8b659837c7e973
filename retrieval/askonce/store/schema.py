"""Recognises an askonce database, and brings it up to date. Each file in migrations/ is one named migration."""

import sqlite3
from functools import partial
from importlib.resources import files
from pathlib import Path

from askonce.errors import StoreError

APPLICATION_ID = int.from_bytes(b"ask1")


def _scripts() -> dict[str, str]:
    found = (file for file in files("askonce.store").joinpath("migrations").iterdir() if file.name.endswith(".sql"))
    return dict(sorted((file.name.removesuffix(".sql"), file.read_text("utf-8")) for file in found))


def needs_migration(connection: sqlite3.Connection, path: Path) -> bool:
    """Only reads, so that a file that is refused stays untouched."""
    application_id, has_tables = connection.execute(
        "SELECT application_id, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_application_id"
    ).fetchone()
    if application_id == 0 and not has_tables:
        return True
    if application_id != APPLICATION_ID:
        raise StoreError(f"{path} is another program's database, and was left as it is. Choose another file.")
    applied = {name for (name,) in connection.execute("SELECT name FROM _sqlite_migrations")}
    known = _scripts().keys()
    if applied - known:
        raise StoreError(f"{path} was written by a newer askonce, and was left as it is. Upgrade askonce to open it.")
    return applied != known


def migrate(connection: sqlite3.Connection) -> None:
    """Runs inside the caller's transaction, so that either all the pending migrations apply or none does."""
    from sqlite_utils import Database, Migrations  # Slow to import, and most starts have nothing to migrate.

    def run(script: str, database: Database) -> None:
        # executescript would commit the transaction first.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                database.execute(statement)
                statement = ""

    migrations = Migrations("askonce")
    for name, script in _scripts().items():
        migrations(name=name)(partial(run, script))  # type: ignore[type-var]
    migrations.apply(Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
