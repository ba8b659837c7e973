"""The broad themes of a group's questions, by latent Dirichlet allocation."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from askonce.history.conversations import PastQuestion, stands_alone, subject_tokens
from askonce.history.options import LearnOptions
from askonce.particulars import GAP
from askonce.progress import Progress
from askonce.semantic.word_vectors import WordVectors

_WORDS, _EXAMPLES = 6, 3  # shown for each topic
_SAMPLE = 100  # questions of each topic that are put to the FAQ
_PASSES = 10
_MANY = 500  # questions; from here on, a word that one in seven has is the group's subject and not a theme


@dataclass(frozen=True, slots=True)
class Topic:
    words: tuple[str, ...]
    questions: int
    share: float  # of the questions that belong to any topic
    covered: float  # the share of its questions that the FAQ answers
    examples: tuple[str, ...]


def find_topics(
    questions: Sequence[PastQuestion],
    vectors: WordVectors | None,
    answered: Callable[[str], bool],
    options: LearnOptions,
    progress: Progress,
) -> list[Topic]:
    """Largest first. Each question counts for its likeliest topic."""
    from gensim.models import LdaModel

    terms, words, bags = _bags(questions)
    if not bags:
        return []
    progress("Finding topics", 0, 1)
    documents = [[(word, 1) for word in bag] for bag in bags.values()]
    count = min(options.topics, isqrt(len(documents)), len(words))
    model = LdaModel(
        documents,
        id2word=dict(enumerate(words)),
        num_topics=count,
        alpha=0.05,  # A question is about one thing.
        eta=_prior(terms, list(bags.values()), count, vectors, options.seed),
        passes=_PASSES,
        update_every=0,
        eval_every=None,
        random_state=options.seed,
        dtype=np.float64,
    )
    members = defaultdict(list)
    for at, weights in zip(bags, model.inference(documents)[0], strict=True):
        members[int(weights.argmax())].append(at)
    everywhere = Counter(word for bag in bags.values() for word in bag)
    topics = []
    for done, group in enumerate(sorted(members.values(), key=len, reverse=True), 1):
        here = Counter(word for at in group for word in bags[at])
        typical = {word: times * times / everywhere[word] for word, times in here.items()}
        best = sorted(typical, key=lambda word: -typical[word])[:_WORDS]
        sample = random.Random(options.seed).sample(group, min(_SAMPLE, len(group)))
        topics.append(
            Topic(
                words=tuple(words[word] for word in best),
                questions=len(group),
                share=len(group) / len(bags),
                covered=sum(answered(questions[at].text) for at in sample) / len(sample),
                examples=_examples(
                    {questions[at].text: len(set(best) & set(bags[at])) / (2 + len(bags[at])) for at in group}
                ),
            )
        )
        progress("Checking what the FAQ covers", done, len(members))
    return topics


def _prior(
    terms: Sequence[str], bags: Sequence[Sequence[int]], count: int, vectors: WordVectors | None, seed: int
) -> NDArray[np.float64]:
    """Each topic leans towards the words of one cluster of questions.

    A question has too few words for LDA to see which belong together. The word vectors saw that in the whole chat.
    """
    from scipy.cluster.vq import kmeans, vq

    prior = np.full((count, len(terms)), 0.05)
    if vectors is not None:
        points = np.array([vectors.of_terms([terms[word] for word in bag]) for bag in bags])
        centres, _ = kmeans(points, count, iter=5, rng=seed)
        for cluster, bag in zip(vq(points, centres)[0], bags, strict=True):
            prior[cluster, bag] += 1
    return prior


def _bags(questions: Sequence[PastQuestion]) -> tuple[list[str], list[str], dict[int, list[int]]]:
    """The terms that several people used, their usual spellings, and each question that has some of them."""
    tokens = [subject_tokens(question.analysis) for question in questions]
    askers = defaultdict(set)
    written: dict[str, Counter[str]] = defaultdict(Counter)
    for question, found in zip(questions, tokens, strict=True):
        for token in found:
            askers[token.term].add(question.asker)
            written[token.term][token.word] += 1
    least, most = (4, len(questions) / 7) if len(questions) >= _MANY else (2, len(questions))
    kept = [term for term in askers if len(askers[term]) >= least and written[term].total() <= most and len(term) > 1]
    numbers = {term: number for number, term in enumerate(kept)}
    bags = {at: sorted({numbers[t.term] for t in found if t.term in numbers}) for at, found in enumerate(tokens)}
    words = [written[term].most_common(1)[0][0] for term in kept]
    return kept, words, {at: bag for at, bag in bags.items() if bag}


def _examples(typicality: dict[str, float]) -> tuple[str, ...]:
    def rank(text: str) -> float:
        return typicality[text] + 0.3 * stands_alone(text) - (GAP in text)

    return tuple(sorted(typicality, key=rank, reverse=True)[:_EXAMPLES])
