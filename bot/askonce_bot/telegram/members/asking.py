"""Takes a member's question to the desk, and renders its reply."""

import time
from dataclasses import replace

from telegram import Message

from askonce_bot.desk.answering import Manner, Occasion, Question, Reply, Verdict, listens
from askonce_bot.telegram import incoming
from askonce_bot.telegram.hand_off import way_back
from askonce_bot.telegram.rendering import render, vote_buttons
from askonce_bot.telegram.sending.letter import Content, Pending
from askonce_bot.telegram.sending.rich import Rich
from askonce_bot.telegram.turn import Turn

_SHORT_QUEUE, _LONGEST_QUEUE = 4, 2_000  # messages; the rest of a chat waits for one only in a short queue


async def respond(turn: Turn, text: str, manner: Manner, asked_in: Message | None = None) -> None:
    """`asked_in` is someone else's message, which /faq is to answer."""
    desk, message, asked = turn.desk, turn.message, asked_in or turn.message
    as_typed = incoming.text_of(asked) if manner == "direct" and incoming.text_of(asked) != text else ""
    question = Question(text, manner, turn.private, incoming.topic_of(message), as_typed)
    if not listens(turn.collection, question):
        return
    token = incoming.message_key(desk.digests, message)
    was_marked = desk.updates.is_marked(token)
    verdict = await _judged(turn, question)
    if verdict is None or desk.updates.is_marked(token) != was_marked:  # The message and an edit of it may race.
        return
    turn.t = incoming.language_for(turn.collection, turn.user, text, question=True)
    occasion = Occasion(
        turn.member,
        token,
        incoming.sender_id(asked),
        on_behalf=asked_in is not None,
        anonymous=turn.anonymous,
        edited=message.edit_date is not None,
        stale=turn.stale,
        reply_to=way_back(message.chat_id, message.message_id, token, turn.t.language) if turn.private else None,
    )
    if reply := desk.answering.respond(turn.collection, question, verdict, occasion):
        turn.receipt.is_new(token)
        letter = replace(
            turn.letter(_content(turn, reply, asked, token)),
            reply_to=None if turn.private else asked.message_id,
            deadline=time.time() + desk.config.stale_after,
            pending=Pending(turn.receipt.finish, turn.receipt.reopen),
        )
        turn.receipt.reply = turn.client.outbox.send(letter)


def introduction(turn: Turn) -> str:
    return turn.t("help.private") if turn.private else turn.t("help.group", bot=turn.client.bot.username)


def no_answer(turn: Turn) -> str:
    return turn.t("answer.unknown_private" if turn.private else "answer.unknown")


async def _judged(turn: Turn, question: Question) -> Verdict | None:
    """A question that is unlikely to be for the FAQ goes last. None if the queue is full."""
    answering, pool = turn.desk.answering, turn.client.threads.rank

    def if_likely() -> Verdict | None:
        return answering.judge(turn.collection, question) if answering.is_likely(turn.collection, question) else None

    if verdict := await pool(if_likely):
        return verdict
    if pool.waiting >= _LONGEST_QUEUE:
        pool.warn_of_overload()
        return None
    if pool.waiting + turn.client.lanes.waiting >= _SHORT_QUEUE:
        turn.step_aside()
    return await pool.when_idle(answering.judge, turn.collection, question)


def _content(turn: Turn, reply: Reply, asked: Message, token: int) -> Content:
    t = turn.t
    match reply.kind:
        case "answer":
            votes = vote_buttons(t, turn.collection.name, token)
            return render(
                reply.entries[0], asked.sender_chat or asked.from_user, turn.collection.title, keyboard=[votes]
            )
        case "offer":
            rows = [[turn.button(entry.question, "pick", token, entry.id)] for entry in reply.entries]
            return Content(
                Rich(t("answer.did_you_mean")), [*rows, [turn.button(t("answer.none_of_these"), "none", token)]]
            )
        case "unknown":
            return Content(Rich(no_answer(turn)))
        case "above":
            return Content(Rich(t("answer.above")))
        case "introduction":
            return Content(Rich(introduction(turn)))
