"""Whether a message asks for a person, or complains.

Logistic models tell: one on character n-grams, and with the default encoder a second on the message's vector.
training/fit_pleas.py rebuilds the weights.
"""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askonce.knowledge_base import KnowledgeBase
from askonce.semantic.embedding import Embedder
from askonce.semantic.encoder import Vectors, unit
from askonce.text.normalise import normalise
from askonce.text.requests import buckets_of, is_thanks
from askonce_bot.desk.sentences import has_question_mark

Plea = Literal["person", "any"]  # Among a group's talk only a request for a person counts, and no complaint.

WEIGHTS = Path(__file__).with_name("pleas.npz")
_POSSIBLE_FROM = -4.0  # log-odds by n-grams; below them the encoder is not asked
_WORTH_RANKING_FROM = -1.5  # the same, for overheard talk
_PLEA_FROM = -0.75  # log-odds. A call that is missed costs more than one that was not meant.
_PLAIN_FROM = 1.0  # log-odds by n-grams, from which the words alone are enough
_MAY_ASK = 0.3  # the chance that a message asks for anything


def may_want_a_person(text: str) -> bool:
    """The cheap gate for overheard messages."""
    return _odds_by_grams(text, "person") >= _WORTH_RANKING_FROM


def is_call(kb: KnowledgeBase, text: str, asking: float, *, overheard: bool) -> bool:
    """Thanks and advice speak of the admins too. `asking` is the chance that the message asks for help."""
    plea: Plea = "person" if overheard else "any"
    if _odds_by_grams(text, plea) < _PLAIN_FROM:
        may_ask = not overheard or (may_want_a_person(text) and (asking >= _MAY_ASK or has_question_mark(text)))
        if not may_ask or is_thanks(text):
            return False
    return is_plea(kb, text, plea)


def is_plea(kb: KnowledgeBase, text: str, plea: Plea) -> bool:
    odds = _odds_by_grams(text, plea)
    embedder = kb.model.embedder() if odds >= _POSSIBLE_FROM and kb.settings.ranker == "hybrid" else None
    if embedder and embedder.verifier:  # Only the default model has one.
        odds += float(vector_of(embedder, text) @ _weights()[f"{plea}_vector"])
    return odds >= _PLEA_FROM


def vector_of(embedder: Embedder, text: str) -> Vectors:
    """With a 1 at the end, for the bias."""
    return np.append(unit(embedder.embed(normalise(text)).vector.astype(np.float32)), np.float32(1))


def _odds_by_grams(text: str, plea: Plea) -> float:
    weights, buckets = _weights()[f"{plea}_grams"], buckets_of(text)
    return float(weights[buckets].sum() / np.sqrt(len(buckets)) + weights[-1])


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
