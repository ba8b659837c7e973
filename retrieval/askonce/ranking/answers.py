"""How well an entry's answer fits the message."""

from dataclasses import dataclass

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


def answer_fit(passages: Shelf, entry_id: int, message: Wording, vector: Packed | None) -> AnswerFit | None:
    """None if the answer has no passages."""
    rows = passages.rows_of(entry_id)
    if not len(rows):
        return None
    words = float(passages.words.similarities(message.counts, rows).max())
    term_ids = message.ids.intersection(passages.words.ids_in(rows).tolist())
    if vector is None or passages.vectors is None:
        return AnswerFit(words, term_ids)
    meanings = cosines(vector, passages.vectors.vectors[rows])
    best = int(meanings.argmax())
    ids = tuple(dict.fromkeys(passages.ids[rows[[0, best]]].tolist()))
    return AnswerFit(words, term_ids, meanings.item(0), meanings.item(best), ids)
