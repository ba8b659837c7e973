"""CPU seconds to read, import and export an FAQ of each size.

Usage: python benchmarks/import_export.py DATA_FOLDER [ROWS ...]
The rows are made from the third column of DATA_FOLDER/phrasings.tsv.
"""

import csv
import io
import json
import os
import random
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce import KnowledgeBase, Settings
from askonce.files import EXPORT_FORMATS, export_bytes, import_faq, read_faq


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = sum(os.times()[:4])  # Workbooks are read by a child process.
    yield
    print(f"  {label:<32}{sum(os.times()[:4]) - start:6.2f}", flush=True)


def as_csv(rows: list[tuple[str, str]], answer: str = "{}") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([("question", "answer"), *((asked, answer.format(told)) for asked, told in rows)])
    return text.getvalue().encode()


def measure(rows: list[tuple[str, str]], kb: KnowledgeBase) -> None:
    files = {
        "html-answers.csv": as_csv(rows, "<p><b>Note:</b> {}</p>"),
        "markdown-answers.csv": as_csv(rows, "**Note:** {} [More](https://example.org)"),
        "plain.csv": as_csv(rows),
    }
    for name, data in files.items():
        with timed(f"read {name}"):
            faq = read_faq(data, name)
    with timed("preview"):
        import_faq(kb, faq, dry_run=True)
    for label in ("check and store", "the same again"):
        with timed(label):
            import_faq(kb, faq)
    del faq
    for kind in EXPORT_FORMATS:
        with timed(f"export {kind}"):
            data = export_bytes(kb, kind)
        with timed(f"read {kind}"):
            read_faq(data, f"faq.{kind}")


def measure_documents(rows: list[tuple[str, str]]) -> None:
    """Each answer has a link and a list."""
    layouts = {
        "headings.md": "## {0}?\n\n{1} [More](https://example.org)\n\n- One\n- Two\n\n",
        "bold.md": "**{0}?**\n\n{1} [More](https://example.org)\n\n- One\n- Two\n\n",
        "folds.html": '<details><summary>{0}?</summary><p>{1} <a href="/">More</a><ul><li>One<li>Two</ul></details>',
        "sections.rst": "{0}?\n" + "=" * 600 + "\n\n{1} `More <https://example.org>`__\n\n- One\n- Two\n\n",
    }
    for name, layout in layouts.items():
        data = "".join(layout.format(*row) for row in rows).encode()
        if len(data) < 2_000_000 or not name.endswith(".rst"):
            with timed(f"read {name}"):
                read_faq(data, name)


def measure_products(rows: list[tuple[str, str]]) -> None:
    """Each intent has five examples."""
    nlu, responses, rules, agent = [], {}, [], {}
    for n, (asked, told) in enumerate(rows):
        examples = [f"{asked} {word}" for word in "abcde"]
        nlu.append({"intent": f"i{n}", "examples": "\n".join(f"- {text}" for text in examples)})
        responses[f"utter_{n}"] = [{"text": told}]
        rules.append({"rule": f"r{n}", "steps": [{"intent": f"i{n}"}, {"action": f"utter_{n}"}]})
        agent[f"intents/{n}.json"] = json.dumps({"responses": [{"messages": [{"speech": [told]}]}]}, ensure_ascii=False)
        said = [{"data": [{"text": text}]} for text in examples]
        agent[f"intents/{n}_usersays_en.json"] = json.dumps(said, ensure_ascii=False)
    sections = {"nlu": nlu, "responses": responses, "rules": rules}
    project = {f"{key}.yml": f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in sections.items()}
    for name, files in (("rasa.zip", project), ("dialogflow.zip", agent)):
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        with timed(f"read {name}"):
            read_faq(data.getvalue(), name)


def main() -> None:
    lines = Path(sys.argv[1], "phrasings.tsv").read_text("utf-8").splitlines()[1:]
    texts = [line.split("\t")[2] for line in lines]
    pick = random.Random(1).choice

    def rows(count: int) -> list[tuple[str, str]]:
        return [(f"{pick(texts)} {n}", f"{pick(texts)}, {pick(texts)} {n}") for n in range(count)]

    sizes = [int(size) for size in sys.argv[2:]] or [10_000, 100_000]
    for size in sizes:
        print(f"A page of {size // 10:,} entries")
        measure_documents(rows(size // 10))
    for size in sizes:
        print(f"A bot of {size // 25:,} intents")
        measure_products(rows(size // 25))
    for size in sizes:
        print(f"{size:,} rows")
        with TemporaryDirectory() as scratch, KnowledgeBase(Path(scratch, "faq.db"), Settings(ranker="tfidf")) as kb:
            kb.tokeniser.analyse("载入词典")  # Loading the dictionary is no part of an import's cost for each row.
            measure(rows(size), kb)


if __name__ == "__main__":
    main()
