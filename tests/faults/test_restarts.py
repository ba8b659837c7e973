"""The real bot is killed with work in hand."""

import socket

import httpx
import pytest

from fake_telegram import FakeTelegram, serving
from fake_telegram.process import BotProcess
from fake_telegram.scene import Scene, until


@pytest.fixture
async def s(kb):
    """Only the cast of the scene is used."""
    tg = FakeTelegram(group_limit=None, overall_limit=None)
    async with serving(tg) as url:
        yield Scene(tg, url, kb)


@pytest.fixture
async def bot(s, tmp_path):
    async with BotProcess(s.tg, s.url, tmp_path, s.olga) as running:
        yield running


def refuse_for_now(tg, method, **details):
    """Returns a condition that holds once the bot has been told to wait."""
    tg.fail(method, 429, "Too Many Requests", retry_after=9, **details)
    return lambda: not tg._faults[method]


async def test_twenty_commands_that_were_fetched_take_effect_once_each(s, bot):
    is_waiting = refuse_for_now(s.tg, "getChatAdministrators")
    for number in range(20):
        s.tg.post(s.ann, s.group, f"/faq_add question {number} | answer {number}")
    await until(lambda: is_waiting() and not s.tg.updates)
    await bot.restart()
    await until(lambda: len(s.entries()) >= 3)
    await bot.restart()
    await bot.settle()
    assert list(s.entries().items()) == [(f"question {number}", f"answer {number}") for number in range(20)]
    assert len(s.kb.changes(collection=s.collection, limit=99)) == 20
    assert not [sent.text for sent in s.tg.sent if "Saved" not in sent.text]


async def test_a_webhook_answers_only_when_the_update_is_stored(s, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    webhook = {"webhook_url": "https://example.org/hook", "webhook_port": port}
    async with (
        BotProcess(s.tg, s.url, tmp_path, s.olga, **webhook) as bot,
        httpx.AsyncClient(trust_env=False) as client,
    ):
        refuse_for_now(s.tg, "getChatAdministrators")
        s.tg.post(s.ann, s.group, "/faq_add price? | 5")
        request = {
            "json": s.tg.updates.pop(),
            "headers": {"X-Telegram-Bot-Api-Secret-Token": s.tg.webhook["secret_token"]},
        }
        with s.kb.store.write(), pytest.raises(httpx.ReadTimeout):
            await client.post(f"http://127.0.0.1:{port}/hook", timeout=1, **request)
        assert (await client.post(f"http://127.0.0.1:{port}/hook", timeout=60, **request)).status_code == 200
        await bot.restart()
        await bot.settle()
    assert (s.entries(), len(s.kb.changes(collection=s.collection))) == ({"price?": "5"}, 1)


async def test_what_was_not_yet_sent_is_sent_after_a_kill_and_nothing_twice(s, bot):
    def texts(chat):
        return [sent.text for sent in s.tg.sent if sent.chat_id == chat.id]

    eve, mei = s.tg.private(s.eve), s.tg.private(s.mei)
    s.add("price?", "5")
    await bot.say(s.eve, eve, "Where are the parcels?", "no answer")
    await bot.say(s.mei, mei, "Where are the parcels?", "no answer")
    await bot.say(s.bob, s.group, "price?")
    held = [refuse_for_now(s.tg, "sendMessage", chat_id=chat.id) for chat in (eve, s.group)]
    s.tg.post(s.mei, s.group, "price?")
    s.tg.post(s.olga, s.tg.private(s.olga), "/faq_add Where are the parcels? | At the depot.")
    await until(lambda: held[0]() and len(texts(mei)) == 2)
    await until(lambda: s.stored("deliveries") == s.stored("updates") == 1)

    await bot.restart()
    await until(lambda: len(texts(eve)) == len(texts(s.group)) == 2)
    await bot.restart()
    await bot.say(s.olga, s.tg.private(s.olga), "/faq_list", "Entries")
    await bot.settle()
    assert [[text[-6:] for text in texts(chat)[1:]] for chat in (eve, mei)] == [["depot."]] * 2
    assert (texts(s.group), s.stored("deliveries")) == (["❓ price? #1\n\n5"] * 2, 0)


async def test_a_prompt_that_was_never_seen_is_sent_after_a_kill(s, bot):
    olga = s.tg.private(s.olga)
    await bot.tap(s.olga, await bot.say(s.olga, olga, "/faq_add"), "step by step")
    is_waiting = refuse_for_now(s.tg, "sendMessage")
    s.tg.post(s.olga, olga, "price?")
    await until(lambda: is_waiting() and s.stored("dialogs WHERE NOT shown"))
    await bot.restart()
    await until(lambda: "What is the answer" in s.tg.sent[-1].text)
    await bot.say(s.olga, olga, "5", "Saved")
    assert s.entries("shared") == {"price?": "5"}
