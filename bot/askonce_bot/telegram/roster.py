"""Asks Telegram who is in a group."""

from collections.abc import Callable, Mapping
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.sending.raw import call

Standing = Mapping[str, Any]  # a ChatMember, as JSON

_ADMINS = ("creator", "administrator")


class TelegramRoster:
    def __init__(self, bot: Bot, on_migrated: Callable[[int, int], None]) -> None:
        self._bot, self._on_migrated = bot, on_migrated

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        listed = await self._is_listed(chat_id, user_id)
        return listed if listed is not None else (await self._standing(chat_id, user_id)).get("status") in _ADMINS

    async def is_member(self, chat_id: int, user_id: int) -> bool:
        # Telegram promises a member's standing only to a bot that is an admin itself.
        standing = await self._standing(chat_id, user_id)
        return is_in(standing) if standing else bool(await self._is_listed(chat_id, user_id))

    async def is_deaf(self, chat_id: int) -> bool:
        """Whether privacy mode keeps the bot from hearing the group. It may have been switched since the start."""
        if (await self._ask("getMe") or {}).get("can_read_all_group_messages"):
            return False
        return (await self._standing(chat_id, self._bot.id)).get("status") not in _ADMINS

    async def _is_listed(self, chat_id: int, user_id: int) -> bool | None:
        """Among the admins. None if Telegram gives no list."""
        admins = await self._ask("getChatAdministrators", chat_id=chat_id)
        return any(admin["user"]["id"] == user_id for admin in admins) if isinstance(admins, list) else None

    async def _standing(self, chat_id: int, user_id: int) -> Standing:
        """Empty if Telegram does not tell."""
        standing = await self._ask("getChatMember", chat_id=chat_id, user_id=user_id)
        return standing if isinstance(standing, dict) else {}

    async def _ask(self, method: str, **parameters: int) -> Any:
        try:
            return await call(self._bot, method, **parameters)
        except (BadRequest, Forbidden):
            return None
        except ChatMigrated as error:
            self._on_migrated(parameters["chat_id"], error.new_chat_id)
            return await self._ask(method, **parameters | {"chat_id": error.new_chat_id})
        except TelegramError:
            raise Refusal("errors.try_again") from None


def is_in(standing: Standing) -> bool:
    status = standing.get("status")
    return bool(standing.get("is_member")) if status == "restricted" else status in (*_ADMINS, "member")
