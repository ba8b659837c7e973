-- Those who were given a collection's entries and inbox to work on. name is for the list that admins see.
CREATE TABLE editors (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (collection_id, user_id)
) WITHOUT ROWID;
