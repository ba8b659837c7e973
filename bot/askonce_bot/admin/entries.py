"""/faq_list, /faq_edit, /faq_phrase, /faq_del and /faq_undo, and the card that does the same by buttons."""

from dataclasses import replace
from typing import Any

from telegram import InlineKeyboardButton

from askonce.entry import SHARED, Change, Entry, Markup
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.admin import drafting
from askonce_bot.chat import incoming
from askonce_bot.records.listing import page_of
from askonce_bot.sending.rich import Rich, bold, lines, short
from askonce_bot.turn import Refusal, Turn

_PHRASINGS_SHOWN = 10
_ANSWER_SHOWN = 1500  # characters


async def list_entries(turn: Turn, page: int = 0) -> None:
    t = turn.t
    entries, page, pages = await turn.hub.threads.read(page_of, turn.hub.kb.store, (turn.collection,), page)
    if not entries:
        turn.say(t("entries.empty"), [turn.to_private()])
        return
    text = lines([bold(t("entries.heading", page=page + 1, pages=pages)), *map(label, entries), "", t("entries.hint")])
    keys = [turn.button(f"#{entry.id}", "card", entry.id, page) for entry in entries]
    turn.say(text, [keys[:4], keys[4:], turn.pager("list", page, page + 1 < pages), turn.to_private()])


async def card(turn: Turn, entry_id: int, page: int = 0) -> None:
    t, entry = turn.t, await _get(turn, entry_id)
    text: list[Rich | str] = [bold(label(entry, 300))]
    text += [f"~ {short(phrasing, 100)}" for phrasing in entry.phrasings[:_PHRASINGS_SHOWN]]
    if len(entry.phrasings) > _PHRASINGS_SHOWN:
        text.append(t("common.more", count=len(entry.phrasings) - _PHRASINGS_SHOWN))
    cut = "…" if len(entry.answer) > _ANSWER_SHOWN else ""
    text += ["", Rich(entry.answer, entry.markup.spans)[:_ANSWER_SHOWN] + cut]
    text += [f"🔗 {short(link.text)}" for link in entry.markup.buttons[:_PHRASINGS_SHOWN]]
    text += [t("entries.has_file")] if entry.markup.media else []

    def key(name: str, verb: str) -> InlineKeyboardButton:
        return turn.button(t(name), verb, entry.id)

    attached = entry.markup.media or entry.markup.buttons
    keyboard = [
        [key("entries.change_question", "newq"), key("entries.change_answer", "newa")],
        [key("entries.add_phrasing", "newp"), *([key("entries.drop_phrasing", "phr")] if entry.phrasings else [])],
        [key("entries.strip", "bare")] if attached else [],
        [turn.button(t("common.back"), "list", page), key("entries.delete", "rm")],
    ]
    turn.say(lines(text), keyboard)


async def edit(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.edit_usage")
    question, typed = drafting.split_revision(rest)
    if found := drafting.answer_in(turn, typed):
        entry = await revise(turn, entry_id, *found, question)
        # It may have been meant as `question | answer`, as in /faq_add.
        _saved(turn, entry, turn.t("entries.bar_kept") if typed == rest and drafting.has_bar(rest) else "")
    elif question:
        await _change(turn, entry_id, question=question)
    else:
        await card(turn, entry_id)


async def phrase(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.phrase_usage")
    typed = rest.text.lstrip("|｜").strip().splitlines()
    replied = incoming.text_of(turn.replied) if turn.replied else ""
    if not typed and not replied:
        raise Refusal("entries.phrase_usage")
    await _add_phrasings(turn, entry_id, typed or [replied])


async def delete_command(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.delete_usage")
    if rest:
        raise Refusal("entries.delete_usage")
    await delete(turn, entry_id)


async def delete(turn: Turn, entry_id: int) -> None:
    entry = await turn.hub.threads.write(turn.hub.kb.remove, entry_id, collection=turn.collection, author=turn.author)
    turn.say(turn.t("entries.deleted", entry=label(entry, 200)))


async def undo(turn: Turn) -> None:
    change = await turn.hub.threads.write(turn.hub.kb.undo, collection=turn.collection, author=turn.author)
    if change is None:
        raise Refusal("entries.nothing_to_undo")
    what, who = described(turn, change)
    turn.say(turn.t("entries.undone", change=what, author=who))


async def change_question(turn: Turn, entry_id: int) -> None:
    text = turn.t("entries.new_question", entry=label(await _get(turn, entry_id), 200))
    turn.prompt(text, lambda reply: _change(reply, entry_id, question=reply.arguments.text))


async def change_answer(turn: Turn, entry_id: int) -> None:
    text = turn.t("entries.new_answer", entry=label(await _get(turn, entry_id), 200))
    turn.prompt(text, lambda reply: _set_answer(reply, entry_id, *drafting.prompted_answer(reply)))


async def add_phrasing(turn: Turn, entry_id: int) -> None:
    text = turn.t("entries.new_phrasings", entry=label(await _get(turn, entry_id), 200))
    turn.prompt(text, lambda reply: _add_phrasings(reply, entry_id, reply.arguments.text.splitlines()))


async def choose_phrasing(turn: Turn, entry_id: int) -> None:
    """The latest are offered, since they are the likeliest mistakes."""
    entry = await _get(turn, entry_id)
    rows = [[turn.button(f"✕ {text}", "drop", entry.id, turn.hub.digest(text))] for text in entry.phrasings[-30:]]
    back = [turn.button(turn.t("common.back"), "card", entry.id)]
    turn.say(turn.t("entries.which_phrasing", entry=label(entry, 200)), [*rows, back])


async def drop_phrasing(turn: Turn, entry_id: int, digest: int) -> None:
    def drop(kb: KnowledgeBase) -> None:
        with kb.store.write():
            phrasings = kb.get(entry_id, collection=turn.collection).phrasings
            kept = [text for text in phrasings if turn.hub.digest(text) != digest]
            kb.edit(entry_id, phrasings=kept, collection=turn.collection, author=turn.author)

    await turn.hub.threads.write(drop, turn.hub.kb)
    await card(turn, entry_id)


async def strip(turn: Turn, entry_id: int) -> None:
    await _change(turn, entry_id, markup=Markup((await _get(turn, entry_id)).markup.spans))


async def revise(turn: Turn, entry_id: int, answer: str, markup: Markup, question: str | None = None) -> Entry:
    """Mending the text keeps the entry's file and buttons, unless new ones come with it."""
    old = (await _get(turn, entry_id)).markup
    markup = replace(markup, media=markup.media or old.media, buttons=markup.buttons or old.buttons)
    return await _edit(turn, entry_id, question=question, answer=answer, markup=markup)


def described(turn: Turn, change: Change) -> tuple[str, str]:
    """What was done, and by whom."""
    what = turn.t(f"changes.{change.action}", question=short(change.question), count=len(change.entry_ids))
    return what, turn.t("common.shared") if change.author == SHARED else change.author or "?"


def full_label(turn: Turn, entry: Entry) -> str:
    """In a group's FAQ, it also says when the entry is a shared one."""
    shared = entry.collection == SHARED and turn.place.is_group
    return f"{label(entry)} ({turn.t('common.shared')})" if shared else label(entry)


def label(entry: Entry, limit: int = 80) -> str:
    return f"#{entry.id} {short(entry.question, limit)}"


async def _get(turn: Turn, entry_id: int) -> Entry:
    return await turn.hub.threads.read(turn.hub.kb.get, entry_id, collection=turn.collection)


async def _edit(turn: Turn, entry_id: int, **changes: Any) -> Entry:
    hub = turn.hub
    return await hub.threads.write(hub.kb.edit, entry_id, collection=turn.collection, author=turn.author, **changes)


async def _change(turn: Turn, entry_id: int, **changes: Any) -> None:
    _saved(turn, await _edit(turn, entry_id, **changes))


def _saved(turn: Turn, entry: Entry, remark: str = "") -> None:
    turn.say(lines([turn.t("add.saved", id=entry.id, question=short(entry.question, 200)), remark]))


async def _set_answer(turn: Turn, entry_id: int, answer: str, markup: Markup) -> None:
    _saved(turn, await revise(turn, entry_id, answer, markup))


async def _add_phrasings(turn: Turn, entry_id: int, phrasings: list[str]) -> None:
    entry = await _edit(turn, entry_id, add_phrasings=phrasings)
    turn.say(turn.t("entries.phrased", entry=label(entry, 200), count=len(entry.wordings)))
