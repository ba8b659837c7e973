"""Times overheard messages against real FAQs, and gives the process's peak memory.

usage: OPENBLAS_NUM_THREADS=1 python benchmarks/group_messages.py DATA_FOLDER [hybrid|tfidf]
"""

import json
import resource
import sys
import time
from pathlib import Path
from statistics import mean, quantiles
from tempfile import TemporaryDirectory

from askonce import KnowledgeBase, Settings


def main(data: Path, ranker: str = "hybrid") -> None:
    folders, times = sorted((data / "groups").iterdir()), []
    with TemporaryDirectory() as scratch, KnowledgeBase(Path(scratch, "faq.db"), Settings(ranker=ranker)) as kb:
        entries = sum(kb.import_file(folder / "faq.jsonl", collection=folder.name).added for folder in folders)
        start = time.perf_counter()
        kb.prepare()
        print(f"{entries} entries are ready in {time.perf_counter() - start:.1f} s")
        kb.warm_up()
        for folder in folders:
            for line in (folder / "queries.jsonl").read_bytes().splitlines():
                start = time.perf_counter()
                kb.ask(json.loads(line)["text"], collections=[folder.name], overheard=True)
                times.append(1000 * (time.perf_counter() - start))
    print(f"{len(times)} messages: mean {mean(times):.1f} ms, 99% within {quantiles(times, n=100)[-1]:.0f} ms")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
