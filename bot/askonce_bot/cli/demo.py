"""`askonce demo`: a chat in the terminal with a bundled FAQ."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import typer

from askonce.entry import SHARED
from askonce_bot.cli.ask import describe
from askonce_bot.cli.common import ProgressLine, RankerOption, config_of, note

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase
    from askonce_bot.config import Config

_WELCOME = """\
This is the FAQ of a made-up cloud drive, with {count} entries in English and Chinese. Try:
  cant remember my pasword
  怎么分享文件给别人
  how do I turn off auto-renew?
End with Ctrl-D or `quit`."""


def demo(context: typer.Context, ranker: RankerOption = None) -> None:
    """Chat in the terminal with a bundled Chinese and English FAQ. It needs no token, and stores nothing."""
    from askonce_bot.desk import Desk
    from askonce_bot.desk.answering import Question

    config = config_of(context, ranker)
    with demo_kb(config) as kb:
        kb.prepare()
        desk = Desk(kb, config)
        note(_WELCOME.format(count=kb.count()))
        while (message := _next_message()) not in (None, "quit", "exit"):
            if message:
                print(
                    describe(desk.answering.judge(desk.settings.get(SHARED), Question(message, private=True))),
                    flush=True,
                )


@contextmanager
def demo_kb(config: "Config") -> Iterator["KnowledgeBase"]:
    """The bundled FAQ, in a database that is deleted at the end."""
    from askonce.knowledge_base import KnowledgeBase

    with (
        TemporaryDirectory() as scratch,
        as_file(files("askonce_bot") / "demo_faq.yaml") as faq,
        KnowledgeBase(Path(scratch, "demo.db"), config, progress=ProgressLine()) as kb,
    ):
        kb.import_file(faq)
        yield kb


def _next_message() -> str | None:
    try:
        return input("\n> " if sys.stdin.isatty() else "").strip()
    except (EOFError, KeyboardInterrupt):
        return None
