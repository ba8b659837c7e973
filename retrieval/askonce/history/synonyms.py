"""Proposes synonyms: a group's misspellings, abbreviations and jargon."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import OSA, LCSseq

from askonce.history.corpus import Corpus
from askonce.history.options import LearnOptions
from askonce.history.word2vec import Trained, train
from askonce.inbox import Proposal
from askonce.opposites import Guard
from askonce.progress import Progress
from askonce.semantic.encoder import Vectors, unit
from askonce.text.requests import is_small_talk
from askonce.text.tokeniser import function_terms, is_han

MAX_SYNONYMS = 30

_MAX_WORDS = 8_000  # the most frequent
_MIN_USERS = 3
_NEIGHBOURS = 10
_BLOCK = 1_000
# The least cosine for each kind. A likeness of spelling is evidence too.
_MISSPELLING, _ABBREVIATION, _JARGON = 0.35, 0.5, 0.66
_MIN_JARGON_COUNT = 15
_TOGETHER = 0.1  # Words that share more of their messages go with each other, like "ip" and "address".


def find_synonyms(
    corpus: Corpus,
    trained: Trained,
    faq_terms: Collection[str],
    guard: Guard,
    options: LearnOptions,
    progress: Progress,
) -> list[Proposal]:
    """Surest first. A word of the FAQ is never read as another."""
    # The sentence vectors know a word's subject. A narrow window adds its place in a sentence.
    narrow = replace(options, architecture="cbow", objective="negative-sampling")
    slots = train(
        corpus.sentences, narrow, lambda _, done, total: progress("Looking for synonyms", done, total), window=2
    )
    rows = [row for row, term in enumerate(trained.terms) if _is_word(corpus, term)][:_MAX_WORDS]
    if slots is None or len(rows) < 2:
        return []
    terms = [trained.terms[row] for row in rows]
    words, counts = [corpus.spellings[term] for term in terms], trained.counts[rows]
    points = unit(
        np.hstack([unit(vectors - vectors.mean(axis=0)) for vectors in (trained.inputs[rows], slots.inputs[rows])])
    )
    nearest = list(_nearest(points))
    known = set(words)
    scored = []
    for a, neighbours in enumerate(nearest):
        for b in neighbours:
            if _is_misspelling(words[a], words[b]) and counts[b] >= 8 * counts[a]:
                least = _MISSPELLING
            elif _is_abbreviation(words[a], words[b], known):
                least = _ABBREVIATION
            elif b == neighbours[0] and a in nearest[b][:2] and min(counts[a], counts[b]) >= _MIN_JARGON_COUNT:
                look_alike = not is_han(words[a]) and OSA.distance(words[a], words[b]) == 1  # sdb and sdc
                if look_alike or (a < b and terms[b] not in faq_terms):
                    continue
                least = _JARGON
            else:
                continue
            if (margin := float(points[a] @ points[b]) - least) >= 0 and terms[a] not in faq_terms:
                scored.append((margin + 0.2 * (terms[b] in faq_terms), a, b))
    places = _places(corpus, {terms[at] for _, a, b in scored for at in (a, b)})
    chosen: dict[int, int] = {}
    for _, a, b in sorted(scored, reverse=True):
        first, second = places[terms[a]], places[terms[b]]
        chained = a in chosen or b in chosen or a in chosen.values()
        together = len(first & second) > _TOGETHER * min(len(first), len(second))
        if not chained and not together and not guard.opposed(words[a], words[b]):
            chosen[a] = b
    return [Proposal((words[a],), words[b]) for a, b in chosen.items()][:MAX_SYNONYMS]


def _is_word(corpus: Corpus, term: str) -> bool:
    word = corpus.spellings.get(term, "")
    shared = corpus.users[term] >= _MIN_USERS
    return shared and len(word) > 1 and word.isalpha() and term not in function_terms() and not is_small_talk(word)


def _nearest(points: Vectors) -> Iterator[list[int]]:
    count = min(_NEIGHBOURS, len(points) - 1)
    for start in range(0, len(points), _BLOCK):
        for at, scores in enumerate(points[start : start + _BLOCK] @ points.T, start):
            scores[at] = -np.inf
            best = np.argpartition(-scores, count)[:count]
            yield best[np.argsort(-scores[best])].tolist()


def _is_misspelling(typed: str, meant: str) -> bool:
    """Letters added at the start or the end make another word: gufw and ufw, sshd and ssh."""
    if is_han(meant):
        return len(typed) == len(meant) and OSA.distance(typed, meant) == 1
    near = len(typed) > 3 and typed[0] == meant[0] and OSA.distance(typed, meant) <= 1 + (len(meant) > 8)
    return near and meant not in typed


def _is_abbreviation(short: str, full: str, known: Collection[str]) -> bool:
    """Its letters stand in the full word in order. But swapfile is a compound, and not the full form of swap."""
    inside = short[0] == full[0] and LCSseq.similarity(short, full) == len(short)
    compound = full.startswith(short) and full.removeprefix(short) in known
    return inside and not compound and len(full) >= len(short) + 2 and (len(short) > 2 or is_han(short))


def _places(corpus: Corpus, terms: set[str]) -> dict[str, set[int]]:
    places = defaultdict(set)
    for at, sentence in enumerate(corpus.sentences):
        for term in terms.intersection(sentence):
            places[term].add(at)
    return places
