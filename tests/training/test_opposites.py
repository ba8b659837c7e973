import json
import random

import numpy as np
import pytest
from training.opposites import ablate, sources, train
from training.opposites.corpus import Corpus, Paraphrase
from training.opposites.network import Batch, Network

from askonce.conflicts.cwe import CONTRADICTION, PARAPHRASE, Cwe
from askonce.semantic.encoder import unit


def test_the_gradients_match_finite_differences():
    generator = np.random.default_rng(1)
    network = Network(generator.standard_normal((7, 5)), 4, 3, generator)
    network.offsets += generator.standard_normal(network.offsets.shape) / 3
    examples = [([0, 1], [2], CONTRADICTION), ([3], [4, 5, 0], PARAPHRASE), ([6], [1], CONTRADICTION)]
    batch = Batch.of(examples + [(left, right, 1 - label) for left, right, label in examples[:1]])
    rows = np.concatenate([batch.left, batch.right])
    kept = (np.arange(len(rows)) % 3 > 0).astype(float)
    _, gradients, by_offset = network.gradients(batch, kept)
    gradients["offsets"] = np.zeros_like(network.offsets)
    np.add.at(gradients["offsets"], rows, by_offset)

    for name, values in {**network.parameters, "offsets": network.offsets}.items():
        measured = np.zeros_like(values)
        for place in np.ndindex(values.shape):
            for step in (1e-6, -1e-6):
                values[place] += step
                measured[place] += network.gradients(batch, kept)[0] / (2 * step)
                values[place] -= step
        assert gradients[name] == pytest.approx(measured, abs=1e-6), name
        assert measured.any() or name == "output_bias"


def test_an_example_that_leads_by_the_margin_changes_nothing():
    generator = np.random.default_rng(1)
    network = Network(generator.standard_normal((2, 5)), 4, 3, generator)
    network.parameters["output_bias"][CONTRADICTION] = 50
    loss, gradients, _ = network.gradients(Batch.of([([0], [1], CONTRADICTION)]), np.ones(2))
    assert loss == 0
    assert not any(gradient.any() for gradient in gradients.values())


def test_an_example_is_a_contradiction_exactly_when_it_holds_antonyms():
    phrases = [([2], [3], [0]), ([0], [1], [])]
    corpus = Corpus(phrases, [[(0, 1)]], [[(4, 5)]], random.Random(1))
    drawn = [corpus.draw() for _ in range(200)]
    assert all((label == CONTRADICTION) == (0 in left and 1 in right) for left, right, label in drawn)
    assert {label for _, _, label in drawn} == {CONTRADICTION, PARAPHRASE}


def test_training_is_repeatable_and_reaches_words_that_it_never_saw(monkeypatch, tmp_path):
    # Made-up words: a topic's vector, plus or minus one small step that all topics share.
    generator = np.random.default_rng(2)
    topics, step = generator.standard_normal((60, 16)), generator.standard_normal(16) / 3
    vectors = {
        f"t{topic:02}{name}": topics[topic] + side * step + generator.standard_normal(16) / 20
        for topic in range(60)
        for name, side in (("a", 1), ("b", 1), ("y", -1), ("z", -1))
    }
    relations = sources.Relations(
        *(
            [(f"t{topic:02}{a}", f"t{topic:02}{b}") for topic in range(60) for a, b in ends]
            for ends in (["ay", "bz"], ["ab", "yz"])
        )
    )
    phrases = [Paraphrase([first], [second], []) for first, second in relations.synonyms]
    material = train.Material([*vectors], unit(np.array([*vectors.values()])), relations, relations, phrases, phrases)
    for name, value in {"STEPS": 500, "RATE": 0.02, "BATCH": 32, "NEIGHBOURS": 2, "WIDTH": 16, "UNITS": 8}.items():
        monkeypatch.setattr(train, name, value)

    first, second = (train.fit(material, lambda word: word >= "t50") for _ in range(2))
    assert np.array_equal(first.table, second.table)
    first.save(tmp_path / "cwe.npz")
    model = Cwe.load(tmp_path / "cwe.npz")
    assert np.mean([model.judge([a], [b]).lead > 0 for a, b in relations.antonyms[-20:]]) >= 0.9
    assert np.mean([model.judge([a], [b]).lead < 0 for a, b in relations.synonyms[-20:]]) >= 0.9


def test_the_ablation_shows_what_each_part_finds(tmp_path):
    question = "how do I {} the garden gnome statue"
    (tmp_path / "faq.jsonl").write_text(json.dumps({"question": question.format("frobnicate"), "answer": "A"}))
    (tmp_path / "queries.jsonl").write_text(json.dumps({"text": question.format("unfrobnicate"), "answer": None}))
    (outcome,) = ablate.outcomes(tmp_path, "tfidf")
    found = {guard for guard, result in outcome.results.items() if result.candidates[0].conflict}
    assert found == {"lists alone", "both"}
