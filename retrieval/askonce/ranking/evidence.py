"""What speaks for and against each of the leading entries."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from askonce.entry import Entry
from askonce.lexical.weights import Floats
from askonce.ranking.likeness import Likeness, Words
from askonce.ranking.pool import Pool
from askonce.ranking.wording import Wording, replacements
from askonce.text.tokeniser import function_terms

CONTENDERS = 5
_RIDGE = 0.5
_CROWD, _SOMEWHAT = 10, 0.15
_ANSWER_FOLLOWS = 0.55
_FUNCTION_WORD = 0.5  # A missing function word counts for less again than its weight.


@dataclass(frozen=True, slots=True)
class Contender:
    entry: Entry
    phrasing: str  # the closest
    wordings: list[Wording]  # the entry's phrasings in the pool, closest first
    evidence: dict[str, float]
    terms: dict[str, float]  # what each shared term added to the word similarity


def weigh(
    message: Wording,
    pool: Pool,
    likeness: Likeness,
    fetch: Callable[[list[int]], Mapping[int, Entry]],
    read_answer: Callable[[str], Wording],
) -> list[Contender]:
    entry_ids = list(dict.fromkeys(pool.entry_ids))
    members = np.equal.outer(pool.entry_ids, entry_ids)  # phrasing by entry
    asked, among = likeness.mixed[0, 1:], likeness.mixed[1:, 1:]
    distinct = _distinctive(asked, among, members)
    centre = _centre(likeness.subject, members)
    leading = np.argsort(-(distinct + centre), kind="stable")[:CONTENDERS].tolist()
    entries = fetch([entry_ids[column] for column in leading])
    # A small FAQ is taken to lack the phrasings that the message would be somewhat like.
    nearest = np.sort(asked)[-_CROWD:]
    crowd = float(nearest.sum() + (_CROWD - len(nearest)) * _SOMEWHAT * nearest[-1]) / _CROWD
    matcher = _Matcher(message, likeness.words)

    contenders = []
    for column in leading:
        own = members[:, column]
        rows = np.flatnonzero(own)
        rows = rows[np.argsort(-asked[rows], kind="stable")]
        best, entry = int(rows[0]), entries[entry_ids[column]]
        wordings = [pool.wordings[row] for row in rows.tolist()]
        evidence = {
            **{name: float(row[best + 1]) for name, row in likeness.signals.items()},
            "closest": float(asked[best]),
            "distinct": float(distinct[column]),
            "centre": float(centre[column]),
            "tight": float(np.sort(among[best, rows])[-2]) if len(rows) > 1 else 0.0,
            "neighbour": float(among[best, ~own].max(initial=0)),
            "crowd": crowd,
            "alone": 1 / len(entry.wordings),
            "phrasings": math.log(min(len(entry.wordings), 64)),
            "length": math.log1p(len(message.analysis.tokens)),
            "entries": math.log(10 + min(likeness.words.total, 1000)),
            "few": 1 / likeness.words.total,
            "translated": float(message.chinese != wordings[0].chinese),
            "other_kind": _other_kind(message, wordings),
            **matcher.unmatched(wordings, read_answer(entry.answer)),
        }
        terms = likeness.words.shared_terms(message, best + 1)
        contenders.append(Contender(entry, pool.texts[best], wordings, evidence, terms))
    return contenders


def add_answers(contenders: Sequence[Contender], cosines: Floats) -> None:
    """How much closer the message is to each answer than its closeness to the question would lead one to expect."""
    for contender, cosine in zip(contenders, cosines.tolist(), strict=True):
        expected = _ANSWER_FOLLOWS * contender.evidence["meaning"]
        contender.evidence["answer_meaning"] = cosine - expected if cosine else 0.0


def _distinctive(asked: Floats, among: Floats, members: np.ndarray) -> Floats:
    """Each entry's share of the message, by kernel ridge regression over the pool.

    What several entries have in common explains the message equally for each, so what sets them apart counts.
    """
    kernel = np.expm1(among) / np.expm1(1) + _RIDGE * np.eye(len(among))
    return np.asarray(np.linalg.solve(kernel, np.expm1(asked) / np.expm1(1)) @ members)


def _centre(likeness: Floats, members: np.ndarray) -> Floats:
    """The cosine of the message with the mean of each entry's phrasings."""
    sums = likeness[:, 1:] @ members.astype(np.float32)
    return np.asarray(sums[0] / np.sqrt(np.maximum((sums[1:] * members).sum(axis=0), 1e-6)))


def _other_kind(message: Wording, wordings: Sequence[Wording]) -> float:
    """1 if the message asks why and the entry says how, or the like."""
    if not message.kinds or any(message.kinds & wording.kinds for wording in wordings):
        return 0.0
    return float(any(wording.kinds for wording in wordings))


class _Matcher:
    """Weighs the words that one side has and the other lacks."""

    def __init__(self, message: Wording, words: Words) -> None:
        self._message = message
        light = function_terms()
        self._weights = {
            term: rarity * (_FUNCTION_WORD if term in light else 1)
            for term, rarity in zip(words.columns, words.rarities.tolist(), strict=True)
        }
        self._known = words.known

    def unmatched(self, wordings: Sequence[Wording], answer: Wording) -> dict[str, float]:
        stored = frozenset().union(*(wording.counts for wording in wordings))
        extra = self._lacking(self._message, stored)
        # A word that only one of several phrasings has is not what the entry is about.
        missing = {
            term: weight * sum(term in wording.counts for wording in wordings) / len(wordings)
            for term, weight in self._lacking(wordings[0], frozenset(self._message.counts)).items()
        }
        swaps = replacements(self._message, wordings[0])
        # Across languages every word is unmatched, and that says nothing.
        same = self._message.chinese == wordings[0].chinese
        return {
            "extra_words": same * math.log1p(sum(extra.values())),
            "missing_top": same * max(missing.values(), default=0),
            "others_words": same * math.log1p(sum(weight for term, weight in extra.items() if term in self._known)),
            "unrelated": same * float(not (self._message.counts.keys() & stored) - function_terms()),
            "replaced": max(
                (extra.get(asked.term, 0) for asked, _ in swaps if asked.term not in answer.counts), default=0
            ),
            "in_answer": math.log1p(sum(weight for term, weight in extra.items() if term in answer.counts)),
        }

    def _lacking(self, wording: Wording, other: frozenset[str]) -> dict[str, float]:
        """A word counts as partly there when some of its characters or pieces are."""
        return {
            token.term: self._weights[token.term]
            * (1 - 0.8 * len(other.intersection(token.parts)) / len(token.parts) if token.parts else 1)
            for token in wording.analysis.tokens
            if token.term not in other
        }
