"""Word vectors, synonyms and topics, from plain text with planted themes."""

import random
from dataclasses import replace
from itertools import product
from typing import get_args

import numpy as np
import pytest

from askonce import KnowledgeBase, Settings
from askonce.history import learning
from askonce.history.learning import learn
from askonce.history.options import Architecture, LearnOptions, Objective
from askonce.history.word2vec import train
from askonce.inbox import Inbox
from askonce.semantic.word_vectors import WordVectors, stored_version

THEMES = [
    ["invoice", "receipt", "billing", "tax", "vat", "payment", "bank", "card", "refund", "price"],
    ["parcel", "courier", "delivery", "customs", "address", "tracking", "warehouse", "box", "stamp", "truck"],
    ["password", "login", "token", "email", "captcha", "session", "browser", "cookie", "phone", "profile"],
]
TWINS = {
    "my {} overheats beside the cpu socket": ["motherboard", "motherboard", "mobo"],
    "the {} panics during early boot": ["kernel"] * 12 + ["kernal"],
    "we {} nightly backups from cron": ["enable", "enable", "disable"],
    "latest {} renders fonts blurry after zooming": ["firefox", "firefox", "safari"],
    "今天 {} 节点 速度 稳定": ["代理", "代理", "梯子"],
}


@pytest.fixture(scope="module")
def lines():
    rng = random.Random(1)
    questions = [f"how about {' '.join(rng.sample(theme, 4))}?" for theme in [THEMES[0], *THEMES] * 100]
    return questions + [frame.format(word) for frame, words in TWINS.items() for word in (words * 40)[:117]]


@pytest.fixture(scope="module")
def taught(tmp_path_factory, lines):
    path = tmp_path_factory.mktemp("taught") / "chat.txt"
    path.write_text("\n".join(lines), "utf-8")
    with KnowledgeBase(path.with_name("faq.db"), Settings(ranker="tfidf")) as kb, pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "MIN_TEXT", 1_000)
        parcels = [line for line in lines if set(line.split()) & set(THEMES[1])]
        kb.add(parcels[0], "See the tracking page.", phrasings=parcels[1:], collection="g")
        yield kb, path, learn(kb, path, LearnOptions(topics=3), collection="g")


def stored(kb, collection="g"):
    with kb.store.read() as db:
        version = stored_version(db, collection)
        return version, version and WordVectors.load(db, version)


@pytest.mark.parametrize(("architecture", "objective"), list(product(get_args(Architecture), get_args(Objective))))
def test_each_variant_puts_a_themes_words_together(lines, architecture, objective):
    sentences = [line.rstrip("?").split() for line in lines]
    vectors = train(sentences, LearnOptions(architecture=architecture, objective=objective)).for_sentences()
    halves = np.array([[vectors.of_terms(half) for half in (theme[:5], theme[5:])] for theme in THEMES])
    assert (halves[:, 0] @ halves[:, 1].T).argmax(axis=1).tolist() == [0, 1, 2]


def test_vectors_are_stored_with_their_collection(taught):
    kb, _, learnt = taught
    vectors = stored(kb)[1]
    assert (len(vectors), stored(kb, "shared")[0]) == (learnt.terms, None)
    total = vectors.get("tax") + vectors.get("bank")
    assert vectors.sentence(kb.tokeniser.analyse("Tax xyzzy banks")) == pytest.approx(
        total / np.linalg.norm(total), abs=1e-6
    )
    assert not vectors.sentence(kb.tokeniser.analyse("xyzzy")).any()


def test_the_same_seed_gives_the_same_under_a_new_version(taught):
    kb, path, learnt = taught
    version, before = stored(kb)
    assert learn(kb, path, LearnOptions(topics=3), collection="g") == learnt
    assert stored(kb)[0] != version
    assert (stored(kb)[1].get("tax") == before.get("tax")).all()


def test_jargon_and_misspellings_are_proposed_and_opposites_and_look_alikes_are_not(taught):
    kb, _, _ = taught
    proposed = {(card.question, card.proposal) for card in Inbox(kb).cards("g", limit=99)}
    assert {("mobo", "motherboard"), ("kernal", "kernel"), ("梯子", "代理")} <= proposed
    assert not {"enable", "disable", "firefox", "safari"} & {word for pair in proposed for word in pair}
    assert kb.lessons.pairs("synonym", collection="g") == []


def test_a_nickname_is_not_proposed_as_a_synonym(kb, chat, lines):
    lines = [line.replace("mobo", "sam") for line in lines]
    for number, line in enumerate(lines):
        chat.say(["Samuel Ortiz", "Bea", "Cyd", "Dov", "Eli", "Flo", "Gus"][number % 7], line)
    proposed = {(pair.wordings[0], pair.answer) for pair in learn(kb, chat.save(), LearnOptions(topics=3)).synonyms}
    assert ("kernal", "kernel") in proposed
    assert "sam" not in {word for pair in proposed for word in pair}


def test_topics_give_each_themes_words_share_and_coverage(taught, lines, tmp_path):
    (path := tmp_path / "questions.txt").write_text("\n".join(line for line in lines if line.endswith("?")), "utf-8")
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        kb.put(replace(entry, id=0) for entry in taught[0].entries(collection="g"))
        topics = learn(kb, path, LearnOptions(topics=3)).topics
    billing, parcels, logins = (next(t for t in topics if set(t.words) <= set(theme)) for theme in THEMES)
    assert [topic.share for topic in (billing, parcels, logins)] == pytest.approx([0.5, 0.25, 0.25], abs=0.02)
    assert [topic.covered for topic in (billing, parcels, logins)] == [0, 1, 0]
    assert all(set(example.rstrip("?").split()[2:]) <= set(THEMES[0]) for example in billing.examples)


@pytest.mark.parametrize("text", ["hi", "refund?", "???", "refund?\nrefund?", "a b\na b"])
def test_next_to_no_text_is_no_error_and_stores_no_vectors(kb, tmp_path, text):
    (tmp_path / "chat.txt").write_text(text)
    learnt = learn(kb, tmp_path / "chat.txt", LearnOptions())
    assert (learnt.messages, learnt.drafts, learnt.synonyms) == (len(text.splitlines()), [], [])
    assert stored(kb, "shared")[0] is None
