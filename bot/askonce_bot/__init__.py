"""The Telegram side of askonce: a plugin for any python-telegram-bot application, and the `askonce` command."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from askonce_bot.config import Config, load_config
    from askonce_bot.telegram.plugin import FaqPlugin

__all__ = ["Config", "FaqPlugin", "load_config"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `askonce --help` does not wait for python-telegram-bot.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{'telegram.plugin' if name == 'FaqPlugin' else 'config'}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
