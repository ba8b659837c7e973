"""What word vectors add to top1, for each variant of Word2Vec.

Usage: python benchmarks/word_vectors.py DATA_FOLDER
The vectors are trained on the third column of DATA_FOLDER/phrasings.tsv and on the sets' FAQs. Each figure is given for
a plain mix of two cosines, and then for the `tfidf` ranker. The last rows train on less text, or on unrelated text.
"""

import json
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

from askonce import SHARED, Entry, KnowledgeBase, Settings
from askonce.history.corpus import build_corpus
from askonce.history.loading import read_history
from askonce.history.messages import Message
from askonce.history.options import Architecture, LearnOptions, Objective
from askonce.history.word2vec import train
from askonce.semantic.encoder import Vectors, unit
from askonce.semantic.word_vectors import WordVectors
from askonce.text.tokeniser import Analysis, Tokeniser

SETS = ("banking77", "clinc150", "massive-zh")
VECTOR_SHARE = 0.9


class Trial:
    """One set's FAQ and its answerable queries."""

    def __init__(self, folder: Path, tokeniser: Tokeniser) -> None:
        faq, queries = (
            [json.loads(line) for line in (folder / name).read_text("utf-8").splitlines()]
            for name in ("faq.jsonl", "queries.jsonl")
        )
        self.entries = [Entry(row["question"], row["answer"], tuple(row["phrasings"])) for row in faq]
        self._queries = [(row["text"], row["answer"]) for row in queries if row["answer"]]
        self._stored = [tokeniser.analyse(text) for entry in self.entries for text in entry.wordings]
        self._asked = [tokeniser.analyse(text) for text, _ in self._queries]
        self._cosines = self._tfidf(self._asked) @ self._tfidf(self._stored).T

    def plain(self, vectors: WordVectors | None) -> float:
        scores = self._cosines
        if vectors:
            asked, stored = (np.array([*map(vectors.sentence, texts)]) for texts in (self._asked, self._stored))
            scores = scores + VECTOR_SHARE * (asked @ stored.T - scores)
        answers = [entry.answer for entry in self.entries for _ in entry.wordings]
        return self._top1([answers[best] for best in scores.argmax(axis=1)])

    def ranked(self, vectors: WordVectors | None) -> float:
        with TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "faq.db"), Settings(ranker="tfidf")) as kb:
            kb.put(self.entries)
            if vectors:
                with kb.store.write() as db:
                    vectors.save(db, SHARED)
            results = [kb.ask(text).candidates for text, _ in self._queries]
        return self._top1([found[0].entry.answer if found else "" for found in results])

    def _top1(self, answers: Sequence[str]) -> float:
        return (
            100 * sum(given == right for given, (_, right) in zip(answers, self._queries, strict=True)) / len(answers)
        )

    def _tfidf(self, texts: Sequence[Analysis]) -> Vectors:
        seen = Counter(term for text in self._stored for term in set(text.terms))
        columns = {term: column for column, term in enumerate(seen)}
        rows = np.zeros((len(texts), len(seen)), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for term, times in Counter(text.terms).items():
                if term in columns:
                    row[columns[term]] = (1 + np.log(times)) * (1 + np.log((1 + len(self._stored)) / (1 + seen[term])))
        return unit(rows)


def main(data: Path) -> None:
    tokeniser = Tokeniser()
    trials = [Trial(data / "sets" / name, tokeniser) for name in SETS]
    faq = [text for trial in trials for entry in trial.entries for text in entry.wordings]
    lines = (data / "phrasings.tsv").read_text("utf-8").splitlines()
    phrasings = [Message(line.split("\t")[2], sender) for sender, line in enumerate(lines)]

    def report(label: str, messages: Sequence[Message], options: LearnOptions) -> None:
        start = time.process_time()
        trained = train(build_corpus(messages, faq, tokeniser).sentences, options) if messages else None
        seconds, vectors = time.process_time() - start, trained.for_sentences() if trained else None
        cells = [f"{trial.plain(vectors):.1f} / {trial.ranked(vectors):.1f}" for trial in trials]
        print(f"| {label} | {' | '.join(cells)} | {seconds:.0f} |", flush=True)

    print(f"| Vectors | {' | '.join(SETS)} | CPU seconds |\n|---|---|---|---|---|")
    report("none", [], LearnOptions())
    for architecture, objective in product(get_args(Architecture), get_args(Objective)):
        report(f"{architecture}, {objective}", phrasings, LearnOptions(architecture=architecture, objective=objective))
    for size in (100, 1_000, 5_000):
        report(f"default, {size:,} lines", random.Random(1).sample(phrasings, size), LearnOptions())
    report("default, history.json", read_history(data / "history.json", LearnOptions()).messages, LearnOptions())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
