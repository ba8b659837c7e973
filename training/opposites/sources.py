"""Reads the data that the weights may be made from: the two wordnets, phrasings.tsv and the guard's own lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from askonce.conflicts.lexicon import scales
from askonce.text.normalise import normalise
from askonce.text.segmenter import segment
from askonce.text.tokeniser import is_han

WordPair = tuple[str, str]

_PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_ENGLISH = re.compile(r"[a-z]{2,18}(?: (?:on|off|in|out|up|down|back|away))?")
_LONGEST_CHINESE = 3  # characters; longer lemmas are phrases that the segmenter would cut
_LARGEST_SHIFT = 40  # Debian's corrections move a synset, which is named by its place in the file, by a few bytes
_COMMON_SENSES = 2  # WordNet lists a word's senses by frequency, and the rare ones make odd synonyms


@dataclass(frozen=True)
class Relations:
    antonyms: list[WordPair]
    synonyms: list[WordPair]


def rows(path: Path) -> Iterator[list[str]]:
    return (line.split("\t") for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#"))


def is_word(word: str) -> bool:
    return len(word) <= _LONGEST_CHINESE if is_han(word) else _ENGLISH.fullmatch(word) is not None


def intents(data: Path) -> list[list[str]]:
    """Groups of phrasings that ask the same."""
    groups = defaultdict(list)
    for source, intent, text in rows(data / "phrasings.tsv"):
        groups[source, intent].append(text)
    return list(groups.values())


def listed() -> Relations:
    sides = [[[word.replace("_", " ") for word in side] for side in (plus, minus)] for _, _, plus, minus in scales()]
    synonyms = _pairs(pair for scale in sides for side in scale for pair in combinations(side, 2))
    antonyms = _pairs(pair for plus, minus in sides for pair in product(plus, minus))
    return Relations(antonyms, synonyms)


def wordnets(data: Path, wordnet: Path) -> tuple[Relations, set[str]]:
    """The relations, and the words in common use."""
    synsets = _english_synsets(wordnet)
    for synset, _, lemma in rows(data / "lexicons/wn-data-cmn.tab"):
        # "+" joins a grammatical ending to the word.
        if is_han(word := normalise(lemma.partition("+")[0])) and segment(word) == [word] and is_word(word):
            offset, _, letter = synset.partition("-")
            moved = ((letter, int(offset) + shift) for shift in range(_LARGEST_SHIFT))
            synsets[next((key for key in moved if key in synsets), (letter, int(offset)))].append(word)
    antonyms = _pairs(
        (normalise(first), normalise(second))
        for name in ("antonyms_en.tsv", "antonyms_zh_derived.tsv")
        for first, second, _ in rows(data / "lexicons" / name)
    )
    synonyms = _pairs(pair for words in synsets.values() for pair in combinations(words, 2))
    words = {word for words in synsets.values() for word in words} | {word for pair in antonyms for word in pair}
    return Relations(antonyms, sorted(set(synonyms) - set(antonyms))), words


def _english_synsets(wordnet: Path) -> dict[tuple[str, int], list[str]]:
    """Every verb, and the other words that WordNet's tagged texts hold."""
    synsets = defaultdict(list)
    for name, letter in _PARTS_OF_SPEECH.items():
        for line in (wordnet / f"index.{name}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                lemma, _, senses, *fields = line.split()
                tagged, *offsets = fields[-int(senses) - 1 :]
                if is_word(word := lemma.replace("_", " ")) and (name == "verb" or int(tagged)):
                    for offset in offsets[:_COMMON_SENSES]:
                        synsets[letter, int(offset)].append(word)
    return synsets


def _pairs(pairs: Iterable[WordPair]) -> list[WordPair]:
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1] and all(map(is_word, pair))})
