-- A group that the bot has met, or shared. settings is a JSON object of what its admins changed.
-- status is new, pending (the owners have been asked), approved or refused.
CREATE TABLE chats (
    collection_id INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE,
    title TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT 'new',
    settings TEXT NOT NULL DEFAULT '{}'
);

-- The FAQs that a person has opened in private. A link grants nothing: Telegram is asked at each use.
-- digest is NULL without a subscription, or else the date of the last digest.
CREATE TABLE links (
    user_id INTEGER NOT NULL,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    language TEXT NOT NULL,
    time REAL NOT NULL,
    current INTEGER NOT NULL DEFAULT 0,
    digest TEXT,
    PRIMARY KEY (user_id, collection_id)
) WITHOUT ROWID;

-- One question. key, asker and voter are digests. entry_id is the entry that was sent, if any.
-- text is kept for two days, and only if the reply has buttons whose taps can put it into the inbox.
CREATE TABLE asked (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    time REAL NOT NULL,
    entry_id INTEGER,
    text TEXT NOT NULL,
    asker TEXT NOT NULL,
    reply_to TEXT
);
CREATE INDEX asked_by_collection ON asked (collection_id);
CREATE INDEX asked_by_entry ON asked (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX asked_by_time ON asked (time);

CREATE TABLE votes (
    asked_id INTEGER NOT NULL REFERENCES asked ON DELETE CASCADE,
    voter TEXT NOT NULL,
    helpful INTEGER NOT NULL,
    PRIMARY KEY (asked_id, voter)
) WITHOUT ROWID;

-- Digests of the latest updates that were acted on, since Telegram may deliver them again after a restart.
CREATE TABLE handled (id INTEGER PRIMARY KEY, key INTEGER NOT NULL);

-- These must not follow an upgraded group: there, the same message id is someone else's message.
CREATE TABLE deletions (
    chat_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    due REAL NOT NULL,
    PRIMARY KEY (chat_id, message_id)
) WITHOUT ROWID;
CREATE INDEX deletions_by_due ON deletions (due);
