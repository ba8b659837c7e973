"""A member asks: the bot answers, suggests, says that it cannot, or keeps quiet."""

import re
import time
from dataclasses import dataclass, replace
from functools import partial

from telegram import Message

from askonce.entry import MAX_QUESTION, Entry
from askonce.result import Result
from askonce.text.requests import is_request
from askonce.text.small_talk import is_small_talk
from askonce_bot.chat import incoming
from askonce_bot.chat.answers import render, vote_buttons
from askonce_bot.hub import Hub
from askonce_bot.memory import Cooldown
from askonce_bot.records.places import Place
from askonce_bot.records.questions import Asked
from askonce_bot.sending.letter import Content
from askonce_bot.sending.rich import Rich
from askonce_bot.turn import Turn

_SUGGESTIONS = 3
_SHORT_QUEUE, _LONGEST_QUEUE = 4, 2_000  # messages; the rest of a chat waits for one only in a short queue
_GREETING = r"(hi|hello|hey|good (morning|afternoon|evening))\b|[你您]好|在[吗嗎么]|有人|哈[喽囉]|嗨"


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    message: Message  # where it was asked, which is not the turn's own message when /faq answers someone else
    addressed: bool
    search: bool = False  # Entries that merely share a word with it are worth offering.


async def respond(turn: Turn, question: Question) -> None:
    hub, place, message = turn.hub, turn.place, turn.message
    if turn.listen == "off" or (turn.listen == "mentions" and not question.addressed):
        return
    turn.t = incoming.language_for(place, turn.user, question.text, question=True)
    token = message_key(hub, message)
    handled = hub.memory.handled.get(token)
    result = await _ask(hub, place, question)
    if result is None or hub.memory.handled.get(token) != handled:  # The message and an edit of it may race.
        return

    question = replace(question, text=question.text[:MAX_QUESTION])  # The inbox takes no more.
    asked = Asked(hub.digest(message.chat_id, token), place.collection, time.time())
    if result.decision == "answer":
        _answer(turn, question, result.candidates[0].entry, token, asked)
    elif not message.edit_date and _wants_help(turn, question):
        _admit(turn, question, result, token, asked)
    elif _is_direct(turn) and re.match(_GREETING, question.text, re.I) and not (message.edit_date or turn.stale):
        _reply(turn, question, Content(Rich(introduction(turn))), token)


async def _ask(hub: Hub, place: Place, question: Question) -> Result | None:
    """Much of a group's talk reads like a question. What has few of the FAQ's words goes last.

    None if the queue is full.
    """
    pool, text, searched, overheard = hub.threads.rank, question.text, place.searched, not question.addressed
    ask = partial(hub.kb.ask, text, collections=searched, strictness=place.strictness, overheard=overheard)
    if not overheard or await pool(hub.kb.has_words_of, text, collections=searched):
        return await pool(ask)
    if pool.waiting >= _LONGEST_QUEUE:
        hub.warn_of_overload()
        return None
    if pool.waiting + hub.lanes.waiting >= _SHORT_QUEUE:
        hub.lanes.step_aside()
    return await pool.when_idle(ask)


def introduction(turn: Turn) -> str:
    return turn.t("help.private") if turn.private else turn.t("help.group", bot=turn.hub.bot.username)


def message_key(hub: Hub, message: Message) -> int:
    """The same for a message and its edits. Ids start afresh with another bot, so the date is part of it."""
    return hub.digest(message.chat_id, message.message_id, message.date.timestamp())


def pseudonym(hub: Hub, sender_id: int) -> str:
    return f"{hub.digest(sender_id):x}"


def _answer(turn: Turn, question: Question, entry: Entry, token: int, asked: Asked) -> None:
    hub, asker = turn.hub, question.message.sender_chat or question.message.from_user
    if turn.stale:
        if turn.private and not turn.message.edit_date:  # Nobody else has seen it, so the admins should.
            _to_inbox(turn, question)
        return
    # An edited entry is a new answer. A topic is a chat of its own, whose readers see no other.
    recent = (turn.message.chat_id, incoming.topic_of(turn.message), hash(entry))
    cooldown = hub.memory.cooldowns.get(recent)
    if cooldown and question.message is turn.message:
        if question.addressed and cooldown.asker != turn.member[1] and not cooldown.pointed:
            cooldown.pointed = _reply(turn, question, Content(Rich(turn.t("answer.above"))), token)
        return
    content = render(entry, asker, turn.place.title, keyboard=[vote_buttons(turn.t, turn.collection, token)])
    if _reply(turn, question, content, token):
        if not turn.private and turn.place.cooldown:
            hub.memory.cooldowns.put(recent, Cooldown(turn.member[1]), turn.place.cooldown)
        hub.note(replace(asked, entry_id=entry.id, text=question.text, reply_to=_way_back(turn)))


def _admit(turn: Turn, question: Question, result: Result, token: int, asked: Asked) -> None:
    """There is no sure answer. Someone who addressed the bot is told so, and in any case the admins will see it."""
    offered: list[Entry] = []
    if question.addressed and not turn.stale:
        offered = [c.entry for c in result.candidates if c.suggested or (question.search and c.terms)][:_SUGGESTIONS]
        if offered:
            rows = [[turn.button(entry.question, "pick", token, entry.id)] for entry in offered]
            rows.append([turn.button(turn.t("answer.none_of_these"), "none", token)])
            content = Content(Rich(turn.t("answer.did_you_mean")), rows)
            own = question.message is turn.message and not turn.anonymous
            asker = pseudonym(turn.hub, turn.user.id) if own else ""
            asked = replace(asked, text=question.text, asker=asker, reply_to=_way_back(turn))
        else:
            content = Content(Rich(turn.t("answer.unknown_private" if turn.private else "answer.unknown")))
        _reply(turn, question, content, token)
    turn.hub.note(asked)
    if not offered or is_request(question.text):  # A search word that found something is no gap in the FAQ.
        _to_inbox(turn, question)


def _wants_help(turn: Turn, question: Question) -> bool:
    """A "thanks" or a remark in reply to the bot needs no reply, and does not belong in the inbox."""
    if question.search or not question.addressed or is_request(question.text):  # Only requests are overheard.
        return True
    return _is_direct(turn) and not is_small_talk(question.text)


def _is_direct(turn: Turn) -> bool:
    return turn.private or incoming.without_mention(turn.message, turn.hub.bot) is not None


def _reply(turn: Turn, question: Question, content: Content, token: int) -> bool:
    if not turn.hub.memory.may_reply(turn.member):
        return False
    reply_to = None if turn.private else question.message.message_id
    turn.send(content, reply_to=reply_to, deadline=time.time() + turn.hub.config.stale_after)
    turn.hub.mark_handled(token)
    return True


def _to_inbox(turn: Turn, question: Question) -> None:
    hub, asker = turn.hub, pseudonym(turn.hub, incoming.sender_id(question.message))
    hub.batch.add(
        hub.inbox.record, turn.collection, question.text, asker=asker, reply_to=_way_back(turn), now=time.time()
    )


def _way_back(turn: Turn) -> str | None:
    """How to hand a later answer to someone who asked in private."""
    message = turn.message
    token = message_key(turn.hub, message)
    return f"{message.chat_id} {message.message_id} {token} {turn.t.language}" if turn.private else None
