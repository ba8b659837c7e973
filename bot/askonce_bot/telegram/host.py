"""The thin host behind `askonce run`: polling or a webhook, with failures put into words."""

import asyncio
import logging
import os
import re
import secrets
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from telegram import Bot, Update
from telegram.error import BadRequest, InvalidToken, TelegramError
from telegram.ext import Updater
from telegram.request import HTTPXRequest

from askonce.errors import AskonceError
from askonce_bot.config import TelegramSettings
from askonce_bot.desk import Desk
from askonce_bot.telegram.polling import Poller
from askonce_bot.telegram.runtime.lanes import Job
from askonce_bot.telegram.runtime.secrecy import TokenFilter
from askonce_bot.telegram.sending.retry import retried
from askonce_bot.telegram.surface import Surface
from askonce_bot.telegram.triage import UPDATES
from askonce_bot.telegram.upkeep import TICK

logger = logging.getLogger(__name__)

_REJECTED = "Telegram rejected the token. Copy it again from @BotFather into ASKONCE_TOKEN."


def read_token() -> str:
    token = os.environ.get("ASKONCE_TOKEN", "").strip().strip("\"'")
    if not token:
        raise AskonceError("There is no token. Get one from @BotFather in Telegram, and set ASKONCE_TOKEN to it.")
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise AskonceError("ASKONCE_TOKEN does not hold a bot token, which looks like 123456:ABC-def. Copy it again.")
    return token


@asynccontextmanager
async def connected(token: str, settings: TelegramSettings) -> AsyncIterator[Bot]:
    api = settings.api_url.rstrip("/")
    # httpx spends time on every idle connection at every request, so the pool is kept small.
    request = HTTPXRequest(connection_pool_size=64, read_timeout=15, connect_timeout=10, pool_timeout=30)
    bot = Bot(token, f"{api}/bot", f"{api}/file/bot", request)
    try:
        try:
            await retried(bot.initialize, attempts=3)
        except InvalidToken:
            raise AskonceError(_REJECTED) from None  # The library's message holds the token.
        except (TelegramError, KeyError, TypeError) as error:  # The last two: some other server's JSON.
            raise AskonceError(
                f"The Bot API at {settings.api_url} cannot be reached ({_cause(error, token)}). "
                "Check the network, any proxy (HTTPS_PROXY), and the setting telegram.api_url."
            ) from None
        yield bot
    finally:
        await bot.shutdown()


@asynccontextmanager
async def running(desk: Desk, bot: Bot) -> AsyncIterator[Surface]:
    """The surface with its upkeep. Leaving the block waits for the work in hand."""

    async def keep_up() -> None:
        while True:
            surface.upkeep.tick()
            await asyncio.sleep(TICK)

    surface, secrecy = Surface(desk, bot), TokenFilter(bot.token)
    secrecy.install()
    surface.client.warm_up.start()
    upkeep = asyncio.create_task(keep_up())
    try:
        yield surface
    finally:
        upkeep.cancel()
        await surface.stop()
        secrecy.remove()


async def serve(desk: Desk, token: str) -> None:
    """Returns on SIGTERM or SIGINT, once the work in hand is done."""
    async with connected(token, desk.config.telegram) as bot, running(desk, bot) as surface:
        receiver = asyncio.create_task(_receive(surface))
        for stop in (signal.SIGTERM, signal.SIGINT):
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(stop, receiver.cancel)
        with suppress(asyncio.CancelledError):
            await receiver


def _cause(error: Exception, token: str) -> str:
    """A proxy's error page may quote the address, and so the token."""
    return TokenFilter(token).hide(str(error))[:200]


async def _receive(surface: Surface) -> None:
    await surface.resume()
    access, client, settings = surface.desk.access, surface.client, surface.desk.config.telegram
    try:
        async with _webhook(surface, settings) if settings.webhook_url else polling(surface) as receive:
            logger.info("Serving as @%s. Stop with Ctrl+C.", client.bot.username)
            if not access.owners:
                link = client.link(f"owner_{access.claim_secret}")
                print(f"This bot has no owner yet. Whoever opens this link first becomes it:\n{link}", flush=True)
            await receive()
    except InvalidToken:
        raise AskonceError(_REJECTED) from None
    except TelegramError as error:
        cause = _cause(error, client.bot.token)
        raise AskonceError(f"Telegram could not be asked for updates ({cause}). Try again.") from None


class _StoringQueue(asyncio.Queue[object]):
    """The library's webhook answers Telegram when `put` returns."""

    def __init__(self, surface: Surface) -> None:
        super().__init__()
        self._surface = surface

    async def put(self, update: object) -> None:
        if isinstance(update, Update) and (safe := await self._surface.receive(update)):
            await asyncio.wait([safe])


@asynccontextmanager
async def _webhook(surface: Surface, settings: TelegramSettings) -> AsyncIterator[Job]:
    updater = Updater(surface.client.bot, _StoringQueue(surface))
    await updater.initialize()
    address = f"{settings.webhook_listen}:{settings.webhook_port}"
    try:
        await updater.start_webhook(
            listen=settings.webhook_listen,
            port=settings.webhook_port,
            url_path=urlsplit(settings.webhook_url).path,
            webhook_url=settings.webhook_url,
            secret_token=secrets.token_urlsafe(32),
            allowed_updates=UPDATES,
        )
    except OSError as error:
        raise AskonceError(
            f"The webhook cannot listen on {address}: {error.strerror}. Change telegram.webhook_port or webhook_listen."
        ) from None
    except BadRequest as error:
        cause = _cause(error, surface.client.bot.token)
        raise AskonceError(f"Telegram refused the webhook ({cause}). Check telegram.webhook_url.") from None
    try:
        yield asyncio.Event().wait
    finally:
        await updater.stop()


@asynccontextmanager
async def polling(surface: Surface) -> AsyncIterator[Job]:
    poller = Poller(surface)
    with suppress(TelegramError):  # If a webhook is in the way, or the token is bad, the poller says so.
        await retried(surface.client.bot.delete_webhook)
    try:
        yield poller.run
    finally:
        await poller.confirm()
