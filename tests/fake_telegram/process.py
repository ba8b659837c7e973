"""The real `askonce run`, in a process of its own that a test may kill."""

import asyncio
import json
import os
import sys
from pathlib import Path

from fake_telegram.api import TOKEN
from fake_telegram.scene import until
from soundness import rows


class BotProcess:
    """Use it with `async with`. It serves faq.db in `folder`, and is killed at the end."""

    def __init__(self, tg, url, folder, owner, **telegram):
        self.tg, self.folder, self.log = tg, folder, folder / "log"
        telegram = {"api_url": url, "messages_per_second": 1000, **telegram}
        config = {"ranker": "tfidf", "owners": [owner["id"]], "groups": "open", "member_limit": 1000, "cooldown": 0}
        (folder / "config.yaml").write_text(json.dumps(config | {"telegram": telegram}))

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *exception):
        await self.kill()
        assert [line for line in self.log.read_text().splitlines() if not line.startswith(("Serving", "Waiting"))] == []

    async def start(self):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ASKONCE_")}
        with self.log.open("ab") as log:
            starts = self.log.read_text().count("Serving")
            command = Path(sys.executable).with_name("askonce"), "run"
            options = {"cwd": self.folder, "env": environment | {"ASKONCE_TOKEN": TOKEN}, "stdout": log, "stderr": log}
            self.process = await asyncio.create_subprocess_exec(*command, **options)
        await until(lambda: self.log.read_text().count("Serving") > starts)

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def restart(self):
        await self.kill()
        await self.start()

    async def settle(self):
        """Waits until every update has had its effect."""
        await until(lambda: not self.tg.updates and not rows(self.folder / "faq.db", "SELECT 1 FROM updates"))

    async def reply(self, to, words=""):
        """What the bot sends, with these words, after `to` has been called."""
        before = len(self.tg.sent)
        to()
        return (await until(lambda: [sent for sent in list(self.tg.sent)[before:] if words in sent.text]))[0]

    async def say(self, user, chat, text, words="", **fields):
        return await self.reply(lambda: self.tg.post(user, chat, text, **fields), words)

    async def tap(self, user, sent, label, words=""):
        return await self.reply(lambda: self.tg.press(user, sent.message, sent.button(label)["callback_data"]), words)
