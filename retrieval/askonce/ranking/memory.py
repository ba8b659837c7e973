"""Each collection's indexes in memory. They are a cache of the file, and catch up with it before each question."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection

import numpy as np

from askonce.history.word_vectors import WordVectors, stored_version
from askonce.lexical.index import LexicalIndex
from askonce.lexical.weights import Ints
from askonce.semantic.index import VectorIndex
from askonce.semantic.model import Model
from askonce.semantic.views import Views
from askonce.settings import Settings
from askonce.store import journal, postings
from askonce.store.vectors import PHRASINGS

_PATCHED = 5_000  # When more entries than this have changed, loading the collection afresh is quicker.


@dataclass(frozen=True)
class Snapshot:
    """A collection at one revision. Its rows are its phrasings, in the order of their ids."""

    collection_id: int
    revision: int
    tokeniser: str
    phrasing_ids: Ints
    entry_ids: Ints
    words: LexicalIndex
    vectors: VectorIndex | None = None

    @property
    def has_all_vectors(self) -> bool:
        return self.vectors is not None and len(self.vectors) == len(self.phrasing_ids)

    def rows_of(self, entry_id: int) -> Ints:
        rows, entry_ids = self._by_entry
        return rows[entry_ids.searchsorted(entry_id) : entry_ids.searchsorted(entry_id + 1)]

    @cached_property
    def _by_entry(self) -> tuple[Ints, Ints]:
        rows = self.entry_ids.argsort(kind="stable")
        return rows, self.entry_ids[rows]


class Memory:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._snapshots: dict[int, Snapshot] = {}
        self._word_vectors: dict[str, tuple[int, WordVectors]] = {}
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def snapshots(self, db: Connection, collections: Sequence[str]) -> list[Snapshot]:
        """Those of the collections that have entries."""
        return [found for name in collections if (found := self._snapshot(db, name)) and found.words.size]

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

    def with_vectors(self, snapshot: Snapshot, views: Views, model: Model) -> Snapshot:
        """Takes in the vectors that the model has for the newest rows."""
        if snapshot.has_all_vectors:
            return snapshot
        with self._locks[snapshot.collection_id]:
            latest = self._snapshots[snapshot.collection_id]
            known = latest if latest.words is snapshot.words else snapshot
            index = known.vectors or VectorIndex.of(np.empty((0, views.width), np.int8), views.spans)
            found = model.vectors_of(PHRASINGS, known.phrasing_ids[len(index) :].tolist(), views)
            complete = replace(known, vectors=index.extended(found) if len(found) else index)
            if known is latest:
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

    def _load(self, db: Connection, collection_id: int, revision: int, tokeniser: str) -> Snapshot:
        phrasing_ids, entry_ids = postings.phrasings_in(db, collection_id).T.copy()
        empty = LexicalIndex(self._settings.weighting, self._settings.metric)
        words = empty.updated(np.empty(0, np.bool_), phrasing_ids, postings.of_collection(db, collection_id))
        return Snapshot(collection_id, revision, tokeniser, phrasing_ids, entry_ids, words)

    def _catch_up(self, db: Connection, known: Snapshot, revision: int) -> Snapshot:
        touched = journal.touched_between(db, known.collection_id, known.revision, revision)
        if touched is None or len(touched) > _PATCHED:
            return self._load(db, known.collection_id, revision, known.tokeniser)
        now = postings.phrasings_in(db, known.collection_id, touched)
        kept = ~np.isin(known.entry_ids, list(touched))
        kept[~kept] = np.isin(known.phrasing_ids[~kept], now[:, 0])
        # Ids only grow, so whatever lies past the last known one is new.
        added_ids, added_entries = now[now[:, 0] > known.phrasing_ids[-1:].sum()].T
        return replace(
            known,
            revision=revision,
            phrasing_ids=np.concatenate([known.phrasing_ids[kept], added_ids]),
            entry_ids=np.concatenate([known.entry_ids[kept], added_entries]),
            words=known.words.updated(kept, added_ids, postings.of_phrasings(db, added_ids.tolist())),
            vectors=known.vectors and known.vectors.keeping(kept[: len(known.vectors)]),
        )
