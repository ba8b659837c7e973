"""/faq: browse the entries, search them, or answer someone else."""

import re
from dataclasses import replace

from telegram import Message

from askonce.entry import Entry
from askonce.result import Result
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk.access import Role
from askonce_bot.desk.answering import Manner, Question, Verdict, listens
from askonce_bot.desk.browsing import PAGE
from askonce_bot.desk.conversations import Said
from askonce_bot.desk.feedback import Ballot
from askonce_bot.telegram import incoming
from askonce_bot.telegram.buttons import number_code
from askonce_bot.telegram.members import asking
from askonce_bot.telegram.rendering import present
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.turn import Turn


async def faq(turn: Turn) -> None:
    target, words = turn.replied, turn.arguments.text
    if not listens(turn.collection, Question(words, "search", turn.private, incoming.topic_of(turn.message))):
        return
    if target and incoming.is_from_a_person(target) and (text := words or incoming.text_of(target)):
        await _look_up(turn, text, "search" if words else "reply", target, await _lesson(turn, target) if words else "")
    elif words:
        await _look_up(turn, words, "search", turn.message)
    elif not turn.stale and turn.desk.limits.may_reply(turn.member):
        await turn.run(show_page)


def show_page(turn: Turn, number: int = 0, key: int = 0) -> None:
    """`key` names a category. With none, an FAQ that has several lists them."""
    t, desk, searched = turn.t, turn.desk, turn.collection.searched
    counts = desk.browsing.categories(searched)
    keys = {desk.digests.of(name) % 10**9 + 1: name for name in counts} if len(counts) > 1 else {}
    if not counts:
        turn.say(t("browse.empty"))
    elif keys and key not in keys:
        number = min(number, (len(keys) - 1) // PAGE)
        shown = list(keys.items())[number * PAGE : (number + 1) * PAGE]
        labels = {key: f"{short(name or t('browse.other'), 50)} ({counts[name]})" for key, name in shown}
        rows = [[turn.button(label, "page", 0, key)] for key, label in labels.items()]
        pager = turn.pager("page", number, more=(number + 1) * PAGE < len(keys))
        turn.say(lines([bold(t("browse.categories")), t("browse.category_hint")]), [*rows, pager])
    else:
        page = desk.browsing.page(searched, number, keys.get(key))
        rows = [[turn.button(entry.question, "show", entry.id, page.number, key)] for entry in page.entries]
        heading = bold(t("browse.heading", page=page.number + 1, pages=page.count))
        pager = turn.pager("page", page.number, key, more=page.number + 1 < page.count)
        category = [f"🗂 {keys[key] or t('browse.other')}"] if keys else []
        back = [turn.button(t("common.back"), "page", 0)] if keys else []
        turn.say(lines([heading, *category, t("browse.hint")]), [*rows, pager, back])


def show_entry(turn: Turn, entry_id: int, page: int, key: int = 0) -> None:
    entry = turn.desk.browsing.visible(turn.collection, entry_id)
    content = turn.answer(entry, "", _open_vote(turn, entry))
    back = [turn.button(turn.t("common.back"), "page", page, key)]
    turn.send(replace(content, keyboard=[*content.keyboard, back]), replace=True)


def follow(turn: Turn, language: int, first_id: int, *further_ids: int) -> None:
    """A follow-up, or the way back from one. The ids are the trail of entries, and the last is to be shown."""
    *trail, entry_id = first_id, *further_ids
    desk, entry = turn.desk, turn.desk.browsing.visible(turn.collection, entry_id)
    token = None if turn.message.business_connection_id else _open_vote(turn, entry)
    code = number_code(language)
    content = present(desk, turn.t, turn.collection, entry, turn.user, language=code, token=token, trail=trail)
    turn.send(content, replace=True)


async def _look_up(turn: Turn, text: str, manner: Manner, asked: Message, lesson: str = "") -> None:
    question = asking.question_in(turn, asked, text, manner)
    said = Said(text, turn.message.message_id)  # With no time, it is never taken for half of a question.
    if number := re.fullmatch(r"[#＃] ?([0-9]{1,18})", text):
        entry = await turn.client.threads.read(turn.desk.browsing.visible, turn.collection, int(number[1]))
        verdict: Verdict | None = Verdict("answer", Result("answer"), (entry,), text=entry.question)
    else:
        verdict = await asking.judged(turn, question, said)
    if verdict:
        await asking.reply(turn, question, said, verdict, asked, lesson=lesson)
    if said.entry:  # so that a question about the answer is read with it
        turn.desk.conversations.note((asked.chat_id, incoming.sender_id(asked)), question.topic, said)


async def _lesson(turn: Turn, target: Message) -> str:
    """When one of the staff looks up an entry for a member, the member's words are proposed as a phrasing of it."""
    text = incoming.without_mention(target, turn.client.bot) or incoming.text_of(target)
    is_anothers = incoming.sender_id(target) != turn.member[1] and not text.startswith("/")
    return text if is_anothers and not is_small_talk(text) and await turn.surely_has(Role.STAFF) else ""


def _open_vote(turn: Turn, entry: Entry) -> int:
    token = turn.desk.digests.of(incoming.message_key(turn.desk.digests, turn.message), entry.id)
    return turn.desk.feedback.open_vote(Ballot(turn.collection, turn.member, token), entry)
