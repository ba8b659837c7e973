"""Each way of representing a text, by itself: the entry with the most similar phrasing, and that similarity."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from askonce.knowledge_base import KnowledgeBase
from askonce.ranking.memory import Memory, Snapshot
from askonce.semantic.embedding import cosines
from askonce.settings import Weighting
from askonce.store import postings
from askonce.store.units import PHRASINGS
from askonce.text.normalise import normalise

Nearest = Callable[[str], tuple[float, int] | None]  # a similarity and an entry's id

_WEIGHTINGS: dict[str, Weighting] = {"boolean": "boolean", "count": "count", "tf-idf": "tfidf"}


def representations(kb: KnowledgeBase, collections: Sequence[str]) -> dict[str, Nearest]:
    """Word2Vec is among them once `learn` has run, and the sentence vectors when there is a model."""
    found = {}
    with kb.store.read() as db:
        for name, weighting in _WEIGHTINGS.items():
            memory = Memory(replace(kb.settings, weighting=weighting))
            snapshots = memory.snapshots(db, collections)
            found[name] = _by_words(kb, snapshots)
        if not snapshots:
            return found
        entry_ids = np.concatenate([snapshot.phrasings.entry_ids for snapshot in snapshots])

        def best(similarities: np.ndarray) -> tuple[float, int]:
            return float(similarities.max()), int(entry_ids[similarities.argmax()])

        if learned := memory.word_vectors(db, collections):
            ids = np.concatenate([snapshot.phrasings.ids for snapshot in snapshots]).tolist()
            texts = postings.texts(db, PHRASINGS, ids)
            usage = np.array([learned.sentence(kb.tokeniser.analyse(texts[id_])) for id_ in ids])
            found["word2vec"] = lambda text: best(usage @ learned.sentence(kb.tokeniser.analyse(text)))
        if embedder := kb.model.embedder() if kb.settings.ranker == "hybrid" else None:
            indexes = [memory.with_vectors(snapshot, embedder, kb.model).phrasings.vectors for snapshot in snapshots]
            stored = np.concatenate([index.vectors for index in indexes if index])
            found["vectors"] = lambda text: best(cosines(embedder.embed(normalise(text)).vector, stored))
    return found


def _by_words(kb: KnowledgeBase, snapshots: Sequence[Snapshot]) -> Nearest:
    def nearest(text: str) -> tuple[float, int] | None:
        counts = Counter(kb.tokeniser.analyse(text).terms)
        tops = ((snapshot.phrasings, snapshot.phrasings.words.top(counts, 1)) for snapshot in snapshots)
        return max(((score, int(s.entry_ids[row])) for s, top in tops for row, score in top.items()), default=None)

    return nearest
