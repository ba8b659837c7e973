"""Sentence vectors and piece vectors as rows, each with the identity of the model that made it."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from askonce.store.units import Unit


def missing(db: Connection, unit: Unit, model: str) -> dict[int, str]:
    """The texts that have no vector from this model, by id."""
    query = f"SELECT id, text FROM {unit.texts} LEFT JOIN {unit.vectors} ON {unit.key} = id WHERE model IS NOT ?"
    return dict(db.execute(query, [model]))


def load(
    db: Connection, unit: Unit, model: str, ids: Sequence[int], width: int
) -> tuple[NDArray[np.int8], dict[int, str]]:
    """A row for each id, of zeros where there is no vector; and the texts that should have one."""
    data, lacking = bytearray(len(ids) * width), {}
    for row, id_, vector, text in db.execute(
        f"""SELECT j.key, t.id, vector, iif(vector IS NULL, text, NULL)
            FROM json_each(?) j CROSS JOIN {unit.texts} t ON t.id = j.value
            LEFT JOIN {unit.vectors} ON {unit.key} = t.id AND model = ? AND length(vector) = ?""",
        [json.dumps(ids), model, width],
    ):
        if vector is None:
            lacking[id_] = text
        else:
            data[row * width : (row + 1) * width] = vector
    return np.frombuffer(data, np.int8).reshape(-1, width), lacking


def pieces(db: Connection, unit: Unit, model: str, text_id: int) -> bytes | None:
    query = f"SELECT pieces FROM {unit.vectors} WHERE {unit.key} = ? AND model = ?"
    row = db.execute(query, [text_id, model]).fetchone()
    return row[0] if row else None


def save(db: Connection, unit: Unit, model: str, rows: Iterable[tuple[int, bytes, bytes]]) -> None:
    """A row is a text's id, its vector and its pieces. A text never changes under its id, but may have been removed."""
    db.executemany(
        f"INSERT OR REPLACE INTO {unit.vectors} SELECT id, ?1, ?3, ?4 FROM {unit.texts} WHERE id = ?2",
        [(model, *row) for row in rows],
    )
