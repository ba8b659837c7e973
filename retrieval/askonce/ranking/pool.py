"""The few phrasings that are worth ranking: those closest by words, those nearest by vector, and their siblings."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Reader, Wording
from askonce.semantic.views import Packed
from askonce.store import entries

BY_VECTOR = 16
BY_WORDS = 8
BY_WORDS_ALONE = 24  # when there are no vectors
LEADERS = 5  # entries whose other phrasings join the pool
SIBLINGS = 8  # phrasings for each of them


_Place = tuple[int, int]  # a collection, counted in the order of searching, and a row


@dataclass(frozen=True, slots=True)
class Pool:
    """Each sequence has an item for each phrasing."""

    entry_ids: list[int]
    wordings: list[Wording]
    vectors: list[Packed]  # empty without a model


def gather(
    db: Connection, snapshots: Sequence[Snapshot], message: Wording, vector: Packed | None, reader: Reader
) -> Pool:
    limit = BY_WORDS_ALONE if vector is None else BY_WORDS
    by_words = _best([snapshot.words.top(message.counts, limit) for snapshot in snapshots], limit)
    indexes = [] if vector is None else [snapshot.vectors for snapshot in snapshots if snapshot.vectors]
    by_vector = [] if vector is None else _best([index.nearest(vector, BY_VECTOR) for index in indexes], BY_VECTOR)
    ordered = [*by_vector[:1], *by_words[:1], *by_vector, *by_words]
    places = {
        snapshots[at].phrasing_ids.item(row): (at, row) for at, row in ordered + _siblings(snapshots, ordered, vector)
    }

    found = entries.sketched(db, list(places))  # One is missing if the snapshot is ahead of this transaction.
    entry_ids = {id_: snapshots[at].entry_ids.item(row) for id_, (at, row) in places.items() if id_ in found}
    if len(snapshots) > 1:
        # A group's own entry takes the place of the shared one that has the same phrasing.
        first = {found[id_][1]: places[id_][0] for id_ in sorted(found, key=places.__getitem__, reverse=True)}
        overridden = {entry_ids[id_] for id_ in found if first[found[id_][1]] < places[id_][0]}
        entry_ids = {id_: entry_id for id_, entry_id in entry_ids.items() if entry_id not in overridden}
    return Pool(
        list(entry_ids.values()),
        [reader.stored(text, sketch) for text, _, sketch in map(found.__getitem__, entry_ids)],
        [indexes[at].vectors[row] for at, row in map(places.__getitem__, entry_ids)] if indexes else [],
    )


def _best(scores: Sequence[dict[int, float]], limit: int) -> list[_Place]:
    found = sorted([(-score, at, row) for at, rows in enumerate(scores) for row, score in rows.items()])
    return [(at, row) for _, at, row in found[:limit]]


def _siblings(snapshots: Sequence[Snapshot], ordered: list[_Place], vector: Packed | None) -> list[_Place]:
    leaders = dict.fromkeys([(at, snapshots[at].entry_ids.item(row)) for at, row in ordered])
    siblings = []
    for at, entry_id in list(leaders)[:LEADERS]:
        rows, index = snapshots[at].rows_of(entry_id), snapshots[at].vectors
        if len(rows) > SIBLINGS and vector is not None and index:
            siblings += [(at, row) for row in index.nearest(vector, SIBLINGS, among=rows)]
        else:
            siblings += [(at, row) for row in rows[:SIBLINGS].tolist()]
    return siblings
