"""From an update to its handler: find the FAQ that it is about, check the rights, and explain any refusal."""

import logging
from contextlib import suppress

from telegram import CallbackQuery, Message, User
from telegram.error import TelegramError

from askonce import errors
from askonce.entry import SHARED
from askonce_bot import buttons
from askonce_bot.actions import BUTTONS, Action
from askonce_bot.admin import groups, hand_off
from askonce_bot.admin.rights import Role, has, is_member
from askonce_bot.chat import incoming
from askonce_bot.chat.questions import Question, message_key, respond
from askonce_bot.hub import Hub
from askonce_bot.locales import Catalogue
from askonce_bot.records.places import Place
from askonce_bot.runtime.lanes import Job
from askonce_bot.sending.rich import Rich, short
from askonce_bot.turn import Refusal, Turn, prompt_key

logger = logging.getLogger(__name__)

_TOAST = 200  # characters


async def question(hub: Hub, message: Message, user: User, text: str, addressed: bool) -> None:
    """Also takes an admin's reply to a prompt. The prompt is looked up here, after the taps that came before."""
    if not message.edit_date and await _resumed(hub, message, user):
        return
    if not text or hub.memory.handled.get(message_key(hub, message)):
        return
    if not hub.memory.requests.allow((message.chat_id, incoming.sender_id(message))):
        return
    if place := await _place_of(hub, message, user, Role.MEMBER):
        turn = Turn(hub, message, user, place, incoming.language_for(place, user, text, question=True))
        await respond(turn, Question(text, message, addressed))


async def command(hub: Hub, message: Message, user: User, action: Action, arguments: Rich) -> None:
    if hub.memory.handled.get(key := message_key(hub, message)):
        return
    hub.mark_handled(key)
    if message.chat.type == "private":
        hub.memory.prompts.pop(prompt_key(message.chat_id, ""))
    if not _may_try(hub, action.role, (message.chat_id, incoming.sender_id(message))):
        return
    if place := await _place_of(hub, message, user, action.role, offer_approval=True):
        t = incoming.language_for(place, user, arguments.text or message.chat.title or "")
        turn = Turn(hub, message, user, place, t, arguments)
        # In private, a member has just been checked by _place_of.
        await _perform(turn, None if action.role is Role.MEMBER else action.role, lambda: action.run(turn))


async def press(hub: Hub, query: CallbackQuery) -> None:
    toast = ""
    try:
        if not hub.memory.handled.get(key := hub.digest(query.id, query.from_user.id, query.data)):
            hub.mark_handled(key)
            toast = await _press(hub, query)
    finally:
        hub.lanes.spawn(lambda: _acknowledge(hub, query, toast))


async def _press(hub: Hub, query: CallbackQuery) -> str:
    message, user, tap = query.message, query.from_user, buttons.parse(str(query.data))
    action = BUTTONS.get(tap.verb) if tap else None
    neutral = incoming.language_for(await hub.place(SHARED), user, "")
    if not (isinstance(message, Message) and tap and action and action.takes(tap.numbers)):
        return neutral("errors.expired")
    if message.chat.type == "private":
        hub.memory.prompts.pop(prompt_key(message.chat_id, ""))
    elif tap.collection != str(message.chat_id):  # Whoever taps, a group never sees another's FAQ.
        return neutral("errors.expired")
    if not _may_try(hub, action.role, (message.chat_id, user.id)):
        return neutral("errors.slow_down")
    place = await hub.place(tap.collection)
    if not hub.serves(place) and action.role is not Role.OWNER:
        return neutral("errors.expired")
    turn = Turn(hub, message, user, place, incoming.language_for(place, user, ""), press=query)
    await _perform(turn, action.role, lambda: action.run(turn, *tap.numbers))
    return turn.toast


async def _resumed(hub: Hub, message: Message, user: User) -> bool:
    target = incoming.replied(message)
    prompt = incoming.text_of(target) if target and incoming.sender_id(target) == hub.bot.id else ""
    key = prompt_key(message.chat_id, prompt)
    if (pending := hub.memory.prompts.get(key)) is None or hub.memory.handled.get(message_key(hub, message)):
        return False
    hub.mark_handled(message_key(hub, message))
    if _may_try(hub, Role.ADMIN, (message.chat_id, incoming.sender_id(message))):
        place = await hub.place(pending.collection)
        turn = Turn(hub, message, user, place, incoming.language_for(place, user, ""), Rich.of(message).strip())
        hub.memory.prompts.pop(key)
        done = await _perform(turn, Role.ADMIN, lambda: pending.resume(turn))
        if not done and not turn.private:  # In private it would take whatever the admin wrote next.
            hub.memory.prompts.put(key, pending)
    return True


def _may_try(hub: Hub, role: Role, member: tuple[int, int]) -> bool:
    """An admin may work at any pace. Someone who keeps being refused costs no more calls to Telegram."""
    return hub.memory.requests.allow(member) if role is Role.MEMBER else not hub.memory.refusals.wait(member)


async def _place_of(hub: Hub, message: Message, user: User, role: Role, offer_approval: bool = False) -> Place | None:
    """None in a group that the bot does not serve."""
    if message.chat.type != "private":
        place = await hub.group(message.chat)
        if hub.serves(place):
            return place
        if offer_approval and user.id in hub.owners:
            turn = Turn(hub, message, user, place, incoming.language_for(place, user, ""))
            turn.send(groups.request(turn.t, place))
        elif place.status == "new":
            groups.ask_owners(hub, message.chat)
        return None
    if linked := await hub.threads.read(hub.links.current, user.id):
        hub.batch.add(hub.links.touch, user.id, linked)
        place = await hub.place(linked)
        with suppress(Refusal):
            # An admin's command never falls back on the shared FAQ: it could change the wrong one.
            if role is not Role.MEMBER or await is_member(hub, place, user.id):
                return place
    return await hub.place(SHARED)


async def _perform(turn: Turn, role: Role | None, run: Job) -> bool:
    try:
        if role and not await has(turn, role):
            turn.hub.memory.refusals.count(turn.member)
            raise Refusal(_denial(turn, role))
        turn.as_admin = role is Role.ADMIN
        await run()
    except (Refusal, errors.AskonceError) as error:
        text = _explained(turn.t, error)
        if turn.press and isinstance(error, Refusal) and error.key != "files.no_download":
            turn.toast = text
        elif turn.as_admin or turn.hub.memory.may_reply(turn.member):
            turn.send(turn.notice(text))
        return False
    if turn.as_admin:
        turn.hub.lanes.spawn(lambda: hand_off.catch_up(turn.hub))
    return True


def _denial(turn: Turn, role: Role) -> str:
    if role is not Role.ADMIN:
        return "errors.not_owner" if role is Role.OWNER else "errors.not_member"
    return "errors.not_admin" if turn.place.is_group else "errors.no_group"


def _explained(t: Catalogue, error: Exception) -> str:
    match error:
        case Refusal():
            return t(error.key, **error.values)
        case errors.NoSuchEntryError():
            return t("errors.no_entry", id=error.entry_id)
        case errors.DuplicateError():
            return t("errors.duplicate", id=error.entry_id, question=short(error.text, 200))
        case errors.NothingToIndexError():
            return t("errors.no_words", question=short(error.text))
        case errors.EmptyAnswerError():
            return t("errors.empty_answer")
        case errors.TooLongError():
            return t(f"errors.long_{error.field}", limit=f"{error.limit:,}")
        case errors.EntryError():
            return t("errors.bad_entry", cause=error)
    logger.error("%s", error)  # It names a path on the server, which is for the owner alone.
    return t("errors.storage")


async def _acknowledge(hub: Hub, query: CallbackQuery, toast: str) -> None:
    with suppress(TelegramError):  # Telegram gives up on a tap after some seconds.
        await hub.bot.answer_callback_query(query.id, short(toast, _TOAST) or None)
