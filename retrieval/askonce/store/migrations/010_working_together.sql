-- The address of the message in which a question was asked, if it has one.
ALTER TABLE inbox_asks ADD COLUMN link TEXT;
ALTER TABLE asked ADD COLUMN link TEXT;
-- 1 if the entry was chosen from a list or a button, and so was matched to no question.
ALTER TABLE asked ADD COLUMN browsed INTEGER NOT NULL DEFAULT 0;

-- What staff replied to a question. entry_id is the entry that they sent, or that says the same.
-- Ids are never reused: a button saves the reply that was shown with it.
CREATE TABLE inbox_replies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    wording_id INTEGER NOT NULL UNIQUE REFERENCES inbox_wordings ON DELETE CASCADE,
    answer TEXT NOT NULL,
    markup TEXT NOT NULL,
    entry_id INTEGER
);

-- A member's call for a person. key and asker are digests. taker_id is 0 until one of the staff takes it.
-- attended is when they took it or last replied.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL UNIQUE,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    time REAL NOT NULL,
    asker TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    link TEXT,
    reply_to TEXT NOT NULL,
    taker_id INTEGER NOT NULL DEFAULT 0,
    taker TEXT NOT NULL DEFAULT '',
    attended REAL NOT NULL DEFAULT 0
);
CREATE INDEX calls_by_time ON calls (collection_id, time);
CREATE INDEX calls_by_asker ON calls (asker, attended);

-- The bot's messages about a call, so that a reply to one can be passed on. kind is notice, to_staff or to_member.
CREATE TABLE call_messages (
    chat_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    call_id INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    kind TEXT NOT NULL,
    PRIMARY KEY (chat_id, message_id)
) WITHOUT ROWID;
CREATE INDEX call_messages_by_call ON call_messages (call_id);

-- Staff who do not want to hear of a collection's calls.
CREATE TABLE mutes (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (collection_id, user_id)
) WITHOUT ROWID;

-- Telegram Business accounts that have connected the bot. status is pending, approved or refused.
CREATE TABLE businesses (user_id INTEGER PRIMARY KEY, name TEXT NOT NULL, status TEXT NOT NULL);
-- When an account's holder last wrote in a chat. key is a digest of the two.
CREATE TABLE business_chats (key INTEGER PRIMARY KEY, time REAL NOT NULL);

-- The id that Telegram gave to an attachment. It works for one bot, and as one type of file.
CREATE TABLE uploads (
    file_id TEXT NOT NULL REFERENCES attachments ON DELETE CASCADE,
    bot_id INTEGER NOT NULL,
    type TEXT NOT NULL,
    telegram_id TEXT NOT NULL,
    PRIMARY KEY (file_id, bot_id, type)
) WITHOUT ROWID;
