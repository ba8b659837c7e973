-- A one-time link, or the session that one was exchanged for. Only a digest of the secret is kept.
-- user_id is NULL for a link that the command line printed. collection_id is the FAQ that it opens.
CREATE TABLE sign_ins (
    digest BLOB PRIMARY KEY,
    kind TEXT NOT NULL,
    user_id INTEGER,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    expires REAL NOT NULL
) WITHOUT ROWID;

-- Only a digest of the key is kept. maker_id is the Telegram user who made it, or NULL for the command line.
CREATE TABLE api_keys (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    may_edit INTEGER NOT NULL,
    maker_id INTEGER,
    maker TEXT NOT NULL,
    made REAL NOT NULL,
    used REAL
);

-- The collections that anyone may read on the web.
CREATE TABLE public_pages (
    collection_id INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE,
    title TEXT NOT NULL
);

-- What `learn` last found. words is a JSON list of words that several people used.
CREATE TABLE topics (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    words TEXT NOT NULL,
    questions INTEGER NOT NULL,
    share REAL NOT NULL,
    covered REAL NOT NULL
);

-- A day's questions are counted from this alone.
DROP INDEX asked_by_collection;
CREATE INDEX asked_by_collection ON asked (collection_id, time, entry_id);
