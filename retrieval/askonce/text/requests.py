"""Whether a message asks for help, by a logistic model on hashed character n-grams.

It takes microseconds, so it is the first step for overheard talk. The tuned encoder then gives a surer opinion.
training/fit_requests.py rebuilds the weights.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askonce.text.normalise import normalise
from askonce.text.small_talk import has_thanks, is_small_talk

WEIGHTS = Path(__file__).with_name("requests.npy")
BUCKETS = 1 << 17  # The last weight, after these, is the bias.
MAY_ASK_FROM = -2.5  # log-odds; over 99 requests in 100 pass
REQUEST_FROM = -1.3  # where, in a support group's talk, half of the messages ask

_LONGEST_GRAM = 5  # characters
_READ = 300  # characters from each end of a message
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def asking_odds(text: str) -> float:
    """The log-odds that the message asks for help: a question, with or without its mark, or a report of a problem."""
    weights, buckets = _weights(), buckets_of(text)
    return float(weights[buckets].sum() / np.sqrt(len(buckets)) + weights[-1])


def may_ask(text: str) -> bool:
    """False only for what is plainly talk."""
    return asking_odds(text) >= MAY_ASK_FROM and not is_small_talk(text)


def is_request(text: str) -> bool:
    return asking_odds(text) >= REQUEST_FROM and not is_small_talk(text)


def is_thanks(text: str) -> bool:
    """Thanks, or word that the advice worked, with no further complaint."""
    return has_thanks(text) and not is_request(text)


def buckets_of(text: str) -> NDArray[np.uint64]:
    text = normalise(text if len(text) <= 2 * _READ else f"{text[:_READ]} {text[-_READ:]}")
    characters = np.frombuffer(f"\x02 {text} \x03".encode("utf-32-le"), "<u4").astype(np.uint64)
    grams = [characters * _MULTIPLIER]
    for size in range(1, _LONGEST_GRAM):
        grams.append((grams[-1][:-1] + characters[size:]) * _MULTIPLIER)
    return np.concatenate(grams) >> np.uint64(65 - BUCKETS.bit_length())


@cache
def _weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS, allow_pickle=False), np.float32)
