"""`askonce import` and `askonce export`."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import ModelError
from askonce_bot.cli.common import AUTHOR, AsJson, Collection, ProgressLine, config_of, note, open_kb, print_json

if TYPE_CHECKING:
    from askonce.files import ImportReport


def import_file(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, YAML or Markdown.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and store nothing.")] = False,
    as_json: AsJson = False,
    collection: Collection = SHARED,
) -> None:
    """Add and update entries from a file. `undo` reverses it."""
    from askonce.files import import_faq, read_faq
    from askonce.knowledge_base import KnowledgeBase

    progress = ProgressLine()
    faq = read_faq(file, progress=progress)
    # A preview leaves no new database behind.
    is_trial = dry_run and not context.obj.db.exists()
    with (
        TemporaryDirectory() as scratch,
        KnowledgeBase(Path(scratch, "faq.db"), config_of(context)) if is_trial else open_kb(context, create=True) as kb,
    ):
        report = import_faq(kb, faq, collection=collection, author=AUTHOR, dry_run=dry_run, progress=progress)
        if as_json:
            print_json(asdict(report) | {"skipped": report.skipped, "conflicts": report.conflicts})
        else:
            print(_describe(report, faq.name), flush=True)
        if not dry_run:
            try:
                kb.prepare()
            except ModelError as error:
                note(f"The entries are stored, but their vectors are not computed yet. {error}")


def export_file(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Its ending gives the format: .jsonl, .yaml, .csv or .xlsx.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file, whatever it holds.")] = False,
    collection: Collection = SHARED,
) -> None:
    """Write the entries to a file."""
    with open_kb(context) as kb:
        count = kb.export_file(file, collection=collection, force=force)
    print(f"Exported {count:,} {'entry' if count == 1 else 'entries'} to {file}.")


def _describe(report: "ImportReport", name: str) -> str:
    lines = [f"{'Update' if report.dry_run else 'Updated'}: {question}" for question in report.updated_questions]
    lines += [f"{'Skipped' if remark.skipped else 'Check'} {remark}" for remark in report.notes]
    lines.append(
        f"{name}: {report.added:,} added, {report.updated:,} updated, "
        f"{report.unchanged:,} unchanged, {report.skipped:,} skipped."
    )
    if report.dry_run:
        lines.append("This was a dry run: nothing was stored.")
    return "\n".join(lines)
