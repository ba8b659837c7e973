"""Reads the inverted index in bulk, as arrays."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Postings:
    """`sizes[i]` consecutive places of `phrasing_ids` and `counts` belong to `terms[i]`."""

    terms: list[str]
    sizes: NDArray[np.int64]
    phrasing_ids: NDArray[np.int64]
    counts: NDArray[np.int64]


def of_collection(db: Connection, collection_id: int) -> Postings:
    return _select(db, "collection_id = ?", collection_id)


def of_phrasings(db: Connection, ids: Collection[int]) -> Postings:
    return _select(db, "phrasing_id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))


def phrasings_in(db: Connection, collection_id: int, entry_ids: Collection[int] | None = None) -> NDArray[np.int64]:
    """A row of phrasing id and entry id for each phrasing, in the order of their ids."""
    entries = "entries e" if entry_ids is None else "json_each(?2) j CROSS JOIN entries e ON e.id = j.value"
    (text,) = db.execute(
        f"""SELECT group_concat(p.id || ',' || e.id) FROM {entries} CROSS JOIN phrasings p ON p.entry_id = e.id
            WHERE e.collection_id = ?1""",
        [collection_id] if entry_ids is None else [collection_id, json.dumps(list(entry_ids))],
    ).fetchone()
    pairs = _numbers(text or "").reshape(-1, 2)
    return pairs[pairs[:, 0].argsort()]


def texts(db: Connection, ids: Collection[int]) -> dict[int, str]:
    query = "SELECT p.id, text FROM json_each(?) CROSS JOIN phrasings p ON p.id = value"
    return dict(db.execute(query, [json.dumps(list(ids))]))


def _select(db: Connection, where: str, parameter: object) -> Postings:
    # One row for each term, because a Python tuple for each posting would take most of the time.
    rows = db.execute(
        f"SELECT term, count(*), group_concat(phrasing_id << 16 | count) FROM postings WHERE {where} GROUP BY term",
        [parameter],
    ).fetchall()
    packed = _numbers(",".join(row[2] for row in rows))
    sizes = np.array([row[1] for row in rows], np.int64)
    return Postings([row[0] for row in rows], sizes, packed >> 16, packed & 0xFFFF)


def _numbers(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",")
