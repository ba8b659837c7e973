"""`askonce ask`: what the bot would do with a message, and why."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce.result import Candidate, Result
from askonce_bot.cli.common import AsJson, Collection, RankerOption, StrictnessOption, config_of, open_kb, print_json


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
    if (text is None) == (batch is None):
        raise AskonceError("Give either a message in quotes or --batch FILE.")
    messages = _lines(batch) if batch else [text or ""]
    with open_kb(context, config_of(context, ranker, strictness)) as kb:
        for message in messages:
            result = kb.ask(message, collections=(collection, SHARED), overheard=overheard)
            if as_json:
                print_json(_as_json(result, explain))
                continue
            if batch:
                print(f"> {message}")
            print(describe(result))
            if explain:
                print(_explanation(result))


def describe(result: Result) -> str:
    if result.decision == "answer":
        best = result.candidates[0]
        return f"{_heading(best)}\n{best.entry.answer}"
    if result.decision == "suggest":
        return "\n  ".join(["Did you mean:", *(_heading(c) for c in result.candidates[:3] if c.suggested)])
    return "No answer."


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


def _as_json(result: Result, explain: bool) -> dict[str, object]:
    def candidate(c: Candidate) -> dict[str, object]:
        plain = {
            "id": c.entry.id,
            "question": c.entry.question,
            "answer": c.entry.answer,
            "markup": asdict(c.entry.markup),
            "confidence": c.confidence,
            "suggested": c.suggested,
        }
        conflict = c.conflict and asdict(c.conflict)
        reasons = {"phrasing": c.phrasing, "evidence": c.evidence, "terms": c.terms, "conflict": conflict}
        return plain | reasons if explain else plain

    plain: dict[str, object] = {"decision": result.decision, "candidates": [candidate(c) for c in result.candidates]}
    reasons = {"ranker": result.ranker, "terms": result.terms, "repairs": result.repairs, "stages": result.stages}
    return plain | reasons if explain else plain


def _explanation(result: Result) -> str:
    lines = ["", f"Decision: {result.decision}, by the {result.ranker} ranker", f"Terms: {' '.join(result.terms)}"]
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
