"""Who may do what. Telegram is asked each time, so a demoted admin's very next action is refused."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from askonce_bot.hub import Hub
from askonce_bot.records.places import Place
from askonce_bot.sending.raw import call
from askonce_bot.turn import Refusal, Turn

Standing = Mapping[str, Any]  # a ChatMember, as JSON

_ADMINS = ("creator", "administrator")


class Role(Enum):
    MEMBER = "member"
    ADMIN = "admin"
    OWNER = "owner"


async def has(turn: Turn, role: Role) -> bool:
    match role:
        case Role.MEMBER:
            return not turn.private or await is_member(turn.hub, turn.place, turn.user.id)
        case Role.ADMIN if turn.anonymous:
            sender = turn.message.sender_chat
            return sender is not None and str(sender.id) == turn.collection
        case Role.ADMIN:
            return await is_admin(turn.hub, turn.place, turn.user.id)
        case Role.OWNER:
            return not turn.anonymous and turn.user.id in turn.hub.owners


async def is_admin(hub: Hub, place: Place, user_id: int) -> bool:
    """An owner has no rights in a group that they do not administer."""
    if not place.is_group:
        return user_id in hub.owners
    listed = await _is_listed(hub, place, user_id)
    return listed if listed is not None else (await _standing(hub, place, user_id)).get("status") in _ADMINS


async def is_member(hub: Hub, place: Place, user_id: int) -> bool:
    if not place.is_group:
        return True
    # Telegram promises a member's standing only to a bot that is an admin itself.
    standing = await _standing(hub, place, user_id)
    return is_in(standing) if standing else bool(await _is_listed(hub, place, user_id))


async def is_deaf(hub: Hub, place: Place) -> bool:
    """Whether privacy mode keeps the bot from hearing the group. It may have been switched since the start."""
    if (await _ask(hub, place, "getMe") or {}).get("can_read_all_group_messages"):
        return False
    return (await _standing(hub, place, hub.bot.id)).get("status") not in _ADMINS


def is_in(standing: Standing) -> bool:
    status = standing.get("status")
    return bool(standing.get("is_member")) if status == "restricted" else status in (*_ADMINS, "member")


async def _is_listed(hub: Hub, place: Place, user_id: int) -> bool | None:
    """Among the admins. None if Telegram gives no list."""
    admins = await _ask(hub, place, "getChatAdministrators", chat_id=place.chat_id)
    return any(admin["user"]["id"] == user_id for admin in admins) if isinstance(admins, list) else None


async def _standing(hub: Hub, place: Place, user_id: int) -> Standing:
    """Empty if Telegram does not tell."""
    standing = await _ask(hub, place, "getChatMember", chat_id=place.chat_id, user_id=user_id)
    return standing if isinstance(standing, dict) else {}


async def _ask(hub: Hub, place: Place, method: str, **parameters: int) -> Any:
    if not hub.serves(place):
        return None
    try:
        return await call(hub.bot, method, **parameters)
    except (BadRequest, Forbidden):
        return None
    except ChatMigrated as error:
        hub.upgrade(place.chat_id, error.new_chat_id)
        raise Refusal("errors.try_again") from None
    except TelegramError:
        raise Refusal("errors.try_again") from None
