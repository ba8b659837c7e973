"""How alike the message and the pool's phrasings are, each to each. Row and column 0 are the message."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from askonce.lexical import weights
from askonce.lexical.grams import gram_counts
from askonce.lexical.sketch import LIGHT, PART, term_id
from askonce.lexical.weights import Floats
from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Wording
from askonce.semantic.embedding import Packed, cosines
from askonce.semantic.index import VectorIndex
from askonce.semantic.word_vectors import WordVectors
from askonce.settings import Settings

_WORDS_SHARE = 0.3  # of the mix, beside sentence vectors
_USAGE_SHARE = 0.6
_BACKGROUND = 20  # Everyday text counts as this many phrasings in an FAQ's mean, so that a tiny FAQ has a sound one.
_TINY = np.float32(1e-12)  # A length is taken to be at least this, so that a row of zeros is like no other.


@dataclass(frozen=True, slots=True)
class Words:
    """There is a column for each of the message's terms."""

    terms: dict[str, int]  # with their ids
    total: int  # phrasings in the FAQ
    shares: list[list[float]]  # for each text, these terms' weights when all of its weights have length 1
    likeness: Floats

    def shared_terms(self, row: int, in_answer: Set[int]) -> dict[str, float]:
        """What each term adds to the cosine of the message and this text. One that only the answer has adds 0."""
        columns = zip(self.terms.items(), self.shares[0], self.shares[row], strict=True)
        return {term: asked * stored for (term, id_), asked, stored in columns if stored or id_ in in_answer}

    def share_of_message(self, ids: Set[int]) -> float:
        """How much of the message's weight these terms of it have."""
        columns = zip(self.terms.values(), self.shares[0], strict=True)
        return sum([weight for id_, weight in columns if id_ in ids]) / sum(self.shares[0])


@dataclass(frozen=True, slots=True)
class Likeness:
    words: Words
    subject: Floats  # by vectors where there are any
    mixed: Floats  # by everything
    signals: dict[str, Floats]  # each signal by itself, for the message only
    topic: float  # the cosine of the message with the mean of all the FAQ's phrasings; 0 without sentence vectors


def compare(
    wordings: Sequence[Wording],
    snapshots: Sequence[Snapshot],
    settings: Settings,
    vectors: Packed | None,
    learned: WordVectors | None,
) -> Likeness:
    words, characters = by_words(wordings, snapshots, settings), by_characters(wordings)
    signals = {"words": words.likeness[0]}
    mixed: Floats = (words.likeness + characters) / 2
    subject, topic = mixed, 0.0
    if vectors is not None:
        indexes = [snapshot.phrasings.vectors for snapshot in snapshots if snapshot.phrasings.vectors]
        subject, signals["meaning"] = by_meaning(vectors, indexes), cosines(vectors[0], vectors)
        topic = cosines(vectors[0], np.array([sum(index.sums for index in indexes)])).item()
        # Two languages share no words, so there the vectors stand alone.
        chinese = np.array([wording.sketch.chinese for wording in wordings], np.bool_)
        mixed = np.where(chinese[:, None] == chinese, subject + _WORDS_SHARE * (mixed - subject), subject)
    elif learned is not None:
        usage = by_usage(wordings, learned)
        subject = mixed = mixed + _USAGE_SHARE * _coverage(words, learned) * (usage - mixed)
    return Likeness(words, subject, mixed, signals, topic)


def by_words(wordings: Sequence[Wording], snapshots: Sequence[Snapshot], settings: Settings) -> Words:
    """The collections count as one here, so that their scores compare."""
    texts = [wording.sketch.terms for wording in wordings]
    ids, columns = np.unique(np.frombuffer(b"".join(texts), "<u4") & (PART - 1), return_inverse=True)
    frequencies = np.asarray(sum(snapshot.phrasings.words.frequencies(ids) for snapshot in snapshots))
    total = sum(snapshot.phrasings.words.size for snapshot in snapshots)
    rarities = weights.by_rarity(frequencies, total, ids & LIGHT, settings.weighting)

    cells = np.arange(0, len(texts) * len(ids), len(ids)).repeat([len(terms) // 4 for terms in texts]) + columns
    shares = np.zeros((len(texts), len(ids)), np.float32)
    shares.put(cells, weights.by_count(np.bincount(cells).take(cells), settings.weighting) * rarities.take(columns))
    norms = _to_length_one(shares)
    likeness = shares @ shares.T
    if settings.metric != "cosine":
        asked = weights.similarity(likeness[0] * norms * norms[0], float(norms[0]), norms, settings.metric)
        likeness[0] = likeness[:, 0] = asked.clip(0)
    terms = {term: term_id(term) for term in wordings[0].counts}
    return Words(terms, total, shares[:, ids.searchsorted(list(terms.values()))].tolist(), likeness)


def by_characters(wordings: Sequence[Wording]) -> Floats:
    grams = gram_counts([wording.sketch.grams for wording in wordings])
    _to_length_one(grams)
    return grams @ grams.T


def by_meaning(vectors: Packed, indexes: Sequence[VectorIndex]) -> Floats:
    """With the FAQ's common subject taken away."""
    mean = sum(index.sums for index in indexes) / (sum(map(len, indexes)) + _BACKGROUND)
    centred = (vectors - mean).astype(np.float32)
    _to_length_one(centred)
    return np.asarray(centred @ centred.T)


def by_usage(wordings: Sequence[Wording], learned: WordVectors) -> Floats:
    """By the word vectors that were learnt from the group's own history."""
    vectors = np.array([learned.of_ids(wording.ids) for wording in wordings])
    return vectors @ vectors.T


def _coverage(words: Words, learned: WordVectors) -> float:
    """The share of the message that has word vectors. Without its rare words, a text is like any other."""
    columns = zip(words.terms, words.shares[0], strict=True)
    return sum(weight**2 for term, weight in columns if learned.get(term) is not None)


def _to_length_one(rows: Floats) -> Floats:
    """In place. It gives the lengths that the rows had."""
    lengths: Floats = np.maximum(np.sqrt(np.vecdot(rows, rows)), _TINY)
    rows *= 1 / lengths[:, None]
    return lengths
