"""Puts newly recorded questions on their cards. It waits until someone looks, so that recording stays cheap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askonce.inbox import card_rows
from askonce.inbox.meaning import Meanings, encoder_of, guard_of
from askonce.knowledge_base import KnowledgeBase
from askonce.semantic.encoder import Encoder, Vectors, quantise, unit
from askonce.store.collections import BY_NAME
from askonce.text.normalise import normalise


class _Wording(NamedTuple):
    id: int
    card_id: int
    placed: int
    kind: str
    sent: int | None
    text: str
    model: str | None
    vector: bytes


class Placer:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def vector(self, text: str) -> tuple[str, bytes] | None:
        """None unless the model is loaded already. A few milliseconds now save a long wait at the first listing."""
        encoder = encoder_of(self._kb) if self._kb.model.status.state == "ready" else None
        return (encoder.identity, _packed(encoder, [text])[0]) if encoder else None

    def place(self, collection: str) -> None:
        """The comparing is done outside the write lock."""
        kb, questions = self._kb, f"collection_id = {BY_NAME} AND proposal = ''"
        with kb.store.read() as db:
            if not db.execute(f"SELECT 1 FROM open_cards WHERE {questions} AND NOT placed", [collection]).fetchone():
                return
            query = f"""SELECT w.id, g.id, placed, kind, sent, text, model, vector
                        FROM open_cards g JOIN inbox_wordings w ON w.group_id = g.id
                        WHERE {questions} ORDER BY placed DESC, w.id"""
            found = [_Wording(*row) for row in db.execute(query, [collection])]
        first: dict[int, int] = {}
        placed = [first.setdefault(wording.card_id, at) for at, wording in enumerate(found) if wording.placed]
        encoder = encoder_of(kb)
        analyses = [kb.tokeniser.analyse(wording.text) for wording in found]
        labels = Meanings(analyses, encoder, self._vectors(encoder, found) if encoder else None).group(
            guard_of(kb, collection),
            placed,
            apart=lambda a, b: (found[a].kind, found[a].sent) != (found[b].kind, found[b].sent),
        )
        with kb.store.write() as db:
            for at in range(len(placed), len(found)):
                if labels[at] != at:
                    card_rows.merge(db, found[at].card_id, found[labels[at]].card_id)
                db.execute("UPDATE inbox_groups SET placed = 1 WHERE id = ?", [found[at].card_id])

    def _vectors(self, encoder: Encoder, found: Sequence[_Wording]) -> Vectors:
        stale = {wording.id: wording.text for wording in found if wording.model != encoder.identity}
        fresh = dict(zip(stale, _packed(encoder, list(stale.values())), strict=True)) if stale else {}
        with self._kb.store.write() as db:
            db.executemany(
                "UPDATE inbox_wordings SET model = ?, vector = ? WHERE id = ?",
                [(encoder.identity, vector, id_) for id_, vector in fresh.items()],
            )
        packed = b"".join(fresh.get(wording.id, wording.vector) for wording in found)
        return unit(np.frombuffer(packed, np.int8).reshape(len(found), -1).astype(np.float32))


def _packed(encoder: Encoder, texts: Sequence[str]) -> list[bytes]:
    vectors, _ = quantise(encoder.encode([normalise(text) for text in texts]))  # Only the direction matters.
    return [vector.tobytes() for vector in vectors]
