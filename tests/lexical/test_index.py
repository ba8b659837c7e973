import math
import random
from collections import Counter

import numpy as np
import pytest

from askonce import SHARED, Entry, KnowledgeBase, Settings
from askonce.lexical import ceilings, index, weights
from askonce.ranking.memory import Memory
from askonce.text.tokeniser import function_terms

A, B, C = np.array([(1, 0, 1, 1, 0, 0, 0, 0), (0, 0, 0, 0, 0, 1, 1, 1), (0, 2, 2, 1, 0, 1, 0, 1)])
WORDS = ["the", "my", "how", "not", "card", "pay", "fee", "密码", "退款", *(f"w{chr(97 + n)}x" for n in range(26))]


def text_of(vector):
    return " ".join(f"w{chr(97 + place)}x" for place, count in enumerate(vector) for _ in range(count))


@pytest.mark.parametrize(("a", "b", "cosine", "squared"), [(A, B, 0, 6), (A, C, 0.522, 8), (B, C, 0.348, 10)])
def test_cosine_and_distance_of_count_vectors(tmp_path, a, b, cosine, squared):
    dot, norm_a, norm_b = np.array(a @ b), np.linalg.norm(a), np.linalg.norm(b)
    assert weights.similarity(dot, norm_a, norm_b, "cosine") == pytest.approx(cosine, abs=1e-3)
    assert weights.distance(dot, norm_a, norm_b) == pytest.approx(math.sqrt(squared))
    for metric, expected in (("cosine", cosine), ("euclidean", 1 - squared / (2 * a @ a))):
        with KnowledgeBase(tmp_path / metric, Settings(ranker="tfidf", weighting="count", metric=metric)) as kb:
            kb.add(text_of(b), "b")
            found = [candidate.evidence["words"] for candidate in kb.ask(text_of(a)).candidates]
        assert found == ([pytest.approx(max(expected, 0), abs=1e-3)] if cosine else [])


def plain_scan(message, phrasings, weighting, metric):
    """The formulas of docs/architecture.md, written out again with no index."""
    frequencies = Counter(term for phrasing in phrasings for term in phrasing)

    def weigh(counts):
        if weighting != "tfidf":
            return {term: count if weighting == "count" else 1 for term, count in counts.items()}
        vector = {}
        for term, count in counts.items():
            prior, padding = (0.65, 8) if term in function_terms() else (1, 1)
            rarity = 1 + math.log((len(phrasings) + 24) / (frequencies[term] + padding))
            vector[term] = (1 + math.log(count)) * prior * rarity
        return vector

    asked, scores = weigh(message), {}
    for row, stored in enumerate(map(weigh, phrasings)):
        if asked.keys() & stored.keys():
            terms = asked.keys() | stored.keys()
            a, b = ([vector.get(term, 0) for term in terms] for vector in (asked, stored))
            cosine = np.dot(a, b) / math.hypot(*a) / math.hypot(*b)
            scores[row] = cosine if metric == "cosine" else 1 - math.dist(a, b) ** 2 / (2 * math.hypot(*a) ** 2)
    return scores


@pytest.mark.parametrize(
    ("weighting", "metric"), [("tfidf", "cosine"), ("count", "cosine"), ("boolean", "cosine"), ("tfidf", "euclidean")]
)
def test_after_any_changes_the_index_scores_as_a_plain_scan_does(kb, monkeypatch, weighting, metric):
    # So that a collection this small takes the paths of a large one.
    monkeypatch.setattr(index, "_SUMMED", 4)
    monkeypatch.setattr(index, "_MARGIN", 0)
    monkeypatch.setattr(ceilings, "_BAND", 4)
    monkeypatch.setattr(ceilings, "_COMMON", 8)
    chooser, memory = random.Random(weighting + metric), Memory(Settings(weighting=weighting, metric=metric))

    def text():
        return " ".join(
            chooser.choices(WORDS, [1 / rank for rank in range(1, len(WORDS) + 1)], k=chooser.randint(1, 7))
        )

    kb.put([Entry(text(), "answer", (text(), text())) for _ in range(12)])
    for _ in range(50):
        for _ in range(chooser.randint(1, 3)):
            entry, action = chooser.choice(kb.entries()), chooser.choice(["add", "add", "edit", "remove", "undo"])
            if action == "remove":
                kb.remove(entry.id)
            elif action == "undo" and len(kb.changes()) > 1:
                kb.undo()
            else:
                kb.put([Entry(text(), "answer", (entry.question, text()), id=entry.id if action == "edit" else 0)])
        with kb.store.read() as db:
            (snapshot,) = memory.snapshots(db, [SHARED])
            stored = db.execute("SELECT entry_id, text FROM phrasings ORDER BY id").fetchall()
        assert snapshot.phrasings.entry_ids.tolist() == [entry_id for entry_id, _ in stored]
        phrasings = [Counter(kb.tokeniser.analyse(phrasing).terms) for _, phrasing in stored]
        for limit in (1, 4, 1000):
            message = Counter(kb.tokeniser.analyse(f"{text()} {chooser.choice(['unseen', 'please', ''])}").terms)
            expected, found = (
                plain_scan(message, phrasings, weighting, metric),
                snapshot.phrasings.words.top(message, limit),
            )
            assert list(found.values()) == pytest.approx(
                sorted(expected.values(), reverse=True)[:limit], rel=1e-5, abs=1e-5
            )
            assert found == pytest.approx({row: expected[row] for row in found}, rel=1e-5, abs=1e-5)
            assert snapshot.phrasings.words.count_sharing(message) == len(expected)


@pytest.mark.parametrize("weighting", ["tfidf", "count", "boolean"])
def test_a_large_index_finds_the_exact_top_for_short_long_and_repetitive_messages(kb, weighting):
    chooser, words = random.Random(weighting), [f"{a}{b}x" for a in "bcdfghjklmnpqrstvwz" for b in "abcdefghijklmnopqr"]

    def text(length):
        return " ".join(chooser.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=length))

    texts = [text(chooser.choice([1, 3, 8, 8, 8, 120])) for _ in range(2_100)]
    kb.put([Entry(question, "answer") for question in texts])
    with kb.store.read() as db:
        (snapshot,) = Memory(Settings(weighting=weighting)).snapshots(db, [SHARED])
    phrasings = [Counter(kb.tokeniser.analyse(question).terms) for question in texts]
    for asked in (*(text(length) for length in (1, 2, 8, 8, 30, 600)), max(texts, key=len), f"{words[-1]} " * 300):
        message = Counter(kb.tokeniser.analyse(asked).terms)
        expected = sorted(plain_scan(message, phrasings, weighting, "cosine").values(), reverse=True)[:4]
        assert list(snapshot.phrasings.words.top(message, 4).values()) == pytest.approx(expected, abs=1e-5)


def test_a_phrasing_that_has_lost_its_only_word_matches_nothing(tmp_path):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf", custom_words=["☆"])) as kb:
        kb.add("How do I earn stars?", "By posting", phrasings=["☆"])
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        assert [(found.phrasing, found.suggested) for found in kb.ask("earn stars").candidates] == [
            ("How do I earn stars?", True)
        ]
