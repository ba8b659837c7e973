-- The parts of an answer that are indexed. They are filled by re-indexing, which a missing signature brings about.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_entry ON passages (entry_id);

CREATE TABLE passage_postings (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    term TEXT NOT NULL,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    count INTEGER NOT NULL,
    PRIMARY KEY (collection_id, term, passage_id)
) WITHOUT ROWID;
CREATE INDEX passage_postings_by_passage ON passage_postings (passage_id);

-- pieces holds a short vector for each word piece, which the verifier reads. It is empty if the model has no verifier.
CREATE TABLE passage_vectors (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    pieces BLOB NOT NULL
);
DELETE FROM vectors;
ALTER TABLE vectors ADD COLUMN pieces BLOB NOT NULL DEFAULT x'';

DROP TRIGGER answer_changed;
DROP TABLE answer_vectors;
DELETE FROM meta WHERE key = 'tokeniser';
