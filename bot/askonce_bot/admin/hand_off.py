"""Takes an admin's answer to those who asked in private."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from telegram import Chat
from telegram.error import TelegramError

from askonce.entry import Entry
from askonce_bot.admin.rights import is_member
from askonce_bot.chat.answers import render, vote_buttons
from askonce_bot.hub import Hub
from askonce_bot.locales import catalogue
from askonce_bot.records.places import Place
from askonce_bot.records.questions import Asked
from askonce_bot.sending.letter import Letter
from askonce_bot.sending.raw import call
from askonce_bot.turn import Refusal


async def catch_up(hub: Hub) -> None:
    """Settles what was answered without the inbox: by a command, an import or the command line."""
    async with hub.catching_up:
        if not await hub.threads.read(hub.inbox.is_behind):
            return
        await hub.batch.flush()
        settled = await hub.threads.slow(hub.inbox.catch_up, lambda name: hub.places.get(name).searched)
        for collection, resolution in settled:
            if resolution.entry and resolution.reply_to:
                place = await hub.place(collection)
                hub.lanes.spawn(partial(hand_off, hub, place, resolution.entry, resolution.reply_to))


async def hand_off(hub: Hub, place: Place, entry: Entry, ways_back: Iterable[str]) -> None:
    """Someone who has left the group since gets nothing."""
    for way in ways_back:
        with suppress(Refusal):
            await _deliver(hub, place, entry, way)


async def _deliver(hub: Hub, place: Place, entry: Entry, way: str) -> None:
    *numbers, language = way.split()
    user_id, message_id, token = map(int, numbers)
    if not await is_member(hub, place, user_id):
        return
    asked = await hub.asked(hub.digest(user_id, token))
    if asked and asked.entry_id:  # The earlier answer keeps its votes, and this one gets its own.
        token = hub.digest(token, entry.id, entry.answer)
    t, asker = catalogue(language), await _named(hub, user_id, entry)
    votes = vote_buttons(t, place.collection, token)
    content = render(entry, asker, place.title, intro=t("answer.handed_off") + "\n\n", keyboard=[votes])
    hub.outbox.send(Letter(user_id, content, reply_to=message_id))
    text = asked.text if asked and asked.text else entry.question
    hub.note(Asked(hub.digest(user_id, token), place.collection, time.time(), entry.id, text, reply_to=way))


async def _named(hub: Hub, user_id: int, entry: Entry) -> Chat:
    """Names are not stored, so Telegram is asked when the answer has a place for one."""
    if any(span.type == "placeholder" for span in entry.markup.spans):
        with suppress(TelegramError):
            if isinstance(found := await call(hub.bot, "getChat", chat_id=user_id), dict):
                names = {name: found.get(name) for name in ("first_name", "last_name", "username")}
                return Chat(user_id, "private", **names)
    return Chat(user_id, "private")
