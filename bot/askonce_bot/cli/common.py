"""What every command shares: the global options, the knowledge base, and the two output streams."""

import json
import re
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce.settings import Ranker, Strictness
from askonce.store import collections

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase
    from askonce_bot.config import Config


def _check_collection(name: str) -> str:
    """No chat would ever read a mistyped one."""
    if name != SHARED and not re.fullmatch("-[1-9][0-9]*", name):
        raise AskonceError(f"There is no collection {name!r}. Give `shared`, or a group's id, such as -1001234567890.")
    return name


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Collection = Annotated[str, typer.Option(help="`shared`, or a group's chat id.", callback=_check_collection)]
RankerOption = Annotated[Ranker | None, typer.Option(help="Overrides the config.")]
StrictnessOption = Annotated[Strictness | None, typer.Option(help="Overrides the config.")]

AUTHOR = "command line"


@dataclass(frozen=True)
class Options:
    db: Path
    config_path: Path | None


def config_of(context: typer.Context, ranker: Ranker | None = None, strictness: Strictness | None = None) -> "Config":
    from askonce_bot.config import load_config

    config = load_config(context.obj.config_path)
    return replace(config, ranker=ranker or config.ranker, strictness=strictness or config.strictness)


def open_kb(context: typer.Context, config: "Config | None" = None, *, create: bool = False) -> "KnowledgeBase":
    """Without `create`, a mistyped path is an error and not an empty FAQ."""
    from askonce.knowledge_base import KnowledgeBase

    config = config or config_of(context)
    path: Path = context.obj.db
    if not create and not path.exists():
        raise AskonceError(
            f"There is no database at {path}. Name yours with --db, or start one with `add` or `import`."
        )
    return KnowledgeBase(path, config, progress=ProgressLine())


def current_name(kb: "KnowledgeBase", collection: str) -> str:
    with kb.store.read() as db:
        return collections.current_name(db, collection)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def note(message: str) -> None:
    print(message, file=sys.stderr)


class ProgressLine:
    """Shows a task on standard error once it has taken a moment: in place on a terminal, a line at a time in a log."""

    def __init__(self) -> None:
        self._task = ""
        self._due = 0.0
        self._shown = False

    def __call__(self, task: str, done: int, total: int) -> None:
        now, terminal, finished = time.monotonic(), sys.stderr.isatty(), 0 < total <= done
        if task != self._task:
            if self._shown and terminal:
                note("")
            self._task, self._due, self._shown = task, now + 0.5, False
        if now >= self._due or (finished and self._shown):
            line = f"{task}: {done / total:.0%}" if total else f"{task}: {done:,}"
            print(f"\r{line}" if terminal else line, end="" if terminal and not finished else "\n", file=sys.stderr)
            self._due, self._shown = now + (0.2 if terminal else 5), not finished
