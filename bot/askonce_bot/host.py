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

from telegram.error import BadRequest, InvalidToken, TelegramError
from telegram.ext import ApplicationBuilder
from telegram.request import HTTPXRequest

from askonce.errors import AskonceError
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.config import Config, TelegramSettings
from askonce_bot.hub import Hub
from askonce_bot.plugin import AnyApplication, Attachment
from askonce_bot.polling import Poller
from askonce_bot.runtime.lanes import Job, logged
from askonce_bot.runtime.secrecy import TokenFilter
from askonce_bot.sending.retry import retried
from askonce_bot.triage import UPDATES

logger = logging.getLogger(__name__)

_MODEL_WAIT = 5  # seconds for a cached model to load, so that the first questions do not go without it
_REJECTED = "Telegram rejected the token. Copy it again from @BotFather into ASKONCE_TOKEN."


def read_token() -> str:
    token = os.environ.get("ASKONCE_TOKEN", "").strip().strip("\"'")
    if not token:
        raise AskonceError("There is no token. Get one from @BotFather in Telegram, and set ASKONCE_TOKEN to it.")
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise AskonceError("ASKONCE_TOKEN does not hold a bot token, which looks like 123456:ABC-def. Copy it again.")
    return token


def build(token: str, settings: TelegramSettings) -> AnyApplication:
    api = settings.api_url.rstrip("/")
    # httpx spends time on every idle connection at every request, so the pool is kept small.
    request = HTTPXRequest(connection_pool_size=64, read_timeout=15, connect_timeout=10, pool_timeout=30)
    builder = ApplicationBuilder().token(token).base_url(f"{api}/bot").base_file_url(f"{api}/file/bot")
    return builder.request(request).job_queue(None).build()


@asynccontextmanager
async def connected(token: str, settings: TelegramSettings) -> AsyncIterator[AnyApplication]:
    application = build(token, settings)
    try:
        try:
            await retried(application.initialize, attempts=3)
        except InvalidToken:
            raise AskonceError(_REJECTED) from None  # The library's message holds the token.
        except (TelegramError, KeyError, TypeError) as error:  # The last two: some other server's JSON.
            raise AskonceError(
                f"The Bot API at {settings.api_url} cannot be reached ({_cause(error, token)}). "
                "Check the network, any proxy (HTTPS_PROXY), and the setting telegram.api_url."
            ) from None
        yield application
    finally:
        await application.shutdown()
        await application.bot.shutdown()


async def serve(kb: KnowledgeBase, config: Config, token: str) -> None:
    """Returns on SIGTERM or SIGINT, once the work in hand is done."""
    async with connected(token, config.telegram) as application:
        hub = Attachment(Hub(kb, config, application.bot), application).hub
        await hub.load()
        await application.start()
        receiver = asyncio.create_task(_receive(application, hub))
        for stop in (signal.SIGTERM, signal.SIGINT):
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(stop, receiver.cancel)
        try:
            with suppress(asyncio.CancelledError):
                await receiver
        finally:
            await application.stop()


def _cause(error: Exception, token: str) -> str:
    """A proxy's error page may quote the address, and so the token."""
    return TokenFilter(token).hide(str(error))[:200]


async def _warm_up(hub: Hub) -> None:
    """Under traffic it would take several times as long."""
    for _ in range(_MODEL_WAIT * 20):
        if hub.config.ranker == "hybrid" and hub.kb.model.status.state == "idle":
            await asyncio.sleep(0.05)
    await logged(lambda: hub.threads.slow(hub.kb.warm_up))


async def _receive(application: AnyApplication, hub: Hub) -> None:
    await _warm_up(hub)
    settings = hub.config.telegram
    try:
        async with _webhook(application, settings) if settings.webhook_url else _polling(application) as receive:
            logger.info("Serving as @%s. Stop with Ctrl+C.", hub.bot.username)
            if not hub.owners:
                link = hub.link(f"owner_{hub.claim_secret}")
                print(f"This bot has no owner yet. Whoever opens this link first becomes it:\n{link}", flush=True)
            await receive()
    except InvalidToken:
        raise AskonceError(_REJECTED) from None
    except TelegramError as error:
        cause = _cause(error, application.bot.token)
        raise AskonceError(f"Telegram could not be asked for updates ({cause}). Try again.") from None


@asynccontextmanager
async def _webhook(application: AnyApplication, settings: TelegramSettings) -> AsyncIterator[Job]:
    assert application.updater
    address = f"{settings.webhook_listen}:{settings.webhook_port}"
    try:
        await application.updater.start_webhook(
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
        cause = _cause(error, application.bot.token)
        raise AskonceError(f"Telegram refused the webhook ({cause}). Check telegram.webhook_url.") from None
    try:
        yield asyncio.Event().wait
    finally:
        await application.updater.stop()


@asynccontextmanager
async def _polling(application: AnyApplication) -> AsyncIterator[Job]:
    poller = Poller(application)
    with suppress(TelegramError):  # If a webhook is in the way, or the token is bad, the poller says so.
        await retried(application.bot.delete_webhook)
    try:
        yield poller.run
    finally:
        await poller.confirm()
