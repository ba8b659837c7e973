"""The inverted index as rows. It is read in bulk, as arrays."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from askonce.lexical.index import Postings
from askonce.store.units import Unit


def add(db: Connection, unit: Unit, collection_id: int, text_id: int | None, terms: Iterable[str]) -> None:
    rows = [(collection_id, term, text_id, times) for term, times in Counter(terms).items()]
    db.executemany(f"INSERT INTO {unit.postings} VALUES (?, ?, ?, ?)", rows)


def of_collection(db: Connection, unit: Unit, collection_id: int) -> Postings:
    return _select(db, unit, "collection_id = ?", collection_id)


def of_texts(db: Connection, unit: Unit, ids: Collection[int]) -> Postings:
    return _select(db, unit, f"{unit.key} IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))


def texts_in(
    db: Connection, unit: Unit, collection_id: int, entry_ids: Collection[int] | None = None
) -> NDArray[np.int64]:
    """A row of its own id and its entry's id for each text, in the order of their ids."""
    entries = "entries e" if entry_ids is None else "json_each(?2) j CROSS JOIN entries e ON e.id = j.value"
    (text,) = db.execute(
        f"""SELECT group_concat(t.id || ',' || e.id) FROM {entries} CROSS JOIN {unit.texts} t ON t.entry_id = e.id
            WHERE e.collection_id = ?1""",
        [collection_id] if entry_ids is None else [collection_id, json.dumps(list(entry_ids))],
    ).fetchone()
    pairs = _numbers(text or "").reshape(-1, 2)
    return pairs[pairs[:, 0].argsort()]


def texts(db: Connection, unit: Unit, ids: Collection[int]) -> dict[int, str]:
    query = f"SELECT t.id, text FROM json_each(?) CROSS JOIN {unit.texts} t ON t.id = value"
    return dict(db.execute(query, [json.dumps(list(ids))]))


def _select(db: Connection, unit: Unit, where: str, parameter: object) -> Postings:
    # One row for each term, because a Python tuple for each posting would take most of the time.
    rows = db.execute(
        f"""SELECT term, count(*), group_concat({unit.key} << 16 | count) FROM {unit.postings}
            WHERE {where} GROUP BY term""",
        [parameter],
    ).fetchall()
    packed = _numbers(",".join(row[2] for row in rows))
    sizes = np.array([row[1] for row in rows], np.int64)
    return Postings([row[0] for row in rows], sizes, packed >> 16, packed & 0xFFFF)


def _numbers(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",")
