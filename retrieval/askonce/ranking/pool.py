"""The few phrasings that are worth ranking: those closest by words, those nearest by vector, and their siblings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from askonce.lexical.weights import Floats, Ints
from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Wording
from askonce.semantic.views import Packed
from askonce.store import postings

BY_VECTOR = 16
BY_WORDS = 8
BY_WORDS_ALONE = 24  # when there are no vectors
LEADERS = 5  # entries whose other phrasings join the pool
SIBLINGS = 8  # phrasings for each of them


class _Place(NamedTuple):
    collection: int  # counted in the order of searching
    row: int


@dataclass(frozen=True, slots=True)
class Pool:
    """Each sequence has an item for each phrasing."""

    entry_ids: list[int]
    texts: list[str]
    wordings: list[Wording]
    vectors: Packed | None


def gather(
    db: Connection,
    snapshots: Sequence[Snapshot],
    message: Wording,
    vector: Packed | None,
    read: Callable[[str], Wording],
) -> Pool:
    by_words = _closest_by_words(snapshots, message, BY_WORDS_ALONE if vector is None else BY_WORDS)
    by_vector = [] if vector is None else _nearest_by_vector(snapshots, vector)
    ordered = [*by_vector[:1], *by_words[:1], *by_vector, *by_words]
    places = list(dict.fromkeys([*ordered, *_siblings(snapshots, ordered, vector)]))

    ids = {place: snapshots[place.collection].phrasing_ids.item(place.row) for place in places}
    found = postings.texts(db, ids.values())  # One is missing if the snapshot is ahead of this transaction.
    texts = {place: found[id_] for place, id_ in ids.items() if id_ in found}
    wordings = {place: read(text) for place, text in texts.items()}
    entry_ids = {place: snapshots[place.collection].entry_ids.item(place.row) for place in texts}
    overridden = {entry_ids[place] for place in _overridden(wordings)} if len(snapshots) > 1 else set()
    places = [place for place in texts if entry_ids[place] not in overridden]

    indexes = [None if vector is None else snapshot.vectors for snapshot in snapshots]  # They may be filling.
    vectors = [index.vectors[place.row] for place in places if (index := indexes[place.collection])]
    return Pool(
        [entry_ids[place] for place in places],
        [texts[place] for place in places],
        [wordings[place] for place in places],
        None if vector is None else np.array(vectors),
    )


def _closest_by_words(snapshots: Sequence[Snapshot], message: Wording, limit: int) -> list[_Place]:
    found = [
        (-score, _Place(collection, row))
        for collection, snapshot in enumerate(snapshots)
        for row, score in snapshot.words.top(message.counts, limit).items()
    ]
    return [place for _, place in sorted(found)[:limit]]


def _nearest_by_vector(snapshots: Sequence[Snapshot], vector: Packed) -> list[_Place]:
    found = [
        (-dot, _Place(collection, row))
        for collection, snapshot in enumerate(snapshots)
        if snapshot.vectors
        for row, dot in _pairs(*snapshot.vectors.nearest(vector, BY_VECTOR))
    ]
    return [place for _, place in sorted(found)[:BY_VECTOR]]


def _pairs(rows: Ints, dots: Floats) -> list[tuple[int, float]]:
    return list(zip(rows.tolist(), dots.tolist(), strict=True))


def _siblings(snapshots: Sequence[Snapshot], ordered: list[_Place], vector: Packed | None) -> list[_Place]:
    leaders = dict.fromkeys((at, snapshots[at].entry_ids.item(row)) for at, row in ordered)
    siblings = []
    for collection, entry_id in list(leaders)[:LEADERS]:
        snapshot = snapshots[collection]
        rows: Ints = np.flatnonzero(snapshot.entry_ids == entry_id)
        if len(rows) > SIBLINGS and vector is not None and snapshot.vectors:
            rows, _ = snapshot.vectors.nearest(vector, SIBLINGS, among=rows)
        siblings += [_Place(collection, row) for row in rows[:SIBLINGS].tolist()]
    return siblings


def _overridden(wordings: dict[_Place, Wording]) -> list[_Place]:
    """The phrasings that an earlier collection has too. A group's own entry takes the place of the shared one."""
    first = {wordings[place].key: place.collection for place in sorted(wordings, reverse=True)}
    return [place for place, wording in wordings.items() if first[wording.key] < place.collection]
