"""The bot joins a group, asks its owners about it, greets or leaves it, and follows it into a supergroup."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from telegram import Chat, ChatMemberUpdated, InlineKeyboardButton, User
from telegram.error import TelegramError

from askonce_bot.desk import Desk
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import incoming
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.notices import tell_owners
from askonce_bot.telegram.roster import is_in
from askonce_bot.telegram.sending.letter import Content, Letter
from askonce_bot.telegram.sending.retry import retried
from askonce_bot.telegram.sending.rich import rich, short, valid
from askonce_bot.telegram.turn import showing

_UPGRADE_WAIT = 1  # seconds; an upgraded group looks like a new one until the sign of the upgrade arrives


def collection_of(desk: Desk, chat: Chat) -> Collection:
    collection, title = desk.settings.get(str(chat.id)), valid(chat.title or str(chat.id))
    if collection.title != title:
        desk.batch.add(desk.settings.set_title, collection.name, title)
    return replace(collection, title=title)


async def changed(desk: Desk, client: Client, change: ChatMemberUpdated) -> None:
    client.roster.forget(change.chat.id)
    if is_in(change.old_chat_member.to_dict()) or not is_in(change.new_chat_member.to_dict()):
        return
    if change.from_user.id in desk.access.owners:
        await client.threads.write(desk.settings.set_status, str(change.chat.id), "approved")
    group = await client.threads.read(collection_of, desk, change.chat)
    if group.served:
        if not client.upgraded.get(change.chat.id):
            await greet(client, group, change.from_user)
    elif group.status == "refused":
        await leave(client, group)
    else:
        ask_owners(desk, client, change.chat, change.from_user)


def ask_owners(desk: Desk, client: Client, chat: Chat, added_by: User | None = None) -> None:
    """Asks once for each group. The group itself hears nothing."""

    async def ask() -> None:
        if (group := await client.threads.read(collection_of, desk, chat)).status == "new":
            await client.threads.write(desk.settings.set_status, group.name, "pending")
            await tell_owners(desk, client, lambda t: request(t, group, added_by))

    async def ask_soon() -> None:
        await asyncio.sleep(_UPGRADE_WAIT)
        client.lanes.submit(chat.id, ask)

    client.lanes.spawn(ask_soon)


def request(t: Catalogue, group: Collection, added_by: User | None = None) -> Content:
    text = t("groups.request", title=short(group.title), id=group.name)
    if added_by:
        text += "\n" + t("groups.added_by", name=short(added_by.full_name), id=added_by.id)
    choices = [button(t("groups.approve"), "allw", group.name, 1), button(t("groups.refuse"), "allw", group.name, 0)]
    return Content(rich(text), [choices])


async def greet(client: Client, group: Collection, added_by: User | None) -> None:
    t = incoming.language_for(group, added_by, group.title)
    text = t("groups.greeting", bot=client.bot.username)
    with suppress(Refusal):
        if await client.roster.is_deaf(group.chat_id):
            text += "\n\n" + t("groups.privacy_mode")
    link = InlineKeyboardButton(t("common.in_private"), url=client.link(f"group_{group.name}"))
    client.outbox.send(Letter(group.chat_id, Content(rich(text), [[link]]), delete_after=group.delete_after))


async def leave(client: Client, group: Collection) -> None:
    with suppress(TelegramError):  # It may have been removed already.
        await retried(lambda: client.bot.leave_chat(group.chat_id))


async def upgrade(desk: Desk, client: Client, old: int, new: int) -> None:
    """Run it in the new chat's lane, ahead of later questions. Prompts are sent again, as the old ones stay behind."""

    def move() -> bool:
        with desk.kb.store.write():
            if desk.settings.get(str(old)).name != str(old):  # There are several signs of one upgrade.
                return False
            for dialog in desk.dialogs.group_prompts(str(old)):
                desk.dialogs.set_shown(dialog.token, False)
            desk.kb.move_collection(str(old), str(new))
            return True

    if await client.threads.write(move):
        await show_prompts(desk, client, str(new))


async def show_prompts(desk: Desk, client: Client, only: str | None = None) -> None:
    """Sends those that have not been seen, in `only` one collection or in all."""
    for dialog in await client.threads.read(desk.dialogs.not_shown):
        if only is None or (dialog.collection == only and not dialog.private):
            collection = await client.threads.read(desk.settings.get, dialog.collection)
            t = incoming.language_for(collection, None, dialog.prompt)
            content = Content(
                rich(dialog.prompt), [[button(t("common.cancel"), "stop", collection.name, dialog.token)]]
            )
            chat_id = dialog.user_id if dialog.private else collection.chat_id
            client.outbox.send(Letter(chat_id, content, pending=showing(desk.dialogs, dialog)))
