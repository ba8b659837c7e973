"""What happens when messages queue for the ranking threads."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from askonce_bot.telegram import triage
from askonce_bot.telegram.members import asking
from askonce_bot.telegram.runtime.threads import PriorityPool
from fake_telegram.scene import until

REFUND = "How do I get a refund?"
TALK = "Where can we watch football tonight?"


@asynccontextmanager
async def held_up(s, monkeypatch, text, chat=None, opening=""):
    """Bob posts this at the head of a burst of talk, and ranking it lasts until the block ends."""
    begun, go_on, ask = threading.Event(), threading.Event(), s.kb.ask

    def slowly(asked, **options):
        if asked == text:
            begun.set()
            assert go_on.wait(60)
        return ask(asked, **options)

    monkeypatch.setattr(s.kb, "ask", slowly)
    monkeypatch.setattr(s.client.lanes, "_patience", 60)
    message = s.tg.post(s.bob, chat or s.group, opening + text)
    for _ in range(asking._SHORT_QUEUE):
        s.tg.post(s.mei, chat or s.group, TALK)
    try:
        await until(begun.is_set)
        yield message
    finally:
        go_on.set()


async def test_an_ordinary_call_overtakes_those_that_wait_for_an_idle_moment():
    pool, go_on, order = PriorityPool("test", 1), threading.Event(), []
    calls = [pool(go_on.wait, 60), pool.when_idle(order.append, "idle 1"), pool.when_idle(order.append, "idle 2")]
    tasks = [
        asyncio.create_task(call) for call in (*calls, pool(order.append, "urgent"), pool(order.append, "dropped"))
    ]
    await until(lambda: pool.waiting == 4)
    tasks.pop().cancel()
    await asyncio.sleep(0.01)
    go_on.set()
    await asyncio.gather(*tasks)
    assert order == ["urgent", "idle 1", "idle 2"]


async def test_a_question_overtakes_the_chatter_before_it(s, monkeypatch):
    s.add(REFUND, "Write to billing.")
    async with held_up(s, monkeypatch, "How many goals were scored?"):
        s.tg.post(s.bob, s.group, REFUND)
        await until(lambda: s.tg.sent, 20)
    assert "billing" in (await s.settle()).text


async def test_a_full_queue_passes_over_chatter_alone_and_says_so_once(s, monkeypatch, caplog):
    s.add(REFUND, "Write to billing.")
    monkeypatch.setattr(asking, "_LONGEST_QUEUE", 0)
    for text in (TALK, "How many goals were scored?"):
        assert await s.say(s.mei, text) == []
    assert "billing" in (await s.say(s.bob, REFUND)).text
    assert "The admins will see" in (await s.say(s.bob, "@faq_bot parcels")).text
    assert await s.waiting() == ["parcels"]
    assert caplog.text.count("cannot keep up") == 1


@pytest.mark.parametrize("edited", [REFUND, f"@faq_bot {REFUND}"])
async def test_a_message_that_is_overtaken_by_its_own_edit_is_dealt_with_once(s, monkeypatch, edited):
    s.add(REFUND, "Write to billing.")
    async with held_up(s, monkeypatch, "Why was my money not returned?") as message:
        s.tg.edit(message, edited)
        await until(lambda: s.tg.sent, 20)
    assert "billing" in (await s.settle()).text
    assert await s.waiting() == []


async def test_a_question_that_is_still_being_ranked_follows_its_group_into_a_supergroup(s, monkeypatch):
    old = s.new_group("Small", type="group")
    async with held_up(s, monkeypatch, "Do you ship to Norway?", old, "@faq_bot "):
        new = s.tg.upgrade(old, -100999)
        s.tg.post(s.ann, new, migrate_from_chat_id=old.id)
        await until(lambda: s.desk.settings.get(str(old.id)).name == str(new.id))
    assert (await s.settle()).one.chat_id == new.id
    assert await s.waiting(str(new.id)) == ["Do you ship to Norway?"]


async def test_one_flooded_group_cannot_fill_the_queue_for_the_others(s, monkeypatch):
    monkeypatch.setattr(triage, "_BUSY_LANE", 6)
    async with held_up(s, monkeypatch, TALK):
        for number in range(30):
            s.tg.post(s.tg.user(f"Member {number}"), s.group, TALK)
            await until(lambda: not s.tg.updates)
        assert s.client.lanes.length(s.group.id) == 7
