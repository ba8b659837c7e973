"""Rebuilds the guard's CWE weights: python -m training.opposites.train DATA_FOLDER"""

import argparse
import random
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from askonce.conflicts.cwe import WEIGHTS, Cwe, Floats
from askonce.semantic.cache import load_encoder
from askonce.semantic.encoder import quantise, unit
from askonce.settings import FORMER_MODEL
from training.opposites import sources
from training.opposites.corpus import Corpus, Paraphrase, RowPair, paraphrases
from training.opposites.network import Adam, Batch, Network
from training.opposites.sources import Relations, WordPair

SEED = 2017
WIDTH, UNITS = 64, 64
STEPS, BATCH = 16_000, 256
RATE, DECAY, OFFSET_RATE = 0.003, 0.2, 10.0
NEIGHBOURS = 8
FALSE_ALARMS = 0.005  # the share of unseen paraphrases that may score as contradictions


@dataclass(frozen=True)
class Material:
    words: list[str]  # sorted as UTF-8
    vectors: Floats
    listed: Relations
    wordnet: Relations
    paraphrases: list[Paraphrase]
    unseen_paraphrases: list[Paraphrase]  # of other intents, to set the threshold by


def gather(data: Path, wordnet_folder: Path) -> Material:
    listed, (wordnet, words) = sources.listed(), sources.wordnets(data, wordnet_folder)
    intents = sources.intents(data)
    unseen = paraphrases(intents[::5], random.Random(SEED))
    del intents[::5]
    seen = paraphrases(intents, random.Random(SEED))
    words |= {word for pair in listed.antonyms for word in pair}
    words |= {word for pair in seen + unseen for word in pair.left + pair.right if sources.is_word(word)}
    ordered = sorted(words, key=str.encode)
    return Material(
        ordered, _centred(ordered, load_encoder(FORMER_MODEL).encode(ordered)), listed, wordnet, seen, unseen
    )


def _centred(words: list[str], vectors: Floats) -> Floats:
    """The encoder's vectors share one direction for each language, which says nothing of meaning."""
    english = np.array([word.isascii() for word in words])
    for language in (english, ~english):
        vectors[language] -= vectors[language].mean(axis=0)
    return unit(vectors)


def fit(material: Material, is_held_out: Callable[[str], bool]) -> Cwe:
    words = np.array([word.encode() for word in material.words])
    corpus, generator = _corpus(material, is_held_out), np.random.default_rng(SEED)
    network = Network(material.vectors * np.float32(np.sqrt(material.vectors.shape[1])), WIDTH, UNITS, generator)
    adam = Adam(network.parameters, DECAY)
    for step in range(STEPS):
        batch = Batch.of([corpus.draw() for _ in range(BATCH)])
        kept = (generator.random(2 * len(batch.left)) < 0.5).astype(np.float32)
        _, gradients, by_offset = network.gradients(batch, kept)
        remaining = 1 - step / STEPS
        adam.step(gradients, RATE * remaining)
        np.subtract.at(network.offsets, np.concatenate([batch.left, batch.right]), OFFSET_RATE * remaining * by_offset)
    model = Cwe(words, *quantise(network.table()), network.layers, 0.0)
    return replace(model, threshold=_threshold(model, material))


def _corpus(material: Material, is_held_out: Callable[[str], bool]) -> Corpus:
    row = {word: number for number, word in enumerate(material.words) if not is_held_out(word)}

    def rows(pairs: Sequence[WordPair]) -> list[RowPair]:
        return [(row[first], row[second]) for first, second in pairs if first in row and second in row]

    def phrase(words: list[str]) -> list[int]:
        return [row[word] for word in words if word in row]

    english = [pair for pair in material.wordnet.antonyms if pair[0].isascii()]
    antonyms = [rows(material.listed.antonyms), rows(material.wordnet.antonyms), rows(english)]
    synonyms = [rows(material.listed.synonyms), rows(material.wordnet.synonyms)]
    unopposed = _neighbours(material.vectors, antonyms, synonyms, sorted(row.values()))
    phrases = [(phrase(pair.left), phrase(pair.right), phrase(pair.shared)) for pair in material.paraphrases]
    return Corpus(phrases, antonyms, [*synonyms, unopposed], random.Random(SEED))


def _neighbours(
    vectors: Floats, antonyms: list[list[RowPair]], synonyms: list[list[RowPair]], usable: list[int]
) -> list[RowPair]:
    """Each word that has an antonym, with words near it that are none. Without them, nearness would mean opposition."""
    opposed = {pair for pairs in antonyms for a, b in pairs for pair in ((a, b), (b, a))}
    words, others, found = sorted({word for word, _ in opposed}), vectors[usable].T, []
    for start in range(0, len(words), 512):
        block = words[start : start + 512]
        nearest = np.argpartition(-(vectors[block] @ others), NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        found += [(word, usable[other]) for word, near in zip(block, nearest, strict=True) for other in sorted(near)]
    return [pair for pair in found if pair not in opposed and pair[0] != pair[1]]


def _threshold(model: Cwe, material: Material) -> float:
    opposed = set(material.listed.antonyms)
    verdicts = [
        model.judge(pair.left, pair.right)
        for pair in material.unseen_paraphrases
        if opposed.isdisjoint((min(a, b), max(a, b)) for a in pair.left for b in pair.right)
    ]
    return float(np.quantile([verdict.lead for verdict in verdicts if verdict], 1 - FALSE_ALARMS))


def is_held_out(word: str) -> bool:
    return zlib.crc32(word.encode()) % 10 == 0


def report(model: Cwe, material: Material) -> None:
    """Tells antonyms from synonyms, in pairs with a word that training never saw. Guessing scores 50."""
    vectors = dict(zip(material.words, material.vectors, strict=True))

    def scores(pairs: Sequence[WordPair], english: bool) -> tuple[Floats, Floats]:
        tested = [(a, b) for a, b in pairs if a.isascii() == b.isascii() == english and any(map(is_held_out, (a, b)))]
        leads = [verdict.lead for a, b in tested if (verdict := model.judge([a], [b]))]
        return np.array(leads), np.array([vectors[a] @ vectors[b] for a, b in tested])

    print("| Pairs | Antonyms | Synonyms | Starting vectors | CWE | Antonyms past the threshold | Synonyms past it |")
    for name, relations in (("WordNet", material.wordnet), ("The lists", material.listed)):
        for english, language in ((True, "English"), (False, "Chinese")):
            (against, far), (alike, near) = scores(relations.antonyms, english), scores(relations.synonyms, english)
            # The starting vectors get the cosine cut-off, and its direction, that suit these very pairs best.
            start = max(50 + 50 * abs((far < cut).mean() - (near < cut).mean()) for cut in np.linspace(-1, 1, 201))
            trained = 50 * ((against > 0).mean() + (alike <= 0).mean())
            caught, alarms = (100 * (leads > model.threshold).mean() for leads in (against, alike))
            figures = " | ".join(f"{figure:.1f}" for figure in (start, trained, caught, alarms))
            print(f"| {name}, {language} | {len(against):,} | {len(alike):,} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds phrasings.tsv and lexicons/")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's index files")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    for needed in (arguments.data / "phrasings.tsv", arguments.data / "lexicons", arguments.wordnet / "index.verb"):
        if not needed.exists():
            parser.error(f"{needed} is missing. Name the data folder, and install Debian's wordnet-base.")
    material = gather(arguments.data, arguments.wordnet)
    report(fit(material, is_held_out), material)
    model = fit(material, lambda word: False)
    model.save(arguments.output)
    print(f"Wrote {arguments.output}: {len(model.words):,} words, threshold {model.threshold:.2f}.")


if __name__ == "__main__":
    main()
