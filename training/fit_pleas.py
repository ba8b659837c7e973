"""Fits the models that tell a request for a person, or a complaint, from other messages.

usage: python -m training.fit_pleas DATA_FOLDER
"""

import random
import sys
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from askonce import Settings
from askonce.semantic.cache import load_encoder
from askonce.semantic.embedding import Embedder
from askonce.text.normalise import HAN
from askonce_bot.desk.pleas import WEIGHTS, vector_of
from training import corpus
from training.fit_requests import features

_GRAMS_RIDGE, _VECTOR_RIDGE = 0.03, 0.05
_ORDINARY, _ENCODED = 30_000, 3_000  # other messages, for each of the two models
_WRITTEN_WEIGHT = 4.0  # of a line of pleas.txt, against an ordinary message
_FRAMES = ("{}!!", "{}?", "hi, {}", "{} please", "ok {} now", "{}, thanks", "hello? {}", "look, {}.")
_CHINESE_FRAMES = ("{}！！", "{}？", "你好，{}", "{}啊", "{}吧", "{}，谢谢", "喂 {}", "{}。")


def written(chooser: random.Random) -> list[tuple[str, str]]:
    """Each text with its mark, as it stands and in two everyday frames."""
    lines = Path(__file__).with_name("pleas.txt").read_text("utf-8").splitlines()[1:]
    marked = [(text, line[0]) for line in lines for text in line[2:].split(" | ")]
    return marked + [
        (frame.format(text), mark)
        for text, mark in marked
        for frame in chooser.sample(_CHINESE_FRAMES if HAN.search(text) else _FRAMES, 2)
    ]


def ordinary(data: Path, chooser: random.Random) -> list[tuple[str, str]]:
    """Messages of the written FAQs and of a real help channel, and people's questions."""
    talk = [text for text, _ in corpus.labelled_by_asking(data, chooser)]
    questions = [text for source in corpus.intents(data).values() for intent in source for text in intent]
    return [(text, "") for text in chooser.sample(talk + chooser.sample(questions, len(talk) // 3), _ORDINARY)]


def fit(matrix, marks: np.ndarray, wanted: str, ridge: float) -> np.ndarray:
    """A complaint counts neither way for the model that looks for requests alone."""
    is_wanted = np.isin(marks, list(wanted))
    counts = np.where(marks == "", 1.0, _WRITTEN_WEIGHT) * (is_wanted | (marks != "C"))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        value = counts @ (np.logaddexp(0, odds) - is_wanted * odds) + ridge * weights @ weights / 2
        return value, matrix.T @ (counts * (special.expit(odds) - is_wanted)) + ridge * weights

    start = np.zeros(matrix.shape[1])
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x


def main(data: Path) -> None:
    chooser, embedder = random.Random(0), Embedder(load_encoder(Settings().model))
    ours = written(chooser)
    texts, marks = map(np.array, zip(*ours, *ordinary(data, chooser), strict=True))
    encoded = np.r_[: len(ours) // 3, len(ours) : len(ours) + _ENCODED]
    grams: sparse.csr_array = features(list(texts))
    vectors = np.array([vector_of(embedder, text) for text in texts[encoded]])
    weights = {}
    for plea, wanted in (("person", "P"), ("any", "PC")):
        weights[f"{plea}_grams"] = fit(grams, marks, wanted, _GRAMS_RIDGE).round(1)  # Rounded, they compress well.
        weights[f"{plea}_vector"] = fit(vectors, marks[encoded], wanted, _VECTOR_RIDGE)
    np.savez_compressed(WEIGHTS, **{name: each.astype(np.float16) for name, each in weights.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
