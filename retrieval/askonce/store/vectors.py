"""Sentence vectors as rows, each with the identity of the model that made it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class VectorTable:
    """`name` has a vector for each row of `source`, made from the SQL expression `text` unless that is NULL."""

    name: str
    key: str
    source: str
    text: str

    def missing(self, db: Connection, model: str) -> dict[int, str]:
        """The texts that have no vector from this model, by id."""
        query = f"""SELECT id, {self.text} FROM {self.source} LEFT JOIN {self.name} ON {self.name}.{self.key} = id
                    WHERE model IS NOT ? AND {self.text} IS NOT NULL"""
        return dict(db.execute(query, [model]))

    def load(
        self, db: Connection, model: str, ids: Sequence[int], width: int
    ) -> tuple[NDArray[np.int8], dict[int, str]]:
        """A row for each id, of zeros where there is no vector; and the texts that should have one."""
        data, lacking = bytearray(len(ids) * width), {}
        for row, id_, vector, text in db.execute(
            f"""SELECT j.key, s.id, vector, iif(vector IS NULL, {self.text}, NULL)
                FROM json_each(?) j CROSS JOIN {self.source} s ON s.id = j.value
                LEFT JOIN {self.name} v ON v.{self.key} = s.id AND model = ? AND length(vector) = ?""",
            [json.dumps(ids), model, width],
        ):
            if vector is not None:
                data[row * width : (row + 1) * width] = vector
            elif text is not None:
                lacking[id_] = text
        return np.frombuffer(data, np.int8).reshape(-1, width), lacking

    def save(self, db: Connection, model: str, texts: Mapping[int, str], packed: Iterable[NDArray[np.int8]]) -> None:
        """A text that was changed or removed meanwhile is passed over."""
        db.executemany(
            f"INSERT OR REPLACE INTO {self.name} SELECT id, ?, ? FROM {self.source} WHERE id = ? AND {self.text} = ?",
            [(model, vector.tobytes(), *row) for row, vector in zip(texts.items(), packed, strict=True)],
        )


PHRASINGS = VectorTable("vectors", "phrasing_id", "phrasings", "text")
# An answer's opening names its subject. One as short as "Yes." or "9.50" has none.
ANSWERS = VectorTable(
    "answer_vectors", "entry_id", "entries", "iif(length(CAST(answer AS BLOB)) > 15, substr(answer, 1, 200), NULL)"
)
