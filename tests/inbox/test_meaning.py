import random

import numpy as np

from askonce import KnowledgeBase, Settings
from askonce.inbox import Inbox
from askonce.inbox.meaning import SAME, Meanings, guard_of

SUBJECTS = [
    {"cant log in", "login is not working"},
    {"is there a student discount", "do students get a cheaper price"},
    {"登录不了", "无法登录账号"},
    {"支持支付宝吗", "能用支付宝付款吗"},
    {"how long does shipping take"},
    {"how do I change my username"},
    {"怎么退款"},
    {"怎么开发票"},
]


def grouped(kb, texts):
    inbox = Inbox(kb)
    for text in texts:
        inbox.record("g", text, asker=text)
    return sorted(sorted(group.examples) for group in inbox.cards("g", limit=100))


def test_the_model_groups_rewordings_and_nothing_else(hybrid_kb):
    assert grouped(hybrid_kb, sorted(set().union(*SUBJECTS))) == sorted(map(sorted, SUBJECTS))


def test_opposites_stay_apart(hybrid_kb):
    assert (
        len(grouped(hybrid_kb, ["how do I enable auto-renew on my plan", "how do I disable auto-renew on my plan"]))
        == 2
    )


def test_questions_recorded_without_the_model_are_compared_with_it_later(tmp_path, hybrid_kb):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as plain:
        grouped(plain, ["cant log in"])
        assert plain.model.status.state == "idle"
    assert grouped(hybrid_kb, ["login is not working"]) == [["cant log in", "login is not working"]]


def test_a_flood_of_one_question_is_one_group(hybrid_kb):
    texts = [
        f"{start} the server is down {end}" for start in ("", "hi", "guys", "hey", "ok") for end in ("", "again", "now")
    ]
    assert len(grouped(hybrid_kb, texts)) == 1


def test_grouping_by_blocks_matches_the_plain_rule(kb):
    rng = random.Random(1)
    words = [f"{a}{b}x" for a in "bcdfg" for b in "aeiou"]
    meanings = Meanings([kb.tokeniser.analyse(" ".join(rng.sample(words, 3))) for _ in range(600)])
    similarity, groups = meanings.points @ meanings.points.T, []
    for row in range(600):
        scores = [similarity[row, members].mean() for members in groups]
        if scores and max(scores) >= SAME:
            groups[int(np.argmax(scores))].append(row)
        else:
            groups.append([row])
    expected = [leader for _, leader in sorted((row, members[0]) for members in groups for row in members)]
    guard = guard_of(kb, "g")
    assert 20 < len(groups) < 500
    assert meanings.group(guard) == meanings.group(guard, expected[:300]) == expected
