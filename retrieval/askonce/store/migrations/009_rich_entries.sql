ALTER TABLE entries ADD COLUMN category TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN translations TEXT;
ALTER TABLE entries ADD COLUMN follow_up_only INTEGER NOT NULL DEFAULT 0;
CREATE INDEX entries_by_category ON entries (collection_id, category);

-- Files that answers send and that Telegram does not hold, such as a document's pictures. file_id is as in the markup.
CREATE TABLE attachments (
    file_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    time REAL NOT NULL,
    data BLOB NOT NULL
);
