"""`askonce import` and `askonce export`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce_bot.cli.common import AUTHOR, AsJson, Collection, ProgressLine, config_of, open_kb, print_json
from askonce_bot.cli.import_reports import as_object, compute_vectors, described
from askonce_bot.cli.source_commands import DryRun, Force


def import_file(
    context: typer.Context,
    location: Annotated[
        str, typer.Argument(metavar="FILE|FOLDER|URL", help="A table, a document, a page, or another product's export.")
    ],
    sync: Annotated[bool, typer.Option("--sync", help="Keep the entries in step with it from now on.")] = False,
    question_column: Annotated[str, typer.Option(metavar="NAME", help="The column that has the questions.")] = "",
    answer_column: Annotated[str, typer.Option(metavar="NAME", help="The column that has the answers.")] = "",
    dry_run: DryRun = False,
    force: Force = False,
    as_json: AsJson = False,
    collection: Collection = SHARED,
) -> None:
    """Add and update entries from a file, a folder or an address. `undo` reverses it."""
    from askonce.files import ImportReport, import_faq
    from askonce.knowledge_base import KnowledgeBase
    from askonce.sources import Mirror, Origin, read_origin

    if not location.strip():  # A script's unset variable must not import the current folder.
        raise AskonceError("Name a file, a folder or an address to import.")
    progress = ProgressLine()
    snapshot = read_origin(Origin(location, question_column, answer_column), progress)
    # A preview leaves no new database behind.
    is_trial = dry_run and not context.obj.db.exists()
    with (
        TemporaryDirectory() as scratch,
        KnowledgeBase(Path(scratch, "faq.db"), config_of(context)) if is_trial else open_kb(context, create=True) as kb,
    ):
        faq = snapshot.faq
        report: ImportReport
        if sync:
            mirror = Mirror(kb, progress)
            report = mirror.add(snapshot, collection=collection, author=AUTHOR, dry_run=dry_run, force=force)
        else:
            report = import_faq(kb, faq, collection=collection, author=AUTHOR, dry_run=dry_run, progress=progress)
        if as_json:
            print_json(as_object(report))
        else:
            print(described(report, faq.name), flush=True)
        if not dry_run and (report.added or report.updated or not sync):
            compute_vectors(kb)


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
