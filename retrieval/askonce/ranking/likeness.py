"""How alike the message and the pool's phrasings are, each to each. Row and column 0 are the message."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askonce.history.word_vectors import WordVectors
from askonce.lexical import weights
from askonce.lexical.grams import gram_counts
from askonce.lexical.sketch import LIGHT, PART, term_id
from askonce.lexical.weights import Floats, Ints
from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Wording
from askonce.semantic.index import VectorIndex
from askonce.semantic.views import Packed
from askonce.settings import Settings

_LEXICAL_WEIGHT = 0.65  # against 1 for each view of the meaning
_USAGE_SHARE = 0.6
_BACKGROUND = 20  # Everyday text counts as this many phrasings in an FAQ's mean, so that a tiny FAQ has a sound one.
_TINY = np.float32(1e-12)  # A length is taken to be at least this, so that a row of zeros is like no other.


@dataclass(frozen=True, slots=True)
class Words:
    """There is a column for each term that any of the texts has."""

    ids: Ints  # sorted
    frequencies: Ints  # in the FAQ
    rarities: Floats  # as a share of an unseen term's
    total: int  # phrasings in the FAQ
    shares: Floats  # each text's weights, at length 1
    likeness: Floats

    def columns(self, terms: Sequence[str]) -> Ints:
        return self.ids.searchsorted(np.array([term_id(term) for term in terms], self.ids.dtype))

    def shared_terms(self, message: Wording, rows: Sequence[int]) -> list[dict[str, float]]:
        """What each term adds to the cosine of the message and each of these texts."""
        terms = list(message.counts)
        shares = self.shares.take(self.columns(terms), axis=1)
        return [
            {term: share for term, share in zip(terms, added, strict=True) if share}
            for added in (shares.take(rows, axis=0) * shares[0]).tolist()
        ]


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
        spans = [span for span in indexes[0].spans if np.count_nonzero(vectors[0, span])]
        subject, signals["meaning"] = by_meaning(vectors, indexes), cosines(vectors[0], vectors, spans)
        # Two languages share no words, so there the vectors stand alone.
        chinese = np.array([wording.sketch.chinese for wording in wordings], np.bool_)
        share = np.float32(_LEXICAL_WEIGHT / (_LEXICAL_WEIGHT + len(spans)))
        mixed = np.where(chinese[:, None] == chinese, subject + share * (mixed - subject), subject)
    elif learned is not None:
        usage = by_usage(wordings, learned)
        signals["usage"] = usage[0]
        subject = mixed = mixed + _USAGE_SHARE * _coverage(wordings[0], words, learned) * (usage - mixed)
    return Likeness(words, subject, mixed, signals)


def by_words(wordings: Sequence[Wording], snapshots: Sequence[Snapshot], settings: Settings) -> Words:
    """The collections count as one here, so that their scores compare."""
    texts = [wording.sketch.terms for wording in wordings]
    ids, columns = np.unique(np.frombuffer(b"".join(texts), "<u4") & (PART - 1), return_inverse=True)
    frequencies = np.asarray(sum(snapshot.words.frequencies(ids) for snapshot in snapshots))
    total = sum(snapshot.words.size for snapshot in snapshots)
    rarities = weights.by_rarity(frequencies, total, ids & LIGHT, settings.weighting)

    cells = np.arange(0, len(texts) * len(ids), len(ids)).repeat([len(terms) // 4 for terms in texts]) + columns
    shares = np.zeros((len(texts), len(ids)), np.float32)
    shares.put(cells, weights.by_count(np.bincount(cells).take(cells), settings.weighting) * rarities.take(columns))
    norms = _to_length_one(shares)
    likeness = shares @ shares.T
    if settings.metric != "cosine":
        asked = weights.similarity(likeness[0] * norms * norms[0], float(norms[0]), norms, settings.metric)
        likeness[0] = likeness[:, 0] = asked.clip(0)
    return Words(ids, frequencies, rarities / weights.unseen_rarity(total, settings.weighting), total, shares, likeness)


def by_characters(wordings: Sequence[Wording]) -> Floats:
    grams = gram_counts([wording.sketch.grams for wording in wordings])
    _to_length_one(grams)
    return grams @ grams.T


def by_meaning(vectors: Packed, indexes: Sequence[VectorIndex]) -> Floats:
    """With the FAQ's common subject taken away. It is the mean over the views that the message and both texts have."""
    sums, counts = np.asarray(sum(index.sums for index in indexes)), np.asarray(sum(index.counts for index in indexes))
    likeness, shared = np.zeros((2, len(vectors), len(vectors)), np.float32)
    for span, having in zip(indexes[0].spans, counts.tolist(), strict=True):
        if np.count_nonzero(vectors[0, span]):
            centred = vectors[:, span].astype(np.float32)
            has = np.vecdot(centred, centred)[:, None] > 0
            centred -= (sums[span] / (having + _BACKGROUND)).astype(np.float32)
            _to_length_one(centred)
            both = has & has.T
            likeness += (centred @ centred.T) * both
            shared += both
    return np.asarray(likeness / np.maximum(shared, 1))


def cosines(asked: Packed, vectors: Packed, spans: Sequence[slice]) -> Floats:
    """The plain cosine with each row, over the views that both have. Exactly 0 for a row with none."""
    sums, views = np.zeros((2, len(vectors)), np.float32)
    for span in spans:
        ours, theirs = asked[span].astype(np.float32), vectors[:, span].astype(np.float32)
        lengths = np.sqrt(np.vecdot(theirs, theirs) * (ours @ ours))
        sums += theirs @ ours / np.maximum(lengths, _TINY)
        views += lengths > 0
    return np.asarray(sums / np.maximum(views, 1))


def by_usage(wordings: Sequence[Wording], learned: WordVectors) -> Floats:
    """By the word vectors that were learnt from the group's own history."""
    vectors = np.array([learned.of_ids(wording.ids) for wording in wordings])
    return vectors @ vectors.T


def _coverage(message: Wording, words: Words, learned: WordVectors) -> float:
    """The share of the message that has word vectors. Without its rare words, a text is like any other."""
    columns = words.columns([term for term in message.counts if learned.get(term) is not None])
    return float(np.square(words.shares[0, columns]).sum())


def _to_length_one(rows: Floats) -> Floats:
    """In place. It gives the lengths that the rows had."""
    lengths: Floats = np.maximum(np.sqrt(np.vecdot(rows, rows)), _TINY)
    rows *= 1 / lengths[:, None]
    return lengths
