"""Drives the real bot through the fake Bot API server."""

import gc
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import TextIO

import httpx
import numpy as np
from texts import Texts

from askonce import KnowledgeBase

GROUPS = 1_000
RATE = 300  # updates a second
_OWNER = 1


class Bot:
    def __init__(self, control: httpx.Client, pid: int, output: TextIO) -> None:
        self._control, self._pid, self._output = control, pid, output
        self._posted: dict[tuple[int, int], float] = {}

    def post(self, messages: list[dict]) -> None:
        now = time.time()
        for message, id_ in zip(messages, self._control.post("messages", json=messages).json()["posted"], strict=True):
            self._posted[message["chat"], id_] = now

    def replies(self) -> list[float]:
        """Milliseconds from each message to its reply's arrival at the server, since the last call."""
        sent = [reply for reply in self._control.post("sent").json()["sent"] if reply["reply_to"]]
        return [(reply["time"] - self._posted[reply["chat"], reply["reply_to"]]) * 1000 for reply in sent]

    def ask_as_owner(self, text: str) -> float:
        """Milliseconds until the first reply in private reaches the server."""
        time.sleep(1.1)  # Telegram allows a chat one message a second.
        self.replies()
        start = time.time()
        self.post([{"chat": None, "user": _OWNER, "text": text}])
        while not (sent := self._control.post("sent").json()["sent"]):
            time.sleep(0.02)
        return (sent[0]["time"] - start) * 1000

    def handed_over(self) -> list[float]:
        """Milliseconds from each message to the moment when the bot's sender got the reply, since the last call."""
        lines = map(str.split, self._output.readlines())
        return [(float(at) - self._posted[int(chat), int(id_)]) * 1000 for chat, id_, at in lines]

    def memory(self, field: str = "VmRSS") -> int:
        status = dict(line.split(":") for line in Path(f"/proc/{self._pid}/status").read_text().splitlines())
        return int(status[field].split()[0]) // 1024

    def cpu_seconds(self) -> float:
        return sum(map(int, Path(f"/proc/{self._pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(source: Path, ranker: str) -> Iterator[Bot]:
    folder = source.parent / "bot"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(source, folder / "faq.db")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1] / "tests")}
    command = [sys.executable, "-m", "fake_telegram", "--no-flood-limits"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as fake:
        try:
            server = json.loads(fake.stdout.readline())
            control = httpx.Client(base_url=f"{server['url']}/control/", trust_env=False, timeout=60)
            control.post("groups", json=[{"id": _chat(group), "title": f"Group {group}"} for group in range(GROUPS)])
            telegram = {"api_url": server["url"], "messages_per_second": 100}
            config = {"ranker": ranker, "groups": "open", "owners": [_OWNER], "telegram": telegram}
            (folder / "config.yaml").write_text(json.dumps(config))
            environment = os.environ | {"ASKONCE_TOKEN": server["token"]}
            command = [sys.executable, Path(__file__).with_name("timed_bot.py").resolve(), "run"]
            with (
                (folder / "output").open("w") as output,
                (folder / "output").open() as written,
                subprocess.Popen(command, cwd=folder, env=environment, stdout=output) as bot,
            ):
                try:
                    while not control.post("sent").json()["polling"]:
                        if bot.poll() is not None:
                            sys.exit("askonce run has stopped.")
                        time.sleep(0.1)
                    time.sleep(4)  # The models load in the background.
                    yield Bot(control, bot.pid, written)
                finally:
                    bot.terminate()
        finally:
            fake.terminate()


def round_trips(database: Path, ranker: str, messages: list[str]) -> tuple[float, int]:
    """The median milliseconds for `/faq TEXT`, one at a time, and the bot's peak memory."""
    times = []
    with serving(database, ranker) as bot:
        for number, text in enumerate(messages):
            bot.post([{"chat": _chat(number % GROUPS), "user": 10 + number, "text": f"/faq {text}"}])
            while not (replies := bot.replies()):
                time.sleep(0.02)
            times += replies
        return float(np.median(times)), bot.memory("VmHWM")


def load(work: Path, texts: Texts, ranker: str, seconds: int) -> None:
    """Each group has 5 entries of 4 phrasings. Nine messages in ten are chatter, and one in twenty rewords an entry."""
    faqs = [texts.entries(20, seed=group) for group in range(GROUPS)]
    with KnowledgeBase(work / "groups.db") as kb:
        if not kb.count(collection=str(_chat(0))):
            with kb.store.write():
                for group, entries in enumerate(faqs):
                    kb.put(entries, collection=str(_chat(group)))
        kb.prepare()
    chooser = random.Random(0)
    chatter = cycle(chooser.sample(texts.chatter, len(texts.chatter)))

    def message() -> dict:
        group = chooser.randrange(GROUPS)
        asks = chooser.random() < 0.1
        text = chooser.choice(texts.messages(faqs[group], 2, seed=chooser.random())) + "?" if asks else next(chatter)
        return {"chat": _chat(group), "user": 10 + chooser.randrange(50_000), "text": text}

    messages, handed, arrived, posted = [message() for _ in range(seconds * RATE)], [], [], 0
    gc.freeze()  # A pause here would be counted as the bot's delay.
    with serving(work / "groups.db", ranker) as bot:
        start, cpu = time.time(), bot.cpu_seconds()
        for end in np.linspace(0, seconds, 11)[1:]:
            while (now := time.time() - start) < end:
                bot.post(messages[posted : (posted := int(now * RATE))])
                time.sleep(0.02)
            handed += (latest := bot.handed_over())
            arrived += bot.replies()
            memory = f"{bot.memory()} MB, {bot.memory('RssAnon')} without mapped files"
            print(f"  {now:4.0f} s: {memory}; handed to the sender: {_summary(latest)}", flush=True)
        print(f"  {posted / seconds:.0f} updates a second on {(bot.cpu_seconds() - cpu) / seconds:.2f} cores")
        print(f"  handed to the sender: {_summary(handed)}\n  arrived at the server: {_summary(arrived)}")


def _summary(times: list[float]) -> str:
    median, slowest = np.percentile(times or [np.nan], [50, 99])
    return f"{len(times):,} replies, median {median:.0f} ms, 99% within {slowest:.0f} ms"


def _chat(group: int) -> int:
    return -1000 - group
