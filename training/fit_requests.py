"""Fits the cheap first step that tells requests from talk, and reports on the FAQs that are kept out of training.

usage: python -m training.fit_requests DATA_FOLDER
"""

import random
import sys
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from askonce.text.normalise import HAN
from askonce.text.requests import BUCKETS, MAY_ASK_FROM, REQUEST_FROM, WEIGHTS, buckets_of
from training import corpus

_RIDGE = 0.25
_PEOPLE = 3_000  # banking77's questions, which are all requests that people wrote
_POLITE = 2_000  # requests that are repeated with thanks, which the written ones lack
_THANKS = ("thanks but {}", "thx, but still {}", "{} thanks", "{}, thank you", "{} thanks in advance")
_CHINESE_THANKS = ("谢谢，还是{}", "谢谢，那{}", "{} 谢谢", "{}，感谢", "{} 先谢了")


def features(texts: list[str]) -> sparse.csr_array:
    rows = [buckets_of(text).astype(np.int64) for text in texts]
    sizes = np.array([len(row) for row in rows])
    starts = np.concatenate([[0], sizes.cumsum()])
    grams = sparse.csr_array(((sizes**-0.5).repeat(sizes), np.concatenate(rows), starts), (len(rows), BUCKETS))
    return sparse.hstack([grams, np.ones((len(rows), 1))], format="csr")


def fit(labelled: list[tuple[str, bool]]) -> np.ndarray:
    matrix, asks = features([text for text, _ in labelled]), np.array([asks for _, asks in labelled])
    balance = np.where(asks, 0.5 / asks.mean(), 0.5 / (1 - asks.mean()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        value = balance @ (np.logaddexp(0, odds) - asks * odds) + _RIDGE * weights @ weights / 2
        return value, matrix.T @ (balance * (special.expit(odds) - asks)) + _RIDGE * weights

    return optimize.minimize(loss, np.zeros(BUCKETS + 1), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def main(data: Path) -> None:
    chooser = random.Random(0)
    banking = [text for phrasings in corpus.intents(data)["banking77"] for text in phrasings]
    people = [(text, True) for text in chooser.sample(banking, _PEOPLE)]
    labelled = corpus.labelled_by_asking(data, chooser) + people + corpus.second_person() * 2
    requests = chooser.sample([text for text, asks in labelled if asks], _POLITE)
    polite = [chooser.choice(_CHINESE_THANKS if HAN.search(text) else _THANKS).format(text) for text in requests]
    weights = fit(labelled + [(text, True) for text in polite])
    np.save(WEIGHTS, weights.astype(np.float16))

    faqs = [faq for faq in corpus.written_faqs() if faq.held_out]
    kinds = {
        "answerable": [text for faq in faqs for topic in faq.topics for text in topic.answered],
        "remarks": [text for faq in faqs for topic in faq.topics for text in topic.remarks],
        "chatter": [text for faq in faqs for text in faq.chatter],
    }
    for kind, texts in kinds.items():
        odds = features(texts) @ weights
        print(
            f"{kind:12} may ask {np.mean(odds >= MAY_ASK_FROM):.1%}, is a request {np.mean(odds >= REQUEST_FROM):.1%}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
