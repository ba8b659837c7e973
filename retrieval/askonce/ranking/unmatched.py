"""Evidence from the words that one side has and the other lacks."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from askonce.lexical.sketch import LIGHT
from askonce.ranking.likeness import Words
from askonce.ranking.wording import Wording, replacements

_FUNCTION_WORD = 0.5  # A missing function word counts for less again than its weight.


class Matcher:
    """`members` says, for each entry, which of the pool's phrasings are its own."""

    def __init__(self, message: Wording, words: Words, members: np.ndarray) -> None:
        self._message, self._words = message, words
        self._weights = np.where(words.ids & LIGHT, _FUNCTION_WORD, 1) * words.rarities
        self._having = members.astype(np.float32) @ np.sign(words.shares[1:])  # phrasings, by entry and term
        asked = words.shares[0].nonzero()[0]
        ids = words.ids.take(asked).tolist()
        self._asked = dict(zip(ids, self._weights.take(asked).tolist(), strict=True))
        self._known = _those(ids, words.frequencies.take(asked).tolist())
        self._shared = [_those(ids, having) for having in self._having.take(asked, axis=1).tolist()]
        self._extra = [_lacking(message, shared, self._asked) for shared in self._shared]

    def extra(self, entry: int, closest: Wording, answer: Collection[int]) -> dict[str, float]:
        """Of the words that only the message has."""
        extra, message = self._extra[entry], self._message
        answered = [word for word in extra if word in answer]
        swapped = [message.words[at] for at, _ in replacements(message, closest)] if extra else []
        return {
            # Across languages every word is unmatched, and that says nothing.
            "extra_words": (message.chinese == closest.chinese) * math.log1p(sum(extra.values())),
            "replaced": max([extra.get(word, 0.0) for word in swapped if word not in answered], default=0.0),
            "in_answer": math.log1p(sum([extra[word] for word in answered])),
        }

    def without_meaning(self, entry: int, wordings: Sequence[Wording], row: int) -> dict[str, float]:
        """What counts only when there are no sentence vectors. `row` is that of the first wording."""
        same = self._message.chinese == wordings[0].chinese
        columns = self._words.shares[row].nonzero()[0]
        # A word that only one of several phrasings has is not what the entry is about.
        weights = (self._weights.take(columns) * self._having[entry].take(columns)).tolist()
        stored = dict(zip(self._words.ids.take(columns).tolist(), weights, strict=True))
        missing = _lacking(wordings[0], self._message.ids, stored)
        others = sum([weight for word, weight in self._extra[entry].items() if word in self._known])
        return {
            "missing_top": same * max(missing.values(), default=0) / len(wordings),
            "others_words": same * math.log1p(others),
            "unrelated": same * float(all(term & LIGHT for term in self._shared[entry])),
        }


def _those(ids: list[int], counts: list[float]) -> set[int]:
    return {id_ for id_, count in zip(ids, counts, strict=True) if count}


def _lacking(wording: Wording, other: set[int], weights: dict[int, float]) -> dict[int, float]:
    """A word counts as partly there when some of its characters or pieces are."""
    return {
        word: weights[word] * (1 - 0.8 * len(other.intersection(parts)) / len(parts) if parts else 1)
        for word, parts in wording.parts.items()
        if word not in other
    }
