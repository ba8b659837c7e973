"""What happens when messages queue for the ranking threads."""

import asyncio
import threading
from contextlib import asynccontextmanager

from askonce_bot.chat import questions
from askonce_bot.runtime.threads import Pool
from fake_telegram.scene import until

REFUND = "How do I get a refund?"


@asynccontextmanager
async def held_up(monkeypatch):
    """The ranking threads have a queue, and no idle moment until the block ends."""
    go_on, when_idle = asyncio.Event(), Pool.when_idle

    async def later(pool, *arguments):
        waiting.append(arguments)
        await go_on.wait()
        return await when_idle(pool, *arguments)

    waiting = []
    monkeypatch.setattr(Pool, "when_idle", later)
    monkeypatch.setattr(Pool, "waiting", property(lambda pool: len(waiting) + questions._SHORT_QUEUE))
    try:
        yield waiting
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
    monkeypatch.setattr(s.hub.lanes, "_patience", None)
    async with held_up(monkeypatch):
        s.tg.post(s.mei, s.group, "Anyone watching football tonight?")
        s.tg.post(s.bob, s.group, REFUND)
        await until(lambda: s.tg.sent, 20)
    assert "billing" in (await s.settle()).text
    assert await s.waiting() == ["Anyone watching football tonight?"]


async def test_a_full_queue_passes_over_chatter_alone_and_says_so_once(s, monkeypatch, caplog):
    s.add(REFUND, "Write to billing.")
    monkeypatch.setattr(questions, "_LONGEST_QUEUE", 0)
    for text in ("Anyone watching football tonight?", "Which team won?"):
        assert await s.say(s.mei, text) == []
    assert "billing" in (await s.say(s.bob, REFUND)).text
    assert "The admins will see" in (await s.say(s.bob, "@faq_bot parcels")).text
    assert await s.waiting() == ["parcels"]
    assert caplog.text.count("cannot keep up") == 1


async def test_a_message_that_is_overtaken_by_its_own_edit_is_dealt_with_once(s, monkeypatch):
    s.add(REFUND, "Write to billing.")
    async with held_up(monkeypatch) as waiting:
        message = s.tg.post(s.bob, s.group, "Money back, anyone?")
        await until(lambda: waiting)
        s.tg.edit(message, REFUND)
        await until(lambda: s.tg.sent)
    assert "billing" in (await s.settle()).text
    assert await s.waiting() == []
