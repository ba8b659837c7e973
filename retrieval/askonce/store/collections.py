"""Collections by name. Other tables refer to them by id, so that a rename carries everything along."""

from sqlite3 import Connection

# For use inside a statement, with the collection's name as its parameter. It is NULL for an unknown name.
BY_NAME = "(SELECT id FROM collections WHERE name = ?)"


def ensure(db: Connection, name: str) -> int:
    """The collection's id. It is created if need be, so call this inside a write."""
    row = db.execute("SELECT id FROM collections WHERE name = ?", [name]).fetchone()
    return int((row or db.execute("INSERT INTO collections (name) VALUES (?) RETURNING id", [name]).fetchone())[0])


def move(db: Connection, old: str, new: str) -> None:
    """Renames a collection. If the new name is in use the two merge, and where rows clash the older one wins."""
    ids = dict(db.execute("SELECT name, id FROM collections WHERE name IN (?, ?)", [old, new]))
    if old == new or old not in ids:
        return
    if new in ids:
        references = db.execute(
            """SELECT t.name, k."from" FROM sqlite_master t, pragma_foreign_key_list(t.name) k
               WHERE t.type = 'table' AND k."table" = 'collections'"""
        ).fetchall()
        for table, column in references:
            db.execute(f'UPDATE OR IGNORE "{table}" SET "{column}" = ? WHERE "{column}" = ?', [ids[old], ids[new]])
        # A revision past both journals makes every process load the merged collection afresh.
        db.execute(
            "UPDATE collections SET revision = (SELECT max(revision) + 1 FROM collections) WHERE id = ?", [ids[old]]
        )
        db.execute("DELETE FROM collections WHERE id = ?", [ids[new]])
    db.execute("UPDATE collections SET name = ? WHERE id = ?", [new, ids[old]])
