"""Kills a writer at random moments, and checks the file after each kill.

Usage: PYTHONPATH=tests python tests/faults/killing.py KILLS [SEED]
It prints how many kills fell inside each kind of work. Writers are forked, which spares each the imports.
"""

import itertools
import json
import os
import random
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce import Entry, KnowledgeBase, Settings
from askonce.files import import_faq, read_faq
from askonce.text.tokeniser import Tokeniser
from soundness import assert_sound, rows
from toy import ToyEncoder

SETTINGS = [Settings(), Settings(custom_words=["pro max"])]
MODELS = [ToyEncoder("one"), ToyEncoder("two")]
FIRST_FORMAT = Path(__file__).parents[1] / "store/format_1.sqlite"
SIZE = 120  # entries in an import


@contextmanager
def announced(kind, outcome):
    """Standard output is the parent's log: what the FAQ will hold, and then the acknowledgement."""
    print(json.dumps([kind, outcome]), flush=True)
    yield
    print(json.dumps([None, outcome]), flush=True)


def edit(path, faq, chance):
    kb = KnowledgeBase(path, encoder=MODELS[0])
    while True:
        entry, new = chance.choice(kb.entries()), f"pro max {chance.getrandbits(40)}"
        with announced("add", faq := faq | {new: f"The answer to {new}"}):
            kb.add(new, faq[new], phrasings=[f"{new} again"])
        with announced("edit", faq := faq | {entry.question: f"Changed along with {new}"}):
            kb.edit(entry.id, answer=faq[entry.question], phrasings=[f"{new} too"])
        with announced("remove", faq := {key: faq[key] for key in faq if key != entry.question}):
            kb.remove(entry.id)


def import_files(path, faq, chance):
    kb = KnowledgeBase(path, encoder=MODELS[0])
    while True:
        mark = chance.getrandbits(40)
        questions = [*chance.sample(sorted(faq), SIZE // 2), *(f"pro max {mark} {n}" for n in range(5))]
        changes = dict.fromkeys(questions, f"Imported as batch {mark}")
        lines = "\n".join(json.dumps({"question": key, "answer": changes[key]}) for key in changes)
        with announced("import", faq := faq | changes):
            import_faq(kb, read_faq(lines.encode(), "faq.jsonl"))


def index(path, faq, chance):
    for settings in itertools.cycle(SETTINGS):
        with KnowledgeBase(path, settings, encoder=MODELS[0]) as kb, announced("re-index", faq):
            kb.ask("")


def fill(path, faq, chance):
    for encoder in itertools.cycle(MODELS):
        with KnowledgeBase(path, encoder=encoder) as kb, announced("vectors", faq):
            kb.prepare()


def migrate(path, faq, chance):
    for number in itertools.count():
        draft = Path(shutil.copyfile(path.with_name("old"), path.with_name("draft")))
        copy = draft.rename(path.with_name(f"{number}.migrated"))
        with announced("migration", faq):
            upgrade(copy)


def upgrade(path):
    with KnowledgeBase(path, encoder=MODELS[0]) as kb:
        kb.prepare()


def kill_during(work, path, faq, chance):
    """The last thing that the writer announced, and the last that it acknowledged."""
    log, seed = path.with_name("log"), chance.random()
    log.write_text("")
    if not (pid := os.fork()):
        try:
            sys.stdout = log.open("w")
            work(path, faq, random.Random(seed))
        finally:
            traceback.print_exc()
            os._exit(1)
    while not log.stat().st_size:
        assert os.waitpid(pid, os.WNOHANG) == (0, 0), "the writer failed by itself"
        time.sleep(0.001)
    time.sleep(chance.uniform(0, 0.1))
    os.kill(pid, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL, "the writer failed by itself"
    lines = [[None, faq], *map(json.loads, log.read_text().split("\n")[:-1])]
    return *lines[-1], next(outcome for kind, outcome in reversed(lines) if kind is None)


def checked(path):
    """Questions and answers, read without askonce, which could repair what it opens."""
    tokenisers = {(tokeniser := Tokeniser(each.custom_words, ())).signature: tokeniser for each in SETTINGS}
    ((signature,),) = rows(path, "SELECT value FROM meta WHERE key = 'tokeniser'")
    assert_sound(path, tokenisers[signature], MODELS)
    return dict(rows(path, "SELECT text, answer FROM phrasings JOIN entries e ON e.id = entry_id WHERE position = 0"))


def tables(path):
    return rows(path, "SELECT name FROM sqlite_master UNION SELECT name FROM _sqlite_migrations")


def main(folder, kills, seed=0):
    chance, path, old, hits = random.Random(seed), folder / "faq.db", folder / "old", Counter()
    faq = {f"pro max {number}": f"The answer to number {number}" for number in range(SIZE)}
    with KnowledgeBase(path, encoder=MODELS[0]) as kb:
        kb.put(Entry(*pair) for pair in faq.items())
        kb.prepare()
    shutil.copyfile(FIRST_FORMAT, old)
    upgrade(sample := Path(shutil.copyfile(old, folder / "sample")))
    first = checked(sample)
    for work in itertools.islice(itertools.cycle([edit, import_files, index, fill, migrate]), kills):
        kind, intended, acknowledged = kill_during(work, path, faq, chance)
        hits[kind or "between"] += 1
        faq = checked(path)
        assert faq in (acknowledged, intended), kind
        for copy in folder.glob("*.migrated"):
            assert tables(copy) in (tables(old), tables(path))
            upgrade(copy)
            assert (tables(copy), checked(copy)) == (tables(path), first)
            copy.unlink()
    print(json.dumps(hits))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
