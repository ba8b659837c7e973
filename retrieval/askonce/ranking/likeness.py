"""How alike the message and the pool's phrasings are, each to each. Row and column 0 are the message."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, count

import numpy as np

from askonce.history.word_vectors import WordVectors
from askonce.lexical import weights
from askonce.lexical.weights import Floats
from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Wording
from askonce.semantic.encoder import unit
from askonce.semantic.index import VectorIndex
from askonce.semantic.views import Packed
from askonce.settings import Settings

_LEXICAL_WEIGHT = 0.65  # against 1 for each view of the meaning
_USAGE_SHARE = 0.6
_BACKGROUND = 20  # Everyday text counts as this many phrasings in an FAQ's mean, so that a tiny FAQ has a sound one.


@dataclass(frozen=True, slots=True)
class Words:
    columns: dict[str, int]
    rarities: Floats  # for each column, as a share of an unseen term's
    known: frozenset[str]  # the terms that the FAQ has
    total: int
    shares: Floats  # each text's weights, at length 1
    likeness: Floats

    def shared_terms(self, message: Wording, row: int) -> dict[str, float]:
        """What each term adds to the cosine of the message and one text."""
        added = (self.shares[0] * self.shares[row]).tolist()
        return {term: share for term in message.counts if (share := added[self.columns[term]])}


@dataclass(frozen=True, slots=True)
class Likeness:
    words: Words
    subject: Floats  # by vectors where there are any
    mixed: Floats  # by everything
    signals: dict[str, Floats]  # each signal by itself, for the message only


def compare(
    wordings: Sequence[Wording],
    snapshots: Sequence[Snapshot],
    settings: Settings,
    vectors: Packed | None,
    learned: WordVectors | None,
) -> Likeness:
    words, characters = by_words(wordings, snapshots, settings), by_characters(wordings)
    signals = {"words": words.likeness[0], "characters": characters[0]}
    mixed: Floats = (words.likeness + characters) / 2
    subject = mixed
    if vectors is not None:
        indexes = [snapshot.vectors for snapshot in snapshots if snapshot.vectors]
        subject, signals["meaning"] = by_meaning(vectors, indexes), cosines(vectors[0], vectors, indexes[0].spans)
        # Two languages share no words, so there the vectors stand alone.
        chinese = np.array([wording.chinese for wording in wordings])
        share = _LEXICAL_WEIGHT / (_LEXICAL_WEIGHT + sum(bool(vectors[0, span].any()) for span in indexes[0].spans))
        mixed = subject + np.equal.outer(chinese, chinese) * np.float32(share) * (mixed - subject)
    elif learned is not None:
        usage = by_usage(wordings, learned)
        signals["usage"] = usage[0]
        subject = mixed = mixed + _USAGE_SHARE * _coverage(wordings[0], words, learned) * (usage - mixed)
    return Likeness(words, subject, mixed, signals)


def by_words(wordings: Sequence[Wording], snapshots: Sequence[Snapshot], settings: Settings) -> Words:
    """The collections count as one here, so that their scores compare."""
    terms = list(chain.from_iterable(wording.counts for wording in wordings))
    columns = dict(zip(dict.fromkeys(terms), count(), strict=False))
    rows = np.arange(len(wordings)).repeat([len(wording.counts) for wording in wordings])
    places = np.fromiter(map(columns.__getitem__, terms), np.intp)
    counts = np.fromiter(chain.from_iterable(wording.counts.values() for wording in wordings), np.intp)

    frequencies = np.sum([snapshot.words.frequencies(columns) for snapshot in snapshots], axis=0)
    total = sum(snapshot.words.size for snapshot in snapshots)
    rarities = weights.by_rarity(frequencies, total, weights.priors_of(columns), settings.weighting)
    weighted = np.zeros((len(wordings), len(columns)), np.float32)
    weighted[rows, places] = weights.by_count(counts, settings.weighting) * rarities[places]
    norms = np.sqrt(np.vecdot(weighted, weighted))
    shares = weighted / norms[:, None]
    likeness = shares @ shares.T
    asked = weights.similarity(weighted @ weighted[0], float(norms[0]), norms, settings.metric)
    likeness[0] = likeness[:, 0] = asked.clip(0)
    unseen = weights.unseen_rarity(total, settings.weighting)
    known = frozenset(compress(columns, frequencies.tolist()))
    return Words(columns, rarities / unseen, known, total, shares, likeness)


def by_characters(wordings: Sequence[Wording]) -> Floats:
    grams = np.array([wording.grams for wording in wordings])
    return grams @ grams.T


def by_meaning(vectors: Packed, indexes: Sequence[VectorIndex]) -> Floats:
    """With the FAQ's common subject taken away. It is the mean over the views that the message and both texts have."""
    sums = np.sum([index.sums for index in indexes], axis=0)
    counts = np.sum([index.counts for index in indexes], axis=0)
    likeness, shared = np.zeros((2, len(vectors), len(vectors)), np.float32)
    for span, having in zip(indexes[0].spans, counts, strict=True):
        has = np.asarray(vectors[:, span].any(axis=1, keepdims=True))
        if has[0]:
            centred = unit(vectors[:, span] - (sums[span] / (having + _BACKGROUND)).astype(np.float32)) * has
            likeness += centred @ centred.T
            shared += has & has.T
    return np.asarray(likeness / np.maximum(shared, 1))


def cosines(asked: Packed, vectors: Packed, spans: Sequence[slice]) -> Floats:
    """The plain cosine with each row, over the views that both have. Exactly 0 for a row with none."""
    each = np.array(
        [unit(vectors[:, span].astype(np.float32)) @ unit(asked[span].astype(np.float32)) for span in spans]
    )
    return np.asarray(each.sum(axis=0) / np.maximum(np.count_nonzero(each, axis=0), 1))


def by_usage(wordings: Sequence[Wording], learned: WordVectors) -> Floats:
    """By the word vectors that were learnt from the group's own history."""
    vectors = np.array([learned.of_terms(list(wording.counts)) for wording in wordings])
    return vectors @ vectors.T


def _coverage(message: Wording, words: Words, learned: WordVectors) -> float:
    """The share of the message that has word vectors. Without its rare words, a text is like any other."""
    columns = [words.columns[term] for term in message.counts if learned.get(term) is not None]
    return float(np.square(words.shares[0, columns]).sum())
