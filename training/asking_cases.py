"""Puts the cases' messages to the engine: for their evidence, or for figures under a given calibration."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from askonce import SHARED, KnowledgeBase, Result, Settings
from askonce.evaluation.measures import Outcome, measure
from askonce.ranking.confidence import Calibration, Evidence, calibration
from askonce.semantic.cache import load_encoder
from askonce.settings import FORMER_MODEL
from askonce.text.tokeniser import Tokeniser
from training import corpus
from training.cases import Case, Query, is_right

# Any other model is judged by the coefficients that are fitted with this one.
_MODELS = {"verified": Settings().model, "vectors": FORMER_MODEL}


@dataclass(frozen=True)
class Asked:
    """The lists have an item for each contender, and are empty for a message that was not ranked."""

    case: Case
    query: Query
    asking_odds: float
    evidence: list[Evidence]
    right: list[bool]
    in_conflict: list[bool]

    @property
    def weight(self) -> float:
        return self.query.weight * self.case.weight / max(len(self.case.queries), 100)


class _Gathering(Calibration):
    """It has every contender verified, and hands on the odds of asking as they are."""

    def is_worth_verifying(self, evidence: Evidence, leader: Evidence) -> bool:
        return True

    def asking_chance(self, odds: float) -> float:
        return odds


def ask_all(case: Case, basis: str, data: Path) -> Iterator[Asked]:
    present = calibration(basis)
    with _opened(case, basis, data, _Gathering(present.order, present.chance, {}, {})) as kb:
        for query in case.queries:
            result = kb.ask(query.text)
            ranked = [candidate for candidate in result.candidates if candidate.evidence]
            right = [is_right(query, candidate.entry) for candidate in ranked]
            in_conflict = [candidate.conflict is not None for candidate in ranked]
            yield Asked(case, query, result.asking, [each.evidence for each in ranked], right, in_conflict)


def report(cases: Sequence[Case], basis: str, data: Path, without: Mapping[str, Calibration]) -> None:
    """`without` has, for each family of cases, the coefficients that were fitted on all the others."""
    results = defaultdict(list)
    for case in (case for case in cases if case.reported):
        with _opened(case, basis, data, without[case.family]) as kb:
            results[case.name] += [(query, kb.ask(query.text, overheard=case.overheard)) for query in case.queries]
    print(f"\n{basis}, each with its source left out: top1, reach90, answered, precision, false_fire, helped, bothered")
    for name, asked in results.items():
        cells = measure([_outcome(*each) for each in asked]).cells()
        if talk := [bool(_shown(result)) for query, result in asked if query.asks is False]:
            helped = [any(is_right(query, e) for e in _shown(result)) for query, result in asked if query.answer]
            cells += [f"{100 * mean(helped):.1f}", f"{100 * mean(talk):.1f}"]
        print(f"{name:20}", "".join(f"{cell:>7}" for cell in cells))


def _outcome(query: Query, result: Result) -> Outcome:
    right = bool(result.candidates) and is_right(query, result.candidates[0].entry)
    return Outcome(query.answer is not None, right, result.confidence, result.decision == "answer")


def _shown(result: Result) -> list:
    return [each.entry for each in result.candidates[: 1 if result.decision == "answer" else 3] if each.suggested]


@contextmanager
def _opened(case: Case, basis: str, data: Path, coefficients: Calibration) -> Iterator[KnowledgeBase]:
    settings, encoder = (Settings(), _encoder(basis)) if basis in _MODELS else (Settings(ranker="tfidf"), None)
    with (
        tempfile.TemporaryDirectory() as scratch,
        KnowledgeBase(f"{scratch}/faq.db", settings, encoder=encoder) as kb,
        patch("askonce.ranking.search.calibration", lambda _: coefficients),
    ):
        kb.put(case.entries)
        kb.prepare()
        if basis == "learned":
            with kb.store.write() as db:
                _word_vectors(data, case.history).save(db, SHARED)
        yield kb


@cache
def _encoder(basis: str):
    encoder = load_encoder(_MODELS[basis])
    encoder.run = cache(encoder.run)  # The same text comes up in many cases.
    return encoder


@cache
def _word_vectors(data: Path, source: str):
    """Trained on the text of one source's phrasings, as `askonce learn` would on a group's history."""
    from askonce.history.options import LearnOptions
    from askonce.history.word2vec import train

    analyse = Tokeniser().analyse
    sentences = [analyse(text).terms for phrasings in corpus.intents(data)[source] for text in phrasings]
    return train(sentences, LearnOptions()).for_sentences()
