"""/start with its links, and /faq_help."""

import re
from dataclasses import replace

from askonce.entry import SHARED
from askonce_bot.admin import files, groups, inbox, menu, settings
from askonce_bot.admin.rights import Role, has
from askonce_bot.buttons import GROUP_ID
from askonce_bot.chat import incoming
from askonce_bot.chat.answers import render
from askonce_bot.chat.browse import visible
from askonce_bot.chat.questions import introduction
from askonce_bot.sending.rich import bold, lines
from askonce_bot.turn import Refusal, Turn

_GROUP_LINK = rf"faq_(group|inbox|settings|export)_({GROUP_ID})(?:_([0-9]{{1,10}}))?"


async def start(turn: Turn) -> None:
    """A link is as easy to make up as a button, and grants as little."""
    payload = turn.arguments.text if turn.private else ""
    if match := re.fullmatch(_GROUP_LINK, payload):
        await _enter(turn, match[1], match[2], int(match[3] or 0))
    elif match := re.fullmatch(r"faq_entry_([0-9]{1,19})", payload):
        entry = await visible(replace(turn, place=await turn.hub.place(SHARED)), int(match[1]))
        turn.send(render(entry, turn.user))
    elif payload.startswith("faq_owner_"):
        await groups.claim(turn, payload.removeprefix("faq_owner_"))
    else:
        await show_help(turn)


async def show_help(turn: Turn) -> None:
    t, hub = turn.t, turn.hub
    if not hub.memory.may_reply(turn.member):
        return
    turn.as_admin = await has(turn, Role.ADMIN)
    text = [introduction(turn)]
    if turn.as_admin:
        commands = (f"/{name} – {t(f'commands.{name}')}" for name in menu.ADMIN_COMMANDS)
        extra = [f"/faq_groups – {t('commands.faq_groups')}"] if turn.private else []
        turn.say(
            lines([*text, "", bold(t("help.admins")), t("help.adding"), "", *commands, *extra]), [turn.to_private()]
        )
    else:
        turn.say(lines(text), [turn.to_private()])
    if turn.private and turn.as_admin and not turn.place.is_group:
        # Until an owner has started the bot, their language is unknown and their menu cannot be set.
        await hub.threads.write(hub.links.open, turn.user.id, SHARED, t.language)
        hub.lanes.spawn(lambda: menu.set_for_person(hub, turn.user.id))


async def switch(turn: Turn) -> None:
    """A tap in the list of /faq_groups."""
    if not turn.private:
        raise Refusal("errors.expired")
    await _enter(turn, "group", turn.collection, 0)


async def _enter(turn: Turn, destination: str, collection: str, number: int) -> None:
    """`number` is the topic for the settings, or the format for an export."""
    hub = turn.hub
    turn.place = await hub.place(collection)
    turn.t = incoming.language_for(turn.place, turn.user, "")
    turn.as_admin = await has(turn, Role.ADMIN)
    if not turn.as_admin and not await has(turn, Role.MEMBER):
        raise Refusal("errors.not_member")
    await hub.threads.write(hub.links.open, turn.user.id, collection, turn.t.language)
    if not turn.as_admin:
        turn.say(turn.t("help.linked_member", title=turn.title()))
        return
    hub.lanes.spawn(lambda: menu.set_for_person(hub, turn.user.id))
    if destination == "inbox":
        await inbox.show(turn)
    elif destination == "settings":
        await settings.show(turn, number)
    elif destination == "export":
        await files.send_export(turn, number)
    else:
        t = turn.t
        first = [turn.button(t("help.inbox"), "inbx", 0), turn.button(t("help.entries"), "list", 0)]
        second = [turn.button(t("help.stats"), "stat"), turn.button(t("help.settings"), "sets", 0)]
        turn.say(t("help.linked_admin"), [first, second])
