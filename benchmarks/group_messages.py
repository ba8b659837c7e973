"""Times askonce and two peers with the same model, in one run, on real FAQs and on what people write.

usage: OPENBLAS_NUM_THREADS=1 python benchmarks/group_messages.py DATA_FOLDER --peers PYTHON [--phrasings 30000]

PYTHON is an interpreter with peers.txt installed. Run it on an idle machine.
"""

import argparse
import json
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from peers import times_ms
from processes import ASKONCE, run, run_peer

from askonce import Entry, KnowledgeBase, Settings

LIBRARIES = ("sentence-transformers", "fastembed")
_OVERHEARD = 1_500  # messages
_BATCH = 2_000


def texts_of(path: Path, key: str) -> list[str]:
    return [json.loads(line)[key] for line in path.read_bytes().splitlines()]


def streams_of(data: Path, groups: dict[str, Path]) -> dict[str, list[tuple[str, str]]]:
    """A group gets the chatter of its own language."""
    chooser, asked, chatter = random.Random(0), [], []
    for name, folder in groups.items():
        asked += [(name, text) for text in texts_of(folder / "queries.jsonl", "text")]
        lines = texts_of(data / f"sets/chatter-{folder.name[-2:]}/queries.jsonl", "text")
        chatter += [(name, text) for text in chooser.sample(lines, 400)]
    overheard = chooser.sample(asked, _OVERHEARD // 10) + chooser.sample(chatter, _OVERHEARD * 9 // 10)
    addressed = asked + chooser.sample(chatter, len(asked) // 2)
    return {"addressed": chooser.sample(addressed, len(addressed)), "overheard": chooser.sample(overheard, _OVERHEARD)}


def ask_each(path: Path, ranker: str, stream: list[tuple[str, str]], *, overheard: bool) -> float:
    with KnowledgeBase(path, Settings(ranker=ranker)) as kb:
        kb.warm_up()
        times = times_ms(lambda asked: kb.ask(asked[1], collections=[asked[0]], overheard=overheard), stream)
    return statistics.mean(times)


def store_with_vectors(path: Path, rows: list[list[str]]) -> float:
    """Each intent is an entry."""
    intents = defaultdict(list)
    for source, intent, text in rows:
        intents[source, intent].append(text)
    with KnowledgeBase(path) as kb:
        kb.prepare()
        start = time.perf_counter()
        kb.put(Entry(question, f"A{at}", tuple(rest)) for at, (question, *rest) in enumerate(intents.values()))
        kb.prepare()
        return (time.perf_counter() - start) * 1000 / len(rows)


def main(data: Path, peers: Path, phrasings: int, scratch: Path) -> None:
    groups = {f"-{number}": folder for number, folder in enumerate(sorted((data / "groups").iterdir()), 1)}
    streams, path = streams_of(data, groups), scratch / "faq.db"
    batch = [" ".join(text.split()) for stream in streams.values() for _, text in stream][:_BATCH]
    lines = random.Random(0).sample((data / "phrasings.tsv").read_text("utf-8").splitlines(), phrasings)
    rows = [line.split("\t") for line in lines]
    with KnowledgeBase(path) as kb:
        for name, folder in groups.items():
            kb.import_file(folder / "faq.jsonl", collection=name)
        kb.prepare()

    ours = {name: ask_each(path, "hybrid", stream, overheard=name == "overheard") for name, stream in streams.items()}
    command = run(ASKONCE, "--db", path, "ask", "--collection", "-1", "--batch", "-", "--json", text="\n".join(batch))
    ours["batch"] = command.seconds * 1000 / len(batch)
    ours["import"] = store_with_vectors(scratch / "large.db", rows)
    print("mean ms for a text, and how many times as fast askonce is")
    print(f"{'askonce':22}", *(f"{name} {ms:.1f};" for name, ms in ours.items()), f"{command.peak_mb:.0f} MB")
    by_words = {name: ask_each(path, "tfidf", each, overheard=name == "overheard") for name, each in streams.items()}
    print(f"{'askonce, tfidf':22}", *(f"{name} {ms:.1f};" for name, ms in by_words.items()), flush=True)

    faqs = {name: texts_of(folder / "faq.jsonl", "question") for name, folder in groups.items()}
    work = {"faqs": faqs, "streams": streams, "batches": {"batch": batch, "import": [text for *_, text in rows]}}
    for library in LIBRARIES:
        theirs, _ = run_peer(peers, "real_messages", library=library, model=Settings().model, **work)
        print(
            f"{library:22}", *(f"{name} {ms:.1f} ({ms / ours[name]:.1f}x);" for name, ms in theirs.items()), flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--phrasings", type=int, default=30_000, help="to import")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        main(options.data, options.peers, options.phrasings, Path(folder))
