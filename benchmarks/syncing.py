"""CPU seconds to sync an HTML page of each size, with `ranker: tfidf`.

Usage: python benchmarks/syncing.py DATA_FOLDER [ENTRIES ...]
The entries are made from the English lines of DATA_FOLDER/phrasings.tsv.
"""

import html
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from import_export import timed

from askonce import KnowledgeBase, Settings
from askonce.sources import Mirror, Origin, read_origin


def measure(rows: list[tuple[str, str]], kb: KnowledgeBase, page: Path) -> None:
    def save(question: str, answer: str, every: int = 1) -> None:
        changed = (
            (question.format(asked), answer.format(told)) if at % every == 0 else (asked, told)
            for at, (asked, told) in enumerate(rows)
        )
        page.write_text("".join(f"<h2>{asked}?</h2><p>{told}</p>" for asked, told in changed), "utf-8")

    mirror = Mirror(kb)
    save("{}", "{}")
    with timed("first sync"):
        mirror.add(read_origin(Origin(str(page))))
    steps = {
        "unchanged": ("{}", "{}", 1),
        "one answer in ten changed": ("{}", "{} Ask us for more.", 10),
        "every entry reworded and edited": ("Please, {}", "{} Write to us.", 1),
    }
    for label, step in steps.items():
        save(*step)
        with timed(label):
            report = mirror.sync(1).report
        assert report
        print(f"    {report.updated:,} updated, {report.added:,} given a new id")
    with timed("list the source's entries"):
        mirror.entry_ids(1)


def main() -> None:
    lines = Path(sys.argv[1], "phrasings.tsv").read_text("utf-8").splitlines()[1:]
    texts = [html.escape(text.strip("?.")) for line in lines if (text := line.split("\t")[2]).isascii()]
    for size in map(int, sys.argv[2:] or (1_000, 10_000)):
        pick = random.Random(1).choice
        print(f"{size:,} entries")
        with TemporaryDirectory() as scratch, KnowledgeBase(Path(scratch, "faq.db"), Settings(ranker="tfidf")) as kb:
            rows = [(f"{pick(texts)} {n}", f"{pick(texts)}, {pick(texts)} {n}.") for n in range(size)]
            measure(rows, kb, Path(scratch, "faq.html"))


if __name__ == "__main__":
    main()
