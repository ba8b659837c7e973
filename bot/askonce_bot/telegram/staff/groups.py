"""/faq_groups, and what owners decide: which groups and business accounts the bot serves."""

from contextlib import suppress
from functools import partial

from askonce.entry import SHARED
from askonce_bot.desk.access import Role
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import business, membership, menu
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.rendering import title_of
from askonce_bot.telegram.sending.letter import Row
from askonce_bot.telegram.sending.rich import bold, lines
from askonce_bot.telegram.turn import Turn

_PAGE = 8
_MARKS = {"new": "⏳", "pending": "⏳", "approved": "✅", "refused": "🚫"}


async def decide(turn: Turn, approved: int) -> None:
    before = turn.collection
    if not before.is_group or (before.status == "new" and not before.title):
        raise Refusal("errors.expired")
    group = await turn.client.threads.write(
        turn.desk.settings.set_status, before.name, "approved" if approved else "refused"
    )
    turn.say(turn.t("groups.approved" if approved else "groups.refused", title=turn.title))
    if not approved:
        await membership.leave(turn.client, group)
    elif not before.served and not await turn.client.roster.channel_of(group.chat_id):
        await membership.greet(turn.client, group, None)


async def decide_business(turn: Turn, user_id: int, approved: int | None = None) -> None:
    """With no decision, it asks for one."""
    businesses, threads = turn.desk.businesses, turn.client.threads
    if not turn.private or (account := await threads.read(businesses.get, user_id)) is None:
        raise Refusal("errors.expired")
    if approved is None:
        turn.send(business.request(turn.t, account), replace=True)
    else:
        await threads.write(businesses.set_status, user_id, "approved" if approved else "refused")
        turn.say(turn.t("business.approved" if approved else "business.refused", name=account.name))


async def claim(turn: Turn, secret: str) -> None:
    desk, client = turn.desk, turn.client

    def become_owner() -> None:
        with turn.once():
            desk.access.claim(turn.user.id, secret)
            desk.links.open(turn.user.id, SHARED, turn.t.language)

    await client.threads.write(become_owner)
    turn.say(turn.t("groups.claimed", id=turn.user.id))
    for group in await client.threads.read(desk.settings.groups, 0, _PAGE):
        if group.status != "refused" and not group.served:
            turn.send(membership.request(turn.t, group))
    client.lanes.spawn(partial(menu.set_for_person, desk, client, turn.user.id))


async def show_own(turn: Turn) -> None:
    if not turn.private:
        if turn.desk.limits.may_reply(turn.member):
            turn.say(turn.t("groups.only_private"), [turn.to_private()])
        return
    rows = await _choices(turn, ticked=turn.collection.name)
    if await turn.has(Role.OWNER):
        rows.append([button(turn.t("groups.all"), "grps", SHARED, 0)])
    turn.say(lines([bold(turn.t("groups.heading")), turn.t("groups.hint")]), rows)


async def ask_which(turn: Turn) -> None:
    """In place of a command that was sent long after the last one."""
    turn.say(lines([bold(turn.t("groups.heading")), turn.t("groups.link_expired")]), await _choices(turn))


def show_all(turn: Turn, page: int) -> None:
    if not turn.private:
        raise Refusal("errors.expired")
    turn.desk.batch.flush()
    page = min(page, 10**6)
    groups = turn.desk.settings.groups(page * _PAGE, _PAGE + 1)
    rows = [
        [button(f"{_MARKS['approved' if group.served else group.status]} {title_of(turn.t, group)}", "grp", group.name)]
        for group in groups[:_PAGE]
    ]
    for account in turn.desk.businesses.listed() if page == 0 else ():
        rows.append([button(f"{_MARKS[account.status]} 💼 {account.name}", "biz", SHARED, account.user_id)])
    pager = turn.pager("grps", page, more=len(groups) > _PAGE)
    turn.say(turn.t("groups.all_hint" if rows else "groups.none"), [*rows, pager])


def show_one(turn: Turn) -> None:
    turn.send(membership.request(turn.t, turn.collection), replace=True)


async def _choices(turn: Turn, ticked: str = "") -> list[Row]:
    """The FAQs that this person can open in private."""
    desk, read = turn.desk, turn.client.threads.read
    rows: list[Row] = []
    for name in dict.fromkeys([SHARED, *(link.collection for link in await read(desk.links.of, turn.user.id))]):
        collection = await read(desk.settings.get, name)
        with suppress(Refusal):
            if await desk.access.allows(turn.client.roster, turn.user.id, Role.MEMBER, collection):
                tick = "✓ " if name == ticked else ""
                rows.append([button(tick + title_of(turn.t, collection), "use", name)])
    return rows
