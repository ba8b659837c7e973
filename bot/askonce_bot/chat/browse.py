"""/faq: browse the entries, search them, or answer someone else."""

import time
from contextlib import suppress

from askonce.entry import Entry
from askonce.errors import NoSuchEntryError
from askonce_bot.chat import incoming
from askonce_bot.chat.answers import render, vote_buttons
from askonce_bot.chat.questions import Question, message_key, respond
from askonce_bot.records.listing import page_of
from askonce_bot.records.questions import Asked
from askonce_bot.sending.rich import bold
from askonce_bot.turn import Refusal, Turn


async def faq(turn: Turn) -> None:
    target, words = turn.replied, turn.arguments.text
    if target and incoming.is_from_a_person(target) and (text := words or incoming.text_of(target)):
        await respond(turn, Question(text, target, addressed=True, search=bool(words)))
    elif words:
        await respond(turn, Question(words, turn.message, addressed=True, search=True))
    elif turn.listen != "off" and not turn.stale and turn.hub.memory.may_reply(turn.member):
        await show_page(turn)


async def show_page(turn: Turn, page: int = 0) -> None:
    entries, page, pages = await turn.hub.threads.read(page_of, turn.hub.kb.store, turn.place.searched, page)
    if not entries:
        turn.say(turn.t("browse.empty"))
        return
    rows = [[turn.button(entry.question, "show", entry.id, page)] for entry in entries]
    heading = bold(turn.t("browse.heading", page=page + 1, pages=pages)) + "\n" + turn.t("browse.hint")
    turn.say(heading, [*rows, turn.pager("page", page, page + 1 < pages)])


async def show_entry(turn: Turn, entry_id: int, page: int) -> None:
    hub, entry = turn.hub, await visible(turn, entry_id)
    token = hub.digest(message_key(hub, turn.message), entry.id)
    keyboard = [vote_buttons(turn.t, turn.collection, token), [turn.button(turn.t("common.back"), "page", page)]]
    turn.send(render(entry, turn.user, turn.place.title, keyboard=keyboard), replace=True)
    hub.note(Asked(hub.digest(turn.message.chat_id, token), turn.collection, time.time(), entry.id, entry.question))


async def visible(turn: Turn, entry_id: int) -> Entry:
    """The entry, if it is in a collection that this place searches."""
    for collection in turn.place.searched:
        with suppress(NoSuchEntryError):
            return await turn.hub.threads.read(turn.hub.kb.get, entry_id, collection=collection)
    raise Refusal("errors.entry_gone")
