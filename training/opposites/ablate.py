"""Measures what each part of the guard gives and costs: python -m training.opposites.ablate SET_FOLDER..."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from askonce import KnowledgeBase, Result, Settings
from askonce.conflicts import Guard, cwe
from askonce.conflicts.comparison import Comparison
from askonce.conflicts.guard import Pairs
from askonce.conflicts.mention import Pair
from askonce.result import Conflict
from askonce.settings import Ranker
from askonce.text.tokeniser import Analysis, Tokeniser, function_terms

Call = tuple[Analysis, Analysis, Pairs, list[Analysis]]


class NoGuard(Guard):
    """Notes what it is asked, so that only the messages that a real guard would touch need to be ranked again."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        super().__init__(tokeniser)
        self.calls: list[Call] = []

    def conflict(
        self, message: Analysis, phrasing: Analysis, pairs: Pairs = (), others: Sequence[Analysis] = ()
    ) -> None:
        self.calls.append((message, phrasing, pairs, list(others)))


class ListsAlone(Guard):
    def _leaning(self, word: str) -> None:
        return None

    def _by_model(self, comparison: Comparison) -> list[Pair]:
        return []


class CweAlone(Guard):
    """The network on the content words that differ, with no list, affix or negation."""

    def conflict(
        self, message: Analysis, phrasing: Analysis, pairs: Pairs = (), others: Sequence[Analysis] = ()
    ) -> Conflict | None:
        def differing(text: Analysis, other: Analysis) -> list[str]:
            skipped = function_terms() | {token.term for token in other.tokens}
            return [token.word for token in text.tokens if token.term not in skipped]

        model = cwe.shipped()
        verdict = model.judge(differing(message, phrasing), differing(phrasing, message))
        return Conflict(verdict.left, verdict.right) if verdict and verdict.lead >= model.threshold else None


GUARDS = {"lists alone": ListsAlone, "CWE alone": CweAlone, "both": Guard}


@dataclass(frozen=True)
class Outcome:
    text: str
    wanted: str | None  # the right answer
    results: dict[str, Result]  # for each guard
    seconds: float  # of CPU time, that the whole guard took


def outcomes(folder: Path, ranker: Ranker) -> Iterator[Outcome]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        KnowledgeBase(Path(scratch, "faq.db"), Settings(ranker=ranker)) as kb,
    ):
        kb.import_file(folder / "faq.jsonl")
        guards = {name: kind(kb.tokeniser) for name, kind in GUARDS.items()}
        idle, timed = NoGuard(kb.tokeniser), Guard(kb.tokeniser)

        def ask(text: str, guard: Guard) -> Result:
            kb._search._guard = guard
            return kb.ask(text)

        for query in map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines()):
            idle.calls.clear()
            results = {"no guard": ask(query["text"], idle)}
            started = time.thread_time()
            for call in idle.calls:
                timed.conflict(*call)
            seconds = time.thread_time() - started
            for name, guard in guards.items():
                touched = any(guard.conflict(*call) for call in idle.calls)
                results[name] = ask(query["text"], guard) if touched else results["no guard"]
            yield Outcome(query["text"], query["answer"], results, seconds)


def is_answered(outcome: Outcome, guard: str) -> bool:
    """Whether the right answer was sent or, for a message that has none, any answer."""
    result = outcome.results[guard]
    if result.decision != "answer":
        return False
    return outcome.wanted is None or result.candidates[0].entry.answer.split() == outcome.wanted.split()


def row(name: str, found: Sequence[Outcome]) -> str:
    def percent(guard: str, answerable: bool) -> str:
        group = [is_answered(outcome, guard) for outcome in found if (outcome.wanted is not None) == answerable]
        return f"{100 * statistics.mean(group):.1f}" if group else "-"

    cells = [f"{percent(guard, True)} / {percent(guard, False)}" for guard in ("no guard", *GUARDS)]
    return f"| {name} | {' | '.join(cells)} | {1000 * statistics.median(each.seconds for each in found):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders that hold faq.jsonl and queries.jsonl")
    parser.add_argument("--ranker", choices=get_args(Ranker), default=Settings().ranker)
    arguments = parser.parse_args()
    print(
        "| Set (answered / false_fire) | No guard | Lists alone | CWE alone | Both | Median ms |\n" + "|---" * 6 + "|"
    )
    for folder in arguments.sets:
        print(row(folder.name, list(outcomes(folder, arguments.ranker))), flush=True)


if __name__ == "__main__":
    main()
