"""What must hold of any database, whatever has happened to it."""

import sqlite3
from collections import Counter
from contextlib import closing

from askonce.lexical.sketch import Sketch
from askonce.semantic.embedding import Embedder
from askonce.store.entries import SKETCH
from askonce.text.normalise import normalise
from askonce.text.passages import passages_of


def rows(path, query, *parameters):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query, parameters).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def assert_sound(path, tokeniser, models=()):
    """Works out the whole index again from the text. `models` are the encoders that may have made any vector."""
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

    passages = "SELECT p.id, collection_id, text FROM passages p JOIN entries e ON e.id = entry_id"
    assert set(rows(path, "SELECT * FROM passage_postings")) == {
        (collection_id, term, passage_id, count)
        for passage_id, collection_id, text in rows(path, passages)
        for term, count in Counter(tokeniser.analyse(text).terms).items()
    }
    entries = "SELECT e.id, text, answer FROM entries e JOIN phrasings ON e.id = entry_id AND position = 0 ORDER BY 1"
    expected = [(id_, text) for id_, *entry in rows(path, entries) for text in passages_of(*entry)]
    assert rows(path, "SELECT entry_id, text FROM passages ORDER BY entry_id, id") == expected

    by_identity = {embedder.identity: embedder for embedder in map(Embedder, models)}
    for text, model, vector, pieces in rows(
        path,
        """SELECT text, model, vector, pieces FROM vectors JOIN phrasings ON id = phrasing_id UNION ALL
           SELECT text, model, vector, pieces FROM passage_vectors JOIN passages ON id = passage_id""",
    ):
        embedding = by_identity[model].embed(normalise(text))
        assert (vector, pieces) == (embedding.vector.tobytes(), embedding.pieces), text
