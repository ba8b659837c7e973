import asyncio
import time

import pytest

from askonce import Button, Markup, Media
from fake_telegram import BOT
from fake_telegram.scene import until

REFUND = "How do I get a refund?"
ON_SUBJECT = "How long does a refund take?"


@pytest.fixture
def refund(stage):
    return stage.add(REFUND, "Write to billing.")


async def test_an_answer_names_its_question_and_can_be_voted_on(s, refund):
    answer = (await s.say(s.bob, "how do i get a refund")).one
    assert answer.text == f"❓ {REFUND} #1\n\nWrite to billing."
    assert (answer.styled("bold"), answer.reply_to) == ([REFUND], s.last["message_id"])
    assert answer.labels == ["👍 Helpful", "👎 Not helpful"]


async def test_a_question_in_a_caption_counts(s, refund):
    assert "billing" in (await s.say(s.bob, REFUND, photo=s.tg.photo())).text


async def test_what_is_not_meant_for_the_bot_gets_nothing(s, refund):
    s.add("thanks, that worked great", "Yes.")
    await s.say(s.mei, "nice weather")
    remark, other_bot = s.last, s.tg.user("Other", is_bot=True)
    forwarded = {"type": "hidden_user", "date": 1, "sender_user_name": "X"}
    assert await s.say(s.bob, "thanks, that worked great") == []
    assert await s.say(s.bob, REFUND, reply_to=remark) == []
    assert await s.say(s.bob, f"@mei {REFUND}") == []
    assert await s.say(other_bot, REFUND) == []
    assert await s.say(s.bob, REFUND, via_bot=BOT) == []
    assert await s.say(s.bob, REFUND, forward_origin=forwarded) == []
    assert await s.say(s.bob, "/faq@other_bot refund") == []
    assert await s.say(s.bob, "/start") == []
    assert await s.waiting() == []
    assert "billing" in (await s.say(s.mei, REFUND, reply_to=remark)).text  # Her own message.


async def test_an_overheard_question_without_an_answer_goes_quietly_to_the_inbox(s, refund):
    assert await s.say(s.bob, ON_SUBJECT) == []
    assert await s.waiting() == [ON_SUBJECT]


@pytest.mark.parametrize("text", ["can someone call me on 07700 900123", "老张是不是要离职了？"])
async def test_overheard_talk_on_another_subject_is_neither_stored_nor_counted(s, refund, text):
    s.add("怎么申请退款", "联系客服。")
    assert await s.say(s.bob, text) == await s.waiting() == []
    assert "Asked: 0" in (await s.say(s.ann, "/faq_stats")).text
    await until(lambda: not s.kb.store.empty_log() and not s.is_on_disk(text))


async def test_someone_who_addresses_the_bot_is_told_that_there_is_no_answer(s, refund):
    reply = (await s.say(s.bob, "@faq_bot parcels")).one
    assert "The admins will see" in reply.text
    assert "The admins will see" in (await s.say(s.bob, "which colours exist?", reply_to=reply)).text
    assert "The admins will see" in (await s.whisper(s.bob, "opening hours")).text
    assert sorted(await s.waiting()) == ["parcels", "which colours exist?"]
    assert await s.waiting("shared") == ["opening hours"]


async def test_a_greeting_in_private_gets_the_introduction(s):
    assert "Ask me a question" in (await s.whisper(s.bob, "hello")).text
    assert "直接向我提问" in (await s.whisper(s.mei, "/start")).text
    assert await s.waiting("shared") == []


async def test_the_reply_is_in_the_language_of_the_question(s):
    assert "还没有答案" in (await s.say(s.bob, "@faq_bot 发票在哪里")).text
    assert "no answer" in (await s.say(s.mei, "@faq_bot where is my invoice")).text
    assert "还没有答案" in (await s.say(s.mei, "@faq_bot vpn")).text


class TestSuggestions:
    @pytest.fixture
    async def choices(self, s):
        for thing in ("phone", "tablet", "laptop", "watch"):
            s.add(f"How do I reset my {thing}?", f"Hold the {thing}'s button.")
        return (await s.say(s.bob, "/faq reset")).one

    async def test_the_asker_picks_one_of_three(self, s, choices):
        assert len(choices.labels) == 4
        assert "for the person who asked" in (await s.tap(s.eve, choices, "reset")).toast
        answer = (await s.tap(s.bob, choices, choices.labels[1])).one
        assert (answer.method, answer.styled("bold")) == ("editMessageText", [choices.labels[1]])
        assert await s.tap(s.bob, choices, "reset") == []
        card = (await s.say(s.ann, "/faq_inbox")).one
        assert choices.labels[1] in card.text
        assert all(not entry.phrasings for entry in s.kb.entries(collection=s.collection))

    async def test_none_of_these_goes_to_the_inbox(self, s, choices):
        assert await s.waiting() == []
        assert "The admins will see" in (await s.tap(s.bob, choices, "None of these")).text
        assert await s.waiting() == ["reset"]

    async def test_they_outlast_a_restart(self, s, choices):
        await s.start()
        assert "button." in (await s.tap(s.bob, choices, "reset")).text


async def test_each_person_has_one_vote_even_across_a_restart(s, refund):
    answer = (await s.say(s.bob, REFUND)).one
    assert (await s.tap(s.bob, answer, "👍")).toast == "Thank you!"
    assert "already" in (await s.tap(s.bob, answer, "👎")).toast
    await s.start()
    await s.tap(s.bob, answer, "👎")
    assert await s.waiting() == []
    await s.tap(s.mei, answer, "👎")
    assert await s.waiting() == [REFUND]
    assert "Helpful: 1\nNot helpful: 1" in (await s.say(s.ann, "/faq_stats")).text
    assert s.kb.get(refund.id, collection=s.collection) == refund


async def test_faq_browses_the_groups_own_entries_and_then_the_shared_ones(s):
    for number in range(10):
        s.add(f"own {number}", "a")
        s.add(f"common {number}", "b", collection="shared")
    page, seen = (await s.say(s.bob, "/faq")).one, []
    while seen.extend(label for label in page.labels if label[-1].isdigit()) or "Next ▶" in page.labels:
        page = (await s.tap(s.bob, page, "Next")).one
    assert seen == [f"{kind} {number}" for kind in ("own", "common") for number in range(10)]
    entry = (await s.tap(s.bob, page, "common 9")).one
    assert (await s.tap(s.bob, entry, "👍")).toast == "Thank you!"
    assert "page 3 of 3" in (await s.tap(s.bob, entry, "Back")).text


@pytest.mark.parametrize("command", ["/faq", f"/faq {REFUND}", "@faq_bot"])
async def test_faq_in_reply_to_someone_answers_that_person(stage, refund, command):
    s = stage
    await s.start(listen="mentions")
    assert await s.say(s.bob, "my money" if REFUND in command else REFUND) == []
    question = s.last
    answer = (await s.say(s.mei, command, reply_to=question)).one
    assert (answer.reply_to, "billing" in answer.text) == (question["message_id"], True)


async def test_inline_mode_searches_only_the_shared_faq(s, refund):
    s.add("Where is my refund?", "On its way. " * 500, collection="shared")
    s.add("Where is the map?", "Here.", markup=Markup(buttons=(Button("Map", "no address"),)), collection="shared")
    searched, listed = s.tg.search(s.bob, "refund"), s.tg.search(s.bob, "")
    await s.settle()
    (result,) = s.tg.answers[searched]
    assert result["title"] == "Where is my refund?"
    assert len(s.tg.answers[listed]) == 2
    payload = result["reply_markup"]["inline_keyboard"][0][0]["url"].partition("=")[2]
    assert "".join(part.text for part in await s.whisper(s.eve, f"/start {payload}")).count("way") == 500


async def test_the_cooldown_is_for_one_entry_in_one_chat_and_ends(stage, refund):
    s = stage
    await s.start(cooldown=3600)
    s.add("price?", "5", collection="shared")
    assert len(await s.say(s.bob, "price?")) == 1
    assert await s.say(s.mei, "price?") == []
    assert "just answered" in (await s.say(s.ann, "@faq_bot price?")).text
    assert len(await s.say(s.bob, REFUND)) == len(await s.say(s.bob, "price?", s.new_group("Other"))) == 1

    await s.start(cooldown=1)
    await s.say(s.bob, "price?")
    await asyncio.sleep(1)
    assert len(await s.say(s.mei, "price?")) == 1


async def test_a_member_gets_only_so_many_replies(stage):
    s = stage
    await s.start(member_limit=3)
    for number in range(6):
        s.tg.post(s.bob, s.group, f"@faq_bot what is zz{number}?")
    assert len(await s.settle()) == 3
    assert len(await s.say(s.mei, "@faq_bot what is zz?")) == 1


async def test_questions_from_the_downtime_are_not_answered(s, refund):
    s.add("price?", "5", collection="shared")
    old = {"date": int(time.time()) - 3600}
    assert await s.say(s.bob, REFUND, **old) == []
    assert await s.say(s.bob, "/faq", **old) == []
    assert await s.say(s.bob, "@faq_bot where are the parcels?", **old) == []
    assert await s.whisper(s.bob, "price?", **old) == []
    assert (await s.waiting(), await s.waiting("shared")) == (["where are the parcels?"], ["price?"])
    assert "Saved" in (await s.say(s.ann, "/faq_add hours? | 9 to 5", **old)).text


async def test_messages_are_deleted_on_time_even_after_a_restart(stage, refund):
    s = stage
    await s.start(delete_after=2)
    answer, question = (await s.say(s.bob, REFUND)).one.message["message_id"], s.last["message_id"]
    await s.whisper(s.bob, "/start")
    await s.start()
    await until(lambda: answer not in s.group.messages)
    assert time.time() >= s.tg.sent[0].time + 2
    assert question in s.group.messages
    assert len(s.tg.private(s.bob).messages) == 2


class TestFiles:
    async def test_a_long_text_follows_its_file(self, s):
        s.add("map?", "North. " * 300, markup=Markup(media=Media("photo", s.tg.file()["file_id"])))
        photo, text = await s.say(s.bob, "map?")
        assert (photo.method, text.text.count("North")) == ("sendPhoto", 300)

    async def test_a_file_of_another_bot_costs_only_the_file(self, s):
        markup = Markup(media=Media("photo", "unknown"), buttons=(Button("Map", "https://example.org"),))
        s.add("map?", "North.", markup=markup)
        answer = (await s.say(s.bob, "map?")).one
        assert (answer.method, answer.labels[0]) == ("sendMessage", "Map")

    async def test_a_link_that_telegram_refuses_is_sent_as_text(self, s):
        s.add("map?", "North.", markup=Markup(buttons=(Button("Map", "http://intranet"),)))
        assert (await s.say(s.bob, "map?")).text.endswith("North.\nMap: http://intranet")

    @pytest.mark.parametrize("file_id", ["secret", "{folder}/secret", "file://{folder}/secret"])
    async def test_an_imported_id_cannot_name_a_file_on_the_server(self, s, tmp_path, monkeypatch, file_id):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "secret").write_text("private")
        s.add("map?", "North.", markup=Markup(media=Media("document", file_id.format(folder=tmp_path))))
        assert (await s.say(s.bob, "map?")).one.method == "sendMessage"
        assert not s.tg.files
        assert str(tmp_path) not in repr(s.tg.calls)


async def test_browsing_leaves_out_a_shared_entry_that_the_group_has_replaced(s):
    s.add("Price?", "9", collection="shared")
    s.add("hours?", "9 to 5", collection="shared")
    s.add("hours?", "Never", collection="-5")
    s.add("price", "5")
    assert (await s.say(s.bob, "/faq")).one.labels == ["price", "hours?"]
    assert (await s.whisper(s.eve, "/faq")).one.labels == ["Price?", "hours?"]


async def test_a_greeting_to_the_bot_gets_an_introduction(s):
    assert "@faq_bot" in (await s.say(s.mei, "@faq_bot 你好")).text
    assert await s.say(s.mei, "你好") == await s.say(s.bob, "@faq_bot thanks") == await s.waiting() == []


async def test_a_question_that_names_the_bot_is_answered_word_for_word(s):
    s.add("Who made @faq_bot?", "Our own people.")
    s.add("Who made the logo?", "A friend.")
    assert "Our own people." in (await s.say(s.bob, "Who made @faq_bot?")).text
