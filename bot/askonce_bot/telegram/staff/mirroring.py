"""/faq_sources, and telling the owners of a source that fails."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from askonce.entry import SHARED
from askonce_bot.desk import Desk
from askonce_bot.desk.browsing import PAGE
from askonce_bot.desk.sources import cause_of, news_of_failure
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import notices
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import title_of
from askonce_bot.telegram.sending.letter import Content, Letter
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.staff import import_view
from askonce_bot.telegram.staff.waiting import finish_later
from askonce_bot.telegram.turn import Turn

if TYPE_CHECKING:
    from askonce.sources import Source


def show(turn: Turn, page: int = 0, *, done: str = "") -> None:
    """Only in private: a document's link may let members edit it, and a path tells them of the server."""
    t = turn.t
    if not turn.private:
        turn.say(t("common.send_in_private", command="/faq_sources"), [turn.to_private("sources")])
        return
    sources = turn.desk.sources.of(turn.collection.name)
    if not sources:
        turn.say(lines([done, "", t("sources.none")]))
        return
    page = min(page, (len(sources) - 1) // PAGE)
    shown = sources[page * PAGE : (page + 1) * PAGE]
    keyboard = [
        [
            turn.button(t("sources.sync", id=source.id), "sync", source.id),
            turn.button(t("sources.drop", id=source.id), "usrc", source.id),
        ]
        for source in shown
    ]
    text = lines([done, "", bold(t("sources.heading")), *(f"\n{_described(t, source)}" for source in shown)])
    turn.say(text, [*keyboard, turn.pager("srcs", page, more=(page + 1) * PAGE < len(sources))])


async def sync(turn: Turn, source_id: int, force: int = 0) -> None:
    source = await turn.client.threads.read(turn.desk.sources.get, turn.collection.name, source_id)
    work = partial(_sync, source=source, force=bool(force))
    finish_later(turn, source_id, turn.t("files.reading", name=_name(source)), work)


def ask_to_drop(turn: Turn, source_id: int) -> None:
    """It asks, because only an owner could name the source again."""
    t, source = turn.t, turn.desk.sources.get(turn.collection.name, source_id)
    keep = turn.button(t("sources.drop_keeping"), "dsrc", source_id, 0)
    remove = turn.button(t("sources.drop_removing"), "dsrc", source_id, 1)
    back = turn.button(t("common.back"), "srcs", 0)
    turn.say(t("sources.really_drop", name=_name(source), count=source.entries), [[keep], [remove], [back]])


def drop(turn: Turn, source_id: int, remove_entries: int) -> None:
    with turn.once():
        source = turn.desk.sources.get(turn.collection.name, source_id)
        removed = turn.desk.sources.drop(turn.author, source_id, remove_entries=bool(remove_entries))
    show(turn, done=turn.t("sources.dropped", name=_name(source), kept=source.entries - removed, removed=removed))


async def tell_of_failures(desk: Desk, client: Client) -> None:
    """The outage that stopped a sync may keep the news from Telegram too. Then it is sent at a later call."""
    for source in await client.threads.read(desk.sources.untold):
        shared, collection = [
            await client.threads.read(desk.settings.get, name) for name in (SHARED, source.collection)
        ]
        sent = []
        for owner in desk.access.owners:
            t = (await notices.addressee(desk, client, shared, owner)).t
            text = lines([f"📂 {title_of(t, collection)}", news_of_failure(t, source)])
            keyboard = [[button(t("sources.heading"), "srcs", collection.name, 0)]]
            sent.append(client.outbox.send(Letter(owner, Content(text, keyboard))))
        if set(await asyncio.gather(*sent)) != {"postponed"}:
            await client.threads.write(desk.sources.told, source.id)


def _sync(turn: Turn, source: "Source", force: bool) -> None:
    t, outcome = turn.t, turn.desk.sources.sync(turn.author, source.id, force=force)
    back = turn.button(t("common.back"), "srcs", 0)
    if failure := outcome.failure:
        anyway = [turn.button(t("sources.force"), "sync", source.id, 1)] if failure.cause == "lost_most" else []
        turn.say(t("sources.not_synced", name=_name(source), cause=cause_of(t, failure)), [anyway, [back]])
    elif report := outcome.report:
        text = import_view.sync_summary(t, t("sources.synced", name=_name(source)), report)
        inbox = [turn.button(t("help.inbox"), "inbx", 0)] if report.disputed_questions else []
        turn.say(lines([text, "", t("files.undo_hint") if report.changed else ""]), [[back, *inbox]])


def _described(t: Catalogue, source: "Source") -> str:
    synced = f"{datetime.fromtimestamp(source.synced, UTC):%Y-%m-%d %H:%M} UTC"
    text = t("sources.line", id=source.id, name=_name(source), count=source.entries, time=synced)
    return f"{text}\n{t('sources.failing', cause=cause_of(t, source.failure))}" if source.failure else text


def _name(source: "Source") -> str:
    return short(source.origin.name, 200)
