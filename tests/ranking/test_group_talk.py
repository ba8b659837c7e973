"""What members of a support group really type, put to the real model."""

import json
from statistics import mean

import pytest

from askonce import Entry, KnowledgeBase
from askonce.evaluation.measures import Outcome, measure
from training import corpus

FAQ = {
    "How do I reset the GUI password?": "Stop the program, and start it once with --gui-password and a new one.",
    "Where are the Syncthing logs?": "In the configuration folder, as syncthing.log. The GUI shows the last lines too.",
    "Why is the sync so slow?": "Check whether the devices connect through a relay. A direct connection is faster.",
    "How do I pay?": "By card, through Stripe, or by bank transfer.",
    "The folder stopped": (
        "This protects your files when a disk is not mounted. The log then says: folder marker missing, this indicates "
        "potential data loss. Mount the disk and rescan. If you removed the files on purpose, make .stfolder again. "
        "Nothing is deleted on the other devices in the meantime."
    ),
    "不打开客户端无法使用网络": "客户端异常退出后系统代理没有恢复，请在系统设置里手动关闭代理。",
    "静默启动失效": "删除旧的开机启动项，再重新勾选一次。",
    "无法启动/不显示界面/闪退/只有托盘图标": "请安装 WebView2 运行库，然后重启电脑。",
}


@pytest.fixture(scope="module")
def group(tmp_path_factory, encoder):
    with KnowledgeBase(tmp_path_factory.mktemp("group") / "faq.db", encoder=encoder) as kb:
        kb.put(Entry(*entry) for entry in FAQ.items())
        kb.prepare()
        yield kb


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("sync super slow", "Why is the sync so slow?"),
        ("синхронизация очень медленная", "Why is the sync so slow?"),
        ("la sincronización va muy lenta", "Why is the sync so slow?"),
        ("只有托盘图标", "无法启动/不显示界面/闪退/只有托盘图标"),
        ("folder marker missing, this indicates potential data loss", "The folder stopped"),
    ],
)
def test_a_symptom_or_a_pasted_error_is_answered_when_overheard(group, message, question):
    result = group.ask(message, overheard=True)
    assert (result.decision, result.candidates[0].entry.question) == ("answer", question)


@pytest.mark.parametrize("ranker", ["hybrid", "tfidf"])
def test_a_name_that_only_an_answer_has_finds_it(group, ranker):
    best = group.ask("Stripe", ranker=ranker).candidates[0]
    assert (best.entry.question, best.suggested, list(best.terms)) == ("How do I pay?", True, ["stripe"])


@pytest.mark.parametrize("overheard", [True, False])
@pytest.mark.parametrize(
    "message",
    [
        "打开客户端后无法使用网络",
        "怎么设置静默启动",
        "How do I set a GUI password?",
        "If you forgot your GUI password, reset it with --gui-password",
        "did you check the syncthing logs?",
    ],
)
def test_advice_and_another_need_on_the_same_subject_are_not_answered(group, message, overheard):
    assert group.ask(message, overheard=overheard).decision != "answer"


def test_a_rewording_of_an_entry_that_says_you_is_not_taken_for_a_helpers_words(hybrid_kb):
    hybrid_kb.add("Do you have a Discord server?", "Yes, the link is on our home page.")
    hybrid_kb.add("You have been signed out", "It happens when you change your password. Sign in again.")
    for message, entry_id in (("do you guys have a discord server?", 1), ('it says "You have been signed out"', 2)):
        result = hybrid_kb.ask(message, overheard=True)
        assert (result.decision, result.candidates[0].entry.id) == ("answer", entry_id)


def test_overheard_confidence_includes_the_chance_that_the_message_asks(group):
    addressed, overheard = (group.ask("sync is slow here too", overheard=each) for each in (False, True))
    assert 0 < overheard.asking < 0.99
    assert overheard.confidence == pytest.approx(addressed.confidence * overheard.asking)


def test_plain_chatter_does_not_reach_the_model(group):
    result = group.ask("haha good morning all, lovely day", overheard=True)
    assert (result.decision, result.stages, result.on_subject) == ("silent", {}, False)


def test_the_subject_is_told_from_other_talk(demo):
    assert demo.ask("can the sync skip big files").on_subject
    assert not demo.ask("does anyone know a good pizza place near the station").on_subject
    assert not demo.ask("老张是不是要离职了？").on_subject


def test_the_verifier_runs_only_for_entries_that_could_be_shown(group):
    assert group.ask("why is syncing so slow").stages["verified"] == 1
    far = group.ask("which is the tallest mountain in peru").stages
    assert far["verified"] < far["candidates"]


def test_the_command_line_overhears_too(kb, askonce):
    kb.add("Where are the logs?", "In the configuration folder.")
    for message, decision in (("where are the logs at", "answer"), ("just check the logs, you will see", "silent")):
        assert json.loads(askonce("ask", message, "--overheard", "--json").stdout)["decision"] == decision


def test_quality_on_faqs_that_were_kept_out_of_training(tmp_path, encoder):
    """The messages are model-labelled, and the near misses are written to mislead. The floors are a little under
    what the shipped weights reach."""
    outcomes, bothered = [], []
    for at, faq in enumerate([faq for faq in corpus.written_faqs() if faq.held_out][::6]):
        with KnowledgeBase(tmp_path / f"{at}.db", encoder=encoder) as kb:
            kb.put(Entry(topic.question, topic.answer) for topic in faq.topics)
            kb.prepare()
            asked = [(text, topic.answer) for topic in faq.topics for text in topic.answered]
            asked += [(text, None) for topic in faq.topics for text in topic.near_misses[:1]]
            for text, answer in asked + [(text, None) for text in faq.uncovered]:
                result = kb.ask(text, overheard=True)
                right = bool(result.candidates) and result.candidates[0].entry.answer == answer
                outcomes.append(Outcome(answer is not None, right, result.confidence, result.decision == "answer"))
            talk = faq.chatter + [topic.remarks[0] for topic in faq.topics]
            bothered += [kb.ask(text, overheard=True).decision != "silent" for text in talk]
    figures = measure(outcomes)
    assert figures.top1 >= 78 and figures.answered >= 34 and figures.precision >= 89, figures
    assert mean(bothered) <= 0.14
