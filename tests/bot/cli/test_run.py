"""The real process, against the fake server."""

import asyncio
import os
import re
import signal
import socket
import sys
from pathlib import Path

import httpx
import pytest

from fake_telegram import TOKEN, Sent
from fake_telegram.scene import until

ASKONCE = Path(sys.executable).with_name("askonce")
SECRET = TOKEN.partition(":")[2]


class Process:
    def __init__(self, process, log):
        self.process, self.log = process, log

    @property
    def output(self):
        text = self.log.read_text("utf-8")
        assert "Traceback" not in text, text
        assert SECRET not in text, text
        return text

    async def exit_code(self):
        return await asyncio.wait_for(self.process.wait(), 90)

    async def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert await self.exit_code() == 0, self.output


@pytest.fixture
async def launch(tmp_path, api_url):
    started = []

    async def launch(*command, config="", telegram="", url=api_url, token=TOKEN, **variables):
        (tmp_path / "config.yaml").write_text(f"ranker: tfidf\n{config}\ntelegram:\n  api_url: {url}\n  {telegram}")
        env = {name: value for name, value in os.environ.items() if not name.startswith("ASKONCE_")}
        log = tmp_path / f"log{len(started)}"
        with log.open("wb") as file:
            process = await asyncio.create_subprocess_exec(
                *command or (ASKONCE, "run"),
                cwd=tmp_path,
                env=env | {"ASKONCE_TOKEN": token, **variables},
                stdout=file,
                stderr=file,
            )
        started.append(process)
        return Process(process, log)

    yield launch
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def reply(tg, user, chat, text) -> Sent:
    before = len(tg.sent)
    tg.post(user, chat, text)
    await until(lambda: len(tg.sent) > before)
    return tg.sent[before]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def test_claim_add_ask_edit_restart_ask(launch, tg):
    olga, bob = tg.user("Olga"), tg.user("Bob")
    group = tg.group("Support", admins=[olga], members=[bob], bot="left")
    bot = await launch()
    payload = (await until(lambda: re.search(r"https://t\.me/faq_bot\?start=(\S+)\n", bot.output)))[1]
    assert "now my owner" in (await reply(tg, olga, tg.private(olga), f"/start {payload}")).text
    tg.set_bot_status(olga, group, "member")
    await until(lambda: tg.sent[-1].chat_id == group.id)
    assert "Saved" in (await reply(tg, olga, group, "/faq_add What is the price? | 5")).text
    assert (await reply(tg, bob, group, "what is the price?")).text.endswith("5")

    second = await launch()
    assert await second.exit_code() == 1
    assert "Another copy of askonce is already serving" in second.output

    tg.fail("sendMessage", 429, "Too Many Requests", retry_after=1)
    tg.post(olga, group, "/faq_edit 1 6")
    await until(lambda: not tg.updates)
    await bot.stop()
    assert "Saved" in tg.sent[-1].text
    assert "price" not in bot.output

    bot = await launch()
    assert (await reply(tg, bob, group, "what is the price?")).text.endswith("6")
    assert "t.me" not in bot.output

    tg.token = "revoked"
    tg.post(bob, group, "hello")
    assert await bot.exit_code() == 1
    assert "rejected the token" in bot.output


async def test_a_stop_is_heeded_while_another_writer_holds_the_file(launch, tg, kb):
    with kb.store.write():
        bot = await launch()
        await until(lambda: tg.commands)
        bot.process.send_signal(signal.SIGTERM)
    assert await bot.exit_code() == 0, bot.output


async def test_a_webhook_takes_only_updates_that_have_its_secret(launch, tg):
    port, bob = free_port(), tg.user("Bob")
    bot = await launch(config="owners: [7]", telegram=f"webhook_url: https://example.org/hook\n  webhook_port: {port}")
    await until(lambda: "Serving as @faq_bot" in bot.output)
    tg.post(bob, tg.private(bob), "/start")
    async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
        statuses = []
        for secret in ("guess", tg.webhook["secret_token"], tg.webhook["secret_token"]):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
            response = await client.post(f"http://127.0.0.1:{port}/hook", json=tg.last_update, headers=headers)
            statuses.append(response.status_code)
    await bot.stop()
    assert (statuses, len(tg.sent)) == ([403, 200, 200], 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"token": ""}, "There is no token"),
        ({"token": f"bot {SECRET}"}, "does not hold a bot token"),
        ({"token": f"1:{SECRET}"}, "rejected the token"),
        ({"config": "ownrs: [1]"}, "Did you mean owners?"),
        ({"telegram": "webhook_url: http://example.org"}, "Check telegram.webhook_url"),
    ],
)
async def test_a_bad_start_gives_the_cause_and_the_cure(launch, options, message):
    bot = await launch(**options)
    assert await bot.exit_code() == 1
    assert message in bot.output
    assert len(bot.output.splitlines()) == 1


async def test_an_unreachable_server_is_named(launch):
    with socket.socket() as deaf:  # It is bound, so the port is nobody else's, and it does not listen.
        deaf.bind(("127.0.0.1", 0))
        bot = await launch(url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert await bot.exit_code() == 1
    assert "cannot be reached" in bot.output


async def test_doctor(launch, tg, kb, tmp_path):
    doctor = await launch(ASKONCE, "doctor", config="owners: [7]")
    assert await doctor.exit_code() == 0
    assert [line.split()[0] for line in doctor.output.splitlines()] == ["ok"] * 5

    tg.privacy_mode, tg.webhook = True, {"url": f"https://old.example.org/{TOKEN}"}
    (tmp_path / "bad.db").write_bytes(b"not a database" * 100)
    doctor = await launch(ASKONCE, "--db", "bad.db", "doctor")
    assert await doctor.exit_code() == 1
    for finding in ("FAULT Database", "/setprivacy", "FAULT Webhook", "old.example.org"):
        assert finding in doctor.output
    assert tg.webhook


async def test_the_example_host_serves_its_own_command_and_the_faq(launch, tg, api_url, tmp_path):
    example, olga = Path(__file__).parents[3] / "examples/host_bot.py", tg.user("Olga")
    no_model = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "ASKONCE_CACHE": str(tmp_path)}
    chat = tg.private(olga)
    bot = await launch(sys.executable, example, str(olga["id"]), TELEGRAM_API_URL=api_url, **no_model)
    await until(lambda: tg.sent)
    assert "cannot get the language model" in tg.sent[0].text
    assert (await reply(tg, olga, chat, "/ping")).text == "pong"
    assert "Saved" in (await reply(tg, olga, chat, "/faq_add price? | 5")).text
    assert (await reply(tg, olga, chat, "price?")).text.endswith("5")
    await bot.stop()
