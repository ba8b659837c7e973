"""A collection's own word vectors, as answering uses them. It needs only numpy."""

import json
from collections.abc import Sequence, Set
from sqlite3 import Connection
from typing import Self

import numpy as np

from askonce.lexical.sketch import term_id
from askonce.semantic.encoder import Vectors, unit
from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.text.tokeniser import Analysis

_STORED = np.dtype("<f2")


class WordVectors:
    """Each row is centred, and its length is the term's weight."""

    def __init__(self, terms: Sequence[str], vectors: Vectors) -> None:
        self._terms = list(terms)
        self._rows = {term_id(term): row for row, term in enumerate(terms)}
        self._vectors = vectors

    def __len__(self) -> int:
        return len(self._terms)

    def get(self, term: str) -> Vectors | None:
        row = self._rows.get(term_id(term))
        return None if row is None else self._vectors[row]

    def of_ids(self, ids: Set[int]) -> Vectors:
        """The weighted average of these terms, at length 1. All zeros if none is known."""
        return unit(self._vectors[[self._rows[id_] for id_ in ids if id_ in self._rows]].sum(axis=0))

    def of_terms(self, terms: Sequence[str]) -> Vectors:
        return self.of_ids(set(map(term_id, terms)))

    def sentence(self, analysis: Analysis) -> Vectors:
        return self.of_terms(analysis.terms)

    def save(self, db: Connection, collection: str) -> None:
        db.execute(
            "INSERT OR REPLACE INTO word_vectors (collection_id, terms, vectors) VALUES (?, ?, ?)",
            [collections.ensure(db, collection), json.dumps(self._terms), self._vectors.astype(_STORED).tobytes()],
        )

    @classmethod
    def load(cls, db: Connection, version: int) -> Self:
        """`version` is what `stored_version` gave in the same transaction."""
        listed, data = db.execute("SELECT terms, vectors FROM word_vectors WHERE id = ?", [version]).fetchone()
        terms = json.loads(listed)
        return cls(terms, np.frombuffer(data, _STORED).reshape(len(terms), -1).astype(np.float32))


def stored_version(db: Connection, collection: str) -> int | None:
    """Changes whenever any process stores new vectors. None if the collection has none. One index look-up."""
    row = db.execute(f"SELECT id FROM word_vectors WHERE collection_id = {BY_NAME}", [collection]).fetchone()
    return row[0] if row else None
