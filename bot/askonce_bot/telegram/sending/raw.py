"""Bot API calls whose results stay JSON.

The library refuses a whole result for one missing field, and servers of other versions differ in fields that we never
read.
"""

from typing import Any

from telegram import Bot
from telegram.error import EndPointNotFound

from askonce_bot.telegram.sending.retry import retried


async def call_once(bot: Bot, method: str, parameters: dict[str, Any], **timeouts: Any) -> Any:
    # The library drops the underscore. Without it, it warns that it has a method of its own for this.
    return await bot.do_api_request(f"{method}_", parameters, **timeouts)


async def call(bot: Bot, method: str, **parameters: object) -> Any:
    """None if the server does not have the method."""
    try:
        return await retried(lambda: call_once(bot, method, parameters))
    except EndPointNotFound:
        return None
