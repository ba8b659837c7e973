"""`askonce sync`, and the commands that list and drop sources."""

import typer

from askonce.errors import AskonceError
from askonce_bot.cli.common import note


def sync() -> None:
    """Read every source again."""
    note("There are no sources.")


def list_sources() -> None:
    """List the sources."""
    note("There are no sources.")


def drop(source: str) -> None:
    """Stop mirroring a source."""
    raise AskonceError(f"There is no source {source!r}.")


def source_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, help="List and drop the files and addresses that entries mirror.")
    app.command("list")(list_sources)
    app.command("drop")(drop)
    return app
