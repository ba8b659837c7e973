"""Calls Telegram again after the failures that pass."""

import asyncio
import warnings
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

import httpx
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.warnings import PTBDeprecationWarning

T = TypeVar("T")

_FIRST_PAUSE = 0.5  # seconds, doubled each time


async def retried(
    call: Callable[[], Awaitable[T]], *, repeatable: bool = True, attempts: int = 4, longest_pause: float = 10
) -> T:
    """A call that is not `repeatable` is made again only if Telegram cannot have carried it out."""
    for attempt in range(attempts - 1):
        try:
            return await call()
        except RetryAfter as error:
            if pause_for(error) > longest_pause:
                raise
            await asyncio.sleep(pause_for(error))
        except NetworkError as error:
            if isinstance(error, BadRequest) or not (repeatable or had_no_effect(error)):
                raise
            await asyncio.sleep(_FIRST_PAUSE * 2**attempt)
    return await call()


def pause_for(error: RetryAfter) -> float:
    with warnings.catch_warnings(action="ignore", category=PTBDeprecationWarning):  # Both types are handled.
        pause = error.retry_after
    return pause.total_seconds() if isinstance(pause, timedelta) else pause


def had_no_effect(error: TelegramError) -> bool:
    """Whether a call failed for a cause that passes, and cannot have been carried out."""
    if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
        return isinstance(error, RetryAfter)
    # A 5xx is no such sign: a server that restarts gives one for the messages that it has sent, too.
    return isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
