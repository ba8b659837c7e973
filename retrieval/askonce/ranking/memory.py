"""Each collection's indexes in memory. They are a cache of the file, and catch up with it before each question."""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Self

import numpy as np

from askonce.lexical.index import LexicalIndex
from askonce.lexical.weights import Ints
from askonce.semantic.embedding import Embedder
from askonce.semantic.index import VectorIndex
from askonce.semantic.model import Model
from askonce.semantic.word_vectors import WordVectors, stored_version
from askonce.settings import Settings
from askonce.store import journal, postings
from askonce.store.units import UNITS, Unit

_PATCHED = 5_000  # When more entries than this have changed, loading the collection afresh is quicker.


@dataclass(frozen=True)
class Shelf:
    """One collection's phrasings, or its passages. Its rows are those texts, in the order of their ids."""

    unit: Unit
    ids: Ints
    entry_ids: Ints
    words: LexicalIndex
    vectors: VectorIndex | None = None

    @classmethod
    def load(cls, db: Connection, unit: Unit, collection_id: int, settings: Settings) -> Self:
        ids, entry_ids = postings.texts_in(db, unit, collection_id).T.copy()
        empty = LexicalIndex(settings.weighting, settings.metric)
        words = empty.updated(np.empty(0, np.bool_), ids, postings.of_collection(db, unit, collection_id))
        return cls(unit, ids, entry_ids, words)

    def patched(self, db: Connection, collection_id: int, touched: Collection[int]) -> Self:
        """With the texts that the touched entries have now."""
        now = postings.texts_in(db, self.unit, collection_id, touched)
        kept = ~np.isin(self.entry_ids, list(touched))
        kept[~kept] = np.isin(self.ids[~kept], now[:, 0])
        # Ids only grow, so whatever lies past the last known one is new.
        last_known = self.ids[-1] if len(self.ids) else 0
        added_ids, added_entries = now[now[:, 0] > last_known].T
        if kept.all() and not len(added_ids):
            return self
        return replace(
            self,
            ids=np.concatenate([self.ids[kept], added_ids]),
            entry_ids=np.concatenate([self.entry_ids[kept], added_entries]),
            words=self.words.updated(kept, added_ids, postings.of_texts(db, self.unit, added_ids.tolist())),
            vectors=None if self.vectors is None else self.vectors.keeping(kept[: len(self.vectors)]),
        )

    def with_vectors(self, embedder: Embedder, model: Model) -> Self:
        """Takes in the vectors that the model has for the newest rows."""
        if self.has_all_vectors:
            return self
        index = self.vectors or VectorIndex.of(np.empty((0, embedder.width), np.int8))
        found = model.vectors_of(self.unit, self.ids[len(index) :].tolist(), embedder)
        return replace(self, vectors=index.extended(found) if len(found) else index)

    @property
    def has_all_vectors(self) -> bool:
        return self.vectors is not None and len(self.vectors) == len(self.ids)

    def rows_of(self, entry_id: int) -> Ints:
        rows, entry_ids = self._by_entry
        return rows[entry_ids.searchsorted(entry_id) : entry_ids.searchsorted(entry_id + 1)]

    @cached_property
    def _by_entry(self) -> tuple[Ints, Ints]:
        rows = self.entry_ids.argsort(kind="stable")
        return rows, self.entry_ids[rows]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A collection at one revision."""

    collection_id: int
    revision: int
    tokeniser: str
    phrasings: Shelf
    passages: Shelf

    @property
    def has_all_vectors(self) -> bool:
        return self.phrasings.has_all_vectors and self.passages.has_all_vectors


class Memory:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._snapshots: dict[int, Snapshot] = {}
        self._word_vectors: dict[str, tuple[int, WordVectors]] = {}
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def snapshots(self, db: Connection, collections: Sequence[str]) -> list[Snapshot]:
        """Those of the collections that have entries."""
        return [found for name in collections if (found := self._snapshot(db, name)) and len(found.phrasings.ids)]

    def with_vectors(self, snapshot: Snapshot, embedder: Embedder, model: Model) -> Snapshot:
        if snapshot.has_all_vectors:
            return snapshot
        with self._locks[snapshot.collection_id]:
            latest = self._snapshots[snapshot.collection_id]
            is_latest = (latest.revision, latest.tokeniser) == (snapshot.revision, snapshot.tokeniser)
            known = latest if is_latest else snapshot
            phrasings, passages = (shelf.with_vectors(embedder, model) for shelf in (known.phrasings, known.passages))
            complete = replace(known, phrasings=phrasings, passages=passages)
            if is_latest:
                self._snapshots[snapshot.collection_id] = complete
        return complete

    def word_vectors(self, db: Connection, collections: Sequence[str]) -> WordVectors | None:
        """Those of the first collection that has learnt any."""
        for collection in collections:
            if (version := stored_version(db, collection)) is not None:
                known = self._word_vectors.get(collection)
                if known is None or known[0] != version:
                    known = self._word_vectors[collection] = version, WordVectors.load(db, version)
                return known[1]
        return None

    def _snapshot(self, db: Connection, collection: str) -> Snapshot | None:
        row = db.execute(
            "SELECT id, revision, (SELECT value FROM meta WHERE key = 'tokeniser') FROM collections WHERE name = ?",
            [collection],
        ).fetchone()
        if row is None:
            return None
        collection_id, revision, tokeniser = row
        with self._locks[collection_id]:
            known = self._snapshots.get(collection_id)
            if known is None or known.tokeniser != tokeniser:
                known = self._load(db, collection_id, revision, tokeniser)
            elif known.revision < revision:  # It is ahead when another thread began its transaction later.
                known = self._catch_up(db, known, revision)
            self._snapshots[collection_id] = known
        return known

    def _load(self, db: Connection, collection_id: int, revision: int, tokeniser: str) -> Snapshot:
        shelves = (Shelf.load(db, unit, collection_id, self._settings) for unit in UNITS)
        return Snapshot(collection_id, revision, tokeniser, *shelves)

    def _catch_up(self, db: Connection, known: Snapshot, revision: int) -> Snapshot:
        touched = journal.touched_between(db, known.collection_id, known.revision, revision)
        if touched is None or len(touched) > _PATCHED:
            return self._load(db, known.collection_id, revision, known.tokeniser)
        shelves = (shelf.patched(db, known.collection_id, touched) for shelf in (known.phrasings, known.passages))
        return Snapshot(known.collection_id, revision, known.tokeniser, *shelves)
