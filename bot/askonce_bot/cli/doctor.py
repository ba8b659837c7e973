"""`askonce doctor`: checks the set-up, and repairs nothing."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

import typer

from askonce.errors import AskonceError
from askonce_bot.cli.common import config_of, open_kb
from askonce_bot.cli.run import set_up_logs

if TYPE_CHECKING:
    from askonce_bot.config import Config

Finding = tuple[Literal["ok", "note", "FAULT"], str]


def doctor(context: typer.Context) -> None:
    """Check the database, the model, the token, privacy mode and the webhook."""
    config, faults = config_of(context), 0
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Database": lambda: _database(context, config),
        "Model": lambda: _model(config),
        "Token": lambda: _telegram(config),
    }
    for subject, check in checks.items():
        try:
            findings = list(check())
        except AskonceError as error:
            findings = [("FAULT", f"{subject}: {error}")]
        for verdict, text in findings:
            print(f"{verdict:6}{text}")
            faults += verdict == "FAULT"
    if faults:
        raise typer.Exit(1)


def _database(context: typer.Context, config: "Config") -> Iterator[Finding]:
    import os

    from askonce.store.failures import check_sqlite

    check_sqlite()
    path = context.obj.db
    if not path.exists():
        if not os.access(path.parent, os.W_OK):
            raise AskonceError(f"{path} cannot be created. Check that its folder exists and that you may write there.")
        yield "note", f"Database: there is none at {path} yet. `askonce run` will start one."
        return
    with open_kb(context, config) as kb, kb.store.read() as db:
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise AskonceError(f"{path} is damaged. Restore it from a backup.")
        if not os.access(path, os.W_OK):
            raise AskonceError(f"{path} is read-only. Give this user write access to it and to its folder.")
        (entries,) = db.execute("SELECT count(*) FROM entries").fetchone()
        yield "ok", f"Database: {path} is sound. Entries: {entries:,}."
        if not config.owners and not kb.store.meta("owner"):
            yield "note", "Owner: there is none. Open the link that `askonce run` prints, or set `owners`."


def _model(config: "Config") -> Iterator[Finding]:
    if config.ranker == "tfidf":
        yield "ok", "Model: none is needed with `ranker: tfidf`."
        return
    from askonce.semantic.cache import check_runtime, is_cached, load_encoder

    check_runtime(config.model)
    if is_cached(config.model):
        load_encoder(config.model).encode(["hello"])
        yield "ok", f"Model: {config.model} is in the cache, and works."
    else:
        yield "note", f"Model: {config.model} is not in the cache, or is damaged there. `askonce run` will fetch it."
    yield from (("note", f"Model: {step}") for step in config.upgrade_steps())


def _telegram(config: "Config") -> Iterator[Finding]:
    import asyncio
    from urllib.parse import urlsplit

    from telegram import User, WebhookInfo
    from telegram.error import TelegramError

    from askonce_bot.telegram import host

    async def look(token: str) -> tuple[User, WebhookInfo]:
        async with host.connected(token, config.telegram) as bot:
            try:
                return bot.bot, await bot.get_webhook_info()
            except TelegramError as error:
                raise AskonceError(f"Telegram accepted it, and then failed ({error}). Try again.") from None

    token = host.read_token()
    set_up_logs(token)
    me, webhook = asyncio.run(look(token))
    yield "ok", f"Token: it belongs to @{me.username}."
    if me.can_read_all_group_messages:
        caveat = "A group that it joined while the mode was on must add it again, or make it an admin."
        yield "ok", f"Privacy mode: off, so the bot hears the groups that it joins. {caveat}"
    else:
        cure = "Make the bot an admin there, or send /setprivacy to @BotFather, choose Disable, and add the bot again."
        heard = f"only of replies to itself and of commands such as /faq@{me.username}, and may miss mentions"
        yield "note", f"Privacy mode: on, so in a group the bot is sure {heard}. {cure}"
    if not me.supports_inline_queries:
        yield "note", "Inline mode: off. To search the shared FAQ from any chat, send /setinline to @BotFather."
    if webhook.url and webhook.url != config.telegram.webhook_url:
        server = urlsplit(webhook.url).hostname  # The rest of the address often holds the token.
        cure = "If a program there still uses this token, stop it. `askonce run` will take the updates over."
        yield "FAULT", f"Webhook: one is left over, and sends the updates to {server}. {cure}"
    elif webhook.url and webhook.last_error_message and webhook.pending_update_count:
        yield "FAULT", f"Webhook: Telegram cannot deliver to it ({webhook.last_error_message}). Check your proxy."
    else:
        yield "ok", "Webhook: as configured." if webhook.url else "Webhook: none is set."
