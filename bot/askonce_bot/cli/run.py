"""`askonce run`."""

import gc
import logging
from contextlib import nullcontext
from typing import TYPE_CHECKING

import typer

from askonce.errors import AskonceError
from askonce_bot.cli.common import config_of, open_kb
from askonce_bot.cli.console_host import console_served

if TYPE_CHECKING:
    from askonce_bot.desk import Desk

logger = logging.getLogger(__name__)


def run(context: typer.Context) -> None:
    """Serve Telegram, and the console if the config gives its address. The token comes from ASKONCE_TOKEN."""
    import asyncio

    from filelock import FileLock, Timeout

    from askonce_bot.desk import Desk
    from askonce_bot.telegram import host

    config, token = config_of(context), host.read_token()
    set_up_logs(token)
    with open_kb(context, config, create=True) as kb:
        try:
            lock = FileLock(f"{kb.store.path}-lock", timeout=0).acquire()
        except Timeout:
            raise AskonceError(f"Another copy of askonce is already serving {kb.store.path}. Stop it first.") from None
        # A full collection walks every cached phrasing, and stops all chats for 100 ms or more. Make it rare.
        gc.set_threshold(5_000, 10, 1_000)
        with lock:
            asyncio.run(_serve(Desk(kb, config), token))


async def _serve(desk: "Desk", token: str) -> None:
    from askonce_bot.telegram import host

    async with console_served(desk, token) if desk.config.web_url else nullcontext() as address:
        if address:
            logger.info("Serving the console at %s. Staff get a link with /faq_web.", address.url)
        await host.serve(desk, token)


def set_up_logs(token: str) -> None:
    from askonce_bot.telegram.runtime.secrecy import TokenFilter

    logging.getLogger("askonce_bot").setLevel(logging.INFO)
    # The library logs a traceback for each failure that it then raises, and that we put into words.
    for name in ("telegram.ext", "telegram.request"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    for handler in logging.getLogger().handlers:
        handler.addFilter(TokenFilter(token))
