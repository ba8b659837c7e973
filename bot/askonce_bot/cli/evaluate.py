"""`askonce eval`: how well the FAQ answers."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce.evaluation.measures import Figures, measure
from askonce.extras import check_chart_path
from askonce_bot.cli.common import (
    AsJson,
    Collection,
    ProgressLine,
    RankerOption,
    StrictnessOption,
    config_of,
    current_name,
    note,
    open_kb,
    print_json,
)

if TYPE_CHECKING:
    from askonce.evaluation.trials import Report

_CONFUSIONS_SHOWN = 10


def evaluate(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="Labelled questions. Without it, the FAQ's phrasings are cross-validated.")
    ] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Add a row for each representation.")] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw precision against the share answered: .png, .svg, .pdf.")
    ] = None,
    as_json: AsJson = False,
    ranker: RankerOption = None,
    strictness: StrictnessOption = None,
    collection: Collection = SHARED,
) -> None:
    """Measure how well the FAQ answers."""
    from askonce.evaluation import chart, trials
    from askonce.evaluation.questions import read_questions

    if plot:
        check_chart_path(plot)
    with open_kb(context, config_of(context, ranker, strictness)) as kb:
        collection = current_name(kb, collection)
        entries = [entry for name in {collection, SHARED} for entry in kb.entries(collection=name)]
        if not (entries if file else kb.count(collection=collection)):
            raise AskonceError("There are no entries to measure. Start with `add` or `import`.")
        if file:
            questions = read_questions(file, entries)
            report = trials.score(kb, questions, collection=collection, compare=compare, progress=ProgressLine())
        else:
            if not any(entry.phrasings for entry in entries):
                note("No entry has a second phrasing to hold out, so only false_fire can be measured without a file.")
            report = trials.cross_validate(kb, collection=collection, compare=compare, progress=ProgressLine())
    (_print_json if as_json else _print_table)(report)
    if plot:
        chart.draw(report, plot)


def _figures(report: "Report") -> dict[str, Figures]:
    found = {name: measure(outcomes) for name, outcomes in report.rows.items()}
    return {
        name: figures if name.endswith(" ranker") else replace(figures, answered=None, false_fire=None)
        for name, figures in found.items()
    }


def _print_json(report: "Report") -> None:
    for name, figures in _figures(report).items():
        print_json({"name": name, "questions": len(report.rows[name]), **asdict(figures)})


def _print_table(report: "Report") -> None:
    outcomes = next(iter(report.rows.values()))
    print(f"{len(outcomes):,} questions, {sum(outcome.answerable for outcome in outcomes):,} of them answerable\n")
    print(" " * 14 + "".join(f"{column.name:>12}" for column in fields(Figures)))
    for name, figures in _figures(report).items():
        print(f"{name:14}" + "".join(f"{cell:>12}" for cell in figures.cells()))
    if report.confused:
        print("\nMost often confused")
    for (wanted, first), times in report.confused.most_common(_CONFUSIONS_SHOWN):
        print(f"{times:5} × {wanted.id}. {wanted.question}\n        taken for {first.id}. {first.question}")
