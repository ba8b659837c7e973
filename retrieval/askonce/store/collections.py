"""Collections by name. Other tables refer to them by id, so that a rename carries everything along."""

from sqlite3 import Connection

# For use inside a statement, with the collection's name, or a former one, as its parameter. NULL for an unknown name.
BY_NAME = "(SELECT id FROM collection_names WHERE name = ?)"


def current_name(db: Connection, name: str) -> str:
    """The name itself, unless its collection has been renamed."""
    row = db.execute(f"SELECT name FROM collections WHERE id = {BY_NAME}", [name]).fetchone()
    return row[0] if row else name


def ensure(db: Connection, name: str) -> int:
    """The collection's id. It is created if need be, so call this inside a write."""
    (found,) = db.execute(f"SELECT {BY_NAME}", [name]).fetchone()
    return int(found or db.execute("INSERT INTO collections (name) VALUES (?)", [name]).lastrowid or 0)


def move(db: Connection, old: str, new: str) -> None:
    """Renames a collection. If the new name is in use the two merge, and where rows clash the older one wins."""
    if old == new or current_name(db, old) != old:
        return
    db.execute("DELETE FROM former_names WHERE name = ?", [new])
    ids = dict(db.execute("SELECT name, id FROM collections WHERE name IN (?, ?)", [old, new]))
    if old in ids and new in ids:
        _merge(db, ids[new], into=ids[old])
    db.execute("UPDATE collections SET name = ? WHERE name = ?", [new, old])
    db.execute("INSERT INTO former_names VALUES (?, ?)", [old, ensure(db, new)])


def _merge(db: Connection, collection_id: int, into: int) -> None:
    references = db.execute(
        """SELECT t.name, k."from" FROM sqlite_master t, pragma_foreign_key_list(t.name) k
           WHERE t.type = 'table' AND k."table" = 'collections'"""
    ).fetchall()
    for table, column in references:
        db.execute(f'UPDATE OR IGNORE "{table}" SET "{column}" = ? WHERE "{column}" = ?', [into, collection_id])
    # A revision past both journals makes every process load the merged collection afresh.
    db.execute("UPDATE collections SET revision = (SELECT max(revision) + 1 FROM collections) WHERE id = ?", [into])
    db.execute("DELETE FROM collections WHERE id = ?", [collection_id])
