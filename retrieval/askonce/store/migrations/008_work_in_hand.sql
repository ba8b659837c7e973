-- The id that a group had before it became a supergroup. It goes on naming the same collection.
CREATE TABLE former_names (
    name TEXT PRIMARY KEY,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE
) WITHOUT ROWID;
CREATE VIEW collection_names AS SELECT name, id FROM collections UNION ALL SELECT name, collection_id FROM former_names;

-- effects is a JSON object of what the change did to cards and rules. reverses is the change that an undo took back.
ALTER TABLE changes ADD COLUMN effects TEXT NOT NULL DEFAULT '{}';
ALTER TABLE changes ADD COLUMN reverses INTEGER;

-- When the card was settled. It stays for a while, so that undo can bring it back.
ALTER TABLE inbox_groups ADD COLUMN closed REAL;
CREATE VIEW open_cards AS SELECT * FROM inbox_groups WHERE closed IS NULL;
CREATE INDEX inbox_asks_by_asker ON inbox_asks (asker);

-- The last exported row that changed each entry, and the entry's fingerprint just after that.
-- copy is a digest of the row's own fingerprint, the file's name and who imported it.
CREATE TABLE imported_rows (
    entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    copy TEXT NOT NULL,
    fingerprint TEXT NOT NULL
);

-- Updates that have arrived and are not yet handled, as Telegram's JSON. starts counts the restarts that found it here.
CREATE TABLE updates (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,
    payload TEXT NOT NULL,
    starts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX handled_by_key ON handled (key);

-- The rest of an admin's action, which waits for a tap, or for a message if it has a prompt.
-- arguments is a JSON object for the step. private is 1 if it takes place in user_id's private chat.
CREATE TABLE dialogs (
    token INTEGER PRIMARY KEY,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    step TEXT NOT NULL,
    arguments TEXT NOT NULL,
    prompt TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    private INTEGER NOT NULL,
    time REAL NOT NULL,
    shown INTEGER NOT NULL DEFAULT 0  -- 1 once its prompt has been sent
);

-- An answer that someone who asked in private has yet to be sent. reply_to is the inbox's token.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    entry_id INTEGER NOT NULL,
    reply_to TEXT NOT NULL,
    time REAL NOT NULL
);
