"""A message is read with what came just before it."""

import time

import pytest


@pytest.fixture
async def s(stage):
    stage.add("How do I install it on iOS?", "From the App Store.")
    stage.add("How do I install it on Android?", "Get the APK.")
    stage.add("How do I reset my phone?", "Hold the side key.")
    stage.add("How do I reset my tablet?", "Hold both keys.")
    stage.add("How do I export my invoices?", "Under Billing.")
    stage.add("Windows 怎么卸载", "用控制面板。")
    stage.add("Mac 怎么卸载", "拖到废纸篓。")
    stage.add("怎么申请退款", "联系客服。")
    await stage.start(cooldown=0, member_limit=100)
    return stage


def answers(replies):
    return [sent.text.rpartition("\n")[2] for sent in replies]


@pytest.mark.parametrize(
    ("start", "rest", "answer"),
    [("how do I reset", "my tablet", "Hold both keys."), ("申请退款", "要怎么弄啊", "联系客服。")],
)
async def test_a_question_in_two_messages_is_one(s, start, rest, answer):
    s.tg.post(s.bob, s.group, start)
    s.tg.post(s.mei, s.group, "good morning")
    assert answers(await s.say(s.bob, rest)) == [answer]
    assert await s.waiting() == []


async def test_one_that_has_no_answer_is_one_card_and_counts_once(s):
    await s.ask(s.bob, "where can I find")
    await s.ask(s.bob, "the office in Lima")
    assert await s.waiting() == ["where can I find the office in Lima"]
    assert "Asked: 1\n" in (await s.say(s.ann, "/faq_stats")).text


async def test_messages_of_two_people_or_minutes_apart_are_not_joined(s):
    await s.ask(s.bob, "where can I find", date=int(time.time()) - 100)
    await s.ask(s.mei, "where can I find")
    await s.ask(s.bob, "the office in Lima")
    assert sorted(await s.waiting()) == ["the office in Lima", "where can I find"]


async def test_a_whole_question_with_no_mark_is_not_joined_to_the_next(s):
    await s.ask(s.bob, "where is the office in Lima")
    await s.ask(s.bob, "opening hours")
    assert len(await s.waiting()) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("How do I reset my phone? And how do I export my invoices?", ["Hold the side key.", "Under Billing."]),
        ("how do I install it on iOS and how do I export invoices", ["From the App Store.", "Under Billing."]),
        ("怎么申请退款，另外 Mac 怎么卸载？", ["联系客服。", "拖到废纸篓。"]),
        ("How do I reset my phone? Any ideas? How can I reset my phone?", ["Hold the side key."]),
    ],
)
async def test_two_questions_get_both_answers(s, text, expected):
    replies = await s.say(s.bob, text)
    assert answers(replies) == expected
    assert {(await s.tap(s.bob, sent, "👍")).toast for sent in replies} == {"Thank you!"}


async def test_the_question_of_two_that_has_no_answer_reaches_the_inbox(s):
    answer, admission = await s.ask(s.bob, "How do I reset my phone? Where is your office?")
    assert ("side key" in answer.text, "no answer" in admission.text) == (True, True)
    assert await s.waiting() == ["Where is your office?"]


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("How do I install it on iOS?", "and on Android?", ["Get the APK."]),
        ("How do I reset my phone?", "what about my tablet", ["Hold both keys."]),
        ("Windows 怎么卸载", "那 Mac 呢", ["拖到废纸篓。"]),
        ("How do I export my invoices?", "and on Android?", []),
        ("How do I install it on iOS?", "and on Linux?", []),
    ],
)
async def test_a_short_question_after_an_answer_is_read_with_it(s, first, then, expected):
    await s.say(s.bob, first)
    assert answers(await s.say(s.bob, then)) == expected


async def test_anyone_may_ask_it_in_reply_to_the_answer(s):
    answer = (await s.say(s.bob, "How do I install it on iOS?")).one
    assert answers(await s.say(s.mei, "and on Android?", reply_to=answer)) == ["Get the APK."]
