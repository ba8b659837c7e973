"""`askonce ask`: what the bot would do with a message, and why."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce.result import Candidate
from askonce.settings import Ranker
from askonce_bot.cli.common import AsJson, Collection, RankerOption, StrictnessOption, config_of, open_kb, print_json

if TYPE_CHECKING:
    from askonce_bot.desk.answering import Question, Verdict

_CHUNK = 128  # messages in hand at once


def ask(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(help="The message.")] = None,
    batch: Annotated[Path | None, typer.Option(help="A file with one message a line, or - for standard input.")] = None,
    as_json: AsJson = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the terms, the stages and the evidence.")] = False,
    overheard: Annotated[bool, typer.Option("--overheard", help="As said in a group, and not to the bot.")] = False,
    ranker: RankerOption = None,
    strictness: StrictnessOption = None,
    collection: Collection = SHARED,
) -> None:
    """Ask a question, or a file of them."""
    from askonce_bot.desk import Desk
    from askonce_bot.desk.answering import Manner, Question
    from askonce_bot.desk.verdict_json import verdict_record

    if (text is None) == (batch is None):
        raise AskonceError("Give either a message in quotes or --batch FILE.")
    messages = _lines(batch) if batch else [text or ""]
    config = config_of(context, ranker, strictness)
    with open_kb(context, config) as kb:
        desk = Desk(kb, config)
        chosen = desk.settings.get(collection)
        chosen = replace(chosen, strictness=strictness or chosen.strictness)
        manner: Manner = "overheard" if overheard else "direct"
        questions = [Question(message, manner, not (overheard or chosen.is_group)) for message in messages]
        verdicts = _in_parallel(partial(desk.answering.judge, chosen), questions, config.ranker)
        for message, verdict in zip(messages, verdicts, strict=True):
            if as_json:
                print_json(verdict_record(verdict, explain=explain))
                continue
            if batch:
                print(f"> {message}")
            print(describe(verdict))
            if explain:
                print(_explanation(verdict))


def _in_parallel(
    judge: Callable[["Question"], "Verdict"], questions: list["Question"], ranker: Ranker
) -> Iterator["Verdict"]:
    """Only the model runs outside the interpreter lock, so without it more threads would be slower."""
    from concurrent.futures import ThreadPoolExecutor

    from askonce.semantic.encoder import THREADS

    with ThreadPoolExecutor(THREADS if ranker == "hybrid" else 1) as pool:
        for start in range(0, len(questions), _CHUNK):
            yield from list(pool.map(judge, questions[start : start + _CHUNK]))


def describe(verdict: "Verdict") -> str:
    return "\n\n".join(map(_described, (verdict, *verdict.further)))


def _described(verdict: "Verdict") -> str:
    from askonce_bot.desk.verdict_json import version_for

    if verdict.calls_staff:
        return "No answer: it asks for a person or complains, so the bot would call the staff."
    headings = [_heading(c) for c in verdict.result.candidates if c.entry in verdict.entries]
    if verdict.decision == "answer":
        return f"{headings[0]}\n{version_for(verdict.entries[0], verdict.text).answer}"
    if verdict.decision == "suggest":
        return "\n  ".join(["Did you mean:", *headings])
    return (
        "No answer." if verdict.heard else "No answer: the group is not served, or its setting `listen` rules one out."
    )


def _lines(path: Path) -> list[str]:
    """Only line ends separate messages, and a blank line counts, so that the results line up with the file."""
    from askonce.files.decoding import decode
    from askonce.files.problems import naming

    data = sys.stdin.buffer.read() if path == Path("-") else path.read_bytes()
    with naming(str(path)):
        text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _heading(candidate: Candidate) -> str:
    return f"{candidate.entry.id}. {candidate.entry.question} ({candidate.confidence:.0%})"


def _explanation(verdict: "Verdict") -> str:
    result = verdict.result
    lines = ["", f"Decision: {verdict.decision}, by the {result.ranker} ranker", f"Terms: {' '.join(result.terms)}"]
    if result.repairs:
        lines.append("Read as: " + ", ".join(f"{typed} → {read}" for typed, read in result.repairs.items()))
    lines.append("Phrasings: " + ", ".join(f"{count} {stage}" for stage, count in result.stages.items()))
    for candidate in result.candidates:
        lines += [_heading(candidate), f"   closest phrasing: {candidate.phrasing}"]
        if candidate.conflict:
            lines.append(f"   in conflict: “{candidate.conflict.asked}” against “{candidate.conflict.stored}”")
        lines.append("   evidence: " + ", ".join(f"{name} {value:.3f}" for name, value in candidate.evidence.items()))
        if candidate.terms:
            lines.append("   terms: " + ", ".join(f"{term} +{added:.3f}" for term, added in candidate.terms.items()))
    return "\n".join(lines)
