"""From a message to a result."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

from askonce.result import Candidate, Result
from askonce.semantic.model import Model
from askonce.settings import Ranker, Settings, Strictness
from askonce.store import entries
from askonce.store.database import Store
from askonce.store.lessons import Lessons
from askonce.text.tokeniser import Tokeniser


class Search:
    def __init__(self, store: Store, tokeniser: Tokeniser, settings: Settings, model: Model, lessons: Lessons) -> None:
        self._store, self._tokeniser = store, tokeniser

    def ask(self, text: str, collections: Sequence[str], strictness: Strictness, ranker: Ranker) -> Result:
        asked = Counter(self._tokeniser.analyse(text).terms)
        found = []
        with self._store.read() as db:
            for entry in (entry for name in collections for entry in entries.page(db, name, 0, None)):
                score, phrasing = max(
                    (_cosine(asked, Counter(self._tokeniser.analyse(w).terms)), w) for w in entry.wordings
                )
                if score:
                    found.append(Candidate(entry, score, phrasing, score >= 0.4))
        found.sort(key=lambda candidate: -candidate.confidence)
        best = found[0].confidence if found else 0
        return Result(
            "answer" if best >= 0.8 else "suggest" if best >= 0.4 else "silent", tuple(found[:5]), terms=tuple(asked)
        )


def _cosine(a: Counter[str], b: Counter[str]) -> float:
    return sum(a[t] * b[t] for t in a) / (sqrt(sum(v * v for v in a.values()) * sum(v * v for v in b.values())) or 1)
