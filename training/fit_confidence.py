"""Fits the coefficients that order entries and give their confidence, and scores each set with its source left out.

usage: python -m training.fit_confidence DATA_FOLDER [verified] [vectors] [lexical] [learned]

DATA_FOLDER has groups/ and sets/, each with NAME/{faq,queries}.jsonl, and phrasings.tsv.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from askonce.ranking import confidence
from askonce.ranking.confidence import Calibration, Evidence, value_of
from training import cases, logit
from training.asking_cases import Asked, ask_all, report

TARGET = Path(confidence.__file__).with_name("calibration.json")

# `alone` is 1 over the entry's number of phrasings. An entry with several is judged mostly by `distinct`.
_COMMON = "bias share distinct phrasings alone entries entries*alone same_words other_kind*alone"
_WITH_ANSWERS = f"{_COMMON} has_answer phrasings*has_answer"
_BY_WORDS = "distinct centre answer_words covered"
_BY_MEANING = f"{_BY_WORDS} passage_meaning whole_meaning"
_SUBJECT = "bias topic passage_meaning covered"
SIGNALS = {  # for the order, the chance and the subject
    "verified": (_BY_MEANING, f"{_WITH_ANSWERS} passage_meaning verdict verdict*has_answer", _SUBJECT),
    "vectors": (_BY_MEANING, f"{_WITH_ANSWERS} passage_meaning covered", _SUBJECT),
    "lexical": (_BY_WORDS, f"{_WITH_ANSWERS} covered in_answer", "bias covered answer_words"),
    "learned": (_BY_WORDS, _COMMON, "bias covered"),
}
_REMARK_WEIGHT = 0.2  # Few messages that ask nothing get as far as the confidence, or are put to the bot.


def fit(asked: Sequence[Asked], basis: str) -> Calibration:
    order, chance, subject = (names.split() for names in SIGNALS[basis])
    ranked = [row for row in asked if row.evidence]
    # No set with a history has real answers, or says which messages ask. Words alone stand in for those parts.
    borrowed = confidence.calibration("lexical") if basis == "learned" else None
    ordering = borrowed or Calibration(fit_order(ranked, order), {}, fit_asking(ranked), {})
    leaders = [(row, *leader(row, ordering)) for row in ranked]
    return Calibration(ordering.order, fit_chance(leaders, chance), ordering.asking, fit_subject(leaders, subject))


def fit_order(asked: Sequence[Asked], names: list[str]) -> dict[str, float]:
    rows = [row for row in asked if any(row.right)]
    options = np.zeros((len(rows), max(len(row.evidence) for row in rows), len(names)))
    for place, row in zip(options, rows, strict=True):
        place[: len(row.evidence)] = table(row.evidence, names)
    present = np.arange(options.shape[1]) < np.array([[len(row.evidence)] for row in rows])
    chosen, weights = np.array([(row.right.index(True), row.weight) for row in rows]).T
    return named(names, logit.multinomial(options, present, chosen.astype(int), weights, 0.01))


def leader(row: Asked, ordering: Calibration) -> tuple[int, Evidence]:
    """Which contender comes first, and its signals."""
    scores = [ordering.score(evidence) for evidence in row.evidence]
    first = scores.index(max(scores))
    return first, ordering.with_share(row.evidence[first], scores[:first] + scores[first + 1 :])


def fit_chance(leaders: Sequence[tuple[Asked, int, Evidence]], names: list[str]) -> dict[str, float]:
    rows = [(row, first, signals) for row, first, signals in leaders if not row.in_conflict[first]]
    signals = table([signals for *_, signals in rows], names)
    right = np.array([row.right[first] for row, first, _ in rows])
    weights = np.array([row.weight * (_REMARK_WEIGHT if row.query.asks is False else 1) for row, *_ in rows])
    rough = 1 / (1 + np.exp(-signals @ logit.binary(signals, right, weights)))
    # Decisions are taken at high confidence, so the second pass fits that end most closely.
    return named(names, logit.binary(signals, right, weights * (0.1 + rough**2)))


def fit_asking(asked: Sequence[Asked]) -> dict[str, float]:
    rows = [row for row in asked if row.query.asks is not None]
    signals = np.array([[1.0, row.asking_odds] for row in rows])
    asks, weights = np.array([(row.query.asks, row.weight) for row in rows]).T
    return named(["bias", "odds"], logit.binary(signals, asks, weights))


def fit_subject(leaders: Sequence[tuple[Asked, int, Evidence]], names: list[str]) -> dict[str, float]:
    """What is on the subject weighs twice as much in all, since a question that is lost costs more."""
    rows = [(row, signals) for row, _, signals in leaders if row.query.on_subject is not None]
    truths, weights = np.array([(row.query.on_subject, row.weight) for row, _ in rows]).T
    weights /= np.where(truths, weights @ truths / 2, weights @ (1 - truths))
    return named(names, logit.binary(table([signals for _, signals in rows], names), truths, weights))


def table(rows: Sequence[Evidence], names: list[str]) -> np.ndarray:
    return np.array([[value_of(name, row) for name in names] for row in rows])


def named(names: list[str], coefficients: np.ndarray) -> dict[str, float]:
    return dict(zip(names, coefficients.round(3).tolist(), strict=True))


def main(data: Path, bases: Sequence[str]) -> None:
    for basis in bases or SIGNALS:
        chosen = [case for case in cases.everything(data) if case.history or basis != "learned"]
        asked = [row for case in chosen for row in ask_all(case, basis, data)]
        stored = json.loads(TARGET.read_text()) | {basis: asdict(fit(asked, basis))}
        TARGET.write_text(json.dumps(stored, indent=2) + "\n")
        confidence.calibration.cache_clear()
        if basis != "learned":
            others = {case.family: [row for row in asked if row.case.family != case.family] for case in chosen}
            report(chosen, basis, data, {family: fit(rows, basis) for family, rows in others.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
