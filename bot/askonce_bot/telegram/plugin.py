"""FaqPlugin: the whole bot, as one handler on any python-telegram-bot Application."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from telegram import Update
from telegram.ext import Application, BaseHandler, CommandHandler, ConversationHandler, InlineQueryHandler, TypeHandler

from askonce.errors import AskonceError
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.config import Config
from askonce_bot.desk import Desk
from askonce_bot.telegram.runtime.lanes import logged
from askonce_bot.telegram.runtime.secrecy import TokenFilter
from askonce_bot.telegram.surface import Surface
from askonce_bot.telegram.upkeep import TICK

AnyApplication = Application[Any, Any, Any, Any, Any, Any]

_GROUP = 7_000  # Late, so that a host's ApplicationHandlerStop keeps an update from the plugin too.
_STORE_WAIT = 5  # seconds for which a locked database may hold up the host


class FaqPlugin:
    """Answers from `kb`. `owners` are Telegram user ids, besides any in `config`."""

    def __init__(self, kb: KnowledgeBase, owners: Iterable[int] = (), *, config: Config | None = None) -> None:
        if config is None:
            own = kb.settings
            config = own if isinstance(own, Config) else Config(strictness=own.strictness)
        self._kb, self._config = kb, replace(config, owners=(*config.owners, *owners))
        self._attachment: Attachment | None = None

    def attach(self, application: AnyApplication) -> None:
        """The plugin then starts and stops with the application."""
        if self._attachment:
            raise AskonceError("This FaqPlugin is attached already. Detach it first.")
        self._attachment = Attachment(Desk(self._kb, self._config), application)

    def detach(self) -> None:
        """Removes what `attach` added. Work in hand is still finished."""
        if self._attachment:
            self._attachment.remove()
            self._attachment = None


class Attachment:
    def __init__(self, desk: Desk, application: AnyApplication) -> None:
        self.surface, self._application = Surface(desk, application.bot, self._host_handles), application
        self._token = TokenFilter(application.bot.token)
        self._handler: TypeHandler[Update, Any, None] = TypeHandler(Update, self._receive, block=True)
        self._group = next(group for group in range(_GROUP, 2 * _GROUP) if group not in application.handlers)
        self._post_init = application.post_init
        self._watcher: asyncio.Task[None] | None = None
        self._worker: asyncio.Task[None] | None = None
        self._attached = True

        self._token.install()
        application.add_handler(self._handler, self._group)
        self.surface.client.warm_up.start()
        # An application has no hook for its start, and run_polling has no event loop yet to watch for it from.
        try:
            self._watch()
        except RuntimeError:
            application.post_init = self._after_init

    def remove(self) -> None:
        self._attached = False
        self._application.remove_handler(self._handler, self._group)
        self._token.remove()
        if self._application.post_init == self._after_init:
            self._application.post_init = self._post_init
        if self._watcher:
            self._watcher.cancel()

    async def _after_init(self, application: AnyApplication) -> None:
        if self._post_init:
            await self._post_init(application)
        self._watch()

    def _watch(self) -> None:
        async def watch() -> None:
            while not self._application.running:  # noqa: ASYNC110 (there is no event to wait for)
                await asyncio.sleep(TICK)
            self._start()

        self._watcher = asyncio.get_running_loop().create_task(watch())

    def _start(self) -> None:
        if self._application.running and not self._working:
            self._worker = self._application.create_task(logged(self._work))  # The application's stop waits for it.

    @property
    def _working(self) -> bool:
        return self._worker is not None and not self._worker.done()

    async def _receive(self, update: Update, context: object) -> None:
        await logged(lambda: self._take(update))

    async def _take(self, update: Update) -> None:
        self._start()
        stored, updater = await self.surface.receive(update), self._application.updater
        if not self._working:  # The host calls process_update without start, and may stop at any moment.
            self.surface.upkeep.tick()
            await self.surface.finish()
        elif stored and not (updater and updater.running):  # The library's own updater has told Telegram already.
            await asyncio.wait([stored], timeout=_STORE_WAIT)

    async def _work(self) -> None:
        await self.surface.resume()
        while self._application.running and self._attached:
            self.surface.upkeep.tick()
            await asyncio.sleep(TICK)
        if self._attached:
            await self._application.update_queue.join()
        await self.surface.stop()

    def _host_handles(self, name: str) -> bool:
        handlers = _flattened(handler for group in self._application.handlers.values() for handler in group)
        if name == "inline":
            return any(isinstance(handler, InlineQueryHandler) for handler in handlers)
        return any(isinstance(handler, CommandHandler) and name in handler.commands for handler in handlers)


def _flattened(handlers: Iterable[BaseHandler[Any, Any, Any]]) -> Iterator[BaseHandler[Any, Any, Any]]:
    for handler in handlers:
        yield from _flattened(handler.entry_points) if isinstance(handler, ConversationHandler) else [handler]
