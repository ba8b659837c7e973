"""Times the console and the API in the real `askonce run`, against the fake Bot API server. Linux only.

usage: OPENBLAS_NUM_THREADS=1 python benchmarks/web_console.py DATA_FOLDER WORK_FOLDER [--entries N] [--ranker tfidf]
       [--waiting N]

--waiting is the number of questions in the inbox, which is full by default.
"""

import argparse
import csv
import http.client
import io
import json
import os
import random
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from texts import PHRASINGS_AN_ENTRY, Texts, database

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from askonce import Entry, KnowledgeBase, Settings
from askonce.inbox.inbox import MAX_QUESTIONS
from askonce_bot.config import Config
from askonce_bot.desk import Desk
from askonce_bot.desk.console_public import PublicFaqs
from askonce_bot.desk.statistics import Asked
from web_site import Site, Visitor, words_of

ASKED = 30_000  # questions of the last 30 days
REPEATS = 10  # of each page


def prepared(work: Path, entries: list[Entry], questions: list[str], ranker: str) -> Path:
    """A folder with a database that has been in use for a month."""
    folder, chooser = work / "console", random.Random(0)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copy(database(work, entries, vectors=ranker == "hybrid"), folder / "faq.db")
    with KnowledgeBase(folder / "faq.db", Settings(ranker=ranker)) as kb:
        kb.prepare()
        desk = Desk(kb, Config())
        for key in range(ASKED):
            sent = chooser.randint(1, len(entries)) if key % 3 else None
            desk.statistics.note(Asked(key, "shared", time.time() - chooser.uniform(0, 29 * 86_400), sent))
            if sent and key % 4 == 0:
                desk.statistics.vote(key, "member", chooser.random() < 0.8)
        for number, text in enumerate(questions):
            desk.batch.add(desk.inbox.record, "shared", text, asker=str(number))
        desk.batch.flush()
        desk.inbox.settle_answered()
        desk.inbox.card_ids("shared")
        PublicFaqs(desk).publish("shared", "")
    return folder


def status(site: Site, field: str) -> float:
    """In megabytes."""
    lines = Path(f"/proc/{site.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def cpu_ms(site: Site) -> float:
    ticks = Path(f"/proc/{site.process.pid}/stat").read_text().split()[13:15]
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def wait_until_idle(site: Site) -> None:
    """A page may leave work behind, which a person's next click would not meet."""
    while True:
        before = cpu_ms(site)
        time.sleep(0.05)
        if cpu_ms(site) == before:
            return


def telegram_ms(site: Site, question: str) -> float:
    start = time.time()
    return 1000 * (site.whisper(site.bob, question).time - start)


def time_pages(site: Site, owner: Visitor, messages: list[str]) -> None:
    word = next(message for message in messages if message.isascii()).split()[0]
    pages = ["entries", "entries?page=100", f"entries?q={word}", "entries?sort=question", "entries?sort=most_used"]
    pages += ["entries?use=unused", "entries?use=voted_down", "entries/1", "inbox", "try?q={}", "statistics", "import"]
    pages += ["history", "history/1", "rules", "settings", "editors", "keys", "/faq/shared", "/faq/shared?q={}"]
    print(f"{'page':26} first ms  median ms  server's CPU ms")
    for page in pages:
        times, used = [], 0.0
        for message in messages[:REPEATS]:
            if page in ("inbox", "statistics"):  # Someone has asked since the last look.
                site.desk.inbox.record("shared", f"{message} {page}", asker=message)
            start, before = time.perf_counter(), cpu_ms(site)
            owner.get((site.url if page.startswith("/") else "") + page.format(message)).raise_for_status()
            times.append(1000 * (time.perf_counter() - start))
            used += cpu_ms(site) - before
            wait_until_idle(site)
        print(f"{page:26} {times[0]:8.0f} {median(times):10.0f} {used / REPEATS:16.0f}")


def time_asking(site: Site, messages: list[str]) -> None:
    """The plainest client, so that its own cost is not taken for the server's."""
    connection, pairs = http.client.HTTPConnection(site.url.removeprefix("http://")), []
    headers = {"authorization": f"Bearer {site.key('shared')}", "content-type": "application/json"}
    site.kb.warm_up()
    for text in messages:
        start = time.perf_counter()
        site.kb.ask(text)
        middle = time.perf_counter()
        connection.request("POST", "/api/v1/ask", json.dumps({"text": text}).encode(), headers)
        assert "decision" in json.load(connection.getresponse())
        pairs.append((1000 * (middle - start), 1000 * (time.perf_counter() - middle)))
    direct, served = map(median, zip(*pairs, strict=True))
    print(f"median ms: kb.ask {direct:.1f}, /api/v1/ask {served:.1f}, difference {median(b - a for a, b in pairs):.1f}")


def time_answers_in_an_import(site: Site, entries: list[Entry], question: str) -> None:
    table = io.StringIO()
    csv.writer(table).writerows([("question", "answer"), *((entry.question, entry.answer) for entry in entries)])
    staff, times = site.signed_in(site.ann, site.group()), []
    idle = median(telegram_ms(site, question) for _ in range(10))
    page = staff.send_form("import", files={"upload": ("faq.csv", table.getvalue().encode())})
    for is_preview in (True, False):
        while "data-follow" in (page := staff.get(page.url)).text:
            times.append(telegram_ms(site, question))
            time.sleep(0.1)
        page = staff.submit(page, "Import") if is_preview else page
    assert "Done." in words_of(page)
    late = quantiles(times, n=10)[-1]
    print(f"answers in Telegram, ms: median {idle:.0f} when idle. While {len(entries):,} entries are imported,")
    print(f"  of {len(times)}: median {median(times):.0f}, 90% within {late:.0f}, slowest {max(times):.0f}")


def main(data: Path, work: Path, count: int, ranker: str, waiting: int) -> None:
    texts = Texts(data)
    entries = texts.entries(count * PHRASINGS_AN_ENTRY)
    entries = [replace(entry, category=f"Category {number % 20}") for number, entry in enumerate(entries)]
    messages = texts.messages(entries, 200 + 2 * waiting)
    folder = prepared(work, entries, messages[200::2], ranker)
    settings = {"ranker": ranker, "member_limit": 1000}
    with Site(folder).running(web_url="", **settings) as site:
        for message in messages[:200]:  # The same questions, and a look at the inbox, through Telegram alone.
            site.whisper(site.bob, message)
        site.whisper(site.olga, "/faq_inbox")
        alone = status(site, "VmRSS")
    with Site(folder).running(**settings) as site:
        for message in messages[:50]:
            site.whisper(site.bob, message)
        owner = site.signed_in(site.olga, "shared")
        time.sleep(2)  # as a person takes to choose a page
        time_pages(site, owner, messages[50:])
        time_asking(site, messages[60:200])
        print(
            f"memory, MB: {alone:.0f} without the console, and {status(site, 'VmRSS') - alone:.0f} more with it in use"
        )
        time_answers_in_an_import(site, texts.entries(count * PHRASINGS_AN_ENTRY, seed=2), entries[0].question)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--entries", dest="count", type=int, default=10_000)
    parser.add_argument("--ranker", default="hybrid")
    parser.add_argument("--waiting", type=int, default=MAX_QUESTIONS)
    main(**vars(parser.parse_args()))
