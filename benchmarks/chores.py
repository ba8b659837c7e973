"""Times staff's work on an FAQ of each size, through Python, the command line and Telegram.

usage: OPENBLAS_NUM_THREADS=1 python benchmarks/chores.py DATA_FOLDER [--ranker hybrid] [--sizes 1000 10000]

For a size N there are N entries, N unanswered questions, and 30 N questions in the statistics, over 30 days.
The texts are the lines of DATA_FOLDER/phrasings.tsv, which people wrote.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import traffic
from processes import ASKONCE, run

from askonce import SHARED, Entry, KnowledgeBase
from askonce_bot import Config
from askonce_bot.desk import Desk
from askonce_bot.desk.listing import EntryFilter
from askonce_bot.desk.statistics import Asked

_DAYS = 30
_CHUNK = 10_000  # writes; the desk holds only so many

Times = dict[str, float]  # in ms


def ms(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1000


def in_python(desk: Desk, texts: list[str], size: int, folder: Path) -> Times:
    kb, chooser, shared, times = desk.kb, random.Random(0), desk.settings.get(SHARED), {}
    kb.put(Entry(text, f"{chooser.choice(texts)}, {chooser.choice(texts)}.") for text in texts[:size])
    kb.prepare()
    for number in range(_DAYS * size):
        when = time.time() - number / size * 86_000
        desk.statistics.note(Asked(number, SHARED, when, chooser.randint(1, size // 2) if number % 3 else None))
        if number % _CHUNK == 0:
            desk.batch.flush()

    def file(first: int, count: int) -> None:
        for number in range(first, first + count):
            desk.inbox.file(Asked(number, SHARED, time.time(), text=texts[number]), f"asker {number}")
        desk.batch.flush()

    def first_card() -> None:
        desk.inbox.page(shared, 0, in_private=True)

    times["file a question"] = ms(lambda: file(size, size)) / size
    times["inbox, all new"] = ms(first_card)
    file(2 * size, 1)
    times["inbox, one new"] = ms(first_card)
    times["inbox"] = ms(first_card)
    times["statistics"] = ms(lambda: desk.statistics.figures(SHARED))
    times["list a page"] = ms(lambda: desk.listing.find(SHARED, EntryFilter(), offset=size // 2))
    times["search"] = ms(lambda: desk.listing.find(SHARED, EntryFilter("my card")))
    times["edit"] = ms(lambda: kb.edit(1, answer="Something else."))
    times["undo"] = ms(kb.undo)
    times["inbox after an edit"] = ms(first_card)
    for kind in ("jsonl", "csv", "xlsx"):
        times[f"export {kind}"] = ms(lambda kind=kind: kb.export_file(folder / f"faq.{kind}"))
    times["backup"] = ms(lambda: kb.store.backup(folder / "backup.db"))
    return times


def on_the_command_line(folder: Path) -> Times:
    commands = ("list", "edit 1 --answer Other", "undo", "export other.jsonl", "backup other.db")
    return {command: run(ASKONCE, *command.split(), cwd=folder).seconds * 1000 for command in commands}


def in_telegram(folder: Path, ranker: str) -> Times:
    commands = ("/faq", "/faq_list", "/faq_list my card", "/faq_stats", "/faq_inbox", "/faq_del 2", "/faq_undo")
    with traffic.serving(folder / "faq.db", ranker) as bot:
        return {command: bot.ask_as_owner(command) for command in (*commands, "/faq_export csv")}


def main(data: Path, ranker: str, sizes: list[int]) -> None:
    lines = (data / "phrasings.tsv").read_text("utf-8").splitlines()
    texts = random.Random(0).sample([line.split("\t")[2] for line in lines], len(lines))
    table = defaultdict(list)
    for size in sizes:
        with TemporaryDirectory() as scratch:
            folder, config = Path(scratch), Config(ranker=ranker)
            (folder / "config.yaml").write_text(f"ranker: {ranker}")
            with KnowledgeBase(folder / "faq.db", config) as kb:
                times = in_python(Desk(kb, config), texts, size, folder)
            times |= {f"askonce {name}": each for name, each in on_the_command_line(folder).items()}
            for name, each in (times | in_telegram(folder, ranker)).items():
                table[name].append(each)
    print(f"{'ms':32}", *(f"{size:>10,}" for size in sizes))
    for name, row in table.items():
        print(f"{name:32}", *(f"{each:10.1f}" for each in row))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ranker", choices=("tfidf", "hybrid"), default="tfidf")
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000, 10_000])
    options = parser.parse_args()
    main(options.data, options.ranker, options.sizes)
