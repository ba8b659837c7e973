"""Keeps the bot's token out of logs. httpx logs each request's address, and the token is part of it."""

import logging

# The loggers that can see the token. A filter on a logger does not cover its children.
_LOGGERS = ("httpx", "telegram.Bot", "telegram.ext", "telegram.ext.Application", "telegram.ext.ExtBot")
_LOGGERS_OF_REPLIES = ("telegram.request.BaseRequest",)  # A proxy's error page may quote the address.
_OWN_LOGGERS = ("askonce_bot.telegram.runtime.lanes", "askonce_bot.telegram.sending.outbox")


class TokenFilter(logging.Filter):
    def __init__(self, token: str) -> None:
        super().__init__()
        self._secret = token.rpartition(":")[2]  # What comes before is the bot's public id.

    def reveals(self, text: str) -> bool:
        return len(self._secret) >= 16 and self._secret in text  # A made-up token could be an ordinary word.

    def hide(self, text: str) -> str:
        return text.replace(f":{self._secret}", ":<token>").replace(f"%3A{self._secret}", ":<token>")

    def filter(self, record: logging.LogRecord) -> bool:
        if (hidden := self.hide(message := record.getMessage())) != message:
            record.msg, record.args = hidden, ()
        if record.exc_info:
            trace = logging.Formatter().formatException(record.exc_info)
            if (hidden := self.hide(trace)) != trace:
                record.exc_text, record.exc_info = hidden, None
        return True

    def install(self) -> None:
        for name in _LOGGERS + _LOGGERS_OF_REPLIES + _OWN_LOGGERS:
            logging.getLogger(name).addFilter(self)

    def remove(self) -> None:
        for name in _LOGGERS + _LOGGERS_OF_REPLIES + _OWN_LOGGERS:
            logging.getLogger(name).removeFilter(self)
