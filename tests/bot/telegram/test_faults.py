"""Telegram fails, and the bot recovers by itself, with no double answer and no double entry."""

import json
import sqlite3
import time
from contextlib import closing
from itertools import count

import pytest

from askonce.errors import StoreError
from fake_telegram.scene import until


@pytest.fixture
async def s(stage, monkeypatch):
    monkeypatch.setattr("askonce_bot.telegram.sending.retry._FIRST_PAUSE", 0.01)
    stage.add("price?", "5", collection="shared")
    await stage.start(cooldown=0)
    return stage


@pytest.mark.parametrize("code", [500, 502])
async def test_a_question_whose_answer_met_a_server_error_goes_to_the_inbox(s, code):
    s.tg.fail("sendMessage", code, "Server error")
    assert await s.say(s.bob, "price?") == []
    assert await s.waiting() == ["price?"]


@pytest.mark.parametrize(("code", "description"), [(None, ""), (502, "Bad Gateway"), (504, "Gateway Timeout")])
async def test_a_send_that_may_have_arrived_is_not_repeated(s, code, description):
    s.tg.fail("sendMessage", code, description, after=True)
    assert len(await s.say(s.bob, "price?")) == 1
    assert len(await s.say(s.mei, "price?")) == 1


async def test_a_pause_that_telegram_asks_for_holds_one_chat_only_and_keeps_its_order(s):
    other = s.new_group("Other")
    s.tg.fail("sendMessage", 429, "Too Many Requests", retry_after=2, chat_id=s.group.id)
    began = time.time()
    asked = [s.tg.post(user, s.group, "price?")["message_id"] for user in (s.bob, s.mei)]
    elsewhere, first, second = await s.say(s.bob, "price?", other)
    assert (elsewhere.chat_id, [first.reply_to, second.reply_to]) == (other.id, asked)
    assert first.time >= began + 2


async def test_the_overall_limit_is_kept(s):
    await s.start(messages_per_second=5)
    for number in range(7):
        s.tg.post(s.bob, s.new_group(f"Group {number}"), "price?")
    began, answers = time.time(), await s.settle()
    assert len(answers) == 7
    assert answers[5].time >= began + 1


@pytest.mark.parametrize("code", [502, None, 409])
async def test_polling_goes_on_after_a_failure(s, code, caplog):
    s.tg.fail("getUpdates", code, "Failed", after=True)
    await s.say(s.bob, "price?")
    assert len(await s.say(s.bob, "price?")) == 1
    assert len(s.tg.sent) == 2
    assert ("Another program is using this bot's token" in caplog.text) == (code == 409)


async def test_an_update_that_cannot_be_read_is_skipped(s, caplog):
    s.tg.push(message={"message_id": 1, "text": "trombone"})
    assert len(await s.say(s.bob, "price?")) == 1
    assert "Skipped an update" in caplog.text
    assert "trombone" not in caplog.text


async def test_update_ids_may_start_again(s):
    await s.say(s.bob, "price?")
    s.tg.update_ids = count(5)
    assert len(await s.say(s.bob, "price?")) == 1


@pytest.mark.parametrize("restart", [False, True])
async def test_a_repeated_update_does_nothing(s, restart):
    updates = []
    for text in ("/faq_add hours? | 9", "/faq_add place? | here", "/faq_undo", "price?", "/faq_edit 2"):
        card = (await s.say(s.ann, text)).one
        updates.append(s.tg.last_update)
    await s.tap(s.ann, card, "Remove")
    updates.append(s.tg.last_update)
    await s.say(s.ann, "/faq_undo")
    if restart:
        await s.start(cooldown=0)
    for update in updates:
        s.tg.repeat(update)
    assert await s.settle() == []
    assert s.entries() == {"hours?": "9"}


async def test_being_blocked_or_removed_harms_nothing(s):
    s.add("hours?", "9")
    s.tg.private(s.bob).blocked = True
    assert await s.whisper(s.bob, "price?") == []
    s.tg.post(s.bob, s.group, "hours?")
    s.tg.set_bot_status(s.ann, s.group, "kicked")
    assert await s.settle() == []
    s.tg.set_bot_status(s.ann, s.group, "member")
    assert (await s.say(s.bob, "hours?"))[-1].text.endswith("9")


async def test_a_question_that_was_deleted_meanwhile_is_still_answered(s):
    del s.group.messages[s.tg.post(s.bob, s.group, "price?")["message_id"]]
    assert len(await s.settle()) == 1


async def test_saved_is_not_said_when_the_database_fails(s, monkeypatch, caplog):
    def full(*arguments, **options):
        raise StoreError("/srv/faq.db cannot grow, because the disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(s.kb.store, "write", full)
        reply = (await s.say(s.ann, "/faq_add hours? | 9")).text
        assert len(await s.say(s.bob, "price?")) == 1
    assert "nothing was changed" in reply
    assert "/srv" not in reply
    assert "disk is full" in caplog.text


async def test_answers_go_on_past_a_full_poll_while_another_writer_has_the_lock(s):
    await s.say(s.bob, "price?")
    with closing(sqlite3.connect(s.kb.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        for number in range(150):
            s.tg.post(s.tg.user(f"Member {number}"), s.group, "where can I watch football?")
        s.tg.post(s.bob, s.group, "price?")
        await until(lambda: len(s.tg.sent) == 2)
    assert (await s.settle()).text.endswith("5")


async def test_an_update_that_keeps_ending_the_process_is_given_up(s):
    await s.stop()
    s.tg.post(s.ann, s.group, "/faq_add hours? | 9")
    with s.kb.store.write():
        s.desk.updates.keep(1, json.dumps(s.tg.updates.pop()))
    for _ in range(5):
        s.desk.updates.count_start()
    await s.start()
    assert (await s.settle(), s.entries()) == ([], {})
    await until(lambda: not s.stored("updates"))


async def test_stopping_finishes_the_work_in_hand(s):
    s.tg.fail("sendMessage", 429, "Too Many Requests", retry_after=1)
    for number in range(10):
        s.tg.post(s.ann, s.group, f"/faq_add question {number} | a")
    await until(lambda: not s.tg.updates)
    await s.stop()
    assert len(s.entries()) == len(s.tg.sent) == 10
