"""Staff fix an answer where they see it: with 👎, or with /faq_edit in reply to it."""

import re
from dataclasses import replace
from typing import Any

from telegram import Message

from askonce.entry import Entry, Markup
from askonce_bot.desk.feedback import Ballot
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.statistics import Asked
from askonce_bot.desk.translations import version_in
from askonce_bot.telegram import buttons, incoming
from askonce_bot.telegram.rendering import number_in, present
from askonce_bot.telegram.sending.letter import Content
from askonce_bot.telegram.sending.rich import rich
from askonce_bot.telegram.staff import revising
from askonce_bot.telegram.staff.revising import answer_saved, label
from askonce_bot.telegram.turn import Turn


def can_withdraw(turn: Turn, token: int) -> bool:
    """Only an answer that was matched to a question, whose words are still known."""
    asked = _asked(turn, token)
    return bool(asked.entry_id and asked.text) and not asked.browsed


def withdraw(turn: Turn, token: int) -> None:
    desk, t, asked = turn.desk, turn.t, _asked(turn, token)
    with turn.once():
        desk.corrections.withdraw(turn.author, asked)
    entries = desk.corrections.alternatives(turn.collection, asked)
    rows = [[turn.button(label(entry), "fix", token, entry.id)] for entry in entries]
    text = t("correcting.withdrawn") + "\n" + t("correcting.choose" if entries else "correcting.none")
    turn.send(Content(rich(text), [*rows, turn.to_private("inbox")]), replace=True)


def choose_right(turn: Turn, token: int, entry_id: int) -> None:
    if (asked := _asked(turn, token)).entry_id or not asked.text:
        raise Refusal("errors.expired")
    with turn.once():
        entry = turn.desk.corrections.settle(turn.author, turn.collection, asked, entry_id)
    asker = turn.message.reply_to_message.from_user if turn.message.reply_to_message else None
    turn.send(turn.answer(entry, asked.text, token, asker), replace=True)


def edit(turn: Turn) -> None:
    """/faq_edit. In reply to an answer it needs no number, and a number that opens the text is taken as text."""
    sent, text = turn.replied, turn.arguments
    entry = _entry_in(turn, sent) if sent and incoming.sender_id(sent) == turn.client.bot.id else None
    if sent is None or entry is None:
        revising.edit(turn)
        return
    if number := re.match(rf"[#＃]?{entry.id}(?:\s|$)", text.text):
        text = text[number.end() :].strip()
    elif re.match(r"[#＃]\d", text.text):
        revising.edit(turn)
        return
    place: dict[str, Any] = {"entry_id": entry.id, "language": version_in(entry, incoming.text_of(sent))}
    place |= {"token": buttons.number_under(sent, "vote"), "chat_id": sent.chat_id, "message_id": sent.message_id}
    answer, markup = turn.written(text)
    if answer or markup.files:
        _rewrite(turn, answer, markup, **place)
    else:
        turn.prompt(turn.t("entries.new_answer", entry=label(entry, 200)), "rewrite_sent", **place)


def take_rewritten(turn: Turn, **place: Any) -> None:
    _rewrite(turn, *turn.written(turn.arguments), **place)


def _rewrite(
    turn: Turn,
    answer: str,
    markup: Markup,
    *,
    entry_id: int,
    language: str,
    token: int | None,
    chat_id: int,
    message_id: int,
) -> None:
    desk = turn.desk
    with turn.once():
        entry = desk.corrections.rewrite(turn.author, turn.collection, entry_id, language, answer, markup)
    if chat_id == turn.message.chat_id:  # After an upgrade to a supergroup, the id would name another message.
        content = present(desk, turn.t, turn.collection, entry, None, language=language, token=token)
        letter = replace(turn.letter(content), replaces=message_id)
        turn.letters.append(replace(letter, edits="caption") if content.media and not markup.files else letter)
    turn.say(answer_saved(turn, entry))


def _entry_in(turn: Turn, sent: Message) -> Entry | None:
    """A long answer has its number in its first message, and its votes under its last."""
    token = buttons.number_under(sent, "vote")
    entry_id = number_in(sent) or (token and _asked(turn, token).entry_id)
    return turn.desk.browsing.visible(turn.collection, entry_id) if entry_id else None


def _asked(turn: Turn, token: int) -> Asked:
    return turn.desk.feedback.asked(Ballot(turn.collection, turn.member, token))
