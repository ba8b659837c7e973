"""`askonce web`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce_bot.cli.common import Collection, config_of, note, open_kb
from askonce_bot.cli.console_host import address_of, console_served
from askonce_bot.cli.demo import demo_kb
from askonce_bot.cli.run import set_up_logs

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase
    from askonce_bot.desk import Desk
    from askonce_bot.web.address import Address

_MODEL_WAIT = 10  # seconds for a cached model to load, so that the first questions do not go without it


def web(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=0, max=65_535, help="Overrides the config. 0 takes any free port.")
    ] = None,
    collection: Collection = SHARED,
    link: Annotated[bool, typer.Option("--link", help="Only print a new link, for a console that is running.")] = False,
    telegram: Annotated[
        bool, typer.Option("--telegram", help="Ask Telegram for rights and files, with ASKONCE_TOKEN.")
    ] = False,
    demo: Annotated[bool, typer.Option("--demo", help="Open the bundled FAQ, and store nothing.")] = False,
) -> None:
    """Serve the console and the HTTP API, and print a link that signs the owner in."""
    import asyncio

    from askonce_bot.desk import Desk

    config, token = config_of(context), ""
    if link:
        if demo or port == 0:
            raise AskonceError("--link is for a console that is running. Give the same --db and --port as it has.")
        with open_kb(context, config) as kb:
            print(_owner_link(kb, address_of(config, port), collection))
        return
    if telegram:
        from askonce_bot.telegram.host import read_token

        set_up_logs(token := read_token())
    with demo_kb(config) if demo else open_kb(context, config, create=True) as kb:
        asyncio.run(_serve(Desk(kb, config), port, collection, token, opens_browser=demo and sys.stdout.isatty()))


async def _serve(desk: "Desk", port: int | None, collection: str, token: str, *, opens_browser: bool) -> None:
    import asyncio
    import webbrowser

    from askonce_bot.web.server import stop_signal

    stopped = stop_signal()
    await asyncio.to_thread(_warm_up, desk.kb)
    async with console_served(desk, token, port) as address:
        link = await asyncio.to_thread(_owner_link, desk.kb, address, collection)
        note("The console is running. Stop it with Ctrl+C. This link signs you in once, within 15 minutes:")
        print(link, flush=True)
        if opens_browser:
            await asyncio.to_thread(webbrowser.open, link)
        await stopped.wait()


def _warm_up(kb: "KnowledgeBase") -> None:
    """A download goes on in the background, and meanwhile questions are matched by their words."""
    import threading

    has_news = threading.Event()
    kb.prepare_in_background(lambda status: has_news.set())
    if kb.settings.ranker == "hybrid":
        has_news.wait(_MODEL_WAIT)
    kb.warm_up()


def _owner_link(kb: "KnowledgeBase", address: "Address", collection: str) -> str:
    from askonce_bot.desk.sign_ins import Person, SignIns

    return SignIns(kb.store).link(address.url, Person(None, "owner", collection))
