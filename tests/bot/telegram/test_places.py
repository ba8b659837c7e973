"""Business accounts, a channel's direct messages, and groups in which the bot may do little."""

import threading
import time

import pytest

from askonce import Button, KnowledgeBase, Markup, Media
from askonce.semantic import model
from askonce_bot.telegram import menu
from fake_telegram import BOT
from fake_telegram.scene import until
from toy import ToyEncoder

REFUND = "How do I get a refund?"


@pytest.fixture
async def s(stage):
    stage.add(REFUND, "Write to billing.", collection="shared")
    await stage.start()
    return stage


class TestBusiness:
    async def customer(self, s, connection, text=REFUND, user=None, **fields):
        s.tg.post_in_business(user or s.bob, connection, s.bob, text, **fields)
        return await s.settle()

    async def test_it_is_served_only_while_an_owner_approves(self, s):
        connection = s.tg.connect(s.eve)
        request = (await s.settle()).to(s.olga).one
        assert await self.customer(s, connection) == []
        assert "Only the bot's owner" in (await s.tap(s.eve, request, "Approve")).toast
        await s.tap(s.olga, request, "Approve")
        await s.start()
        answer = (await self.customer(s, connection)).one
        assert (answer.message["business_connection_id"], answer.labels) == (connection, [])
        listed = (await s.tap(s.olga, (await s.whisper(s.olga, "/faq_groups")).one, "Approve or refuse")).one
        await s.tap(s.olga, (await s.tap(s.olga, listed, "Eve")).one, "Refuse")
        assert await self.customer(s, connection) == []

    async def test_it_says_nothing_unless_it_is_sure_and_may_reply(self, s):
        connection = s.tg.connect(s.olga)
        for text in ("is a refund possible for my plan?", "hello", "talk to a human", "/faq", "see you at lunch?"):
            assert await self.customer(s, connection, text) == []
        s.tg.connect(s.olga, can_reply=False)
        assert await self.customer(s, connection) == []
        assert "sendMessage" not in dict(s.tg.calls)

    async def test_it_keeps_out_for_a_while_once_the_holder_has_written(self, s):
        connection = s.tg.connect(s.olga)
        assert await self.customer(s, connection, user=s.olga, date=int(time.time()) - 3600) == []
        await self.customer(s, connection, "I am away.", s.olga, is_from_offline=True)
        await self.customer(s, connection, "Write to billing.", s.olga, sender_business_bot=BOT)
        assert len(await self.customer(s, connection)) == 1
        assert await self.customer(s, connection, user=s.olga) == []
        await s.start()
        assert await self.customer(s, connection) == []
        s.tg.post_in_business(s.mei, connection, s.mei, REFUND)
        assert len(await s.settle()) == 1

    async def test_two_served_accounts_do_not_answer_each_other(self, s):
        connection = s.tg.connect(s.olga)
        s.add("How do I export my invoices to a spreadsheet?", "Export invoices under Billing.", collection="shared")
        answer = (await self.customer(s, connection, "How do I export my invoices to a spreadsheet?")).one
        assert await self.customer(s, connection, answer.text) == []


async def test_in_a_channels_direct_messages_staff_are_left_to_talk_and_write_the_title(s):
    chat = s.tg.direct_messages("News", [s.ann])
    asked = s.tg.write_to_channel(s.bob, chat, "Can my aunt Edna come to Lima?")
    topic = {"direct_messages_topic": {"topic_id": s.bob["id"], "user": s.bob}}
    await s.say(s.ann, "Yes, guests are welcome there.", chat, sender_chat=chat.channel.info, reply_to=asked, **topic)
    s.tg.write_to_channel(s.bob, chat, "she will bring her dog then")
    assert await s.settle() == []
    await s.link(s.ann, chat)
    card = s.desk.inbox.cards(str(chat.id))[0]
    assert s.desk.inbox.save_reply(card.collection, card.id, card.reply.id) is None
    await s.tap(s.ann, (await s.whisper(s.ann, "/faq_inbox")).one, "Save this answer")
    await s.whisper(s.ann, "May I bring a guest?")
    assert s.entries(str(chat.id)) == {"May I bring a guest?": "Yes, guests are welcome there."}


async def test_a_channels_direct_messages_are_answered_now_or_later(s):
    chat = s.tg.direct_messages("News", [s.ann])
    for user in (s.bob, s.mei):
        s.tg.write_to_channel(user, chat, REFUND)
        assert (await s.settle()).one.message["direct_messages_topic"]["topic_id"] == user["id"]
    topic = {"direct_messages_topic": {"topic_id": s.bob["id"], "user": s.bob}}
    assert await s.say(s.ann, REFUND, chat, sender_chat=chat.channel.info, **topic) == []
    s.tg.write_to_channel(s.bob, chat, "Where is Lima?")
    assert "I will send you their answer" in (await s.settle()).text
    await s.link(s.ann, chat)
    assert "In Peru." in (await s.whisper(s.ann, "/faq_add Where is Lima? | In Peru.")).within(chat).text


@pytest.mark.parametrize("hides_members", [False, True])
async def test_an_anonymous_admins_tap_works_or_says_what_the_bot_needs(s, hides_members):
    s.group.anonymous, s.group.hides_members = {s.ann["id"]}, hides_members
    settings = (await s.say(s.ann, "/faq_settings", sender_chat=s.group.info)).one
    replies = await s.tap(s.ann, settings, "Strictness")
    assert "make me an admin" in replies.toast if hides_members else "careful" in replies.one.labels


async def test_a_member_who_cannot_be_checked_is_told_so_and_keeps_the_hand_off(s):
    s.add("door code?", "4711")
    await s.link(s.bob)
    await s.whisper(s.bob, "Where is Lima?")
    s.group.hides_members = True
    texts = "".join(sent.text for sent in await s.whisper(s.bob, "door code?"))
    assert ("cannot see whether" in texts, "4711" in texts) == (True, False)
    assert (await s.say(s.ann, "/faq_add Where is Lima? | In Peru.")).to(s.bob) == []
    s.group.hides_members = False
    await until(lambda: "In Peru." in s.tg.sent[-1].text)


async def test_a_refused_answer_goes_to_the_inbox_and_staff_are_told_once(s):
    s.tg.private(s.ann)
    s.group.may_write = False
    assert "does not let me write" in (await s.say(s.bob, REFUND)).to(s.ann).text
    assert await s.say(s.mei, REFUND) == []
    assert (await s.waiting(), s.desk.statistics.figures(s.collection).answered) == ([REFUND], 0)


@pytest.mark.parametrize("same_machine", [True, False])
async def test_an_import_through_a_self_hosted_server_works_or_names_the_cause(s, tmp_path, same_machine):
    s.tg.local_folder = tmp_path if same_machine else tmp_path / "elsewhere"
    reply = await s.say(s.ann, "/faq_import", document=s.tg.file(b"question,answer\nprice?,5\n", "faq.csv"))
    assert ("Preview" if same_machine else "--local") in reply.text


async def test_a_hand_off_keeps_its_topic(s):
    topic = s.tg.topic(s.tg.private(s.eve), s.eve)
    await s.whisper(s.eve, "Where is Lima?", topic=topic)
    sent = (await s.whisper(s.olga, "/faq_add Where is Lima? | In Peru.")).to(s.eve).one
    assert sent.message["message_thread_id"] == topic


async def test_a_member_who_refuses_voice_notes_keeps_the_links_and_buttons(s):
    markup = Markup(media=Media("voice", s.tg.file()["file_id"]), buttons=(Button("Map", "https://example.org"),))
    s.add("map?", "North.", markup=markup, collection="shared")
    s.tg.private(s.eve).takes_voice = False
    assert (await s.whisper(s.eve, "map?")).one.labels[0] == "Map"


async def test_a_hosts_ephemeral_command_stays_so(s):
    await s.settle()
    hosts = {"command": "report", "description": "Report", "is_ephemeral": True}
    s.tg.commands = {("default", None, ""): [hosts]}
    await menu.set_for_all(s.desk, s.client)
    assert all(commands[0] == hosts for commands in s.tg.commands.values())


async def test_a_model_that_is_still_loading_holds_up_no_command_and_no_sure_answer(stage, monkeypatch, tmp_path):
    s, loaded = stage, threading.Event()
    monkeypatch.setattr(model, "load_encoder", lambda *given: loaded.wait(60) and ToyEncoder())
    with KnowledgeBase(tmp_path / "hybrid.db") as s.kb:
        s.add(REFUND, "Write to billing.")
        await s.start(warm=False)
        for text in ("@faq_bot where is Lima?", "/faq", REFUND):
            s.tg.post(s.tg.user("Kim"), s.group, text)
        await until(lambda: len(s.tg.sent) == 2)
        loaded.set()
        assert "no answer" in (await s.settle())[-1].text
        await s.stop()
