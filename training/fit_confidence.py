"""Fits the coefficients that order entries and give their confidence, and reports on each set with it left out.

usage: python training/fit_confidence.py DATA_FOLDER [hybrid] [lexical] [learned]

DATA_FOLDER has sets/NAME/{faq,queries}.jsonl and phrasings.tsv. A run takes about ten minutes.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cases
import numpy as np

from askonce import SHARED, KnowledgeBase, Settings
from askonce.evaluation.measures import Outcome, measure
from askonce.history.options import LearnOptions
from askonce.history.word2vec import train
from askonce.ranking.confidence import ANSWER_FROM, Calibration, Evidence, value_of
from askonce.semantic.model import load_views
from askonce.text.tokeniser import Tokeniser

TARGET = Path(__file__).parents[1] / "retrieval/askonce/ranking/calibration.json"

_LEXICAL_ORDER = "distinct centre closest others_words missing_top"
_LEXICAL_CHANCE = "bias share distinct phrasings alone entries length missing_top unrelated"
_LEXICAL_CHANCE += " other_kind*alone entries*alone extra_words*alone"
# `alone` is 1 over the entry's number of phrasings. An entry with several is judged mostly by `distinct`.
SIGNALS = {
    "hybrid": (
        "distinct centre closest tight translated in_answer answer_meaning",
        "bias share lead distinct phrasings alone entries few in_answer answer_meaning other_kind*alone"
        " crowd*alone characters*alone meaning*alone entries*alone neighbour*alone extra_words*alone replaced*alone",
    ),
    "lexical": (_LEXICAL_ORDER, f"{_LEXICAL_CHANCE} few in_answer replaced*alone"),
    "learned": (_LEXICAL_ORDER, _LEXICAL_CHANCE),  # The sets that have a history have no real answers.
}


@dataclass(frozen=True)
class Asked:
    case: cases.Case
    answerable: bool
    evidence: list[Evidence]  # for each contender; empty for a word-for-word match
    right: list[bool]

    @property
    def weight(self) -> float:
        share = 1.0 if self.answerable else self.case.near_miss_weight
        return share * self.case.weight / max(len(self.case.queries), 100)


@cache
def views():
    return load_views(Settings())


@cache
def word_vectors(folder: Path, source: str):
    """Trained on the text of one source's phrasings, as `askonce learn` would on a group's history."""
    rows = [line.split("\t") for line in (folder / "phrasings.tsv").read_text("utf-8").splitlines()]
    analyse = Tokeniser().analyse
    sentences = [analyse(text).terms for name, _, text in rows if name.startswith(source)]
    return train(sentences, LearnOptions()).for_sentences()


def ask_all(case: cases.Case, basis: str, folder: Path) -> list[Asked]:
    settings, encoder = (Settings(), views()) if basis == "hybrid" else (Settings(ranker="tfidf"), None)
    with tempfile.TemporaryDirectory() as scratch, KnowledgeBase(f"{scratch}/faq.db", settings, encoder=encoder) as kb:
        kb.put(case.entries)
        if basis == "learned":
            with kb.store.write() as db:
                word_vectors(folder, case.history).save(db, SHARED)
        found = [(answer, kb.ask(text).candidates) for text, answer in case.queries]
    return [
        Asked(
            case,
            answer is not None,
            [candidate.evidence for candidate in candidates if candidate.evidence],
            [answer is not None and candidate.entry.answer.split() == answer.split() for candidate in candidates],
        )
        for answer, candidates in found
    ]


def choose(options: np.ndarray, present: np.ndarray, chosen: np.ndarray, weights: np.ndarray, ridge: float):
    """A multinomial logit, by Newton's method. `options` is [question, option, signal]."""
    penalty = ridge * options[present].var(axis=0) + 1e-8
    coefficients = np.zeros(options.shape[2])
    for _ in range(12):
        scores = np.where(present, options @ coefficients, -np.inf)
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        expected = np.einsum("qo,qos->qs", shares, options)
        slope = weights @ (expected - options[np.arange(len(options)), chosen]) + penalty * coefficients
        spread = ((options - expected[:, None]) * np.sqrt(shares * weights[:, None])[..., None]).reshape(-1, len(slope))
        coefficients -= np.linalg.solve(spread.T @ spread + np.diag(penalty), slope)
    return coefficients


def fit_order(asked: Sequence[Asked], names: list[str]) -> dict[str, float]:
    rows = [row for row in asked if row.evidence and any(row.right)]
    options = np.zeros((len(rows), max(len(row.evidence) for row in rows), len(names)))
    for place, row in zip(options, rows, strict=True):
        place[: len(row.evidence)] = [[value_of(name, evidence) for name in names] for evidence in row.evidence]
    present = np.arange(options.shape[1]) < np.array([[len(row.evidence)] for row in rows])
    chosen, weights = np.array([(row.right.index(True), row.weight) for row in rows]).T
    return dict(zip(names, choose(options, present, chosen.astype(int), weights, 0.01).round(3).tolist(), strict=True))


def leader(row: Asked, calibration: Calibration) -> tuple[Evidence, list[float], bool]:
    """The first contender's evidence, the scores of its rivals, and whether it is right."""
    scores = [calibration.score(evidence) for evidence in row.evidence]
    first = scores.index(max(scores))
    return row.evidence[first], scores[:first] + scores[first + 1 :], row.right[first]


def fit(asked: Sequence[Asked], basis: str) -> Calibration:
    order_names, names = (text.split() for text in SIGNALS[basis])
    ordering = Calibration(fit_order(asked, order_names), {})
    rows = [row for row in asked if row.evidence]
    leaders = [leader(row, ordering) for row in rows]
    signals = [ordering.with_share(evidence, rivals) for evidence, rivals, _ in leaders]
    options = np.array([[[0.0] * len(names), [value_of(name, found) for name in names]] for found in signals])
    present, right = np.ones((len(rows), 2), bool), np.array([int(is_right) for *_, is_right in leaders])
    weights = np.array([row.weight for row in rows])
    rough = 1 / (1 + np.exp(-options[:, 1] @ choose(options, present, right, weights, 0.002)))
    # Decisions are taken at high confidence, so the second pass fits that end most closely.
    coefficients = choose(options, present, right, weights * (0.1 + rough**2), 0.002)
    return Calibration(ordering.order, dict(zip(names, coefficients.round(3).tolist(), strict=True)))


def outcome(row: Asked, calibration: Calibration) -> Outcome:
    if row.evidence:
        evidence, rivals, right = leader(row, calibration)
        confidence = calibration.confidence(evidence, rivals)
    else:
        confidence, right = (1 / len(row.right), row.right[0]) if row.right else (0.0, False)
    return Outcome(row.answerable, right, confidence, confidence >= ANSWER_FROM["balanced"])


def report(asked: Sequence[Asked], basis: str, fitted: Calibration) -> None:
    print(f"\n{basis}: top1, reach90, answered, precision, false_fire; fitted on all, then without the set's source")
    for family in dict.fromkeys(row.case.family for row in asked):
        without = fit([row for row in asked if row.case.family != family], basis)
        own = [row for row in asked if row.case.family == family and row.case.reported]
        for name in dict.fromkeys(row.case.name for row in own):
            rows = [row for row in own if row.case.name == name]
            both = (measure([outcome(row, calibration) for row in rows]) for calibration in (fitted, without))
            print(f"{name:20}", "  |".join("".join(f"{cell:>7}" for cell in figures.cells()) for figures in both))
    small = [outcome(row, fitted) for row in asked if not row.case.reported]
    print("small FAQs, confidence and share right:", end="")
    for low in (0.1, 0.3, 0.5, 0.7, 0.8, 0.9):
        near = [found for found in small if low <= found.confidence < low + 0.1]
        print(f"  {np.mean([x.confidence for x in near]):.2f} {np.mean([x.right for x in near]):.2f}", end="")
    print()


def main(folder: Path, bases: Sequence[str]) -> None:
    everything = [*cases.public(folder), *cases.support(folder)]
    for basis in bases or SIGNALS:
        chosen = [case for case in everything if case.history or basis != "learned"]
        asked = [row for case in chosen for row in ask_all(case, basis, folder)]
        fitted = fit(asked, basis)
        stored = json.loads(TARGET.read_text()) | {basis: {"order": fitted.order, "chance": fitted.chance}}
        TARGET.write_text(json.dumps(stored, indent=2) + "\n")
        report(asked, basis, fitted)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
