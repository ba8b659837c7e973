"""The bot's end of Telegram, and the lanes and threads that its work runs on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from telegram import Bot

from askonce_bot.desk.throttling import DAY, HOUR, MINUTE, Expiring
from askonce_bot.telegram.albums import Albums
from askonce_bot.telegram.roster import TelegramRoster
from askonce_bot.telegram.runtime.lanes import Lanes
from askonce_bot.telegram.runtime.threads import Threads
from askonce_bot.telegram.runtime.warm_up import WarmUp
from askonce_bot.telegram.sending.outbox import Outbox

_PATIENCE = 5  # seconds for which one update may hold up its chat


@dataclass(frozen=True)
class Client:
    bot: Bot
    outbox: Outbox
    roster: TelegramRoster
    warm_up: WarmUp
    lanes: Lanes = field(default_factory=lambda: Lanes(_PATIENCE))
    threads: Threads = field(default_factory=Threads)
    upgraded: Expiring[int, bool] = field(default_factory=lambda: Expiring(1_000, MINUTE))  # new supergroups
    albums: Albums = field(default_factory=Albums)
    # Groups whose staff have been told that the bot may not write there.
    unable: Expiring[int, bool] = field(default_factory=lambda: Expiring(10_000, 7 * DAY))
    connections: Expiring[str, Mapping[str, Any]] = field(default_factory=lambda: Expiring(1_000, HOUR))  # business

    def link(self, payload: str) -> str:
        """Opens the private chat with the bot."""
        return f"https://t.me/{self.bot.username}?start=faq_{payload}"
