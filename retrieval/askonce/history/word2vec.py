"""Trains word vectors, and shapes them for comparing sentences."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askonce.history.options import LearnOptions
from askonce.progress import Progress, no_progress
from askonce.semantic.encoder import Vectors
from askonce.semantic.word_vectors import WordVectors

DIMENSIONS = 64
MAX_TERMS = 50_000
MIN_TERMS = 2  # gensim cannot build a tree for hierarchical softmax from fewer

_EPOCHS, _LEAST_EPOCHS = 15, 2
_BUDGET = 8_000_000  # terms read in all epochs: a long history needs fewer passes
_SMOOTHING = 0.01  # a term with this share of the text counts half (Arora et al. 2017)


@dataclass(frozen=True, slots=True)
class Trained:
    terms: list[str]  # most frequent first
    counts: Vectors
    inputs: Vectors  # close for terms that stand in for each other
    contexts: Vectors | None  # negative sampling's output vectors

    def for_sentences(self) -> WordVectors:
        """Centred, half whitened so that no few directions rule, and weighted down where frequent."""
        vectors = self.inputs if self.contexts is None else self.inputs + self.contexts
        shares = self.counts / self.counts.sum()
        weights = _SMOOTHING / (_SMOOTHING + shares)
        mass = shares * weights / (shares @ weights)
        centred = vectors - mass @ vectors
        variances, axes = np.linalg.eigh((centred.T * mass) @ centred)
        whitened = centred @ axes / np.maximum(variances, variances[-1] * 1e-3) ** 0.25
        return WordVectors(self.terms, (whitened * weights[:, None]).astype(np.float32))


@dataclass(frozen=True)
class _Passes:
    """The sentences once for each epoch, with progress."""

    sentences: Sequence[Sequence[str]]
    reports: Iterator[int]
    total: int
    progress: Progress

    def __iter__(self) -> Iterator[Sequence[str]]:
        for sentence in self.sentences:
            if (done := next(self.reports)) % 1000 == 0 or done == self.total:
                self.progress("Training word vectors", done, self.total)
            yield sentence


def train(
    sentences: Sequence[Sequence[str]], options: LearnOptions, progress: Progress = no_progress, *, window: int = 12
) -> Trained | None:
    """None if hardly any term occurs twice. The default window spans most messages, and so learns their subjects."""
    from gensim.models import Word2Vec

    sampling = options.objective == "negative-sampling"
    model = Word2Vec(
        sg=int(options.architecture == "skip-gram"),
        hs=int(not sampling),
        negative=5 if sampling else 0,
        ns_exponent=0.3,
        vector_size=DIMENSIONS,
        window=window,
        alpha=0.05,
        min_count=2,
        max_final_vocab=MAX_TERMS,
        seed=options.seed,
        workers=1,  # More would race, and the same seed would give other vectors.
    )
    model.build_vocab(sentences)
    if len(model.wv) < MIN_TERMS:
        return None
    # In the order of time, the last days would leave the deepest mark.
    shuffled = random.Random(options.seed).sample(sentences, len(sentences))
    epochs = min(_EPOCHS, max(_LEAST_EPOCHS, _BUDGET // model.corpus_total_words))
    total = epochs * len(shuffled)
    passes = _Passes(shuffled, iter(range(1, total + 1)), total, progress)
    model.train(passes, total_examples=len(shuffled), epochs=epochs)
    terms = list(model.wv.index_to_key)
    counts = np.array([model.wv.get_vecattr(term, "count") for term in terms], np.float32)
    return Trained(terms, counts, model.wv.vectors, model.syn1neg if sampling else None)
