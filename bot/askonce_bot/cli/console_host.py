"""Starts the console for `askonce web` and `askonce run`, and hands it what it needs of Telegram."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from askonce_bot.config import Config
    from askonce_bot.desk import Desk
    from askonce_bot.web.address import Address
    from askonce_bot.web.console import TelegramLine

_DOWNLOAD_TIMEOUT = 60  # seconds


def address_of(config: "Config", port: int | None) -> "Address":
    """On another port than the config's, it is not the console that `web_url` leads to."""
    from askonce_bot.web.address import Address

    configured = Address.configured(config.web_url, config.web_listen, config.web_port)
    return configured if port in (None, configured.port) else Address(config.web_listen, port or 0)


@asynccontextmanager
async def console_served(desk: "Desk", token: str, port: int | None = None) -> AsyncIterator["Address"]:
    """With a token, the console can ask Telegram. It takes no updates, so the bot may run anywhere."""
    from askonce_bot.web.address import listening
    from askonce_bot.web.console import Console
    from askonce_bot.web.server import serving

    address = address_of(desk.config, port)
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listening(address.listen, address.port))
        address = replace(address, port=listener.getsockname()[1])
        telegram = await stack.enter_async_context(_telegram_line(desk.config, token)) if token else None
        await stack.enter_async_context(serving(Console(desk, address, desk.config.api_limit, telegram), listener))
        yield address


@asynccontextmanager
async def _telegram_line(config: "Config", token: str) -> AsyncIterator["TelegramLine"]:
    """It has connections of its own, so a browser's downloads never hold up an answer."""
    from telegram.error import TelegramError

    from askonce.store.attachments import Attachment
    from askonce_bot.telegram.host import connected
    from askonce_bot.telegram.roster import TelegramRoster
    from askonce_bot.web.console import TelegramLine

    async with connected(token, config.telegram) as bot:

        async def download(file_id: str) -> Attachment | None:
            try:
                file = await bot.get_file(file_id)
                data = await file.download_as_bytearray(read_timeout=_DOWNLOAD_TIMEOUT)
            except (TelegramError, OSError):
                return None
            # The ending lets a computer open the file. The rest of the path holds the token.
            return Attachment("file" + PurePosixPath(file.file_path or "").suffix, bytes(data))

        # The bot itself renames a group that has been upgraded.
        yield TelegramLine(TelegramRoster(bot, on_migrated=lambda old, new: None), download)
