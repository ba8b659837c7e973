"""Generates the corpus: pairs of paraphrases, and the same pairs with a word on one side replaced by an antonym.

The words that two phrases share say nothing of contradiction, so an example holds only those that differ.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from askonce.conflicts.cwe import CONTRADICTION, MAX_WORDS, PARAPHRASE
from askonce.conflicts.lexicon import built_in
from askonce.conflicts.parsing import read
from askonce.text.tokeniser import Tokeniser

Example = tuple[list[int], list[int], int]  # the rows of each phrase's words, and the class
RowPair = tuple[int, int]

_PARTNERS = 3  # for each phrasing, the closest among a sample of its intent
_SAMPLE = 12


@dataclass(frozen=True)
class Paraphrase:
    left: list[str]
    right: list[str]
    shared: list[str]


def paraphrases(intents: Sequence[Sequence[str]], chance: random.Random) -> list[Paraphrase]:
    """Pairs from one intent that differ in a few words."""
    tokeniser, found = Tokeniser(), []
    for texts in intents:
        bags = [
            {mention.word for mention in read(tokeniser.analyse(text), built_in(), lambda _: None)} for text in texts
        ]
        for bag in bags:
            others = sorted(chance.sample(bags, min(_SAMPLE, len(bags))), key=lambda other: len(bag ^ other))
            found += [
                Paraphrase(sorted(bag - other), sorted(other - bag), sorted(bag & other))
                for other in [other for other in others if other != bag][:_PARTNERS]
                if max(len(bag - other), len(other - bag)) <= MAX_WORDS
            ]
    return found


class Corpus:
    """Each list of pairs in `antonyms` or `synonyms` is drawn from equally often, whatever its length."""

    def __init__(
        self,
        phrases: Sequence[tuple[list[int], list[int], list[int]]],
        antonyms: Sequence[Sequence[RowPair]],
        synonyms: Sequence[Sequence[RowPair]],
        chance: random.Random,
    ) -> None:
        self._phrases, self._antonyms, self._synonyms, self._chance = phrases, antonyms, synonyms, chance
        self._antonyms_of = defaultdict(list)
        for first, second in (pair for pairs in antonyms for pair in pairs):
            self._antonyms_of[first].append(second)
            self._antonyms_of[second].append(first)
        self._opposed = {pair for pairs in antonyms for a, b in pairs for pair in ((a, b), (b, a))}

    def draw(self) -> Example:
        chance = self._chance
        left, right, shared = chance.choice(self._phrases)
        if not self._opposed.isdisjoint((a, b) for a in left for b in right):
            return self.draw()  # Some intents hold both directions, such as "faster" and "slower".
        kind = chance.random()
        if kind < 0.25 and left and right:
            return left, right, PARAPHRASE
        if kind < 0.3 and (replaceable := [word for word in shared if word in self._antonyms_of]):
            first = chance.choice(replaceable)
            second, label = chance.choice(self._antonyms_of[first]), CONTRADICTION
        else:
            # The phrasings use few words, so most pairs come from the dictionaries, alone or among those words.
            label = CONTRADICTION if chance.random() < 0.4 else PARAPHRASE
            first, second = chance.choice(chance.choice(self._antonyms if label == CONTRADICTION else self._synonyms))
            if chance.random() < 0.6:
                left, right = [], []
        return [first, *left[: MAX_WORDS - 1]], [second, *right[: MAX_WORDS - 1]], label
