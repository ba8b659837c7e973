-- A group's copy of a shared entry. digest is of the answer as it was last copied.
CREATE TABLE inbox_copies (
    entry_id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    digest BLOB NOT NULL
);
