"""Staff answer members, and fix the bot's answers, where they see them."""

import pytest

from askonce import Markup, Media, Translation

REFUND, PERU = "How do I get a refund?", "Do you ship to Peru?"
MONEY = "can I have my money back?"


@pytest.fixture
async def s(stage):
    await stage.start(cooldown=0)
    return stage


async def staff_reply(s, question, reply, **fields):
    await s.say(s.bob, question)
    s.asked = s.last
    return await s.say(s.ann, reply, reply_to=s.asked, **fields)


async def card(s):
    return (await s.say(s.ann, "/faq_inbox")).one


@pytest.mark.parametrize("anonymous", [False, True])
async def test_a_reply_becomes_an_entry_with_one_tap_even_in_an_empty_faq(s, anonymous):
    fields = {"sender_chat": s.group.info} if anonymous else {}
    assert await staff_reply(s, PERU, "Yes, and it takes ten days.", **fields) == []
    shown = await card(s)
    links = [entity.get("url", "") for entity in shown.message["entities"]]
    assert (s.entries(), any(link.endswith(f"/{s.asked['message_id']}") for link in links)) == ({}, True)
    await s.tap(s.ann, shown, shown.labels[0])
    assert "ten days" in (await s.say(s.mei, PERU)).text


async def test_a_reply_that_says_what_an_entry_says_proposes_a_phrasing(s):
    s.add(REFUND, "Write to billing within 14 days of the purchase.")
    await staff_reply(s, MONEY, "just write to billing within 14 days")
    shown = await card(s)
    await s.tap(s.ann, shown, shown.labels[0])
    assert [entry.phrasings for entry in s.kb.entries(collection=s.collection)] == [(MONEY,)]


async def test_a_tap_saves_only_the_reply_that_was_shown(s):
    await staff_reply(s, PERU, "Yes, and it takes ten days.")
    shown = await card(s)
    s.tg.edit(s.tg.post(s.ann, s.group, "No, not at the moment.", reply_to=s.asked), "No, not at the moment, sorry.")
    await s.settle()
    latest = (await s.tap(s.ann, shown, "Save this")).one
    assert s.entries() == {}
    await s.say(s.ann, "Shipping abroad", reply_to=(await s.tap(s.ann, latest, "another title")).one)
    assert s.entries() == {"Shipping abroad": "No, not at the moment, sorry."}


async def test_nothing_is_learned_from_other_replies(s):
    await s.say(s.bob, PERU)
    await s.say(s.mei, "Yes, and it takes ten days.", reply_to=s.last)
    await staff_reply(s, PERU, "Which city do you live in?")
    await staff_reply(s, PERU, "ok thanks")
    await staff_reply(s, "lovely marmalade today", "It is made from our own oranges.")
    assert await s.waiting() == []


@pytest.mark.parametrize("words", ["#1", REFUND, "refund"])
async def test_an_entry_that_staff_send_proposes_the_question_as_its_phrasing(s, words):
    s.add(REFUND, "Write to billing.")
    s.add("How long does a refund take?", "A week.")
    sent = (await staff_reply(s, MONEY, f"/faq {words}")).one
    if "None of these" in sent.labels:
        sent = (await s.tap(s.ann, sent, REFUND)).one
    assert ("billing" in sent.text, sent.reply_to) == (True, s.asked["message_id"])
    shown = await card(s)
    assert (s.kb.get(1, collection=s.collection).phrasings, shown.labels[0]) == ((), "✅ Answer with #1")
    await s.tap(s.ann, shown, "#1")
    assert s.kb.get(1, collection=s.collection).phrasings == (MONEY,)


async def test_a_member_who_sends_an_entry_proposes_nothing_and_reaches_no_other_group(s):
    s.add(REFUND, "Write to billing.")
    s.add("door code?", "4711", collection="-5")
    await s.say(s.bob, "lovely weather, is it not?")
    assert "billing" in (await s.say(s.mei, "/faq #1", reply_to=s.last)).text
    assert "4711" not in (await s.say(s.mei, "/faq #2")).text
    assert await s.waiting() == []


async def test_staffs_advice_gets_no_answer_and_their_plain_question_does(s):
    s.add("Reset the password", "Use the link.", phrasings=["How do I reset the password?"])
    assert len(await s.say(s.bob, "how to reset the password: see settings")) == 1
    assert await s.say(s.ann, "how to reset the password: see settings") == []
    assert len(await s.say(s.ann, "How do I reset the password?")) == 1


async def test_a_question_that_staff_have_answered_gets_no_more(s):
    s.add(REFUND, "Write to billing.")
    for replier, answers in ((s.ann, 0), (s.mei, 1)):
        await s.stop()
        s.tg.post(replier, s.group, "Ask billing about it.", reply_to=s.tg.post(s.bob, s.group, REFUND))
        await s.start()
        assert len(await s.settle()) == answers


class TestCorrections:
    @pytest.mark.parametrize("way", ["at once", "with its number", "by a prompt", "shared", "caption"])
    async def test_an_edit_in_reply_changes_the_entry_and_the_sent_answer(self, s, way):
        markup = Markup(media=Media("photo", s.tg.file()["file_id"]) if way == "caption" else None)
        s.add(REFUND, "Write to billing.", markup=markup, collection="shared" if way == "shared" else s.collection)
        sent, new = (await s.say(s.bob, REFUND)).one, "14 days, from Settings."
        if way == "by a prompt":
            await s.say(s.ann, new, reply_to=(await s.say(s.ann, "/faq_edit", reply_to=sent)).one)
        else:
            await s.say(s.ann, f"/faq_edit {'1 ' * (way == 'with its number')}{new}", reply_to=sent)
        now = s.group.messages[sent.message["message_id"]]
        assert (now.get("text") or now["caption"]).endswith(f"\n\n{new}")
        assert (s.entries(), now["reply_markup"]) == ({REFUND: new}, sent.message["reply_markup"])
        assert s.entries("shared") == ({REFUND: "Write to billing."} if way == "shared" else {})

    async def test_it_changes_the_language_that_was_sent(self, s):
        s.add(REFUND, "Write to billing.", phrasings=["怎么退款"], translations=[Translation("zh", "联系客服。")])
        await s.say(s.ann, "/faq_edit 在设置里申请。", reply_to=(await s.say(s.mei, "怎么退款")).one)
        entry = s.kb.get(1, collection=s.collection)
        assert (entry.answer, entry.translations) == ("Write to billing.", (Translation("zh", "在设置里申请。"),))

    async def test_a_version_inside_another_is_not_taken_for_it_and_staff_are_reminded_of_it(self, s):
        s.add(REFUND, "Write to us, or see example.org/refund", translations=[Translation("zh", "example.org/refund")])
        replies = await s.say(s.ann, "/faq_edit Ask billing.", reply_to=(await s.say(s.bob, REFUND)).one)
        assert (s.entries(), "other languages" in replies[-1].text) == ({REFUND: "Ask billing."}, True)

    async def test_staffs_vote_down_withdraws_blocks_and_offers_the_right_entry(self, s):
        s.add(REFUND, "Write to billing. " * 300)
        s.add("Can a deposit be returned, as a refund?", "At the desk.")
        question = "how can I get a refund?"
        *start, sent = await s.say(s.bob, question)
        choices = (await s.tap(s.ann, sent, "👎")).one
        assert start
        assert not [each for each in s.group.messages.values() if "billing" in each.get("text", "")]
        assert await s.say(s.mei, question) == []
        assert "Only the group's admins" in (await s.tap(s.bob, choices, "#2")).toast
        assert "At the desk." in (await s.tap(s.ann, choices, "#2")).text
        assert "At the desk." in (await s.say(s.bob, question)).text
        assert await s.waiting() == []

    async def test_a_vote_down_on_a_browsed_entry_blocks_nothing(self, s):
        s.add(REFUND, "Write to billing.")
        await s.tap(s.ann, (await s.tap(s.ann, (await s.say(s.ann, "/faq")).one, REFUND)).one, "👎")
        assert s.kb.lessons.blocks(collection=s.collection) == []
