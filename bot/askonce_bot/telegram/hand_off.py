"""Takes an admin's answer to those who asked in private."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from cachetools import TTLCache
from telegram import Chat
from telegram.error import TelegramError

from askonce.entry import Entry
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.deliveries import Delivery
from askonce_bot.desk.feedback import Ballot
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.throttling import DAY, HOUR
from askonce_bot.locales import catalogue
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import answer_language, present
from askonce_bot.telegram.sending.letter import Letter, Pending
from askonce_bot.telegram.sending.raw import call
from askonce_bot.telegram.way_back import WayBack


class Courier:
    def __init__(self, desk: Desk, client: Client) -> None:
        self._desk, self._client = desk, client
        self._due: TTLCache[int | None, float] = TTLCache(100_000, DAY)  # Even on a full disk, each is sent once.
        self._lock = asyncio.Lock()

    async def catch_up(self) -> None:
        """Settles the cards that changes have answered, and starts the deliveries that wait."""
        async with self._lock:
            await self._client.threads.slow(self._desk.inbox.settle_answered)
            for delivery in await self._client.threads.read(self._desk.deliveries.waiting):
                if self._due.get(delivery.id, 0) <= time.time():
                    self._due[delivery.id] = inf
                    self._client.outbox.lanes.spawn(partial(self._make, delivery))

    async def _make(self, delivery: Delivery) -> None:
        """While Telegram cannot be reached, or does not say who is a member, it is tried again ever more rarely."""
        with suppress(Refusal):
            letter = await self._letter(delivery)
            if letter is None or await self._client.outbox.send(letter) != "postponed":
                self._desk.batch.add(self._desk.deliveries.finish, delivery)
                return
        waited = time.time() - delivery.time
        self._due[delivery.id] = time.time() + min(waited // 10, HOUR)

    async def _letter(self, delivery: Delivery) -> Letter | None:
        """None for someone who has left the group since, or if the entry is gone."""
        desk, read, way = self._desk, self._client.threads.read, WayBack.parse(delivery.reply_to)
        collection = await read(desk.settings.get, delivery.collection)
        if (entry := await read(desk.deliveries.entry_of, delivery)) is None:
            return None
        roster = self._client.roster  # A channel's direct messages are open to anyone.
        if not (way.direct_topic or await desk.access.allows(roster, way.chat_id, Role.MEMBER, collection)):
            return None
        ballot = Ballot(collection, (way.chat_id, way.chat_id), way.token)
        token = await read(desk.feedback.open_vote, ballot, entry, delivery.reply_to)
        question = (await read(desk.feedback.asked, replace(ballot, token=token))).text
        t, asker = catalogue(way.language), await self._named(way.direct_topic or way.chat_id, entry)
        # After two days the question's own words are gone, and the entry's stand in for them.
        language = answer_language(t, entry, "" if question == entry.question else question, None)
        intro = t("answer.handed_off") + "\n\n"
        content = present(desk, t, collection, entry, asker, language=language, token=token, intro=intro)
        pending = Pending(partial(desk.deliveries.finish, delivery), partial(desk.deliveries.keep, delivery))
        return replace(way.letter(content), pending=pending)

    async def _named(self, user_id: int, entry: Entry) -> Chat:
        """Names are not stored, so Telegram is asked when the answer has a place for one."""
        if any(span.type == "placeholder" for span in entry.markup.spans):
            with suppress(TelegramError):
                if isinstance(found := await call(self._client.bot, "getChat", chat_id=user_id), dict):
                    names = {name: found.get(name) for name in ("first_name", "last_name", "username")}
                    return Chat(user_id, "private", **names)
        return Chat(user_id, "private")
