"""Sentence vectors as rows, each with the identity of the model that made it."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from askonce.lexical.weights import Ints
from askonce.semantic.encoder import Vectors, quantise


def pack(vectors: Vectors) -> NDArray[np.int8]:
    """A byte for each dimension. Only the direction matters, so the scale is dropped."""
    return quantise(vectors)[0]


def missing(db: Connection, model: str) -> dict[int, str]:
    """The text of each phrasing without a vector from this model."""
    query = "SELECT id, text FROM phrasings LEFT JOIN vectors ON phrasing_id = id WHERE model IS NOT ?"
    return dict(db.execute(query, [model]))


def save(db: Connection, model: str, ids: Sequence[int], packed: NDArray[np.int8]) -> None:
    """A phrasing that was removed meanwhile is passed over."""
    db.executemany(
        "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM phrasings WHERE id = ?",
        [(model, vector.tobytes(), id_) for id_, vector in zip(ids, packed, strict=True)],
    )


def load(db: Connection, model: str, ids: Ints, width: int) -> tuple[NDArray[np.int8], dict[int, str]]:
    """A row for each id, zeros where there is no vector; and the texts of the phrasings that lack one."""
    data, lacking = bytearray(len(ids) * width), {}
    for row, id_, vector, text in db.execute(
        """SELECT j.key, p.id, vector, iif(vector IS NULL, text, NULL)
           FROM json_each(?) j CROSS JOIN phrasings p ON p.id = j.value
           LEFT JOIN vectors ON phrasing_id = p.id AND model = ? AND length(vector) = ?""",
        [json.dumps(ids.tolist()), model, width],
    ):
        if vector is None:
            lacking[id_] = text
        else:
            data[row * width : (row + 1) * width] = vector
    return np.frombuffer(data, np.int8).reshape(-1, width), lacking
