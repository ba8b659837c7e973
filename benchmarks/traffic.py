"""Drives the real bot through the fake Bot API server."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
from processes import ASKONCE
from texts import Texts

from askonce import KnowledgeBase

GROUPS = 1_000
RATE = 300  # updates a second

_CHATTER = (
    "good morning",
    "哈哈哈 是的",
    "thanks that worked",
    "the update is out today",
    "今天天气不错",
    "lol",
    "我也觉得挺好",
)


class Bot:
    def __init__(self, control: httpx.Client, pid: int) -> None:
        self._control, self._pid = control, pid
        self._posted: dict[tuple[int, int], float] = {}

    def post(self, messages: list[dict]) -> None:
        now = time.time()
        for message, id_ in zip(messages, self._control.post("messages", json=messages).json()["posted"], strict=True):
            self._posted[message["chat"], id_] = now

    def replies(self) -> list[float]:
        """Milliseconds from each message to its reply's arrival at the server, since the last call."""
        sent = [reply for reply in self._control.post("sent").json()["sent"] if reply["reply_to"]]
        return [(reply["time"] - self._posted[reply["chat"], reply["reply_to"]]) * 1000 for reply in sent]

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
            config = {"ranker": ranker, "groups": "open", "owners": [1], "telegram": telegram}
            (folder / "config.yaml").write_text(json.dumps(config))
            environment = os.environ | {"ASKONCE_TOKEN": server["token"]}
            with subprocess.Popen([ASKONCE, "run"], cwd=folder, env=environment, stderr=subprocess.DEVNULL) as bot:
                try:
                    while not control.post("sent").json()["polling"]:
                        if bot.poll() is not None:
                            sys.exit("askonce run has stopped.")
                        time.sleep(0.1)
                    time.sleep(4)  # The models load in the background.
                    yield Bot(control, bot.pid)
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
    """Each group has 5 entries of 4 phrasings. One message in ten is a question, and half of those reword an entry."""
    faqs = [texts.entries(20, seed=group) for group in range(GROUPS)]
    with KnowledgeBase(work / "groups.db") as kb:
        if not kb.count(collection=str(_chat(0))):
            with kb.store.write():
                for group, entries in enumerate(faqs):
                    kb.put(entries, collection=str(_chat(group)))
        kb.prepare()
    chooser, times, posted = random.Random(0), [], 0

    def message() -> dict:
        group, text = chooser.randrange(GROUPS), chooser.choice(_CHATTER)
        if chooser.random() < 0.1:
            text = chooser.choice(texts.messages(faqs[group], 2, seed=chooser.random())) + "?"
        return {"chat": _chat(group), "user": 10 + chooser.randrange(50_000), "text": text}

    with serving(work / "groups.db", ranker) as bot:
        start, cpu, reports = time.time(), bot.cpu_seconds(), 0
        while (now := time.time() - start) < seconds:
            batch = [message() for _ in range(int(now * RATE) - posted)]
            posted += len(batch)
            bot.post(batch)
            if now > (reports + 1) * seconds / 10 - 0.1:
                reports += 1
                times += (latest := bot.replies())
                print(
                    f"  {now:4.0f} s: {bot.memory()} MB, 99% within {np.percentile(latest or [0], 99):.0f} ms",
                    flush=True,
                )
            time.sleep(0.02)
        median, slowest = np.percentile(times + bot.replies(), [50, 99])
        print(
            f"  {posted / seconds:.0f} updates a second on {(bot.cpu_seconds() - cpu) / seconds:.2f} cores; "
            f"{len(times):,} replies, median {median:.0f} ms, 99% within {slowest:.0f} ms"
        )


def _chat(group: int) -> int:
    return -1000 - group
