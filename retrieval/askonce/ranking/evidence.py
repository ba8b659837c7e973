"""Stage 3, rank: what speaks for and against each of the leading entries."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from askonce.entry import Entry
from askonce.lexical.sketch import LIGHT
from askonce.lexical.weights import Floats
from askonce.ranking.answers import AnswerFit, AnswerFits, answer_fits
from askonce.ranking.likeness import Likeness, Words
from askonce.ranking.retrieval import Pool
from askonce.ranking.wording import Wording
from askonce.semantic.embedding import Packed

Evidence = dict[str, float]

_RIDGE = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Contender:
    entry: Entry
    wordings: list[Wording]  # the entry's phrasings in the pool, closest first
    phrasing_id: int  # of the closest
    passage_ids: tuple[int, ...]  # of those for the verifier to read
    evidence: Evidence
    terms: dict[str, float]  # what each shared term added to the word similarity

    @property
    def phrasing(self) -> str:
        return self.wordings[0].text


def weigh(
    message: Wording, vector: Packed | None, pool: Pool, likeness: Likeness, entries: Mapping[int, Entry]
) -> list[Contender]:
    """A contender for each of the pool's leaders. docs/architecture.md says what each signal means."""
    members = np.array(list(pool.leaders))[:, None] == np.array(pool.entry_ids)  # entry by phrasing
    asked = likeness.mixed[0, 1:]
    distinct = _distinctive(asked, likeness.mixed[1:, 1:], members).tolist()
    centre = _centre(likeness.subject, members).tolist()
    closest_first = (-asked).argsort(kind="stable").tolist()
    common = {"entries": math.log(10 + min(likeness.words.total, 1000)), "topic": likeness.topic}

    answers, contenders = _answers(message, vector, pool), []
    for at, entry_id in enumerate(pool.leaders):
        entry, rows = entries[entry_id], [row for row in closest_first if pool.entry_ids[row] == entry_id]
        wordings = [pool.wordings[row] for row in rows]
        answer = answers.get(entry_id)
        evidence = {name: signal.item(1 + rows[0]) for name, signal in likeness.signals.items()}
        evidence |= {"distinct": distinct[at], "centre": centre[at], **common, **_of_size(entry)}
        evidence |= _of_answer(answer, evidence) | _of_words(message, wordings, answer, likeness.words)
        terms = likeness.words.shared_terms(1 + rows[0], answer.term_ids if answer else set())
        passage_ids = answer.passage_ids if answer else ()
        contenders.append(Contender(entry, wordings, pool.phrasing_ids[rows[0]], passage_ids, evidence, terms))
    return contenders


def _answers(message: Wording, vector: Packed | None, pool: Pool) -> AnswerFits:
    fits: AnswerFits = {}
    for snapshot in {each.collection_id: each for each in pool.leaders.values()}.values():
        entry_ids = [entry_id for entry_id, holder in pool.leaders.items() if holder is snapshot]
        fits |= answer_fits(snapshot.passages, entry_ids, message, vector)
    return fits


def _of_size(entry: Entry) -> Evidence:
    count = len(entry.wordings)
    return {"alone": 1 / count, "phrasings": math.log(min(count, 64))}


def _of_answer(answer: AnswerFit | None, of_phrasing: Evidence) -> Evidence:
    """Where the answer has no passages, the closest phrasing stands in for it."""
    found = {"has_answer": float(answer is not None), "answer_words": answer.words if answer else of_phrasing["words"]}
    if "meaning" in of_phrasing:
        found["whole_meaning"] = answer.whole_meaning if answer else of_phrasing["meaning"]
        found["passage_meaning"] = answer.passage_meaning if answer else of_phrasing["meaning"]
    return found


def _of_words(message: Wording, wordings: Sequence[Wording], answer: AnswerFit | None, words: Words) -> Evidence:
    in_phrasings = message.ids & set().union(*(wording.ids for wording in wordings))
    in_answer = (answer.term_ids if answer else set()) - in_phrasings
    return {
        "covered": words.share_of_message(in_phrasings | in_answer),
        "in_answer": words.share_of_message(in_answer),
        "same_words": float(all(term & LIGHT for term in wordings[0].ids ^ message.ids)),
        "other_kind": _other_kind(message, wordings),
    }


def _distinctive(asked: Floats, among: Floats, members: np.ndarray) -> Floats:
    """Each entry's share of the message, by kernel ridge regression over the pool.

    What several entries have in common explains the message equally for each, so what sets them apart counts.
    """
    kernel = np.expm1(among, dtype=np.float64)
    kernel.flat[:: len(among) + 1] += _RIDGE * math.expm1(1)
    return np.asarray(members @ np.linalg.solve(kernel, np.expm1(asked, dtype=np.float64)))


def _centre(likeness: Floats, members: np.ndarray) -> Floats:
    """The cosine of the message with the mean of each entry's phrasings."""
    own = members.astype(np.float32)
    sums = own @ likeness[1:]
    return np.asarray(sums[:, 0] / np.sqrt(np.maximum(np.vecdot(sums[:, 1:], own), 1e-6)))


def _other_kind(message: Wording, wordings: Sequence[Wording]) -> float:
    """1 if the message asks why and the entry says how, or the like."""
    asked, stored = message.sketch.kinds, 0
    for wording in wordings:
        stored |= wording.sketch.kinds
    return float(bool(asked and stored and not asked & stored))
