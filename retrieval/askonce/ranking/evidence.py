"""What speaks for and against each of the leading entries."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from askonce.entry import Entry
from askonce.lexical.weights import Floats
from askonce.ranking.likeness import Likeness
from askonce.ranking.pool import Pool
from askonce.ranking.unmatched import Matcher
from askonce.ranking.wording import Reader, Wording

CONTENDERS = 5
_RIDGE = 0.5
_CROWD, _SOMEWHAT = 10, 0.15
_ANSWER_FOLLOWS = 0.55


@dataclass(frozen=True, slots=True, eq=False)
class Contender:
    entry: Entry
    wordings: list[Wording]  # the entry's phrasings in the pool, closest first
    evidence: dict[str, float]
    terms: dict[str, float]  # what each shared term added to the word similarity

    @property
    def phrasing(self) -> str:
        return self.wordings[0].text


def weigh(
    message: Wording, pool: Pool, likeness: Likeness, fetch: Callable[[list[int]], Mapping[int, Entry]], reader: Reader
) -> list[Contender]:
    entry_ids = list(dict.fromkeys(pool.entry_ids))
    members = np.array(entry_ids)[:, None] == np.array(pool.entry_ids)  # entry by phrasing
    asked, among = likeness.mixed[0, 1:], likeness.mixed[1:, 1:]
    distinct, centre = _distinctive(asked, among, members), _centre(likeness.subject, members)
    leading = (-distinct - centre).argsort(kind="stable")[:CONTENDERS]
    entry_ids, members = [entry_ids[at] for at in leading.tolist()], members.take(leading, axis=0)
    entries = fetch(entry_ids)

    rows: dict[int, list[int]] = {entry_id: [] for entry_id in entry_ids}  # closest first
    for row in (-asked).argsort(kind="stable").tolist():
        rows.get(pool.entry_ids[row], []).append(row)
    best = np.array([own[0] for own in rows.values()])
    from_best = among.take(best, axis=0)
    measures = {name: signal.take(best + 1) for name, signal in likeness.signals.items()} | {
        "closest": asked.take(best),
        "distinct": distinct.take(leading),
        "centre": centre.take(leading),
        "neighbour": from_best.max(axis=1, where=~members, initial=0),
    }
    each = zip(*(values.tolist() for values in measures.values()), strict=True)
    common, matcher = _whatever_the_entry(message, likeness), Matcher(message, likeness.words, members)
    terms = likeness.words.shared_terms(message, best + 1)

    contenders = []
    for at, ((entry_id, own), measured, near) in enumerate(zip(rows.items(), each, from_best.tolist(), strict=True)):
        entry, wordings = entries[entry_id], [pool.wordings[row] for row in own]
        evidence = {
            **dict(zip(measures, measured, strict=True)),
            **common,
            "tight": sorted([near[row] for row in own])[-2] if len(own) > 1 else 0.0,
            "alone": 1 / (1 + len(entry.phrasings)),
            "phrasings": math.log(min(1 + len(entry.phrasings), 64)),
            "translated": float(message.chinese != wordings[0].chinese),
            "other_kind": _other_kind(message, wordings),
            **matcher.extra(at, wordings[0], reader.answer_ids(entry.answer)),
            **({} if "meaning" in measures else matcher.without_meaning(at, wordings, own[0] + 1)),
        }
        contenders.append(Contender(entry, wordings, evidence, terms[at]))
    return contenders


def add_answers(contenders: Sequence[Contender], cosines: Floats) -> None:
    """How much closer the message is to each answer than its closeness to the question would lead one to expect."""
    for contender, cosine in zip(contenders, cosines.tolist(), strict=True):
        expected = _ANSWER_FOLLOWS * contender.evidence["meaning"]
        contender.evidence["answer_meaning"] = cosine - expected if cosine else 0.0


def _whatever_the_entry(message: Wording, likeness: Likeness) -> dict[str, float]:
    nearest = sorted(likeness.mixed[0, 1:].tolist())[-_CROWD:]
    return {
        # A small FAQ is taken to lack the phrasings that the message would be somewhat like.
        "crowd": (sum(nearest) + (_CROWD - len(nearest)) * _SOMEWHAT * nearest[-1]) / _CROWD,
        "length": math.log1p(len(message.words)),
        "entries": math.log(10 + min(likeness.words.total, 1000)),
        "few": 1 / likeness.words.total,
    }


def _distinctive(asked: Floats, among: Floats, members: np.ndarray) -> Floats:
    """Each entry's share of the message, by kernel ridge regression over the pool.

    What several entries have in common explains the message equally for each, so what sets them apart counts.
    """
    kernel = np.expm1(among, dtype=np.float64)
    kernel.flat[:: len(among) + 1] += _RIDGE * math.expm1(1)
    return np.asarray(members @ np.linalg.solve(kernel, np.expm1(asked, dtype=np.float64)))


def _centre(likeness: Floats, members: np.ndarray) -> Floats:
    """The cosine of the message with the mean of each entry's phrasings."""
    own = members.astype(np.float32)
    sums = own @ likeness[1:]
    return np.asarray(sums[:, 0] / np.sqrt(np.maximum(np.vecdot(sums[:, 1:], own), 1e-6)))


def _other_kind(message: Wording, wordings: Sequence[Wording]) -> float:
    """1 if the message asks why and the entry says how, or the like."""
    asked, stored = message.sketch.kinds, 0
    for wording in wordings:
        stored |= wording.sketch.kinds
    return float(bool(asked and stored and not asked & stored))
