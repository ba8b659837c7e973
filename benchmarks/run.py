"""Times askonce and its peers in one run, on the same texts, and prints the ratios.

usage: OPENBLAS_NUM_THREADS=1 python benchmarks/run.py DATA_FOLDER --peers PYTHON [--work FOLDER] [--only PART ...]

DATA_FOLDER has history.json and sets/chatter-*. PYTHON is an interpreter with peers.txt installed.
Run it on an idle machine.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import traffic
from peers import by_language, median_ms
from processes import ASKONCE, run, run_peer
from texts import Texts, database

from askonce import SHARED, KnowledgeBase, Settings
from askonce.ranking.memory import Memory
from askonce.semantic.cache import load_encoder
from askonce.settings import FORMER_MODEL
from askonce.text.normalise import normalise

SIZES = (100, 1_000, 10_000, 100_000)
RANKERS = ("hybrid", "tfidf")
USUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.work, self.peers, self.seconds = options.work, options.peers, options.seconds
        self.sizes = options.sizes
        self.texts = Texts(options.data)
        self.entries = cache(self.texts.entries)

    def database(self, size: int) -> Path:
        return database(self.work, self.entries(size), vectors=size <= max(SIZES))

    def messages(self, size: int, count: int = 600) -> list[str]:
        return self.texts.messages(self.entries(size), count)

    def phrasings(self, size: int) -> list[str]:
        return [text for entry in self.entries(size) for text in entry.wordings]


def messages(bench: Bench) -> None:
    """A message through KnowledgeBase.ask, median ms"""
    ours = {}
    for size in bench.sizes:
        for ranker in RANKERS:
            with KnowledgeBase(bench.database(size), Settings(ranker=ranker)) as kb:
                ours[size, ranker] = median_ms(kb.ask, bench.messages(size))
        print(f"  {size:>9,} phrasings:", ", ".join(f"{ranker} {ours[size, ranker]:.2f}" for ranker in RANKERS))
    texts = {"phrasings": bench.phrasings(1_000), "messages": bench.messages(1_000)}
    print("  at 1,000 phrasings, over all / English / Chinese, with askonce timed again beside each peer")
    for model in (USUAL_MODEL, Settings().model):
        with KnowledgeBase(bench.database(1_000)) as kb:
            beside = np.array(by_language(kb.ask, texts["messages"]))
        peer, done = run_peer(bench.peers, "embedding", model=model, **texts)
        print(f"  sentence-transformers, {model}, {done.peak_mb:.0f} MB:")
        print(
            f"    {np.round(peer['ms'], 1)} against {beside.round(1)}: {(peer['ms'] / beside).round(1)} times as fast"
        )


def lexical(bench: Bench) -> None:
    """Exact lexical top 10 on the same terms, median ms"""
    for size in (100, 10_000, 100_000, 1_000_000):
        with KnowledgeBase(bench.database(size), Settings(ranker="tfidf")) as kb, kb.store.read() as db:
            (snapshot,) = Memory(kb.settings).snapshots(db, [SHARED])
            stored, asked = (
                [kb.tokeniser.analyse(text).terms for text in texts]
                for texts in (bench.phrasings(size), bench.messages(size))
            )
        ours = median_ms(lambda terms, index=snapshot.phrasings.words: index.top(Counter(terms), 10), asked)
        peers, _ = run_peer(bench.peers, "lexical", phrasings=stored, messages=asked)
        print(
            f"  {size:>9,} phrasings: askonce {ours:.3f}, bm25s {peers['bm25s']:.3f}, tantivy {peers['tantivy']:.3f};",
            f"{min(peers['bm25s'], peers['tantivy']) / ours:.1f} times as fast as the faster;",
            f"bm25s rebuilds in {peers['bm25s rebuild']:.0f}",
            flush=True,
        )


def changes(bench: Bench) -> None:
    """Add an entry and get it as the answer to a rewording; remove it and ask again. Median ms"""
    for size in bench.sizes:
        copy = shutil.copy(bench.database(size), bench.work / "changed.db")
        with KnowledgeBase(copy) as kb:
            added, removed = [], []
            for entry in bench.texts.entries(120, seed=7):
                start = time.perf_counter()
                stored = kb.add(entry.question, entry.answer)
                assert kb.ask(f"please {entry.question}").candidates[0].entry == stored
                added.append(time.perf_counter() - start)
                start = time.perf_counter()
                kb.remove(stored.id)
                kb.ask(f"please {entry.question}")
                removed.append(time.perf_counter() - start)
        add, remove = (statistics.median(times) * 1000 for times in (added, removed))
        print(f"  {size:>9,} phrasings: add {add:.1f}, remove {remove:.1f}")


def command_line(bench: Bench) -> None:
    """Whole commands, with the models cached; seconds, the median of three"""

    def seconds(*arguments: object) -> float:
        return statistics.median(run(ASKONCE, *arguments, cwd=bench.work).seconds for _ in range(3))

    print(f"  --help: {seconds('--help'):.2f}")
    for size in bench.sizes:
        path, texts = bench.database(size), bench.messages(size)
        english, chinese = (next(text for text in texts if text.isascii() == wanted) for wanted in (True, False))
        batch = run(ASKONCE, "--db", path, "ask", "--batch", "-", text="\n".join(texts))
        print(
            f"  {size:>9,} phrasings: ask in English {seconds('--db', path, 'ask', english):.2f},",
            f"in Chinese {seconds('--db', path, 'ask', chinese):.2f},",
            f"with tfidf {seconds('--db', path, 'ask', '--ranker', 'tfidf', english):.2f};",
            f"600 messages in a batch {batch.seconds:.1f}",
        )
    for model in (USUAL_MODEL, Settings().model):
        _, done = run_peer(bench.peers, "vectors", model=model, texts=["hello"])
        print(f"  sentence-transformers, {model}, to its first vector: {done.seconds:.2f}")


def telegram(bench: Bench) -> None:
    """/faq TEXT through the fake server, from message to reply: median ms, and the bot's peak memory"""
    for size in bench.sizes:
        found = {name: traffic.round_trips(bench.database(size), name, bench.messages(size, 200)) for name in RANKERS}
        print(f"  {size:>9,} phrasings:", ", ".join(f"{name} {ms:.1f} ({mb} MB)" for name, (ms, mb) in found.items()))


def groups(bench: Bench) -> None:
    """Traffic from 1,000 groups, with the default ranker"""
    traffic.load(bench.work, bench.texts, "hybrid", bench.seconds)


def fidelity(bench: Bench) -> None:
    """Cosine of the converted models' vectors with those of sentence-transformers. The default's differ, being tuned"""
    texts = [normalise(text) for text in bench.messages(1_000, 200)]
    for model in (FORMER_MODEL, USUAL_MODEL):
        theirs, _ = run_peer(bench.peers, "vectors", model=model, texts=texts)
        cosines = np.vecdot(load_encoder(model).encode(texts), np.array(theirs["vectors"]))
        print(f"  {model}: mean {cosines.mean():.4f}, lowest {cosines.min():.4f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (messages, lexical, changes, command_line, telegram, groups, fidelity)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--work", type=lambda name: Path(name).resolve(), help="keeps the databases for the next run")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="of the FAQ, in phrasings")
    parser.add_argument("--seconds", type=int, default=600, help="of group traffic")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.work = options.work or Path(scratch)
        options.work.mkdir(exist_ok=True)
        bench = Bench(options)
        for name in options.only:
            print(f"\n{parts[name].__doc__}", flush=True)
            parts[name](bench)
