"""Which groups the bot serves, who owns it, and /faq_groups."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial

from telegram import Chat, ChatMemberUpdated, InlineKeyboardButton, User
from telegram.error import TelegramError

from askonce.entry import SHARED
from askonce_bot.admin import menu
from askonce_bot.admin.rights import Role, has, is_deaf, is_in, is_member
from askonce_bot.buttons import button
from askonce_bot.chat import incoming
from askonce_bot.hub import Hub
from askonce_bot.locales import Catalogue
from askonce_bot.records.places import Place
from askonce_bot.sending.letter import Content, Letter
from askonce_bot.sending.retry import retried
from askonce_bot.sending.rich import bold, lines, rich, short
from askonce_bot.turn import Refusal, Turn

_PAGE = 8
_UPGRADE_WAIT = 1  # seconds; an upgraded group looks like a new one until the sign of the upgrade arrives
_MARKS = {"new": "⏳", "pending": "⏳", "approved": "✅", "refused": "🚫"}


async def membership_changed(hub: Hub, change: ChatMemberUpdated) -> None:
    if is_in(change.old_chat_member.to_dict()) or not is_in(change.new_chat_member.to_dict()):
        return
    place = await hub.group(change.chat)
    if change.from_user.id in hub.owners:
        place = await hub.change(hub.places.set_status, place.collection, "approved")
    if hub.serves(place):
        if not hub.memory.upgraded.get(change.chat.id):
            await _greet(hub, place, change.from_user)
    elif place.status == "refused":
        await _leave(hub, place)
    else:
        ask_owners(hub, change.chat, change.from_user)


def ask_owners(hub: Hub, chat: Chat, added_by: User | None = None) -> None:
    """Asks once for each group. The group itself hears nothing."""

    async def ask() -> None:
        if (place := await hub.group(chat)).status == "new":
            await hub.change(hub.places.set_status, place.collection, "pending")
            await hub.tell_owners(lambda t: request(t, place, added_by))

    async def ask_soon() -> None:
        await asyncio.sleep(_UPGRADE_WAIT)
        hub.lanes.submit(chat.id, ask)

    hub.lanes.spawn(ask_soon)


def request(t: Catalogue, place: Place, added_by: User | None = None) -> Content:
    text = t("groups.request", title=short(place.title), id=place.collection)
    if added_by:
        text += "\n" + t("groups.added_by", name=short(added_by.full_name), id=added_by.id)
    choices = [
        button(t("groups.approve"), "allw", place.collection, 1),
        button(t("groups.refuse"), "allw", place.collection, 0),
    ]
    return Content(rich(text), [choices])


async def decide(turn: Turn, approved: int) -> None:
    hub, before = turn.hub, turn.place
    if not before.is_group or not before.title:
        raise Refusal("errors.expired")
    place = await hub.change(hub.places.set_status, turn.collection, "approved" if approved else "refused")
    turn.say(turn.t("groups.approved" if approved else "groups.refused", title=turn.title()))
    if not approved:
        await _leave(hub, place)
    elif not hub.serves(before):
        await _greet(hub, place, None)


async def claim(turn: Turn, secret: str) -> None:
    hub = turn.hub
    if hub.owners or not secrets.compare_digest(secret.encode(), hub.claim_secret.encode()):
        raise Refusal("groups.bad_claim")
    hub.owners = frozenset([turn.user.id])  # Before the write, during which another claim could come.
    try:
        await hub.threads.write(hub.kb.store.set_meta, "owner", str(turn.user.id))
    except BaseException:
        hub.owners = frozenset()
        raise
    await hub.threads.write(hub.links.open, turn.user.id, SHARED, turn.t.language)
    turn.say(turn.t("groups.claimed", id=turn.user.id))
    for place in await hub.threads.read(hub.places.groups, 0, _PAGE):
        if place.status != "refused" and not hub.serves(place):
            turn.send(request(turn.t, place))
    hub.lanes.spawn(partial(menu.set_for_person, hub, turn.user.id))


async def show_own(turn: Turn) -> None:
    """The FAQs that this person can open in private."""
    hub, t = turn.hub, turn.t
    if not turn.private:
        if hub.memory.may_reply(turn.member):
            turn.say(t("groups.only_private"), [turn.to_private()])
        return
    links = await hub.threads.read(hub.links.of, turn.user.id)
    places = [await hub.place(name) for name in dict.fromkeys([SHARED, *(link.collection for link in links)])]
    rows = [
        [button("✓ " * (place.collection == turn.collection) + turn.title(place), "use", place.collection)]
        for place in places
        if await is_member(hub, place, turn.user.id)
    ]
    if await has(turn, Role.OWNER):
        rows.append([button(t("groups.all"), "grps", SHARED, 0)])
    turn.say(lines([bold(t("groups.heading")), t("groups.hint")]), rows)


async def show_all(turn: Turn, page: int) -> None:
    if not turn.private:
        raise Refusal("errors.expired")
    hub, page = turn.hub, min(page, 10**6)
    await hub.batch.flush()
    places = await hub.threads.read(hub.places.groups, page * _PAGE, _PAGE + 1)
    rows = [
        [button(f"{_MARKS['approved' if hub.serves(p) else p.status]} {turn.title(p)}", "grp", p.collection)]
        for p in places[:_PAGE]
    ]
    turn.say(
        turn.t("groups.all_hint" if places else "groups.none"), [*rows, turn.pager("grps", page, len(places) > _PAGE)]
    )


async def show_one(turn: Turn) -> None:
    turn.send(request(turn.t, turn.place), replace=True)


async def _greet(hub: Hub, place: Place, added_by: User | None) -> None:
    t = incoming.language_for(place, added_by, place.title)
    text = t("groups.greeting", bot=hub.bot.username)
    with suppress(Refusal):
        if await is_deaf(hub, place):
            text += "\n\n" + t("groups.privacy_mode")
    link = InlineKeyboardButton(t("common.in_private"), url=hub.link(f"group_{place.collection}"))
    hub.outbox.send(Letter(place.chat_id, Content(rich(text), [[link]]), delete_after=place.delete_after))


async def _leave(hub: Hub, place: Place) -> None:
    with suppress(TelegramError):  # It may have been removed already.
        await retried(lambda: hub.bot.leave_chat(place.chat_id))
