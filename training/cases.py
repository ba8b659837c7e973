"""The FAQs and labelled messages that confidence is fitted on. The networks have trained on none of these messages."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from askonce import Entry
from training import corpus

# Entries, and phrasings for each. Most real FAQs are far smaller than the public sets.
SHAPES = ((1, 1), (3, 1), (6, 2), (12, 1), (25, 3))

_MOST_ASKED = 1_000  # of a set's messages
# banking has two sets. A false answer to chatter is rare, and is the one that gets a bot thrown out of a group.
_WEIGHTS = {"banking": 0.5, "chatter": 4.0}
_HISTORIES = {name: name for name in ("banking77", "clinc150", "massive-zh")}
_HISTORIES |= {"banking-sparse": "banking77", "chatter-en": "banking77"}


class Query(NamedTuple):
    text: str
    answer: str | None  # the right one
    asks: bool | None = None  # where the source says
    on_subject: bool | None = None
    weight: float = 1.0


@dataclass(frozen=True)
class Case:
    name: str
    family: str  # cases that share a source, and so are left out of a fit together
    entries: list[Entry]
    queries: list[Query]
    weight: float = 1.0
    reported: bool = True
    overheard: bool = False
    history: str = ""  # the source in phrasings.tsv that stands in for its group's history, if there is one


def everything(data: Path) -> list[Case]:
    return [*groups(data), *public(data), *written(), bilingual()]


def groups(data: Path) -> Iterator[Case]:
    """Each as it is; after staff have attached every other question to its entry; and with real lines of chat."""
    for path in sorted((data / "groups").iterdir()):
        case = Case(path.name, path.name, *read_set(path), overheard=True)
        yield case
        yield replace(_with_lessons(case, case.queries[::2]), name=f"{path.name} taught", weight=0.0)
        yield from (_taught(case, seed, weight=0.5) for seed in range(2))
        _, chatter = read_set(data / f"sets/chatter-{path.name.rpartition('-')[2]}")
        yield replace(case, name=f"{path.name} chatter", queries=random.Random(0).sample(chatter, 300), weight=0.5)


def public(data: Path) -> Iterator[Case]:
    for path in sorted((data / "sets").iterdir()):
        if path.name.startswith("opposites"):  # They measure the guard, and nothing is fitted on them.
            continue
        entries, queries = read_set(path)
        family = path.name.partition("-")[0].rstrip("0123456789")
        queries = random.Random(0).sample(queries, min(len(queries), _MOST_ASKED))
        case = Case(path.name, family, entries, queries, _WEIGHTS.get(family, 1.0))
        yield (case := replace(case, history=_HISTORIES.get(path.name, "")))
        if family != "chatter":
            yield from (_smaller(case, *shape) for shape in SHAPES)


def written() -> Iterator[Case]:
    """The FAQs of training/ that are kept out of training. They weigh little, being so like what the networks know."""
    for source, faqs, weight in (("written", corpus.written_faqs(), 0.025), ("pairs", corpus.pair_faqs(), 0.005)):
        held_out = [faq for faq in faqs if faq.held_out]
        for at, faq in enumerate(held_out):
            # The pairs have no answers, so a code stands in, as in the public sets.
            entries = [Entry(topic.question, topic.answer or f"A{n}") for n, topic in enumerate(faq.topics)]
            queries = _queries(faq, entries) + [Query(text, None, True, False) for text in held_out[at - 1].uncovered]
            case = Case(source, "written", entries, queries, weight)
            yield case
            if source == "written":
                yield _taught(case, 0, weight / 2)
                yield _smaller(case, 1 + at % 4, 1, weight)


def bilingual() -> Case:
    """Each entry stands once in English and once in Chinese, and the one in the message's language is right."""
    entries, queries, block = [], [], {}
    for line in Path(__file__).with_name("support_questions.txt").read_text("utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        block[mark] = rest.split(" | ")
        if mark == "A":
            entries += map(Entry, block["Q"], block["A"])
        elif mark in ("+", "-"):  # The first half of the messages are English.
            answers = block["A"] if mark == "+" else [None, None]
            queries += [Query(text, answers[2 * at // len(block[mark])]) for at, text in enumerate(block[mark])]
    return Case("bilingual", "bilingual", entries, queries, weight=0.3)


def read_set(folder: Path) -> tuple[list[Entry], list[Query]]:
    faq, asked = ([json.loads(line) for line in (folder / name).open()] for name in ("faq.jsonl", "queries.jsonl"))
    entries = [Entry(row["question"], row["answer"], tuple(row.get("phrasings", ()))) for row in faq]
    queries = [Query(row["text"], row["answer"], on_subject=True if row["answer"] else None) for row in asked]
    if "kind" in asked[0]:
        asks = [row["kind"] not in ("advice", "chatter") for row in asked]
        queries = [
            query._replace(asks=each, on_subject=each or None) for query, each in zip(queries, asks, strict=True)
        ]
    elif folder.name.startswith("chatter"):
        queries = [query._replace(on_subject=False) for query in queries]
    return entries, queries


def _queries(faq: corpus.Faq, entries: list[Entry]) -> list[Query]:
    queries = [Query(text, None, True, True) for text in faq.uncovered]
    queries += [Query(text, None, False, False) for text in faq.chatter]
    for topic, entry in zip(faq.topics, entries, strict=True):
        queries += [Query(text, entry.answer, True, True) for text in topic.answered]
        queries += [Query(text, entry.answer) for text in corpus.fragments(topic, faq.topics)]
        queries.append(Query(corpus.echo(topic.question, random.Random(topic.question)), entry.answer))
        # They are all written to mislead, which few real messages are.
        queries += [Query(text, None, True, True) for text in topic.near_misses[:2]]
        queries += [Query(text, None, False) for text in topic.remarks[:2]]
    return queries


def _taught(case: Case, seed: int, weight: float) -> Case:
    """Up to half of each entry's messages are taught, and the rest weigh more to make up for them.

    Otherwise a taught entry would seem to be one that is seldom asked for, and teaching would lower its confidence.
    """
    chooser, lessons, weights = random.Random(seed), [], {}
    for entry in case.entries:
        own = [query for query in case.queries if is_right(query, entry)]
        chosen = chooser.sample(own, len(own) // 2 if chooser.random() < 0.8 else 0)
        lessons += chosen
        weights |= dict.fromkeys(own, len(own) / max(len(own) - len(chosen), 1))
    taught = _with_lessons(case, lessons)
    queries = [query._replace(weight=weights.get(query, 1.0)) for query in taught.queries]
    return replace(taught, queries=queries, weight=weight, reported=False)


def _with_lessons(case: Case, lessons: list[Query]) -> Case:
    """The answerable ones among `lessons` become phrasings, as they would through the inbox. The rest are asked."""
    entries = [
        replace(entry, phrasings=tuple(query.text for query in lessons if is_right(query, entry)))
        for entry in case.entries
    ]
    return replace(case, entries=entries, queries=[query for query in case.queries if query not in lessons])


def is_right(query: Query, entry: Entry) -> bool:
    return query.answer is not None and entry.answer.split() == query.answer.split()


def _smaller(case: Case, size: int, phrasings: int, weight: float = 0.04) -> Case:
    """Some of the entries. The messages for the others become unanswerable, up to three for each answerable one."""
    chooser = random.Random(f"{case.name} {case.entries[0].question} {size} {phrasings}")
    entries = []
    for entry in chooser.sample(case.entries, min(size, len(case.entries))):
        question, *others = chooser.sample(entry.wordings, min(phrasings, len(entry.wordings)))
        entries.append(Entry(question, entry.answer, tuple(others)))
    answers = {entry.answer for entry in entries}
    shuffled = [
        Query(query.text, query.answer, query.asks) for query in chooser.sample(case.queries, len(case.queries))
    ]
    covered = [query for query in shuffled if query.answer in answers][:60]
    uncovered = [query._replace(answer=None) for query in shuffled if query.answer not in answers]
    queries = covered + uncovered[: 3 * len(covered) + 10]
    return replace(case, entries=entries, queries=queries, weight=weight, reported=False)
