"""How well an entry's answer fits the message."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from askonce.ranking.memory import Shelf
from askonce.ranking.wording import Wording
from askonce.semantic.embedding import Packed, cosines


@dataclass(frozen=True, slots=True)
class AnswerFit:
    words: float  # the tf-idf cosine of the best passage
    term_ids: set[int]  # the message's terms that any passage has
    whole_meaning: float = 0.0  # the cosine of the question with its answer
    passage_meaning: float = 0.0  # and that of the best passage
    passage_ids: tuple[int, ...] = ()  # of those two


AnswerFits = dict[int, AnswerFit]  # by entry id, for the answers that have passages


def answer_fits(passages: Shelf, entry_ids: Sequence[int], message: Wording, vector: Packed | None) -> AnswerFits:
    """All at once, since each call of numpy costs more than its sums do."""
    rows_of = {entry_id: rows for entry_id in entry_ids if len(rows := passages.rows_of(entry_id))}
    if not rows_of:
        return {}
    rows = np.concatenate(list(rows_of.values()))
    ids, words = passages.ids[rows].tolist(), passages.words.similarities(message.counts, rows).tolist()
    term_ids = passages.words.ids_in(rows)
    meanings = []
    if vector is not None and passages.vectors is not None:
        meanings = cosines(vector, passages.vectors.vectors[rows]).tolist()
    fits, first = {}, 0
    for entry_id, own_rows in rows_of.items():
        own = range(first, first + len(own_rows))
        by_words = max(words[at] for at in own), message.ids.intersection(chain(*(term_ids[at] for at in own)))
        if meanings:
            best = max(own, key=meanings.__getitem__)
            passage_ids = (ids[first],) if best == first else (ids[first], ids[best])
            fits[entry_id] = AnswerFit(*by_words, meanings[first], meanings[best], passage_ids)
        else:
            fits[entry_id] = AnswerFit(*by_words)
        first = own.stop
    return fits
