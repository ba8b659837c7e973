"""Proposes synonyms: a group's misspellings, abbreviations and jargon."""

from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from math import inf

import numpy as np
from rapidfuzz.distance import OSA, LCSseq

from askonce.conflicts import Guard
from askonce.conflicts.families import are_alternatives
from askonce.history.corpus import Corpus
from askonce.history.options import LearnOptions
from askonce.history.word2vec import Trained, train
from askonce.inbox import Proposal
from askonce.progress import Progress
from askonce.semantic.encoder import Vectors, unit
from askonce.text.small_talk import is_small_talk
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
    may_be_nickname: Callable[[str], bool],
    options: LearnOptions,
    progress: Progress,
) -> list[Proposal]:
    """Surest first. A word of the FAQ is never read as another."""
    terms, points, counts = _words(corpus, trained, options, progress)
    if len(terms) < 2:
        return []
    words = [corpus.spellings[term] for term in terms]
    nearest, known = list(_nearest(points, terms, corpus)), set(words)

    def needed(a: int, b: int) -> float:
        """The cosine at which word `a` may be read as word `b`."""
        if _is_misspelling(words[a], words[b]) and counts[b] >= 8 * counts[a]:
            return _MISSPELLING
        if _is_abbreviation(words[a], words[b], known):
            return _ABBREVIATION
        mutual = b == nearest[a][0] and a in nearest[b][:2] and min(counts[a], counts[b]) >= _MIN_JARGON_COUNT
        siblings = not is_han(words[a]) and OSA.distance(words[a], words[b]) == 1  # sdb and sdc
        standard = b < a or terms[b] in faq_terms  # the more frequent, or the FAQ's own
        return _JARGON if mutual and standard and not siblings else inf

    scored = [
        (margin + 0.2 * (terms[b] in faq_terms), a, b)
        for a, neighbours in enumerate(nearest)
        for b in neighbours
        if terms[a] not in faq_terms and (margin := float(points[a] @ points[b]) - needed(a, b)) >= 0
    ]
    chosen: dict[int, int] = {}
    for _, a, b in sorted(scored, reverse=True):
        chained = a in chosen or b in chosen or a in chosen.values()
        if len(chosen) == MAX_SYNONYMS or chained:
            continue
        if any(terms[at] not in faq_terms and may_be_nickname(words[at]) for at in (a, b)):
            continue
        if not are_alternatives(words[a], words[b]) and not guard.opposed(words[a], words[b]):
            chosen[a] = b
    return [Proposal((words[a],), words[b]) for a, b in chosen.items()]


def _words(
    corpus: Corpus, trained: Trained, options: LearnOptions, progress: Progress
) -> tuple[list[str], Vectors, Vectors]:
    """The terms worth comparing, their vectors and their counts.

    The sentence vectors know a word's subject. A second, narrow window adds its place in a sentence.
    """
    narrow = replace(options, architecture="cbow", objective="negative-sampling")
    # A Chinese word's characters follow it in each sentence, and would fill that window.
    sentences = [[term for term in sentence if len(term) > 1 or term.isascii()] for sentence in corpus.sentences]
    slots = train(sentences, narrow, lambda _, done, total: progress("Looking for synonyms", done, total), window=2)
    slot_of = {term: row for row, term in enumerate(slots.terms)} if slots else {}
    rows = [row for row, term in enumerate(trained.terms) if term in slot_of and _is_word(corpus, term)][:_MAX_WORDS]
    if slots is None or not rows:
        return [], trained.inputs[:0], trained.counts[:0]
    terms = [trained.terms[row] for row in rows]
    views = (trained.inputs[rows], slots.inputs[[slot_of[term] for term in terms]])
    return terms, unit(np.hstack([unit(vectors - vectors.mean(axis=0)) for vectors in views])), trained.counts[rows]


def _is_word(corpus: Corpus, term: str) -> bool:
    word = corpus.spellings.get(term, "")
    shared = corpus.users[term] >= _MIN_USERS
    return shared and len(word) > 1 and word.isalpha() and term not in function_terms() and not is_small_talk(word)


def _nearest(points: Vectors, terms: Sequence[str], corpus: Corpus) -> Iterator[list[int]]:
    """For each word, the closest of those that seldom share a message with it, best first."""
    from scipy.sparse import csr_array

    columns = {term: column for column, term in enumerate(terms)}
    found, ends = array("i"), array("i", [0])
    for sentence in corpus.sentences:
        found.extend(columns[term] for term in columns.keys() & sentence)
        ends.append(len(found))
    occurs = csr_array((np.ones(len(found), np.float32), found, ends), shape=(len(ends) - 1, len(terms))).tocsc()
    messages, count = occurs.sum(axis=0), min(_NEIGHBOURS, len(terms) - 1)
    for start in range(0, len(terms), _BLOCK):
        block = slice(start, start + _BLOCK)
        scores = points[block] @ points.T
        scores[(occurs[:, block].T @ occurs).toarray() > _TOGETHER * np.minimum.outer(messages[block], messages)] = -2
        for row in scores:
            best = np.argpartition(-row, count)[:count]
            yield [int(at) for at in best[np.argsort(-row[best])] if row[at] > -2]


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
