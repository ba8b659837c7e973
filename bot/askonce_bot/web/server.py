"""Runs the console on the event loop of whoever starts it, beside Telegram or alone."""

import asyncio
import logging
import signal
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn

from askonce_bot.desk.throttling import HOUR
from askonce_bot.web.application import build_application
from askonce_bot.web.console import Console
from askonce_bot.web.templating import compile_templates

_TICK = 0.2  # seconds between commits of the statistics
_LAST_REQUESTS = 5  # seconds that a stop waits


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are for the command, which may have Telegram to stop too."""
        yield


@asynccontextmanager
async def serving(console: Console, listener: socket.socket) -> AsyncIterator[None]:
    """Leaving the block waits for the requests in hand."""
    # These would note each malformed request that a stranger sends.
    for name in ("uvicorn.error", "python_multipart"):
        logging.getLogger(name).setLevel(logging.ERROR)
    config = uvicorn.Config(
        build_application(console),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # An address may hold a sign-in link, or what someone searched for.
        server_header=False,
        timeout_graceful_shutdown=_LAST_REQUESTS,
    )
    server = _Embedded(config)
    running, upkeep = asyncio.create_task(server.serve([listener])), asyncio.create_task(_keep_up(console))
    try:
        yield
    finally:
        server.should_exit = True
        upkeep.cancel()
        await running
        await asyncio.to_thread(console.close)


def stop_signal() -> asyncio.Event:
    """It is set on SIGTERM or SIGINT."""
    stopped = asyncio.Event()
    for stop in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
    return stopped


async def _keep_up(console: Console) -> None:
    """No bot may be running, and questions from the API must be saved and forgotten on time all the same."""
    await asyncio.to_thread(compile_templates)
    expiry_due = 0.0
    while True:
        console.desk.batch.start()
        if time.monotonic() >= expiry_due:
            expiry_due = time.monotonic() + HOUR
            await asyncio.to_thread(console.expire)
        await asyncio.sleep(_TICK)
