"""Faults that users of other bots have reported, each for its whole kind."""

import pytest

from askonce import KnowledgeBase, Markup, Settings, Span
from fake_telegram import BOT, units
from fake_telegram.scene import until

CHANNEL = {"id": -1009, "type": "channel", "title": "News"}


@pytest.fixture
def forum(s):
    s.group.info["is_forum"] = True
    return s.tg.topic(s.group, BOT)


async def test_the_root_of_a_topic_is_not_a_reply(s, forum):
    assert await s.say(s.mei, "早上好", topic=forum) == []
    assert await s.say(s.mei, "发票怎么开？", topic=forum) == []  # Addressed, it would be told "no answer yet".
    assert "no answer to save" in (await s.say(s.ann, "/faq_add 问题", topic=forum)).text
    assert s.entries() == {}


async def test_the_post_above_a_comment_is_not_a_reply(s):
    s.add("how do I renew?", "Under Billing.")
    await s.say(s.tg.user("Telegram", id=777000), "Our news", sender_chat=CHANNEL, is_automatic_forward=True)
    post = s.last
    answer = (await s.say(s.bob, "how do I renew?", reply_to=post)).one
    assert answer.reply_to == s.last["message_id"]
    assert "no answer to save" in (await s.say(s.ann, "/faq_add what is new?", reply_to=post)).text


async def test_every_part_of_an_answer_goes_to_the_topic(s, forum):
    s.add("where is my invoice?", "Under Billing. " * 400)
    parts = await s.say(s.bob, "where is my invoice?", topic=forum)
    assert [part.message["message_thread_id"] for part in parts] == [forum, forum]


async def test_an_anonymous_admin_is_accepted_and_a_channel_is_refused(s):
    assert "Saved" in (await s.say(s.bob, "/faq_add price? | 5", sender_chat=s.group.info)).text
    assert "Only the group's admins" in (await s.say(s.ann, "/faq_add hours? | 9", sender_chat=CHANNEL)).text
    other = s.new_group("Other")
    assert "Only the group's admins" in (await s.say(s.ann, "/faq_add hours? | 9", sender_chat=other.info)).text
    assert s.entries() == {"price?": "5"}


async def test_a_linked_channels_post_gets_nothing(s):
    s.add("Wondering how to renew? Read on", "Under Billing.")
    telegram = s.tg.user("Telegram", id=777000)
    for text in ("Wondering how to renew? Read on", "Where is my invoice?", "/faq"):
        assert await s.say(telegram, text, sender_chat=CHANNEL, is_automatic_forward=True) == []
    assert await s.waiting() == []


async def test_an_edited_question_gets_at_most_one_answer(stage):
    s = stage
    await s.start(cooldown=0)
    s.add("how to renew", "Under Billing.")
    for typo in ("how to renwe", "how to xylophone"):
        replies = await s.say(s.bob, typo)
        for _ in range(2):
            s.tg.edit(s.last, "how to renew")
            replies += await s.settle()
        assert "Under Billing." in replies.text


async def test_an_edited_command_does_not_run_again_and_the_admin_is_told(s):
    await s.say(s.ann, "/faq_add price? | 5")
    command = s.last
    await s.say(s.ann, "6", reply_to=(await s.tap(s.ann, (await s.say(s.ann, "/faq_edit 1")).one, "Answer")).one)
    for message, text in [(command, "/faq_add hours? | 9 to 5"), (s.last, "7")]:
        s.tg.edit(message, message["text"])  # as after a reaction
        assert await s.settle() == []
        s.tg.edit(message, text)
        assert "An edited message changes nothing" in (await s.settle()).text
    assert s.entries() == {"price?": "6"}


@pytest.mark.parametrize("text", ["🙏🙏 @faq_bot 怎么续费", "怎么续费@FAQ_Bot", "@faq_bot，怎么续费"])
async def test_a_mention_is_found_and_taken_out(s, text):
    assert "还没有答案" in (await s.say(s.mei, text)).text
    assert [question.strip("🙏 ") for question in await s.waiting()] == ["怎么续费"]


async def test_names_and_entries_are_delivered_as_typed(s):
    member = s.tg.user("demo_user <b")
    await s.say(s.ann, "/faq_add is a_b < 5? | *yes* & <i>no</i> {first}")
    assert (await s.say(member, "is a_b < 5?")).text == "❓ is a_b < 5? #1\n\n*yes* & <i>no</i> {first}"
    s.add("who am I?", "😀 {first}, hi", markup=Markup((Span("placeholder", 3, 7), Span("italic", 3, 11))))
    answer = (await s.say(member, "who am I?")).one
    assert answer.styled("italic") == ["demo_user <b, hi"]


async def test_a_button_for_a_long_question_works(s):
    question = "请问会员到期以后之前购买的课程还可以继续观看吗"
    s.add(question, "可以。")
    page = (await s.say(s.mei, "/faq")).one
    assert (await s.tap(s.mei, page, question)).text.endswith("可以。")


async def test_a_long_imported_answer_is_sent_in_parts_with_its_formatting(s):
    bold = "😀 important " * 60 + "end"
    answer = "word " * 750 + f"<b>{bold}</b>"
    document = s.tg.file(f"question,answer\nwhat are the terms?,{answer}\n".encode(), "faq.csv")
    await s.tap(s.ann, (await s.say(s.ann, "/faq_import", document=document)).one, "Import")
    first, second = await s.say(s.bob, "what are the terms?")
    assert units(first.text + second.text) > 4500
    assert first.text.count("word") == 750
    assert second.styled("bold") == [bold]
    assert (first.labels, len(second.labels)) == ([], 2)


@pytest.mark.parametrize("signs", ["to", "from", "to from", "from to", "early from to", "error"])
async def test_everything_follows_an_upgraded_group(stage, signs):
    s = stage
    await s.start(groups="approved")
    old = s.new_group("Small", id=-501, type="group", bot="left")
    s.tg.set_bot_status(s.olga, old, "member")
    await s.say(s.ann, "/faq_add price? | 5", old)
    await s.choose("Strictness", "careful", old)
    await s.ask(s.bob, "where is my invoice?", old)
    await s.link(s.ann, old)

    new = s.tg.upgrade(old, -100777)
    for sign in signs.split():
        if sign == "to":
            s.tg.post(s.ann, old, migrate_to_chat_id=new.id)
        elif sign == "from":
            s.tg.post(s.ann, new, migrate_from_chat_id=old.id)
        elif sign == "early":
            s.tg.post(s.bob, new, "is anyone able to help?")
        else:
            assert (await s.say(s.bob, "price?", old)).one.chat_id == new.id
    assert (await s.say(s.mei, "price?", new)).text.endswith("5")  # And no request for approval came.
    assert "Strictness: careful" in (await s.say(s.ann, "/faq_settings", new)).one.labels
    assert await s.waiting("-100777") == ["where is my invoice?"]
    assert "price?" in (await s.whisper(s.ann, "/faq_list")).text
    assert s.entries("-501") == s.entries("-100777") == {"price?": "5"}


@pytest.mark.parametrize("text", ["price?", "@faq_bot price?"])
async def test_a_repeated_question_gets_one_answer(s, text):
    s.add("price?", "5")
    for _ in range(30):
        s.tg.post(s.bob, s.group, text)
    assert (await s.settle()).text.endswith("5")


async def test_a_flooded_group_delays_no_other(s):
    s.tg.group_limit = 20
    quiet = s.new_group("Quiet")
    s.add("price?", "5", collection="shared")
    for number in range(25):
        s.tg.post(s.tg.user(f"Member {number}"), s.group, f"@faq_bot what is zz{number}?")
    await until(lambda: len(s.tg.sent) == 20 and s.client.lanes.idle)
    s.tg.post(s.bob, quiet, "price?")
    await until(lambda: s.tg.sent[-1].chat_id == quiet.id)
    assert len(s.tg.sent) == 21
    assert not s.tg.rejections  # It kept to Telegram's limit by itself.
    s.client.outbox.lanes.cancel()


async def test_a_question_with_nothing_to_index_is_refused(s):
    assert "no word to search by" in (await s.say(s.ann, "/faq_add ？？？ | x")).text
    assert s.entries() == {}


async def test_chatter_gets_silence(s):
    for question in ("多久发货", "运费多少", "怎么查物流", "when will it ship", "is delivery ok on Sundays"):
        s.add(question, "See the delivery page.")
    answer = (await s.say(s.bob, "when will it ship")).one
    for text in ("嘿嘿", "ok thx"):
        assert await s.say(s.mei, text) == []
        assert await s.say(s.mei, text, reply_to=answer) == []
        assert await s.whisper(s.mei, text) == []
    assert await s.waiting() == await s.waiting("shared") == []


async def test_the_opposite_question_is_not_answered_outright(s):
    s.add("how do I enable auto-renew", "Switch it on under Billing.")
    for text in ("I do not want auto-renew enabled", "how do I disable auto-renew"):
        assert await s.say(s.bob, text) == []
        assert "Switch it on" not in (await s.say(s.bob, f"@faq_bot {text}")).text
    report = (await s.say(s.ann, "/faq_test how do I disable auto-renew")).text
    assert "“disable” against “enable”" in report


async def test_a_change_counts_for_the_very_next_message(stage):
    s = stage
    await s.start(cooldown=0)
    for user, text in [
        (s.ann, "/faq_add 如何导出账单 | 在设置里。"),
        (s.mei, "如何导出账单"),
        (s.ann, "/faq_del 1"),
        (s.mei, "如何导出账单"),
    ]:
        s.tg.post(user, s.group, text)
    saved, answer, removed = await s.settle()
    assert ("Saved" in saved.text, answer.text[-5:], "Removed" in removed.text) == (True, "在设置里。", True)


class TestWords:
    @pytest.fixture
    def kb(self, tmp_path):
        with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf", custom_words=["ip", "Pro Max"])) as kb:
            yield kb

    async def found(self, s, words):
        reply = (await s.whisper(s.mei, f"/faq {words}")).one
        return "\n".join([reply.text, *reply.labels])

    async def test_a_custom_word_does_not_cut_other_words(self, s):
        for question in ("vip会员 zip包", "请问vpn怎么连", "ip"):
            s.add(question, "答案", collection="shared")
        assert "vip会员 zip包" in await self.found(s, "ＶＩＰ")
        assert "vip会员 zip包" in await self.found(s, "zip")
        assert "请问vpn怎么连" in await self.found(s, "vpn")
        assert "vip" not in await self.found(s, "ip")

    async def test_a_custom_phrase_matches_as_one_term(self, s):
        s.add("Pro Max怎么续费", "答案", collection="shared")
        assert "Pro Max怎么续费" in await self.found(s, "pro max")
        assert "Pro Max怎么续费" not in await self.found(s, "max")

    async def test_traditional_text_matches_simplified(self, s):
        s.add("如何设定两步骤验证", "在安全设置里。")
        assert (await s.say(s.mei, "如何設定兩步驟驗證")).text.endswith("在安全设置里。")
