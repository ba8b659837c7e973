"""Sentence vectors as rows, each with the identity of the model that made it."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from askonce.semantic.encoder import Vectors, quantise


def pack(vectors: Vectors) -> NDArray[np.int8]:
    """A byte for each dimension. Only the direction matters, so the scale is dropped."""
    return quantise(vectors)[0]


def missing(db: Connection, model: str) -> list[tuple[int, str]]:
    """The phrasings without a vector from this model. Sorted by length, because like lengths batch well."""
    return db.execute(
        """SELECT id, text FROM phrasings LEFT JOIN vectors ON phrasing_id = id
           WHERE model IS NOT ? ORDER BY length(text)""",
        [model],
    ).fetchall()


def save(db: Connection, model: str, ids: Sequence[int], packed: NDArray[np.int8]) -> None:
    """A phrasing that was removed meanwhile is passed over."""
    db.executemany(
        "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM phrasings WHERE id = ?",
        [(model, vector.tobytes(), id_) for id_, vector in zip(ids, packed, strict=True)],
    )


def load(db: Connection, model: str, ids: Sequence[int]) -> dict[int, bytes]:
    return dict(
        db.execute(
            "SELECT phrasing_id, vector FROM json_each(?) CROSS JOIN vectors ON phrasing_id = value WHERE model = ?",
            [json.dumps(ids), model],
        )
    )
