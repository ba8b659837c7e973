"""What every handler shares."""

import asyncio
import hashlib
import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, ParamSpec

from telegram import Bot, Chat

from askonce.entry import SHARED
from askonce.inbox import Inbox
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.config import AUTO, Config
from askonce_bot.locales import ENGLISH, Catalogue, catalogue
from askonce_bot.memory import Memory
from askonce_bot.records.batch import Batch
from askonce_bot.records.links import Links
from askonce_bot.records.places import Place, Places
from askonce_bot.records.questions import Asked, Questions
from askonce_bot.records.traffic import Traffic
from askonce_bot.runtime.lanes import Lanes
from askonce_bot.runtime.threads import Threads
from askonce_bot.sending.letter import Content, Letter
from askonce_bot.sending.outbox import Outbox
from askonce_bot.sending.rich import valid

logger = logging.getLogger(__name__)

P = ParamSpec("P")

_PATIENCE = 5  # seconds for which one update may hold up its chat


class Hub:
    def __init__(self, kb: KnowledgeBase, config: Config, bot: Bot) -> None:
        self.kb, self.config, self.bot = kb, config, bot
        self.inbox = Inbox(kb)
        self.places = Places(kb.store, config)
        self.links = Links(kb.store)
        self.questions = Questions(kb.store)
        self.traffic = Traffic(kb.store)
        self.threads = Threads()
        self.batch = Batch(kb.store, self.threads.write)
        self.memory = Memory(config)
        self.lanes = Lanes(_PATIENCE)
        self.outbox = Outbox(bot, config.telegram.messages_per_second, self._sent, self.upgrade)
        self.owners = frozenset(config.owners)
        self.claim_secret = secrets.token_hex(16)  # It works only while there is no owner.
        self.catching_up = asyncio.Lock()
        self._salt = b""
        self._loading = asyncio.Lock()

    async def load(self) -> None:
        if self._salt:
            return
        async with self._loading:
            if not self._salt:
                claimed = await self.threads.read(self.kb.store.meta, "owner")
                self.owners = self.owners or frozenset([int(claimed)] if claimed else [])
                for key in await self.threads.read(self.traffic.handled):
                    self.memory.handled.put(key, True)
                self._salt = (await self.threads.read(self.kb.store.meta, "database_id") or "askonce").encode()

    def digest(self, *parts: object) -> int:
        """Stands in for ids that are only ever compared, and so need not be stored."""
        return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8, key=self._salt).digest()) >> 1

    def mark_handled(self, key: int) -> None:
        self.memory.handled.put(key, True)
        self.batch.add(self.traffic.mark_handled, key)

    def note(self, asked: Asked) -> None:
        if asked.text:
            self.memory.asked.put(asked.key, asked)
        self.batch.add(self.questions.save, asked)

    async def asked(self, key: int) -> Asked | None:
        return self.memory.asked.get(key) or await self.threads.read(self.questions.get, key)

    async def place(self, collection: str) -> Place:
        if (place := self.memory.places.get(collection)) is None:
            stored = await self.threads.read(self.places.get, collection)
            place = self.memory.places.get(collection) or stored  # A change may have come meanwhile.
            self.memory.places.put(collection, place)
        return place

    async def group(self, chat: Chat) -> Place:
        place, title = await self.place(str(chat.id)), valid(chat.title or str(chat.id))
        if place.title != title:
            place = replace(place, title=title)
            self.memory.places.put(place.collection, place)
            self.batch.add(self.places.set_title, place.collection, title)
        return place

    async def change(
        self, write: Callable[Concatenate[str, P], None], collection: str, /, *args: P.args, **kwargs: P.kwargs
    ) -> Place:
        """Makes one of the writes of `Places`, and gives the place as it then is."""
        await self.batch.flush()
        await self.threads.write(write, collection, *args, **kwargs)
        place = await self.threads.write(self.places.get, collection)
        self.memory.places.put(collection, place)
        return place

    def serves(self, place: Place) -> bool:
        allowed = place.status == "approved" or (self.config.groups == "open" and place.status != "refused")
        return allowed or not place.is_group

    def upgrade(self, old: int, new: int) -> None:
        """Follows a group that became a supergroup. It runs in the new chat's lane, ahead of later questions."""

        async def move() -> None:
            await self.lanes.finish_lane(old)
            await self.batch.flush()
            await self.threads.write(self.kb.move_collection, str(old), str(new))
            for chat_id in (old, new):
                self.memory.places.pop(str(chat_id))

        self.memory.upgraded.put(new, True)
        self.lanes.submit(new, move)

    async def tell_owners(self, compose: Callable[[Catalogue], Content]) -> None:
        language = (await self.place(SHARED)).language
        for owner in self.owners:
            known = [link.language for link in await self.threads.read(self.links.of, owner)]
            chosen = language if language != AUTO else next(iter(known), ENGLISH)
            self.outbox.send(Letter(owner, compose(catalogue(chosen))))

    def warn_of_overload(self) -> None:
        if self.memory.complaints.allow("overload"):
            logger.warning("The server cannot keep up. Some overheard messages are being passed over.")

    def link(self, payload: str) -> str:
        """Opens the private chat with the bot."""
        return f"https://t.me/{self.bot.username}?start=faq_{payload}"

    def _sent(self, letter: Letter, message_id: int) -> None:
        if letter.delete_after:
            self.batch.add(self.traffic.delete_later, letter.chat_id, message_id, time.time() + letter.delete_after)
