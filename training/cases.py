"""The FAQs and labelled messages that confidence is fitted on."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from askonce import Entry

# Entries, and phrasings for each. Most real FAQs are far smaller than the public sets.
SHAPES = ((1, 1), (3, 1), (6, 2), (12, 1), (25, 1), (25, 3), (60, 1))

# banking has two sets. A false answer to chatter is rare, and is the one that gets a bot thrown out of a group.
_WEIGHTS = {"banking": 0.5, "chatter": 4.0}
_HISTORIES = {name: name for name in ("banking77", "clinc150", "massive-zh")}
_HISTORIES |= {"banking-sparse": "banking77", "chatter-en": "banking77"}


@dataclass(frozen=True)
class Case:
    name: str
    family: str  # cases that share a source, and so are left out of a fit together
    entries: list[Entry]
    queries: list[tuple[str, str | None]]  # a message, and its right answer
    weight: float = 1.0
    reported: bool = True
    near_miss_weight: float = 1.0  # for its unanswerable messages
    history: str = ""  # the source in phrasings.tsv that stands in for its group's history, if there is one


def public(folder: Path) -> Iterator[Case]:
    for path in sorted((folder / "sets").iterdir()):
        if path.name.startswith("opposites"):  # They measure the guard, and nothing is fitted on them.
            continue
        faq, queries = ([json.loads(line) for line in (path / name).open()] for name in ("faq.jsonl", "queries.jsonl"))
        entries = [Entry(row["question"], row["answer"], tuple(row["phrasings"])) for row in faq]
        family = path.name.partition("-")[0].rstrip("0123456789")
        case = Case(path.name, family, entries, [(row["text"], row["answer"]) for row in queries])
        case = replace(case, history=_HISTORIES.get(path.name, ""))
        yield replace(case, weight=_WEIGHTS.get(family, 1.0))
        if family != "chatter":
            yield from (_smaller(case, *shape, weight=0.04) for shape in SHAPES)


def support(folder: Path) -> Iterator[Case]:
    """Each FAQ in each language, asked in that language, in the other, and with lines of chat."""
    faqs = _read_support()
    faqs["all"] = [block for blocks in faqs.values() for block in blocks]
    chatter = [
        [json.loads(line)["text"] for line in (folder / f"sets/chatter-{language}/queries.jsonl").open()]
        for language in ("en", "zh")
    ]
    for name, blocks in faqs.items():
        entries = [[Entry(block["Q"][side], block["A"][side]) for block in blocks] for side in (0, 1)]
        for side, language in enumerate(("en", "zh")):
            asked = _support_queries(blocks, side, side)
            whole = name == "all"
            case = Case(f"support-{language}", "support", entries[side], asked, 0.5 if whole else 0.15, whole)
            # They are all written to mislead, which few real ones are.
            case = replace(case, near_miss_weight=0.5)
            yield case
            across = _support_queries(blocks, 1 - side, side)
            yield replace(case, name=f"support-{language}-across", queries=across, weight=case.weight / 2)
            if whole:
                yield _with_phrasings(case)
                yield replace(case, name=f"support-{language}-both", entries=entries[0] + entries[1], weight=0.2)
                lines = [(text, None) for text in chatter[side][:1000]]
                yield replace(case, name=f"support-{language}-chatter", queries=lines, weight=2.0, near_miss_weight=1.0)
            else:
                yield from (_smaller(case, size, 1, weight=0.1) for size in (1, 2, 3, 5, 8))


def _with_phrasings(case: Case) -> Case:
    """Up to three of each entry's messages become its phrasings, as they would through the inbox."""
    chooser = random.Random(case.entries[0].question)
    entries = []
    for entry in case.entries:
        own = [text for text, answer in case.queries if answer == entry.answer]
        entries.append(replace(entry, phrasings=tuple(chooser.sample(own, chooser.randint(1, 3)))))
    stored = {text for entry in entries for text in entry.phrasings}
    queries = [query for query in case.queries if query[0] not in stored]
    return replace(case, name=f"{case.name}-taught", entries=entries, queries=queries, weight=0.1)


def _support_queries(blocks: list[dict[str, list[str]]], asked: int, stored: int) -> list[tuple[str, str | None]]:
    def half(texts: list[str]) -> list[str]:
        return texts[len(texts) // 2 :] if asked else texts[: len(texts) // 2]

    answered = [(text, block["A"][stored]) for block in blocks for text in half(block["+"])]
    return [*answered, *((text, None) for block in blocks for text in half(block["-"]))]


def _read_support() -> dict[str, list[dict[str, list[str]]]]:
    faqs: dict[str, list[dict[str, list[str]]]] = {}
    for line in Path(__file__).with_name("support_questions.txt").read_text("utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "FAQ":
            blocks = faqs[rest] = []
        elif mark == "Q":
            blocks.append({mark: rest.split(" | ")})
        elif mark in ("A", "+", "-"):
            blocks[-1][mark] = rest.split(" | ")
    return faqs


def _smaller(case: Case, size: int, phrasings: int, weight: float) -> Case:
    """Some of the entries. The messages for the others become unanswerable, up to five for each answerable one."""
    chooser = random.Random(f"{case.name} {case.entries[0].question} {size} {phrasings}")
    entries = []
    for entry in chooser.sample(case.entries, min(size, len(case.entries))):
        question, *others = chooser.sample(entry.wordings, min(phrasings, len(entry.wordings)))
        entries.append(Entry(question, entry.answer, tuple(others)))
    answers = {entry.answer for entry in entries}
    shuffled = chooser.sample(case.queries, len(case.queries))
    covered = [query for query in shuffled if query[1] in answers][:100]
    uncovered = [(text, None) for text, answer in shuffled if answer not in answers][: min(5 * len(covered) + 20, 300)]
    return replace(case, entries=entries, queries=covered + uncovered, weight=weight, reported=False)
