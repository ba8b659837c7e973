"""The `askonce` command. Each command imports the engine only when it runs, so that `--help` is quick."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from askonce.errors import AskonceError
from askonce_bot.cli import (
    ask,
    demo,
    doctor,
    entry_commands,
    evaluate,
    files,
    key_commands,
    learn,
    run,
    source_commands,
    web_command,
)
from askonce_bot.cli.common import Options, note


def _options(
    context: typer.Context,
    db: Annotated[Path, typer.Option(envvar="ASKONCE_DB", metavar="FILE", help="The database.")] = Path("faq.db"),
    config: Annotated[
        Path | None, typer.Option(envvar="ASKONCE_CONFIG", metavar="FILE", help="The settings. [default: config.yaml]")
    ] = None,
) -> None:
    """A Telegram FAQ bot for Chinese and English support groups."""
    default = Path("config.yaml")
    context.obj = Options(db.expanduser(), config or (default if default.exists() else None))


def build_app() -> typer.Typer:
    # Typer's own tracebacks can show local variables, and one of those is the token.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    app.command("demo")(demo.demo)
    app.command("run")(run.run)
    app.command("web")(web_command.web)
    app.add_typer(key_commands.key_app(), name="key")
    app.command("add")(entry_commands.add)
    app.command("edit")(entry_commands.edit)
    app.command("remove")(entry_commands.remove)
    app.command("undo")(entry_commands.undo)
    app.command("redo")(entry_commands.redo)
    app.command("list")(entry_commands.list_entries)
    app.command("ask")(ask.ask)
    app.command("import")(files.import_file)
    app.command("sync")(source_commands.sync)
    app.add_typer(source_commands.source_app(), name="source")
    app.command("export")(files.export_file)
    app.command("backup")(entry_commands.backup)
    app.command("eval")(evaluate.evaluate)
    app.command("learn")(learn.learn)
    app.command("doctor")(doctor.doctor)
    return app


def main() -> None:
    # The products of matrices are small, and idle BLAS threads would spin on the core that the bot needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What a program reads is always UTF-8. A terminal gets escapes for what it cannot show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    try:
        build_app()()
    except AskonceError as error:
        note(f"askonce: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"askonce: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        sys.exit(1)
