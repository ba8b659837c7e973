"""The daily digest: what is waiting in the inbox, for the admins who asked for it."""

from functools import partial

from askonce_bot.config import AUTO
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.links import Link
from askonce_bot.desk.refusal import Refusal
from askonce_bot.locales import catalogue
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import title_of
from askonce_bot.telegram.runtime.lanes import logged
from askonce_bot.telegram.sending.letter import Content, Letter
from askonce_bot.telegram.sending.rich import bold, lines, short

_LISTED = 5


async def send_due(desk: Desk, client: Client) -> None:
    for link in await client.threads.read(desk.links.due):
        await logged(partial(_send, desk, client, link))


async def _send(desk: Desk, client: Client, link: Link) -> None:
    collection = await client.threads.read(desk.settings.get, link.collection)
    try:
        allowed = await desk.access.allows(client.roster, link.user_id, Role.STAFF, collection)
    except Refusal:  # Telegram cannot be reached. The digest stays due.
        return
    await client.threads.write(desk.links.set_digest, link.user_id, link.collection, allowed)
    if not allowed or not (count := len(await client.threads.slow(desk.inbox.card_ids, link.collection))):
        return
    cards = await client.threads.slow(desk.inbox.cards, link.collection, limit=_LISTED)
    t = catalogue(link.language if collection.language == AUTO else collection.language)
    waiting = (f"• {short(card.question, 100)}" + (f" × {card.people}" if card.people else "") for card in cards)
    text = lines([f"📂 {title_of(t, collection)}", bold(t("inbox.digest", count=count)), *waiting])
    client.outbox.send(Letter(link.user_id, Content(text, [[button(t("help.inbox"), "inbx", link.collection, 0)]])))
