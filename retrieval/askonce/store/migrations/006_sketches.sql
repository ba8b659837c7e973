-- Each phrasing's sketch. They are filled by re-indexing, which a missing tokeniser signature brings about.
ALTER TABLE phrasings ADD COLUMN terms BLOB NOT NULL DEFAULT x'';
ALTER TABLE phrasings ADD COLUMN grams BLOB NOT NULL DEFAULT x'';
ALTER TABLE phrasings ADD COLUMN kinds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE phrasings ADD COLUMN chinese INTEGER NOT NULL DEFAULT 0;
DELETE FROM meta WHERE key = 'tokeniser';
