"""Puts labelled questions to an FAQ, or the FAQ's own phrasings, each held out in turn."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce.entry import SHARED, Entry
from askonce.evaluation.measures import Outcome
from askonce.evaluation.questions import Question
from askonce.evaluation.representations import representations
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress, no_progress
from askonce.settings import Ranker

FOLDS = 5
MOST_ASKED = 500  # in each round of cross-validation


@dataclass
class Report:
    """A ranker's row is named `NAME ranker`. The other rows are representations, which rank and do not decide."""

    rows: defaultdict[str, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    confused: Counter[tuple[Entry, Entry]] = field(default_factory=Counter)  # the right entry, and the one put first


def score(
    kb: KnowledgeBase,
    questions: Sequence[Question],
    *,
    collection: str = SHARED,
    compare: bool = False,
    progress: Progress = no_progress,
    report: Report | None = None,
) -> Report:
    report = report or Report()
    collections = list(dict.fromkeys([collection, SHARED]))
    entries = {entry.id: entry for name in collections for entry in kb.entries(collection=name)}
    alone = representations(kb, collections) if compare else {}
    main: Ranker = "hybrid" if kb.settings.ranker == "hybrid" and kb.model.encoder() else "tfidf"
    rankers: dict[Ranker, None] = dict.fromkeys(("tfidf", main) if compare else (main,))
    for done, question in enumerate(questions, 1):
        for name, nearest in alone.items():
            similarity, entry_id = nearest(question.text) or (0.0, 0)
            report.rows[name].append(_outcome(question, entries.get(entry_id), similarity, sent=False))
        for ranker in rankers:
            result = kb.ask(question.text, collections=collections, ranker=ranker)
            first = result.candidates[0].entry if result.candidates else None
            outcome = _outcome(question, first, result.confidence, sent=result.decision == "answer")
            report.rows[f"{ranker} ranker"].append(outcome)
            if ranker == main and question.wanted and first and not outcome.right:
                report.confused[question.wanted, first] += 1
        progress("Asking", done, len(questions))
    return report


def cross_validate(
    kb: KnowledgeBase, *, collection: str = SHARED, compare: bool = False, progress: Progress = no_progress
) -> Report:
    """It works on a copy of the database, so the FAQ is never touched."""
    report, entries = Report(), kb.entries(collection=collection)
    by_id = {entry.id: entry for entry in entries}
    kb.prepare()
    encoder = kb.model.encoder() if kb.settings.ranker == "hybrid" else None
    with TemporaryDirectory() as scratch:
        kb.store.backup(Path(scratch, "copy.db"))
        settings = kb.settings if encoder else replace(kb.settings, ranker="tfidf")
        with KnowledgeBase(Path(scratch, "copy.db"), settings, encoder=encoder) as copy:
            rounds = [questions for questions in _rounds(entries) if questions]
            for done, questions in enumerate(rounds, 1):
                _hold_out(copy, collection, questions, by_id)
                asked = [Question(text, by_id[id_] if answerable else None) for text, id_, answerable in questions]
                score(copy, asked, collection=collection, compare=compare, report=report)
                copy.put(entries, collection=collection)
                progress("Cross-validating", done, len(rounds))
    confused, report.confused = report.confused, Counter()
    for (wanted, first), times in confused.items():  # In each round an entry had other phrasings.
        report.confused[wanted, by_id.get(first.id, first)] += times
    return report


def _rounds(entries: Sequence[Entry]) -> Iterator[list[tuple[str, int, bool]]]:
    """Texts to hold out, each with its entry's id and whether that entry stays.

    A held-out phrasing should find its entry. The question of a held-out entry should get no answer.
    """
    chooser = random.Random(0)
    for fold in range(FOLDS):
        phrasings = [
            (text, entry.id, True)
            for place, entry in enumerate(entries)
            if entry.phrasings
            for text in entry.wordings[(fold + place) % FOLDS :: FOLDS]
        ]
        whole = [(entry.question, entry.id, False) for entry in entries[fold::FOLDS]]
        yield from (chooser.sample(held, min(len(held), MOST_ASKED)) for held in (phrasings, whole))


def _hold_out(kb: KnowledgeBase, collection: str, held: list[tuple[str, int, bool]], by_id: dict[int, Entry]) -> None:
    out = {(text, id_) for text, id_, _ in held}
    with kb.store.write():
        for id_, stays in {(id_, stays) for _, id_, stays in held}:
            if stays:
                question, *phrasings = (text for text in by_id[id_].wordings if (text, id_) not in out)
                kb.put([replace(by_id[id_], question=question, phrasings=tuple(phrasings))], collection=collection)
            else:
                kb.remove(id_, collection=collection)


def _outcome(question: Question, first: Entry | None, confidence: float, *, sent: bool) -> Outcome:
    wanted = question.wanted
    same = (
        wanted and first and first.answer.split() == wanted.answer.split() and first.markup.media == wanted.markup.media
    )
    return Outcome(wanted is not None, bool(same), confidence, sent)
