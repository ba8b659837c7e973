"""The bot, polling the fake server in this process, and a cast to talk to it."""

import asyncio
import json
import subprocess
import time
from contextlib import AsyncExitStack, suppress

from askonce_bot import Config
from askonce_bot.config import TelegramSettings
from askonce_bot.desk import Desk
from askonce_bot.telegram import host
from fake_telegram.api import TOKEN
from fake_telegram.world import Sent


async def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        await asyncio.sleep(0.002)
    return result


class Replies(list):
    """What the bot sent or edited in response, and what it showed to the person who tapped."""

    toast = None

    @property
    def one(self):
        assert len(self) == 1, [sent.text for sent in self]
        return self[0]

    def to(self, user):
        """Those in their private chat."""
        return Replies(sent for sent in self if sent.chat_id == user["id"])

    def within(self, chat):
        return Replies(sent for sent in self if sent.chat_id == chat.id)

    @property
    def text(self):
        return self.one.text


class Scene:
    """Olga owns the bot. Ann administers the group, Bob and Mei are its members, and Eve is a stranger."""

    def __init__(self, tg, url, kb):
        self.tg, self.url, self.kb = tg, url, kb
        self.olga, self.ann, self.bob, self.eve = map(tg.user, ("Olga", "Ann", "Bob", "Eve"))
        self.mei = tg.user("小美", "zh-hans")
        tg.private(self.olga)
        self.group = self.new_group("Support")
        self.collection = str(self.group.id)
        self._running = AsyncExitStack()
        self._told = 0

    def new_group(self, title, **options):
        return self.tg.group(title, **{"admins": [self.ann], "members": [self.bob, self.mei]} | options)

    async def start(self, *, warm=True, **settings):
        """Stops the bot first, if it is running."""
        await self.stop()
        telegram = TelegramSettings(api_url=self.url, messages_per_second=settings.pop("messages_per_second", 1000))
        config = Config(**{"owners": [self.olga["id"]], "groups": "open", "telegram": telegram} | settings)
        bot = await self._running.enter_async_context(host.connected(TOKEN, telegram))
        self.desk = Desk(self.kb, config)
        self.surface = await self._running.enter_async_context(host.running(self.desk, bot))
        self.client = self.surface.client
        if warm:
            await asyncio.to_thread(self.client.warm_up.thread.join)
        await self.surface.resume()
        poll = await self._running.enter_async_context(host.polling(self.surface))
        self._running.push_async_callback(self._stop_polling, asyncio.create_task(poll()))

    async def stop(self):
        await self._running.aclose()

    async def settle(self):
        """Waits until the bot has nothing left to do, and gives what it has sent since the last time."""
        tg, client = self.tg, self.client
        await until(lambda: tg.polling and not tg.updates and client.lanes.idle and client.outbox.lanes.idle)
        replies, self._told = Replies(list(tg.sent)[self._told :]), len(tg.sent)
        return replies

    async def say(self, user, text, chat=None, *, reply_to=None, **fields):
        reply_to = reply_to.message if isinstance(reply_to, Sent) else reply_to
        self.last = self.tg.post(user, chat or self.group, text, reply_to=reply_to, **fields)
        return await self.settle()

    async def ask(self, user, text, chat=None, **fields):
        """Addresses the bot in a group."""
        return await self.say(user, f"@faq_bot {text}", chat, **fields)

    async def whisper(self, user, text, **fields):
        return await self.say(user, text, self.tg.private(user), **fields)

    async def tap(self, user, sent, label):
        button = sent.button(label)
        if "url" in button:
            return await self.whisper(user, f"/start {button['url'].partition('?start=')[2]}")
        return await self.press(user, sent, button["callback_data"])

    async def press(self, user, sent, data):
        query = self.tg.press(user, sent.message, data)
        replies = await self.settle()
        replies.toast = self.tg.answers.get(query)
        return replies

    async def link(self, user, chat=None):
        """Opens a group's FAQ in private."""
        return await self.whisper(user, f"/start faq_group_{(chat or self.group).id}")

    async def choose(self, setting, value, chat=None, **fields):
        menu = (await self.say(self.ann, "/faq_settings", chat, **fields)).one
        choices = (await self.tap(self.ann, menu, setting)).one
        return (await self.tap(self.ann, choices, value)).one

    async def waiting(self, collection=None):
        """The questions in the inbox."""
        await asyncio.to_thread(self.desk.batch.flush)
        return [text for card in self.desk.inbox.cards(collection or self.collection) for text in card.examples]

    def stored(self, table):
        with self.kb.store.read() as db:
            return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def is_on_disk(self, text):
        """In the database or its log, as it is or as JSON, in a row or in what a deleted one has left.

        Another process reads them, since closing a file here would drop SQLite's locks on it.
        """
        data = b"".join(
            subprocess.run(["cat", f"{self.kb.store.path}{end}"], capture_output=True).stdout for end in ("", "-wal")
        )
        return text.encode() in data or json.dumps(text)[1:-1].encode() in data

    def add(self, question, answer, **options):
        return self.kb.add(question, answer, **{"collection": self.collection} | options)

    def entries(self, collection=None):
        return {entry.question: entry.answer for entry in self.kb.entries(collection=collection or self.collection)}

    @staticmethod
    async def _stop_polling(task):
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
