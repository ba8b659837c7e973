"""The command menu, for each role and language, beside whatever commands a host bot has."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from telegram import (
    BotCommandScope,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    BotCommandScopeChat,
    BotCommandScopeDefault,
)
from telegram.constants import BotCommandLimit
from telegram.error import BadRequest, Forbidden

from askonce_bot.desk import Desk
from askonce_bot.locales import ENGLISH, catalogue, languages
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.sending.raw import call

MEMBER_COMMANDS = ("faq", "faq_help")
_ADMIN = """add inbox list edit phrase del undo redo test stats settings
category follow translate synonym opposite rules editors import sources export web"""
ADMIN_COMMANDS = tuple(f"faq_{name}" for name in _ADMIN.split())
_ALL = (*MEMBER_COMMANDS, *ADMIN_COMMANDS, "faq_groups")

Commands = list[dict[str, Any]]  # as JSON, so that a host's keep the fields that we do not know


async def set_for_all(desk: Desk, client: Client) -> None:
    default = BotCommandScopeDefault()
    private, groups = BotCommandScopeAllPrivateChats(), BotCommandScopeAllGroupChats()
    menus = _Menus(desk, client)
    await menus.extend([default], MEMBER_COMMANDS)
    await menus.extend([private, default], MEMBER_COMMANDS, only_if_set=True)
    await menus.extend([groups, default], MEMBER_COMMANDS, only_if_set=True)
    await menus.extend([BotCommandScopeAllChatAdministrators(), groups, default], (*MEMBER_COMMANDS, *ADMIN_COMMANDS))
    for owner in desk.access.owners:
        await set_for_person(desk, client, owner, menus)


async def set_for_person(desk: Desk, client: Client, user_id: int, menus: "_Menus | None" = None) -> None:
    scopes = [BotCommandScopeChat(user_id), BotCommandScopeAllPrivateChats(), BotCommandScopeDefault()]
    with suppress(BadRequest, Forbidden):  # They have not started the bot yet.
        await (menus or _Menus(desk, client)).extend(scopes, _ALL)


class _Menus:
    """Telegram shows only the narrowest list that is set, so a new list has to repeat the host's wider one."""

    def __init__(self, desk: Desk, client: Client) -> None:
        self._store, self._client = desk.kb.store, client
        self._fetched: dict[str, Commands] = {}

    async def extend(self, scopes: Sequence[BotCommandScope], names: Sequence[str], only_if_set: bool = False) -> None:
        """Adds our commands to the first scope. The others are what it falls back on."""
        for language in ("", *(code for code in languages() if code != ENGLISH)):
            codes = list(dict.fromkeys([language, ""]))
            if only_if_set and not any([await self._listed(scopes[0], code) for code in codes]):
                continue
            found = [await self._hosts_own(scope, code) for scope in scopes for code in codes]
            hosts = next(filter(None, found), [])
            t = catalogue(language or ENGLISH)
            ours: Commands = [{"command": name, "description": t(f"commands.{name}")} for name in names]
            wanted = (hosts + ours)[: BotCommandLimit.MAX_COMMAND_NUMBER]
            if wanted != await self._listed(scopes[0], language):
                await call(
                    self._client.bot,
                    "setMyCommands",
                    commands=wanted,
                    scope=scopes[0],
                    language_code=language or None,
                )
                self._fetched[_key(scopes[0], language)] = wanted
                # Noted, so that a copy is not taken for the host's own list after the host has changed that.
                copied = _fingerprint([] if found[0] else hosts)
                if copied != await self._copied(scopes[0], language):
                    await self._client.threads.write(self._store.set_meta, _key(scopes[0], language), copied)

    async def _listed(self, scope: BotCommandScope, language: str) -> Commands:
        if (key := _key(scope, language)) not in self._fetched:
            listed = await call(self._client.bot, "getMyCommands", scope=scope, language_code=language or None)
            self._fetched[key] = listed if isinstance(listed, list) else []
        return self._fetched[key]

    async def _copied(self, scope: BotCommandScope, language: str) -> str:
        return await self._client.threads.read(self._store.meta, _key(scope, language)) or "[]"

    async def _hosts_own(self, scope: BotCommandScope, language: str) -> Commands:
        others = [command for command in await self._listed(scope, language) if command["command"] not in _ALL]
        return [] if _fingerprint(others) == await self._copied(scope, language) else others


def _fingerprint(commands: Commands) -> str:
    return json.dumps([[command["command"], command["description"]] for command in commands])


def _key(scope: BotCommandScope, language: str) -> str:
    return f"menu {scope.type} {getattr(scope, 'chat_id', '')} {language}"
