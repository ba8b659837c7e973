"""What must hold of any database, whatever has happened to it."""

import sqlite3
from collections import Counter
from contextlib import closing

from askonce.lexical.sketch import Sketch
from askonce.store.entries import SKETCH
from askonce.text.normalise import normalise


def rows(path, query, *parameters):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query, parameters).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def assert_sound(path, tokeniser, models=()):
    """Works out each posting, sketch and vector again from the text. `models` are the views that may have made any."""
    assert rows(path, "PRAGMA integrity_check") == [("ok",)]
    assert rows(path, "PRAGMA foreign_key_check") == []
    assert rows(path, "SELECT id FROM entries EXCEPT SELECT entry_id FROM phrasings WHERE position = 0") == []
    postings = set()
    phrasings = f"SELECT p.id, collection_id, text, key, {SKETCH} FROM phrasings p JOIN entries e ON e.id = entry_id"
    for phrasing_id, collection_id, text, key, *sketch in rows(path, phrasings):
        analysis = tokeniser.analyse(text)
        assert (key, *sketch) == (analysis.key, *Sketch.of(analysis))
        postings |= {(collection_id, term, phrasing_id, count) for term, count in Counter(analysis.terms).items()}
    assert set(rows(path, "SELECT * FROM postings")) == postings

    by_identity = {views.identity: views for views in models}
    for text, model, vector in rows(
        path,
        """SELECT text, model, vector FROM vectors JOIN phrasings ON id = phrasing_id UNION ALL
           SELECT substr(answer, 1, 200), model, vector FROM answer_vectors JOIN entries ON id = entry_id""",
    ):
        assert vector == by_identity[model].encode([normalise(text)]).tobytes(), text
