import random

from askonce import Entry, KnowledgeBase, Settings
from soundness import assert_sound

TEXT = "refund refunds money back pro max can't happy dying ☆ c++ 星云盘 星云 雲盤 续订 续费 怎么 会员 vip"
CUSTOM = ["星云盘", "云盘", "pro max", "money back", "☆", "vip会员", "c++"]
SYNONYMS = [
    ["refund", "money back"],
    ["续费", "续订"],
    ["happiness", "die", "Refunded"],
    ["vip", "会员"],
    ["max", "pro"],
]


def opened(path, **options):
    tasks = []
    kb = KnowledgeBase(path, Settings(ranker="tfidf", **options), progress=lambda *report: tasks.append(report))
    kb.prepare()
    return kb, tasks


def test_any_change_of_words_leaves_the_index_as_if_it_were_built_anew(tmp_path):
    chooser, path = random.Random(1), tmp_path / "faq.db"

    def text():
        return "how " + chooser.choice(["", " "]).join(chooser.choices(TEXT.split(), k=4))

    with opened(path)[0] as kb:
        kb.put(Entry(text(), f"Write to us about {text()}.", (text(),)) for _ in range(150))
    for _ in range(4):
        with opened(path, custom_words=chooser.sample(CUSTOM, 3), synonyms=chooser.sample(SYNONYMS, 2))[0] as kb:
            assert_sound(path, kb.tokeniser)


def test_only_the_texts_that_have_the_words_are_indexed_again(tmp_path):
    with opened(tmp_path / "faq.db")[0] as kb:
        for question in ("How are refunds paid?", "Where is my parcel?", "星雲盤怎么用", "怎么登录"):
            kb.add(question, "A1")
    kb, tasks = opened(tmp_path / "faq.db", custom_words=["星云盘"], synonyms=[["reimburse", "refund"]])
    with kb:
        assert {total for task, _, total in tasks if task == "Re-indexing"} == {2}
        assert kb.ask("how is it reimbursed").candidates[0].entry.id == 1
