"""Who may do what. Telegram is asked each time, so a demoted admin's very next action is refused."""

from collections.abc import Awaitable, Callable
from enum import Enum
from typing import TypeVar

from telegram import ChatMember, ChatMemberRestricted
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from askonce_bot.hub import Hub
from askonce_bot.records.places import Place
from askonce_bot.sending.retry import retried
from askonce_bot.turn import Refusal, Turn

T = TypeVar("T")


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
    admins = await _ask(hub, place, lambda: hub.bot.get_chat_administrators(place.chat_id))
    return any(admin.user.id == user_id for admin in admins or ())


async def is_member(hub: Hub, place: Place, user_id: int) -> bool:
    if not place.is_group:
        return True
    member = await _ask(hub, place, lambda: hub.bot.get_chat_member(place.chat_id, user_id))
    if member is None:  # Telegram promises this call only to a bot that is an admin itself.
        return await is_admin(hub, place, user_id)
    return is_in(member)


def is_in(member: ChatMember) -> bool:
    return member.is_member if isinstance(member, ChatMemberRestricted) else member.status not in ("left", "kicked")


async def _ask(hub: Hub, place: Place, call: Callable[[], Awaitable[T]]) -> T | None:
    if not hub.serves(place):
        return None
    try:
        return await retried(call)
    except (BadRequest, Forbidden):
        return None
    except ChatMigrated as error:
        hub.upgrade(place.chat_id, error.new_chat_id)
        raise Refusal("errors.try_again") from None
    except TelegramError:
        raise Refusal("errors.try_again") from None
