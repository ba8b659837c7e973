"""A member wants a person."""

import pytest

from askonce_bot.desk.access import Editor


@pytest.fixture
async def s(stage):
    stage.dan = stage.tg.user("Dan")
    stage.group.members[stage.dan["id"]] = "administrator"
    for admin in (stage.ann, stage.dan):
        stage.tg.private(admin)
    stage.add("price?", "5")
    await stage.start(member_limit=100)
    return stage


async def test_one_of_the_staff_takes_the_call_and_talks_with_the_member(s):
    replies, call = await s.say(s.bob, "I want to talk to a human"), s.last
    assert "I have told the admins" in replies.within(s.group).text
    assert f"/{call['message_id']}" in replies.to(s.ann).text
    anns, dans = replies.to(s.ann).one, replies.to(s.dan).one
    assert "Ann has taken it" in (await s.tap(s.ann, anns, "take it")).to(s.dan).text
    assert "Ann has taken it" in (await s.tap(s.dan, dans, "take it")).toast
    assert (await s.whisper(s.dan, "Mine!", reply_to=dans)).within(s.group) == []
    await s.start()
    reply = (await s.whisper(s.ann, "What is the trouble?")).within(s.group).one
    assert (reply.reply_to, reply.text.endswith("What is the trouble?")) == (call["message_id"], True)
    assert (await s.say(s.mei, "me too", reply_to=reply)).to(s.ann) == []
    passed_on = (await s.say(s.bob, "My order is lost.", reply_to=reply)).to(s.ann).one
    assert "My order is lost." in passed_on.text
    assert "Resent." in (await s.whisper(s.ann, "Resent.", reply_to=passed_on)).within(s.group).text


async def test_a_call_can_be_given_back_and_a_reply_in_the_group_takes_it(s):
    replies, call = await s.say(s.mei, "转人工"), s.last
    assert "已经通知管理员" in replies.within(s.group).text
    taken = (await s.tap(s.ann, replies.to(s.ann).one, "take it")).to(s.ann).one
    assert (await s.tap(s.ann, taken, "Give it back")).to(s.dan).one.buttons[0]["callback_data"].startswith("faq:take")
    assert "Dan" in (await s.say(s.dan, "我在，请讲", reply_to=call)).to(s.ann).text
    assert await s.waiting() == []


async def test_a_complaint_counts_only_when_it_is_addressed_to_the_bot(s):
    assert await s.say(s.bob, "this is unacceptable") == []
    assert "this is unacceptable" in (await s.ask(s.mei, "this is unacceptable")).to(s.ann).text


async def test_a_vote_down_offers_the_admins(s):
    answer, question = (await s.say(s.bob, "price?")).one, s.last
    voted = (await s.tap(s.bob, answer, "👎")).one
    notice = (await s.tap(s.bob, voted, "Ask the admins")).to(s.ann).one
    assert "price?" in notice.text
    assert (await s.whisper(s.ann, "Now 4.", reply_to=notice)).within(s.group).one.reply_to == question["message_id"]


async def test_calls_are_limited_and_can_be_muted(s):
    notice = (await s.say(s.bob, "talk to a human")).to(s.dan).one
    await s.tap(s.dan, notice, "Mute")
    replies = [await s.say(s.bob, "talk to a human") for _ in range(4)]
    assert [(len(each.to(s.ann)), len(each.to(s.dan))) for each in replies] == [(1, 0), (1, 0), (0, 0), (0, 0)]
    assert "several times" in replies[-1].text
    await s.link(s.dan)
    menu = (await s.whisper(s.dan, "/faq_settings")).one
    await s.tap(s.dan, (await s.tap(s.dan, menu, "Calls for a person: off")).one, "on")
    assert len((await s.say(s.mei, "talk to a human")).to(s.dan)) == 1


async def test_an_editor_is_told_and_a_demoted_admin_cannot_reply(s):
    s.desk.access.add_editor(s.collection, Editor(s.mei["id"], "Mei"))
    s.tg.private(s.mei)
    replies = await s.say(s.bob, "talk to a human")
    assert len(replies.to(s.mei)) == 1
    s.group.members[s.dan["id"]] = "member"
    assert "Only the group's admins" in (await s.whisper(s.dan, "Hi", reply_to=replies.to(s.dan).one)).text


async def test_admins_who_never_started_the_bot_are_named_in_the_group(s):
    group = s.tg.group("Other", admins=[s.eve], members=[s.bob])
    assert (await s.say(s.bob, "talk to a human", group)).one.styled("text_link") == ["Eve"]


async def test_a_call_that_reaches_nobody_is_kept_and_the_member_told_so(s):
    s.tg.private(s.olga).blocked = True
    assert "cannot reach" in (await s.whisper(s.eve, "you are scammers")).text
    assert await s.waiting("shared") == ["you are scammers"]


async def test_only_that_very_question_hides_the_way(s):
    s.add("How do I talk to a trader?", "Press E.")
    assert (await s.ask(s.bob, "how do I talk to a human?")).to(s.ann)
    s.add("How can I talk to a human?", "Phone us.")
    assert "Phone us." in (await s.ask(s.mei, "how do I talk to a human?")).text


@pytest.mark.parametrize("kind", ["photo", "voice", "album"])
async def test_a_file_with_no_words_reaches_the_owners(s, kind):
    if kind == "album":
        s.tg.album(s.eve, s.tg.private(s.eve), [None] * 3)
        replies = await s.settle()
    else:
        replies = await s.whisper(
            s.eve, None, **{kind: s.tg.photo() if kind == "photo" else s.tg.file() | {"duration": 1}}
        )
    assert "write your question" in replies.to(s.eve).text
    *files, notice = replies.to(s.olga)
    assert (len(files), "Eve" in notice.text) == (3 if kind == "album" else 1, True)
    assert "Try again." in (await s.whisper(s.olga, "Try again.", reply_to=files[0])).to(s.eve).text


async def test_round_videos_pass_between_a_member_and_the_owner(s):
    video = s.tg.file() | {"length": 240, "duration": 3}
    replies = await s.whisper(s.eve, None, video_note=video)
    assert "write your question" in replies.to(s.eve).text
    shown, notice = replies.to(s.olga)
    assert shown.message["video_note"]["file_id"] == video["file_id"] and "Eve" in notice.text
    for sender, receiver, fields in ((s.olga, s.eve, {"reply_to": notice}), (s.eve, s.olga, {})):
        shown, words = (await s.whisper(sender, None, video_note=video, **fields)).to(receiver)
        assert (shown.method, words.method) == ("sendVideoNote", "sendMessage")


async def test_an_album_with_a_caption_is_just_that_question(s):
    s.add("hours?", "9 to 5", collection="shared")
    s.tg.album(s.eve, s.tg.private(s.eve), [None, "hours?", None])
    assert (await s.settle()).text.endswith("9 to 5")


async def test_a_call_is_heard_straight_after_an_answer(s):
    await s.say(s.mei, "price?")
    assert (await s.say(s.mei, "人工客服呢")).to(s.ann)


@pytest.mark.parametrize(
    ("who", "text"), [("mei", "@faq_bot 谢谢管理员"), ("dan", "write talk to a human to reach us")]
)
async def test_thanks_and_advice_call_nobody(s, who, text):
    assert (await s.say(getattr(s, who), text)).to(s.ann) == []
    assert (await s.say(s.dan, "talk to a human")).to(s.ann)


async def test_a_second_tap_calls_nobody_again(s):
    group = s.tg.group("Other", admins=[s.eve], members=[s.bob])
    s.add("hours?", "9 to 5", collection="shared")
    voted = (await s.tap(s.bob, (await s.say(s.bob, "hours?", group)).one, "👎")).one
    assert (await s.tap(s.bob, voted, "Ask the admins")).one.styled("text_link") == ["Eve"]
    again = await s.tap(s.bob, voted, "Ask the admins")
    assert (again, "already" in again.toast) == ([], True)


async def test_in_private_the_member_need_not_use_reply(s):
    await s.link(s.bob)
    notice = (await s.whisper(s.bob, "talk to a human")).to(s.ann).one
    await s.whisper(s.ann, "Which order?", reply_to=notice)
    await s.start()
    assert (await s.whisper(s.bob, "the blue teapot")).one.chat_id == s.ann["id"]
    assert "photo" in (await s.whisper(s.bob, None, photo=s.tg.photo())).to(s.ann).one.message
    assert (await s.whisper(s.bob, "price?")).one.chat_id == s.bob["id"]
    assert await s.waiting() == []
    s.group.members[s.ann["id"]] = "member"
    replies = await s.whisper(s.bob, "my card is the red one")
    assert (replies.to(s.ann), "nobody has seen it" in replies.to(s.bob).text) == ([], True)
    assert "take it" in replies.to(s.dan).one.labels[0]


async def test_after_a_reply_in_the_group_the_next_private_message_is_not_posted_there(s):
    replies, call = await s.say(s.bob, "talk to a human"), s.last
    await s.tap(s.ann, replies.to(s.ann).one, "take it")
    await s.say(s.ann, "I am here.", reply_to=call)
    assert (await s.whisper(s.ann, "note to self: he is a pest")).within(s.group) == []


async def test_a_file_from_staff_calls_nobody(s):
    await s.link(s.ann)
    assert "/faq_import" in (await s.whisper(s.ann, None, document=s.tg.file(b"", "faq.csv"))).text
