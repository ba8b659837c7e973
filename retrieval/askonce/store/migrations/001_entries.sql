CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('database_id', lower(hex(randomblob(6))));

-- revision goes up by one with each change, so that a process can tell when its copy in memory is stale.
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL DEFAULT 0
);

-- Ids are never reused: an old button or an old export must not reach a newer entry.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    answer TEXT NOT NULL,
    markup TEXT,
    extra TEXT
);
CREATE INDEX entries_by_collection ON entries (collection_id);

-- Position 0 is the question. key is equal for texts that are the same word for word.
CREATE TABLE phrasings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    key TEXT NOT NULL
);
CREATE INDEX phrasings_by_entry ON phrasings (entry_id, position);
CREATE INDEX phrasings_by_key ON phrasings (key);

CREATE TABLE postings (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    term TEXT NOT NULL,
    phrasing_id INTEGER NOT NULL REFERENCES phrasings ON DELETE CASCADE,
    count INTEGER NOT NULL,
    PRIMARY KEY (collection_id, term, phrasing_id)
) WITHOUT ROWID;
CREATE INDEX postings_by_phrasing ON postings (phrasing_id);

CREATE TABLE vectors (
    phrasing_id INTEGER PRIMARY KEY REFERENCES phrasings ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);

CREATE TABLE answer_vectors (
    entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE TRIGGER answer_changed AFTER UPDATE OF answer ON entries WHEN new.answer != old.answer BEGIN
    DELETE FROM answer_vectors WHERE entry_id = new.id;
END;

-- The journal serves undo, and tells other processes which entries to load again.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    action TEXT NOT NULL,
    question TEXT NOT NULL,
    author TEXT NOT NULL,
    time REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_collection ON changes (collection_id, revision);

-- before is the entry as it was, or NULL if the change added it.
CREATE TABLE changed_entries (
    change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    entry_id INTEGER NOT NULL,
    before TEXT,
    PRIMARY KEY (change_id, entry_id)
) WITHOUT ROWID;

-- What admins have taught a collection: kind is synonym (read first as second) or opposite.
CREATE TABLE word_pairs (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    kind TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    PRIMARY KEY (collection_id, kind, first, second)
) WITHOUT ROWID;

-- Never answer this text with that entry. The entry may belong to shared, and may come back by undo.
CREATE TABLE blocks (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    entry_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (collection_id, entry_id, text)
) WITHOUT ROWID;
