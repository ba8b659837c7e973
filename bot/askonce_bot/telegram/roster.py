"""Asks Telegram who is in a group, and what the bot can do there."""

from collections.abc import Callable, Mapping
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, EndPointNotFound, Forbidden, TelegramError

from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import HOUR, MINUTE, Expiring
from askonce_bot.telegram.sending.raw import call, call_once

Standing = Mapping[str, Any]  # a ChatMember, as JSON

_ADMINS = ("creator", "administrator")


class TelegramRoster:
    """What grants a right is asked afresh each time. What only shapes the bot's manners is kept for a minute."""

    def __init__(self, bot: Bot, on_migrated: Callable[[int, int], None]) -> None:
        self._bot, self._on_migrated = bot, on_migrated
        self._admins: Expiring[int, frozenset[int]] = Expiring(10_000, MINUTE)
        self._is_own_admin: Expiring[int, bool] = Expiring(10_000, MINUTE)
        self._has_ephemeral: Expiring[None, bool] = Expiring(1, HOUR)

    async def admins(self, chat_id: int) -> dict[int, Mapping[str, Any]]:
        """Each as a User, in JSON. A channel's direct messages have the channel's admins."""
        listed = await self._ask("getChatAdministrators", chat_id=chat_id)
        if not listed and (channel_id := await self.channel_of(chat_id)):
            listed = await self._ask("getChatAdministrators", chat_id=channel_id)
        users = {admin["user"]["id"]: admin["user"] for admin in listed} if isinstance(listed, list) else {}
        self._admins.put(chat_id, frozenset(users))
        return users

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        admins = await self.admins(chat_id)
        if user_id in admins or self._bot.id in admins:
            return user_id in admins
        # The list leaves out anonymous admins, unless the bot is an admin itself.
        if standing := await self._standing(chat_id, user_id):
            return standing.get("status") in _ADMINS
        if await self._may_be_blind(chat_id, admins):
            raise Refusal("errors.admin_unknown")
        return False

    async def is_member(self, chat_id: int, user_id: int) -> bool:
        """Telegram promises a member's standing only to a bot that is an admin. To another, silence means nothing."""
        if standing := await self._standing(chat_id, user_id):
            return is_in(standing)
        admins = await self.admins(chat_id)
        if admins.keys().isdisjoint((user_id, self._bot.id)) and await self._may_be_blind(chat_id, admins):
            raise Refusal("errors.member_unknown")
        return user_id in admins

    async def seems_admin(self, chat_id: int, user_id: int) -> bool:
        known = self._admins.get(chat_id)
        return user_id in (await self.admins(chat_id) if known is None else known)

    async def can_whisper(self, chat_id: int) -> bool:
        """Whether a message that is meant for one member of this group will be seen by no other."""
        if self._is_own_admin.get(chat_id) is None:
            self._is_own_admin.put(chat_id, await self._administers(chat_id))
        if self._is_own_admin.get(chat_id) and self._has_ephemeral.get(None) is None:
            self._has_ephemeral.put(None, await self._probe(chat_id))
        return bool(self._is_own_admin.get(chat_id) and self._has_ephemeral.get(None))

    def forget(self, chat_id: int) -> None:
        """For when the bot's own standing has changed."""
        self._admins.drop(chat_id)
        self._is_own_admin.drop(chat_id)

    async def channel_of(self, chat_id: int) -> int | None:
        """For a channel's direct messages, the channel."""
        chat = await self._ask("getChat", chat_id=chat_id)
        return chat.get("parent_chat", {}).get("id") if isinstance(chat, dict) else None

    async def is_deaf(self, chat_id: int) -> bool:
        """Whether privacy mode keeps the bot from hearing the group. It may have been switched since the start."""
        if (await self._ask("getMe") or {}).get("can_read_all_group_messages"):
            return False
        return not await self._administers(chat_id)

    async def _probe(self, chat_id: int) -> bool:
        """An older server would ignore the parameter, but it cannot ignore a method. These calls delete nothing."""
        parameters = {"chat_id": chat_id, "receiver_user_id": self._bot.id, "ephemeral_message_id": 1}
        try:
            await call_once(self._bot, "deleteEphemeralMessage", parameters)
            # That a call succeeds shows nothing, unless the server also refuses one that names no message.
            await call_once(self._bot, "deleteEphemeralMessage", {"chat_id": chat_id})
        except EndPointNotFound:
            return False
        except BadRequest as error:
            return "method" not in error.message.lower()
        except TelegramError:
            raise Refusal("errors.try_again") from None
        return False

    async def _may_be_blind(self, chat_id: int, admins: Mapping[int, object]) -> bool:
        """Whether the bot is in the group, and is no admin there."""
        own = await self._standing(chat_id, self._bot.id)
        return own.get("status") not in _ADMINS and (is_in(own) or bool(admins))

    async def _administers(self, chat_id: int) -> bool:
        return (await self._standing(chat_id, self._bot.id)).get("status") in _ADMINS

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
