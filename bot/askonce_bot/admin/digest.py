"""The daily digest: what is waiting in the inbox, for the admins who asked for it."""

from datetime import datetime, timedelta
from functools import partial

from askonce_bot.admin.rights import is_admin
from askonce_bot.buttons import button
from askonce_bot.config import AUTO
from askonce_bot.hub import Hub
from askonce_bot.locales import catalogue
from askonce_bot.records.links import Link
from askonce_bot.runtime.lanes import logged
from askonce_bot.sending.letter import Content, Letter
from askonce_bot.sending.rich import bold, lines, short
from askonce_bot.turn import Refusal, Turn

_LISTED = 5


async def is_subscribed(turn: Turn) -> bool:
    links = await turn.hub.threads.read(turn.hub.links.of, turn.user.id)
    return any(link.digest for link in links if link.collection == turn.collection)


async def subscribe(turn: Turn, wanted: bool) -> None:
    hub, user_id = turn.hub, turn.user.id
    await hub.threads.write(hub.links.open, user_id, turn.collection, turn.t.language)
    await hub.threads.write(hub.links.set_digest, user_id, turn.collection, _day(hub) if wanted else None)


async def send_due(hub: Hub) -> None:
    day = _day(hub)
    for link in await hub.threads.read(hub.links.due, day):
        await logged(partial(_send, hub, link, day))


def _day(hub: Hub) -> str:
    """The date of the latest digest whose hour has come."""
    return (datetime.now() - timedelta(hours=hub.config.digest_hour)).date().isoformat()


async def _send(hub: Hub, link: Link, day: str) -> None:
    place = await hub.place(link.collection)
    try:
        allowed = await is_admin(hub, place, link.user_id)
    except Refusal:  # Telegram cannot be reached. The digest stays due.
        return
    await hub.threads.write(hub.links.set_digest, link.user_id, link.collection, day if allowed else None)
    if not allowed or not (count := await hub.threads.slow(hub.inbox.count, link.collection)):
        return
    groups = await hub.threads.slow(hub.inbox.groups, link.collection, limit=_LISTED)
    t = catalogue(link.language if place.language == AUTO else place.language)
    title = short(place.title) if place.is_group else t("common.shared")
    waiting = (f"• {short(group.question, 100)} × {group.people}" for group in groups)
    text = lines([f"📂 {title}", bold(t("inbox.digest", count=count)), *waiting])
    hub.outbox.send(Letter(link.user_id, Content(text, [[button(t("help.inbox"), "inbx", link.collection, 0)]])))
