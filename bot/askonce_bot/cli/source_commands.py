"""`askonce sync`, and the commands that list and drop sources."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.errors import AskonceError
from askonce_bot.cli.common import AUTHOR, AsJson, ProgressLine, note, open_kb, print_json
from askonce_bot.cli.import_reports import as_object, compute_vectors, described, printable

if TYPE_CHECKING:
    from askonce.sources import Outcome, Source

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")]
Force = Annotated[bool, typer.Option("--force", help="Sync even a source that has lost most of its entries.")]
OnlyCollection = Annotated[
    str | None, typer.Option("--collection", help="Only those of `shared`, or of the group with this chat id.")
]

_SOURCE_HELP = "Its number in `source list`, or its path or address."
_NONE = "There are no sources. Start one with `import FILE|FOLDER|URL --sync`."


def sync(
    context: typer.Context,
    source: Annotated[str | None, typer.Argument(help=f"{_SOURCE_HELP} [default: every source]")] = None,
    dry_run: DryRun = False,
    force: Force = False,
    as_json: AsJson = False,
    collection: OnlyCollection = None,
) -> None:
    """Read every source again. `undo` reverses one source's changes at a time."""
    from askonce.sources import Mirror

    with open_kb(context) as kb:
        mirror = Mirror(kb, ProgressLine())
        sources = mirror.sources(collection)
        sources = sources if source is None else [_named(source, sources)]
        if not sources:
            note(_NONE)
        outcomes = []
        for outcome in mirror.sync_all([each.id for each in sources], author=AUTHOR, dry_run=dry_run, force=force):
            _print_outcome(outcome, as_json)
            outcomes.append(outcome)
        if not dry_run and any(each.report and (each.report.added or each.report.updated) for each in outcomes):
            compute_vectors(kb)
    if any(outcome.failure for outcome in outcomes):
        raise typer.Exit(1)


def list_sources(context: typer.Context, as_json: AsJson = False, collection: OnlyCollection = None) -> None:
    """List the sources."""
    from askonce.sources import Mirror

    with open_kb(context) as kb:
        sources = Mirror(kb).sources(collection)
    for source in sources:
        synced = datetime.fromtimestamp(source.synced).astimezone()
        if as_json:
            state = {"entries": source.entries, "synced": synced.isoformat(timespec="seconds")}
            print_json(_identity(source) | state | {"error": source.failure and str(source.failure)})
            continue
        print(f"{source.id}. {source.origin.name}")
        count = f"{source.entries:,} {'entry' if source.entries == 1 else 'entries'}"
        print(f"   {count} in {source.collection}, last synced {synced:%Y-%m-%d %H:%M}")
        if source.failure:
            print(printable(f"   Failing: {source.failure}"))
    if not sources:
        note(_NONE)


def drop(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help=_SOURCE_HELP)],
    remove_entries: Annotated[
        bool, typer.Option("--remove-entries", help="Those that staff have not changed.")
    ] = False,
    collection: OnlyCollection = None,
) -> None:
    """Stop mirroring a source. Its entries stay, as ordinary ones."""
    from askonce.sources import Mirror

    with open_kb(context) as kb:
        mirror = Mirror(kb)
        wanted = _named(source, mirror.sources(collection))
        removed = mirror.drop(wanted.id, remove_entries=remove_entries, author=AUTHOR)
    print(f"Dropped {wanted.origin.name}. Entries: {wanted.entries - removed:,} kept, {removed:,} removed.")


def source_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, help="List and drop the files and addresses that entries mirror.")
    app.command("list")(list_sources)
    app.command("drop")(drop)
    return app


def _named(wanted: str, sources: list["Source"]) -> "Source":
    from askonce.sources import NoSuchSourceError

    found = [source for source in sources if str(source.id) == wanted]
    found = found or [source for source in sources if wanted == source.origin.name or source.origin.is_at(wanted)]
    if not found:
        raise NoSuchSourceError(wanted)
    if len(found) > 1:
        raise AskonceError(
            f"{wanted} is several sources: {', '.join(str(each.id) for each in found)}. Give one number."
        )
    return found[0]


def _print_outcome(outcome: "Outcome", as_json: bool) -> None:
    if outcome.failure:
        note(printable(f"askonce: {outcome.failure} Its entries stay as they are."))
    if as_json:
        report = as_object(outcome.report) if outcome.report else {}
        print_json(_identity(outcome.source) | report | {"error": outcome.failure and str(outcome.failure)})
    elif outcome.report:
        print(described(outcome.report, outcome.source.origin.name), flush=True)


def _identity(source: "Source") -> dict[str, object]:
    return {"id": source.id, "location": source.origin.name, "collection": source.collection}
