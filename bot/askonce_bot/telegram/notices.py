"""What the bot tells staff in private, unasked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from askonce.entry import SHARED
from askonce_bot.config import AUTO
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.calls import Call
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import ENGLISH, Catalogue, catalogue, supported
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import title_of
from askonce_bot.telegram.sending.letter import Content, Letter
from askonce_bot.telegram.sending.rich import Rich, bold, lines, short


@dataclass(frozen=True, slots=True)
class Addressee:
    user_id: int
    name: str
    t: Catalogue


async def addressee(
    desk: Desk, client: Client, collection: Collection, user_id: int, name: str = "", otherwise: str = ENGLISH
) -> Addressee:
    """With the language in which they last worked with the bot, or else `otherwise`."""
    known = [link.language for link in await client.threads.read(desk.links.of, user_id)]
    language = collection.language if collection.language != AUTO else next(iter(known), otherwise)
    return Addressee(user_id, name, catalogue(language))


async def is_staff(desk: Desk, client: Client, collection: Collection, user_id: int) -> bool:
    """False too if it cannot be found out."""
    with suppress(Refusal):
        return await desk.access.allows(client.roster, user_id, Role.STAFF, collection)
    return False


async def staff_of(desk: Desk, client: Client, collection: Collection, language: str) -> list[Addressee]:
    """Those who have not muted the collection, as far as Telegram names them."""
    people: dict[int, tuple[str, str]] = {}  # each with a name and a language
    if collection.is_group:
        with suppress(Refusal):
            for user_id, user in (await client.roster.admins(collection.chat_id)).items():
                if not user.get("is_bot"):
                    people[user_id] = user.get("first_name", ""), supported(user.get("language_code")) or language
    else:
        people = dict.fromkeys(desk.access.owners, ("", language))
    for editor in await client.threads.read(desk.access.editors, collection.name):
        if await is_staff(desk, client, collection, editor.user_id):
            people.setdefault(editor.user_id, (editor.name, language))
    muted = await client.threads.read(desk.calls.muted, collection.name)
    return [await addressee(desk, client, collection, id_, *known) for id_, known in people.items() if id_ not in muted]


async def tell_owners(desk: Desk, client: Client, compose: Callable[[Catalogue], Content]) -> None:
    shared = await client.threads.read(desk.settings.get, SHARED)
    for owner in desk.access.owners:
        client.outbox.send(Letter(owner, compose((await addressee(desk, client, shared, owner)).t)))


async def tell_of_refusal(desk: Desk, client: Client, collection: Collection, language: str) -> None:
    """Once, until the bot can write in that group again."""
    if not client.unable.get(collection.chat_id):
        client.unable.put(collection.chat_id, True)
        for each in await staff_of(desk, client, collection, language):
            text = lines([f"📂 {title_of(each.t, collection)}", each.t("groups.cannot_write")])
            inbox = button(each.t("help.inbox"), "inbx", collection.name, 0)
            client.outbox.send(Letter(each.user_id, Content(text, [[inbox]])))


def about(t: Catalogue, collection: Collection, call: Call) -> Rich:
    heading = bold(t("calls.heading", name=short(call.name)))
    return lines([f"📂 {title_of(t, collection)}", heading, "", call.text, *(["", call.link] if call.link else [])])


def call_notice(t: Catalogue, collection: Collection, call: Call) -> Content:
    """For any of the staff but the one who has taken the call."""
    mute = button(t("calls.mute"), "mute", collection.name)
    if call.taker_id:
        return Content(lines([about(t, collection, call), "", t("calls.taken", name=call.taker)]), [[mute]])
    return Content(about(t, collection, call), [[button(t("calls.take"), "take", collection.name, call.id), mute]])


async def refresh(desk: Desk, client: Client, collection: Collection, call: Call, language: str, but: int = 0) -> None:
    """Shows the staff who has the call now."""
    for user_id, message_id in (await client.threads.read(desk.calls.notices, call.id)).items():
        if user_id != but:
            t = (await addressee(desk, client, collection, user_id, otherwise=language)).t
            client.outbox.send(Letter(user_id, call_notice(t, collection, call), replaces=message_id))
