-- One card of the inbox. Ids are never reused: an old button must not reach a newer card.
-- sent is the entry that was voted down. proposal is a draft's answer, or the word that a synonym stands for.
-- people is how many asked in the history; for members' questions it is counted from inbox_asks.
CREATE TABLE inbox_groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    kind TEXT NOT NULL,
    sent INTEGER,
    proposal TEXT NOT NULL DEFAULT '',
    people INTEGER NOT NULL DEFAULT 0,
    time REAL NOT NULL,
    placed INTEGER NOT NULL DEFAULT 0  -- 1 once it has been compared with the others, and may have been shown
);
CREATE INDEX inbox_groups_by_collection ON inbox_groups (collection_id, kind);

-- key is equal for texts that are the same word for word.
CREATE TABLE inbox_wordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id INTEGER NOT NULL REFERENCES inbox_groups ON DELETE CASCADE,
    text TEXT NOT NULL,
    key TEXT NOT NULL,
    model TEXT,
    vector BLOB
);
CREATE INDEX inbox_wordings_by_group ON inbox_wordings (group_id);
CREATE INDEX inbox_wordings_by_key ON inbox_wordings (key);

-- One row for each person who asked it. picked is the entry that they chose from "did you mean".
CREATE TABLE inbox_asks (
    wording_id INTEGER NOT NULL REFERENCES inbox_wordings ON DELETE CASCADE,
    asker TEXT NOT NULL,
    reply_to TEXT,
    picked INTEGER,
    time REAL NOT NULL,
    PRIMARY KEY (wording_id, asker)
) WITHOUT ROWID;
CREATE INDEX inbox_asks_by_time ON inbox_asks (time);

-- A digest of each draft or synonym that an admin has dealt with, so that `learn` does not propose it again.
CREATE TABLE inbox_settled (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    digest BLOB NOT NULL,
    PRIMARY KEY (collection_id, digest)
) WITHOUT ROWID;
