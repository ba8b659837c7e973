"""A strict stand-in for Telegram's Bot API, on loopback.

Import `FakeTelegram` and `serving`, or run `python -m fake_telegram` with tests/ on the path.
"""

from fake_telegram.api import TOKEN, FakeTelegram
from fake_telegram.checks import Rejected
from fake_telegram.server import serving
from fake_telegram.world import BOT, Chat, Sent, units

__all__ = ["BOT", "TOKEN", "Chat", "FakeTelegram", "Rejected", "Sent", "serving", "units"]
