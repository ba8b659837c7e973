"""Takes an admin's answer to those who asked in private."""

import asyncio
from contextlib import suppress
from functools import partial

from cachetools import TTLCache
from telegram import Chat
from telegram.error import TelegramError

from askonce.entry import Entry
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.deliveries import Delivery
from askonce_bot.desk.feedback import Ballot
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import DAY
from askonce_bot.locales import catalogue
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import render, vote_buttons
from askonce_bot.telegram.sending.letter import Letter, Pending
from askonce_bot.telegram.sending.raw import call


class Courier:
    def __init__(self, desk: Desk, client: Client) -> None:
        self._desk, self._client = desk, client
        self._begun: TTLCache[int | None, bool] = TTLCache(100_000, DAY)  # Even on a full disk, each is sent once.
        self._lock = asyncio.Lock()

    async def catch_up(self) -> None:
        """Settles the cards that changes have answered, and starts the deliveries that wait."""
        async with self._lock:
            await self._client.threads.slow(self._desk.inbox.settle_answered)
            for delivery in await self._client.threads.read(self._desk.deliveries.waiting):
                if delivery.id not in self._begun:
                    self._begun[delivery.id] = True
                    self._client.outbox.lanes.spawn(partial(self._make, delivery))

    async def _make(self, delivery: Delivery) -> None:
        """While Telegram cannot be reached, it stays for a later round."""
        with suppress(Refusal):
            letter = await self._letter(delivery)
            if letter is None or await self._client.outbox.send(letter) != "postponed":
                self._desk.batch.add(self._desk.deliveries.finish, delivery)
                return
        del self._begun[delivery.id]

    async def _letter(self, delivery: Delivery) -> Letter | None:
        """None for someone who has left the group since, or if the entry is gone."""
        desk, read = self._desk, self._client.threads.read
        *numbers, language = delivery.reply_to.split()
        user_id, message_id, token = map(int, numbers)
        collection = await read(desk.settings.get, delivery.collection)
        entry = await read(desk.deliveries.entry_of, delivery)
        if entry is None or not await desk.access.allows(self._client.roster, user_id, Role.MEMBER, collection):
            return None
        token = await read(
            desk.feedback.open_vote, Ballot(collection, (user_id, user_id), token), entry, delivery.reply_to
        )
        t, asker = catalogue(language), await self._named(user_id, entry)
        votes = vote_buttons(t, collection.name, token)
        content = render(entry, asker, collection.title, intro=t("answer.handed_off") + "\n\n", keyboard=[votes])
        pending = Pending(partial(desk.deliveries.finish, delivery), partial(desk.deliveries.keep, delivery))
        return Letter(user_id, content, reply_to=message_id, pending=pending)

    async def _named(self, user_id: int, entry: Entry) -> Chat:
        """Names are not stored, so Telegram is asked when the answer has a place for one."""
        if any(span.type == "placeholder" for span in entry.markup.spans):
            with suppress(TelegramError):
                if isinstance(found := await call(self._client.bot, "getChat", chat_id=user_id), dict):
                    names = {name: found.get(name) for name in ("first_name", "last_name", "username")}
                    return Chat(user_id, "private", **names)
        return Chat(user_id, "private")


def way_back(chat_id: int, message_id: int, token: int, language: str) -> str:
    """What the inbox keeps for someone who asked in private."""
    return f"{chat_id} {message_id} {token} {language}"
