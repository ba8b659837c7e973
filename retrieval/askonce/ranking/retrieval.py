"""Stage 2, retrieve: the few entries that are worth ranking, and the phrasings to compare them by."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from sqlite3 import Connection

import numpy as np

from askonce.ranking.memory import Shelf, Snapshot
from askonce.ranking.wording import Reader, Wording
from askonce.semantic.embedding import Packed
from askonce.semantic.encoder import unit
from askonce.store import entries

LEADERS = 7  # entries
_BY_VECTOR = 16  # phrasings
_BY_WORDS = 8
_BY_WORDS_ALONE = 24  # when there are no vectors
_PASSAGES = 8  # each way
_SIBLINGS = 8  # phrasings for each leader
_TRANSLATION, _AS_CLOSE = 0.7, 0.05  # cosines
_FUSION = 2  # the constant of reciprocal rank fusion

_Place = tuple[int, int]  # a collection, counted in the order of searching, and a row


@dataclass(frozen=True, slots=True)
class Pool:
    """Each list has an item for each phrasing. Some belong to no leader, and only show what else the FAQ holds."""

    leaders: dict[int, Snapshot]  # by entry id, with the collection that has the entry
    phrasing_ids: list[int]
    entry_ids: list[int]
    wordings: list[Wording]
    vectors: list[Packed]  # empty without a model


def retrieve(
    db: Connection, snapshots: Sequence[Snapshot], message: Wording, vector: Packed | None, reader: Reader
) -> Pool:
    phrasings, passages = [each.phrasings for each in snapshots], [each.passages for each in snapshots]
    by_words = _by_words(phrasings, message, _BY_WORDS_ALONE if vector is None else _BY_WORDS)
    by_vector = _by_vector(phrasings, vector, _BY_VECTOR)
    rankings = [
        _entries_at(phrasings, by_vector),
        _entries_at(phrasings, by_words),
        _entries_at(passages, _by_vector(passages, vector, _PASSAGES)),
        _entries_at(passages, _by_words(passages, message, _PASSAGES)),
    ]
    leaders = _fused(rankings)[:LEADERS]
    siblings = [(at, row) for at, entry_id in leaders for row in _siblings(phrasings[at], entry_id, vector)]
    places = {phrasings[at].ids.item(row): (at, row) for at, row in by_vector + by_words + siblings}

    found = entries.sketched(db, list(places))  # One is missing if the snapshot is ahead of this transaction.
    entry_ids = {id_: phrasings[at].entry_ids.item(row) for id_, (at, row) in places.items() if id_ in found}
    if len(snapshots) > 1:
        # A group's own entry takes the place of the shared one that has the same phrasing.
        first = {found[id_][1]: places[id_][0] for id_ in sorted(found, key=places.__getitem__, reverse=True)}
        overridden = {entry_ids[id_] for id_ in found if first[found[id_][1]] < places[id_][0]}
        entry_ids = {id_: entry_id for id_, entry_id in entry_ids.items() if entry_id not in overridden}
    indexes = [shelf.vectors for shelf in phrasings if shelf.vectors] if vector is not None else []
    pool = Pool(
        {entry_id: snapshots[at] for at, entry_id in leaders if entry_id in entry_ids.values()},
        list(entry_ids),
        list(entry_ids.values()),
        [reader.stored(text, sketch) for text, _, sketch in map(found.__getitem__, entry_ids)],
        [indexes[at].vectors[row] for at, row in map(places.__getitem__, entry_ids)] if indexes else [],
    )
    return pool if vector is None or not pool.leaders else _without(pool, _translations(pool, message, vector))


def _translations(pool: Pool, message: Wording, vector: Packed) -> set[int]:
    """The entries that only repeat, in the other language, one that is in the message's. They would tie with it."""
    is_own = np.array([wording.sketch.chinese == message.chinese for wording in pool.wordings], np.bool_)
    if is_own.all() or not is_own.any():
        return set()
    vectors, entry_ids = unit(np.array(pool.vectors, np.float32)), np.array(pool.entry_ids)
    asked = vectors @ unit(vector.astype(np.float32))
    repeats = vectors[~is_own] @ vectors[is_own].T >= _TRANSLATION
    as_close = asked[is_own] >= asked[~is_own, None] - _AS_CLOSE
    return set(entry_ids[~is_own][(repeats & as_close).any(axis=1)].tolist()) - set(entry_ids[is_own].tolist())


def _without(pool: Pool, entry_ids: set[int]) -> Pool:
    kept = [entry_id not in entry_ids for entry_id in pool.entry_ids]
    return Pool(
        {entry_id: snapshot for entry_id, snapshot in pool.leaders.items() if entry_id not in entry_ids},
        list(compress(pool.phrasing_ids, kept)),
        list(compress(pool.entry_ids, kept)),
        list(compress(pool.wordings, kept)),
        list(compress(pool.vectors, kept)),
    )


def _by_words(shelves: Sequence[Shelf], message: Wording, limit: int) -> list[_Place]:
    return _best([shelf.words.top(message.counts, limit) for shelf in shelves], limit)


def _by_vector(shelves: Sequence[Shelf], vector: Packed | None, limit: int) -> list[_Place]:
    if vector is None:
        return []
    return _best([shelf.vectors.nearest(vector, limit) if shelf.vectors else {} for shelf in shelves], limit)


def _best(scores: Sequence[dict[int, float]], limit: int) -> list[_Place]:
    found = sorted([(-score, at, row) for at, rows in enumerate(scores) for row, score in rows.items()])
    return [(at, row) for _, at, row in found[:limit]]


def _entries_at(shelves: Sequence[Shelf], places: list[_Place]) -> list[tuple[int, int]]:
    """Each entry once, best first, after the number of its collection."""
    return list(dict.fromkeys([(at, shelves[at].entry_ids.item(row)) for at, row in places]))


def _fused(rankings: list[list[tuple[int, int]]]) -> list[tuple[int, int]]:
    scores: dict[tuple[int, int], float] = {}
    for ranking in rankings:
        for rank, entry in enumerate(ranking):
            scores[entry] = scores.get(entry, 0.0) + 1 / (_FUSION + rank)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _siblings(shelf: Shelf, entry_id: int, vector: Packed | None) -> list[int]:
    rows = shelf.rows_of(entry_id)
    if len(rows) > _SIBLINGS and vector is not None and shelf.vectors:
        return list(shelf.vectors.nearest(vector, _SIBLINGS, among=rows))
    return list(rows[:_SIBLINGS].tolist())
