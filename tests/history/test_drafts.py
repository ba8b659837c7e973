import threading

import pytest

from askonce import KnowledgeBase
from askonce.history.conversations import find_questions
from askonce.history.drafts import Drafter
from askonce.history.learning import learn
from askonce.history.loading import read_history
from askonce.history.options import LearnOptions
from askonce.history.side_work import SideWork
from askonce.inbox import Inbox
from askonce.inbox.meaning import guard_of
from askonce.progress import no_progress
from askonce.semantic.word_vectors import WordVectors, stored_version
from toy import ToyEncoder

INVOICES = "how do I export invoices?"


def drafts(kb, chat, **options):
    return [(draft.people, draft.answer) for draft in learn(kb, chat.save(), LearnOptions(**options)).drafts]


def test_drafts_are_ranked_by_people_and_wait_in_the_inbox(kb, chat):
    for asker in ("Ada", "Ben"):
        chat.exchange(asker, "is there a dark theme?", "Hal", "Open Appearance and choose Night.")
    for asker, text in (("Cyd", INVOICES), ("Dot", f"Hi all, {INVOICES}"), ("Eve", "how to export invoices")):
        chat.exchange(asker, text, "Hal", "Use Billing, then Download.")
    for _ in range(5):
        chat.exchange("Fay", "do you ship to Peru?", "Hal", "Only within Europe.")
    assert drafts(kb, chat) == [(3, "Use Billing, then Download."), (2, "Open Appearance and choose Night.")]
    assert set(Inbox(kb).cards("shared")[0].examples) == {INVOICES, "how to export invoices"}
    assert kb.count() == 0


def test_a_draft_keeps_no_name_without_its_accent_and_no_street_address(kb, chat):
    question = "how do I change the delivery address to 221B Baker Street?"
    chat.say("José Álvarez", "good morning")
    for asker in ("Ada", "Ben"):
        chat.exchange(asker, question, "Hal", "Open Orders and edit the delivery address, as Jose said.")
    (draft,) = learn(kb, chat.save(), LearnOptions()).drafts
    assert draft.wordings == ("how do I change the delivery address to …?",)
    assert draft.answer == "Open Orders and edit the delivery address, as … said."


@pytest.mark.parametrize("sign", ["admin", "thanks", "next message", "reaction"])
def test_an_admins_or_a_thanked_reply_wins(kb, chat, sign):
    question = chat.say("Ada", INVOICES)
    reactions = [{"type": "emoji", "emoji": "👍", "count": 1}] if sign == "reaction" else []
    good = chat.say("Hal", "Use Billing, then Download.", question, reactions=reactions)
    if sign in ("thanks", "next message"):
        chat.say("Ada", "thanks, that worked", good if sign == "thanks" else None)
    chat.exchange("Ben", INVOICES, "Guy", "Use a screenshot of each page.")
    assert drafts(kb, chat, admins=["Hal"] * (sign == "admin")) == [(2, "Use Billing, then Download.")]


@pytest.mark.parametrize("reply", ["which plan are you on?", "same here", "+1", "lol", "/warn", "no idea", "同问"])
def test_a_reply_that_answers_nothing_makes_no_draft(kb, chat, reply):
    for asker in ("Ada", "Ben"):
        chat.exchange(asker, INVOICES, "Hal", reply)
    assert drafts(kb, chat) == []


def test_a_message_without_a_reply_link_has_to_be_on_the_subject(kb, chat):
    for asker in ("Ada", "Ben"):
        chat.say(asker, INVOICES)
        chat.say("Hal", "Try the new pizza place, see https://example.com")
    assert drafts(kb, chat) == []
    chat.say("Cyd", INVOICES)
    chat.say("Guy", "To export invoices, open Billing.")
    assert drafts(kb, chat) == [(3, "To export invoices, open Billing.")]


def test_what_the_faq_answers_is_left_out(kb, chat):
    kb.add(INVOICES, "Under Billing.")
    for asker in ("Ada", "Ben"):
        chat.exchange(asker, INVOICES, "Hal", "Use Billing, then Download.")
    assert drafts(kb, chat) == []


def test_no_name_or_id_is_kept(kb, chat, monkeypatch):
    monkeypatch.setattr("askonce.history.learning.MIN_TEXT", 0)
    for asker in ("Quentin Marsh", "Xiomara", "Yusuf"):
        question = f"Hallbera, how do I export invoices? mail {asker[:7]}@example.com +44 7700 900123"
        reply = chat.exchange(
            asker, question, "Hallbera", f"{asker}: open Billing, or ask Hallbera or @zed_admin there"
        )
        chat.say(asker, "thanks hallbera", reply)
    learnt = learn(kb, chat.save(), LearnOptions())
    assert [(d.wordings, d.answer) for d in learnt.drafts] == [((INVOICES,), "open Billing, or ask … or … there")]
    with kb.store.read() as db:
        assert WordVectors.load(db, stored_version(db, "shared")).get("invoic") is not None
    kb.close()
    kept = (kb.store.path.read_bytes() + repr(learnt).encode()).lower()
    for secret in ("quentin", "marsh", "xiomara", "yusuf", "hallbera", "zed_admin", "user700", "900123"):
        assert secret.encode() not in kept


def test_a_chinese_history(hybrid_kb, chat):
    chat.act("客服小林", "pin_message")
    asked = {
        "在「我的」里点「会员中心」，选择续费。": [
            "请问会员怎么续费？",
            "會員如何續費",
            "大家好，会员到期了怎么续费啊",
            "会员在哪里续费",
        ],
        "登录页点「忘记密码」，用手机验证码重置。": ["忘记密码了", "密码忘了怎么办", "小林，忘记密码怎么找回？"],
        "订单详情页可以申请电子发票。": ["怎么开发票", "可以开发票吗"],
        "目前没有这个计划。": ["会出手表版吗"],
    }
    names = iter(["张伟", "王芳", "李秀英", "刘洋", "陈静", "杨帆", "赵磊", "黄敏", "周杰", "吴婷"])
    for answer, questions in asked.items():
        for text in questions:
            question = chat.say(name := next(names), text)
            chat.say("路人甲", "同问", question)
            chat.say("孙悦", "重启一下试试", question)
            chat.say(name, "谢谢小林", chat.say("客服小林", f"{name}，{answer}", question))
            chat.say("孙悦", "今天天气不错")
    learnt = learn(hybrid_kb, chat.save(), LearnOptions())
    assert [(draft.people, draft.answer) for draft in learnt.drafts] == list(zip((4, 3, 2), asked, strict=False))
    assert "小林" not in repr(learnt)
    assert {"续费", "密码"} <= {word for topic in learnt.topics for word in topic.words}


def test_the_model_sees_only_promising_questions_and_later_groups_fill_in(tmp_path, chat, monkeypatch):
    for name, value in {"_LEAST_ROOM": 1, "_LEADS": 4, "_COMPARED": 4, "_GROUPS": 1}.items():
        monkeypatch.setattr(f"askonce.history.drafts.{name}", value)
    for asker, country in (("Ada", "Peru"), ("Ben", "Chad")):
        chat.exchange(asker, f"do you ship parcels to {country}?", "Hal", "no idea")
    for first, second in (("Eve", "Fay"), ("Gus", "Ivy")):
        chat.exchange(first, INVOICES, "Hal", "Use Billing to export invoices: https://example.com")
        chat.exchange(second, "is there a dark theme?", "Hal", "A dark theme is under Appearance.")
    with KnowledgeBase(tmp_path / "toy.db", encoder=(encoder := ToyEncoder())) as kb:
        questions = find_questions(history := read_history(chat.save(), LearnOptions()), history.messages, kb.tokeniser)
        drafter = Drafter(kb, questions, guard_of(kb, "shared"), 1, no_progress)
        assert (len(questions), [text for text in encoder.seen if "parcels" in text or "appearance" in text]) == (6, [])
        assert [d.answer for d in drafter.drafts(lambda text: text == INVOICES)] == [
            "A dark theme is under Appearance."
        ]


def test_an_interruption_stops_the_second_thread():
    def endless():
        started.set()
        while True:
            side.progress("Working", 0, 0)

    started = threading.Event()
    with pytest.raises(KeyboardInterrupt), SideWork(no_progress) as side:
        job = side.start(endless)
        started.wait()
        raise KeyboardInterrupt
    assert job.done()
