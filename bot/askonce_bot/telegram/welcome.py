"""/start with its links, and /faq_help."""

import re
from functools import partial

from askonce.entry import SHARED
from askonce_bot.desk.access import Role, denial
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import incoming, menu
from askonce_bot.telegram.buttons import GROUP_ID
from askonce_bot.telegram.members.asking import introduction
from askonce_bot.telegram.rendering import answer_language, present
from askonce_bot.telegram.sending.rich import bold, lines
from askonce_bot.telegram.staff import cards, groups, mirroring, preferences, revising, transfer, web_link
from askonce_bot.telegram.turn import Handler, Turn

# The number that each is given is an entry, a position in the inbox, a topic, a format or a page.
_DESTINATIONS: dict[str, Handler] = {
    "edit": revising.show,
    "inbox": cards.show,
    "settings": preferences.show,
    "export": transfer.send_export,
    "sources": mirroring.show,
    "web": lambda turn, _: web_link.command(turn),
}
_GROUP_LINK = rf"faq_(group|{'|'.join(_DESTINATIONS)})_({GROUP_ID})(?:_([0-9]{{1,16}}))?"


async def start(turn: Turn) -> None:
    """A link is as easy to make up as a button, and grants as little."""
    payload = turn.arguments.text if turn.private else ""
    if match := re.fullmatch(_GROUP_LINK, payload):
        await _enter(turn, match[1], match[2], int(match[3] or 0))
    elif match := re.fullmatch(r"faq_entry_([0-9]{1,19})", payload):
        await turn.run(_show_shared, int(match[1]))
    elif payload.startswith("faq_owner_"):
        await groups.claim(turn, payload.removeprefix("faq_owner_"))
    else:
        await show_help(turn)


async def show_help(turn: Turn) -> None:
    t, desk = turn.t, turn.desk
    if not desk.limits.may_reply(turn.member):
        return
    await turn.find_role()
    text = lines([introduction(turn)])
    if turn.as_staff:
        names = (*menu.ADMIN_COMMANDS, "faq_groups") if turn.private else menu.ADMIN_COMMANDS
        commands = (f"/{name} – {t(f'commands.{name}')}" for name in names)
        text = lines([text, "", bold(t("help.admins")), t("help.adding"), "", *commands])
    turn.say(text, [turn.to_private()])
    # Until an owner has started the bot, their language is unknown and their menu cannot be set.
    if turn.private and turn.as_staff and not await turn.client.threads.read(desk.links.current, turn.user.id):
        await _open(turn)


async def switch(turn: Turn) -> None:
    """A tap in the list of /faq_groups."""
    if not turn.private:
        raise Refusal("errors.expired")
    await _enter(turn, "group", turn.collection.name, 0)


def _show_shared(turn: Turn, entry_id: int) -> None:
    desk, shared = turn.desk, turn.desk.settings.get(SHARED)
    entry = desk.browsing.visible(shared, entry_id)
    language = answer_language(turn.t, entry, "", turn.user)
    turn.send(present(desk, turn.t, shared, entry, turn.user, language=language, token=None))


async def _enter(turn: Turn, destination: str, collection: str, number: int) -> None:
    turn.collection = await turn.client.threads.read(turn.desk.settings.get, collection)
    t = turn.t = incoming.language_for(turn.collection, turn.user, "")
    await turn.find_role()
    if not turn.as_staff and not await turn.has(Role.MEMBER):
        raise denial(Role.MEMBER, turn.collection)
    await _open(turn)
    if not turn.as_staff:
        turn.say(t("help.linked_member", title=turn.title))
    elif destination in _DESTINATIONS:
        await turn.run(_DESTINATIONS[destination], number)
    else:
        first = [turn.button(t("help.inbox"), "inbx", 0), turn.button(t("help.entries"), "list", 0)]
        second = [turn.button(t("help.stats"), "stat"), turn.button(t("help.settings"), "sets", 0)]
        turn.say(t("help.linked_admin"), [first, second])


async def _open(turn: Turn) -> None:
    await turn.client.threads.write(turn.desk.links.open, turn.user.id, turn.collection.name, turn.t.language)
    if turn.as_staff:
        turn.client.lanes.spawn(partial(menu.set_for_person, turn.desk, turn.client, turn.user.id))
