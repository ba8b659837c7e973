"""An overheard question that probably has an entry."""

import pytest

from fake_telegram import BOT

UNSURE = "is a refund possible for my plan?"


@pytest.fixture
async def s(stage):
    stage.add("How do I get a refund?", "Write to billing.")
    stage.group.members[BOT["id"]] = "administrator"
    await stage.start()
    return stage


@pytest.mark.parametrize("version", [(10, 3), (10, 2)])
async def test_only_the_asker_sees_it_and_a_tap_proposes_the_wording(s, version):
    s.tg.version = version
    offer = (await s.say(s.bob, UNSURE)).one
    answer = (await s.tap(s.bob, offer, "refund")).one
    assert (answer.method, "billing" in answer.text) == ("editEphemeralMessageText", True)
    assert "Ask the admins" in (await s.tap(s.bob, answer, "👎")).one.labels[-1]
    assert {sent.seen_only_by for sent in s.tg.sent} == {s.bob["id"]}
    assert s.kb.get(1, collection=s.collection).phrasings == ()
    card = (await s.say(s.ann, "/faq_inbox")).one
    while "Answer with #1" not in card.labels[0]:
        card = (await s.tap(s.ann, card, "Next")).one
    await s.tap(s.ann, card, "Answer with #1")
    assert s.kb.get(1, collection=s.collection).phrasings == (UNSURE,)


@pytest.mark.parametrize("obstacle", ["old server", "says yes to anything", "no admin", "off", "a channel asks"])
async def test_where_it_could_not_be_private_the_bot_stays_silent(s, obstacle):
    fields = {}
    if obstacle == "old server":
        s.tg.version = (10, 1)
    elif obstacle == "says yes to anything":
        s.tg._change_ephemeral, s.tg._receiver = lambda method, **parameters: True, lambda **parameters: None
    elif obstacle == "no admin":
        s.group.members[BOT["id"]] = "member"
    elif obstacle == "off":
        await s.choose("Offers", "off")
    else:
        fields = {"sender_chat": {"id": -100777, "type": "channel", "title": "News"}}
    assert await s.say(s.bob, UNSURE, **fields) == []
    assert await s.waiting() == [UNSURE]


async def test_a_group_can_have_them_in_public(s):
    s.tg.version = (10, 1)
    await s.choose("Offers", "public")
    offer = (await s.say(s.bob, UNSURE)).one
    assert (offer.seen_only_by, offer.reply_to) == (None, s.last["message_id"])


async def test_a_server_that_posts_one_in_public_gets_no_second(s):
    s.tg._receiver = lambda **parameters: None
    leaked = (await s.say(s.bob, UNSURE)).one
    assert leaked.message["message_id"] not in s.group.messages
    assert await s.say(s.mei, UNSURE) == []


async def test_what_a_member_replies_to_one_stays_private(s):
    s.tg.push(
        message=s.group.keep({"from": s.bob, "text": "do you ship to Peru?"})
        | {"message_id": 0, "ephemeral_message_id": 9}
    )
    assert (await s.settle()).one.seen_only_by == s.bob["id"]
    assert "Peru" not in (await s.say(s.ann, "/faq_inbox")).text
