"""What happens when messages queue for the ranking threads."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from askonce_bot.chat import questions
from askonce_bot.runtime.threads import Pool
from fake_telegram.scene import until

REFUND = "How do I get a refund?"
TALK = "Anyone watching football tonight?"


@asynccontextmanager
async def held_up(s, monkeypatch, text, chat=None):
    """Bob posts this at the head of a burst of talk, and ranking it lasts until the block ends."""
    begun, go_on, ask = threading.Event(), threading.Event(), s.kb.ask

    def slowly(asked, **options):
        if asked == text:
            begun.set()
            assert go_on.wait(60)
        return ask(asked, **options)

    monkeypatch.setattr(s.kb, "ask", slowly)
    monkeypatch.setattr(s.hub.lanes, "_patience", 60)
    message = s.tg.post(s.bob, chat or s.group, text)
    for _ in range(questions._SHORT_QUEUE):
        s.tg.post(s.mei, chat or s.group, TALK)
    try:
        await until(begun.is_set)
        yield message
    finally:
        go_on.set()


async def test_an_ordinary_call_overtakes_those_that_wait_for_an_idle_moment():
    pool, go_on, order = Pool("test", 1), threading.Event(), []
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


async def test_a_question_overtakes_the_chatter_before_it_which_still_reaches_the_inbox(s, monkeypatch):
    s.add(REFUND, "Write to billing.")
    async with held_up(s, monkeypatch, "Which team won?"):
        s.tg.post(s.bob, s.group, REFUND)
        await until(lambda: s.tg.sent, 20)
    assert "billing" in (await s.settle()).text
    assert sorted(await s.waiting()) == [TALK, "Which team won?"]


async def test_a_full_queue_passes_over_chatter_alone_and_says_so_once(s, monkeypatch, caplog):
    s.add(REFUND, "Write to billing.")
    monkeypatch.setattr(questions, "_LONGEST_QUEUE", 0)
    for text in (TALK, "Which team won?"):
        assert await s.say(s.mei, text) == []
    assert "billing" in (await s.say(s.bob, REFUND)).text
    assert "The admins will see" in (await s.say(s.bob, "@faq_bot parcels")).text
    assert await s.waiting() == ["parcels"]
    assert caplog.text.count("cannot keep up") == 1


@pytest.mark.parametrize("edited", [REFUND, f"@faq_bot {REFUND}"])
async def test_a_message_that_is_overtaken_by_its_own_edit_is_dealt_with_once(s, monkeypatch, edited):
    s.add(REFUND, "Write to billing.")
    async with held_up(s, monkeypatch, "Money back, anyone?") as message:
        s.tg.edit(message, edited)
        await until(lambda: s.tg.sent, 20)
    assert "billing" in (await s.settle()).text
    assert await s.waiting() == [TALK]


async def test_a_question_that_is_still_being_ranked_follows_its_group_into_a_supergroup(s, monkeypatch):
    old = s.new_group("Small", type="group")
    async with held_up(s, monkeypatch, "Do you ship to Norway?", old):
        new = s.tg.upgrade(old, -100999)
        s.tg.post(s.ann, new, migrate_from_chat_id=old.id)
        await until(lambda: s.hub.memory.upgraded.get(new.id) and not s.hub.lanes.waiting)
        await asyncio.sleep(0.2)  # for the move, if it does not wait
    await s.settle()
    assert (sorted(await s.waiting(str(new.id))), await s.waiting(str(old.id))) == (
        [TALK, "Do you ship to Norway?"],
        [],
    )
