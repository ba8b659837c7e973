-- What `learn` trained for a collection. Training again makes a new row, so the id tells a reader that it is stale.
-- terms is a JSON list. vectors holds a row of little-endian float16 for each term, already weighted.
CREATE TABLE word_vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL UNIQUE REFERENCES collections ON DELETE CASCADE,
    terms TEXT NOT NULL,
    vectors BLOB NOT NULL
);
