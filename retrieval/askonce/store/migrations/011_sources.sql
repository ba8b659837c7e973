-- A file, folder or address that some entries mirror.
-- etag, modified and digest are those of its last reading. complete is 0 if some of that could not be taken.
-- undone is 1 if a sync has been undone since. failure is a JSON object, and told is 1 once the owners know of it.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    location TEXT NOT NULL,
    question_column TEXT NOT NULL DEFAULT '',
    answer_column TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    modified TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    complete INTEGER NOT NULL DEFAULT 0,
    undone INTEGER NOT NULL DEFAULT 0,
    tried REAL NOT NULL DEFAULT 0,
    synced REAL NOT NULL DEFAULT 0,
    failure TEXT,
    told INTEGER NOT NULL DEFAULT 0
);

-- A reading that differed from the one before. change_id is its line in the journal, for as long as it has one.
CREATE TABLE syncs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    change_id INTEGER REFERENCES changes ON DELETE SET NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX syncs_by_source ON syncs (source_id);
CREATE INDEX syncs_by_change ON syncs (change_id);

-- An entry as its source gave it in a sync: the base of the next three-way merge. gone is 1 if the source dropped it.
-- A row outlives its entry, which is how one that staff removed stays removed.
CREATE TABLE source_versions (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    entry_id INTEGER NOT NULL,
    sync_id INTEGER NOT NULL REFERENCES syncs ON DELETE CASCADE,
    gone INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (source_id, entry_id, sync_id)
);
CREATE INDEX source_versions_by_sync ON source_versions (sync_id);

-- Versions follow undo and redo. Otherwise an entry that undo put back would pass for one that staff had edited.
CREATE TRIGGER sync_undone AFTER UPDATE OF undone ON changes BEGIN
    UPDATE sources SET undone = 1 WHERE id IN (SELECT source_id FROM syncs WHERE change_id = new.id);
    UPDATE syncs SET undone = 1 WHERE change_id = new.id;
END;
-- A redo marks the undo's line as undone, and then adds a line of its own.
CREATE TRIGGER sync_redone AFTER INSERT ON changes WHEN new.action = 'import' BEGIN
    UPDATE syncs SET undone = 0, change_id = new.id
    WHERE change_id IN (SELECT reverses FROM changes WHERE collection_id = new.collection_id AND undone);
END;

-- Undoing a source's first sync drops the source.
CREATE VIEW live_sources AS
SELECT * FROM sources s WHERE NOT (SELECT undone FROM syncs WHERE source_id = s.id ORDER BY id LIMIT 1);

CREATE VIEW current_versions AS
SELECT * FROM source_versions v WHERE sync_id = (
    SELECT max(sync_id) FROM source_versions CROSS JOIN syncs s ON s.id = sync_id
    WHERE source_versions.source_id = v.source_id AND entry_id = v.entry_id AND NOT s.undone
);

-- Which stored entries mirror which source.
CREATE VIEW source_entries AS
SELECT source_id, entry_id FROM current_versions
WHERE NOT gone AND entry_id IN (SELECT id FROM entries) AND source_id IN (SELECT id FROM live_sources);
