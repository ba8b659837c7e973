"""A message is read with what came just before it."""

import time

import pytest

from askonce_bot.desk.sentences import questions_in
from fake_telegram import BOT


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
        ("怎么申请退款？我用的是 Linux，Mac 怎么卸载？", ["联系客服。", "拖到废纸篓。"]),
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
        ("How do I install it on iOS?", "but not on Android?", []),
        ("How do I install it on iOS?", "what about invoices on Android?", []),
    ],
)
async def test_a_short_question_after_an_answer_is_read_with_it(s, first, then, expected):
    await s.say(s.bob, first)
    assert answers(await s.say(s.bob, then)) == expected


async def test_anyone_may_ask_it_in_reply_to_the_answer(s):
    answer = (await s.say(s.bob, "How do I install it on iOS?")).one
    assert answers(await s.say(s.mei, "and on Android?", reply_to=answer)) == ["Get the APK."]


@pytest.mark.parametrize(
    "text", ["I know how to reset my phone, but how do I export invoices?", "我知道怎么申请退款，但是 Mac 怎么卸载？"]
)
def test_what_a_member_says_they_know_is_not_one_of_their_questions(text):
    assert questions_in(text) == [text]


async def test_the_second_of_two_questions_keeps_the_platform_of_the_first(s):
    s.add("How do I uninstall it on Windows?", "In the Control Panel.", phrasings=["how do I uninstall it"])
    replies = await s.say(s.bob, "How do I install it on Android? And how do I uninstall it?")
    assert "In the Control Panel." not in answers(replies)


def shown(s):
    return [each["text"] for each in (*s.group.messages.values(), *s.group.whispers.values()) if each["from"] == BOT]


async def test_an_answer_to_half_a_question_is_withdrawn(s):
    s.add("How do I cancel my order?", "Under Orders.", phrasings=["how do I cancel"])
    s.add("How do I cancel my subscription?", "Under Plans.")
    assert answers(await s.say(s.bob, "how do I cancel")) == ["Under Orders."]
    await s.say(s.bob, "my subscription")
    assert [text.rpartition("\n")[2] for text in shown(s)] == ["Under Plans."]


async def test_the_end_of_a_question_that_has_had_its_answer_gets_no_other(s):
    s.add("Gamepad support", "Plug it in.", phrasings=["gamepad"])
    s.add("Is there support?", "Write to us.")
    await s.ask(s.bob, "gamepad")
    assert await s.ask(s.bob, "support?") == []


async def test_an_offer_for_half_a_question_is_withdrawn(s):
    s.group.members[BOT["id"]] = "administrator"
    assert (await s.say(s.bob, "how do I reset")).one.seen_only_by
    await s.say(s.bob, "my tablet")
    assert [text.rpartition("\n")[2] for text in shown(s)] == ["Hold both keys."]


async def test_an_answer_stays_when_the_member_goes_on_to_something_else(s):
    await s.say(s.bob, "how do I export my invoices")
    await s.say(s.bob, "lovely weather")
    await s.say(s.bob, "how do I reset my phone")
    assert len(shown(s)) == 2


async def test_a_new_subject_after_an_answer_is_offered_and_a_remark_is_not_kept(s):
    await s.whisper(s.bob, f"/start faq_group_{s.group.id}")
    await s.whisper(s.bob, "How do I reset my phone?")
    assert "How do I export my invoices?" in (await s.whisper(s.bob, "what about invoices?")).one.labels
    await s.say(s.mei, "Windows 怎么卸载")
    assert await s.say(s.mei, "我还在吃饭呢") == []
    assert await s.waiting() == ["How do I reset my phone? → what about invoices?"]


async def test_what_was_said_for_the_bot_alone_is_not_joined_to_a_public_message(s):
    s.group.members[BOT["id"]] = "administrator"
    secret = s.group.keep({"from": s.bob, "text": "where can I hide"}) | {"message_id": 0, "ephemeral_message_id": 9}
    s.tg.push(message=secret)
    await s.ask(s.bob, "the office in Lima")
    assert sorted(await s.waiting()) == ["the office in Lima", "where can I hide"]


async def test_a_keyword_put_to_the_bot_after_an_answer_gets_its_own(s):
    asked = "how do I change the billing address that is printed on my monthly statement"
    s.add(asked, "Under Profile.")
    s.add("pricing", "Five a month.")
    assert answers(await s.say(s.bob, f"@faq_bot {asked}")) == ["Under Profile."]
    assert answers(await s.say(s.bob, "@faq_bot the pricing")) == ["Five a month."]
