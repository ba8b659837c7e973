"""Takes a member's question to the desk, and renders its reply."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram import Message

from askonce_bot.desk.answering import Manner, Occasion, Question, Verdict, listens
from askonce_bot.desk.conversations import Response, Said
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import incoming, notices
from askonce_bot.telegram.members import calling
from askonce_bot.telegram.rendering import number_in
from askonce_bot.telegram.sending.letter import Content, Letter, Pending
from askonce_bot.telegram.sending.outbox import Outcome
from askonce_bot.telegram.sending.rich import Rich
from askonce_bot.telegram.turn import Turn
from askonce_bot.telegram.way_back import WayBack

_SHORT_QUEUE, _LONGEST_QUEUE = 4, 2_000  # messages; the rest of a chat waits for one only in a short queue


async def respond(turn: Turn, said: Said, manner: Manner, holder_id: int | None = None) -> None:
    """`holder_id` is the business account that a customer has written to."""
    desk, message = turn.desk, turn.message
    question = question_in(turn, message, said.text, manner)
    if not listens(turn.collection, question):
        return
    if manner == "reply" and (entry_id := turn.replied and number_in(turn.replied)):
        with suppress(Refusal):  # It is read with the answer that it replies to, whoever got that.
            answered = await turn.client.threads.read(desk.browsing.visible, turn.collection, entry_id)
            said.before = Said("", entry=answered)
    token = incoming.message_key(desk.digests, message)
    was_marked = desk.updates.is_marked(token)
    verdict = await judged(turn, question, said)
    if verdict is None or (manner == "overheard" and await _is_left_to_people(turn, verdict, token, holder_id)):
        return
    if manner != "overheard" and await _is_for_a_person(turn, verdict, token):
        return
    may_offer = manner == "overheard" and verdict.decision == "suggest" and await _may_offer(turn)
    if desk.updates.is_marked(token) == was_marked:  # The message and an edit of it may race.
        await reply(turn, question, said, verdict, message, may_offer=may_offer)


def question_in(turn: Turn, asked: Message, text: str, manner: Manner) -> Question:
    as_typed = incoming.text_of(asked) if manner == "direct" and incoming.text_of(asked) != text else ""
    return Question(text, manner, turn.private, incoming.topic_of(turn.message), as_typed)


async def judged(turn: Turn, question: Question, said: Said) -> Verdict | None:
    """A question that is unlikely to be for the FAQ goes last. None if the queue is full."""
    conversations, pool = turn.desk.conversations, turn.client.threads.rank
    given = turn.collection, question, said

    def if_likely() -> Verdict | None:
        return conversations.judge(*given) if conversations.is_likely(*given) else None

    had_to_do_without = turn.client.warm_up.is_loading
    if (verdict := await pool(if_likely)) is None:
        if pool.waiting >= _LONGEST_QUEUE:
            pool.warn_of_overload()
            return None
        if pool.waiting + turn.client.lanes.waiting >= _SHORT_QUEUE:
            turn.step_aside()
        verdict = await pool.when_idle(conversations.judge, *given)
    if had_to_do_without and verdict.decision != "answer":  # The model is seconds away, and may know better.
        turn.step_aside()
        await turn.client.warm_up.wait_for_model()
        verdict = await pool(conversations.judge, *given)
    return verdict


async def reply(
    turn: Turn,
    question: Question,
    said: Said,
    verdict: Verdict,
    asked: Message,
    *,
    may_offer: bool = False,
    lesson: str = "",
) -> None:
    """`asked` is the turn's own message, or someone else's, which /faq is to answer."""
    desk, message = turn.desk, turn.message
    token = incoming.message_key(desk.digests, message)
    turn.t = incoming.language_for(turn.collection, turn.user, lesson or question.text, question=True)
    occasion = Occasion(
        turn.member,
        token,
        incoming.sender_id(asked),
        on_behalf=asked is not message,
        anonymous=turn.anonymous,
        edited=message.edit_date is not None,
        stale=turn.stale,
        reply_to=_way_back(turn, asked, token),
        link=incoming.link_to(asked),
        may_offer=may_offer,
        lesson=lesson,
    )
    if start := desk.conversations.absorb(turn.collection, question, said, verdict, occasion):
        turn.client.outbox.withdraw(message.chat_id, start.token)
    for number, response in enumerate(desk.conversations.respond(turn.collection, question, said, verdict, occasion)):
        turn.receipt.is_new(token)
        if response.reply.kind == "call":
            await calling.from_message(turn, asked, question.text, said.before.text if said.before else "")
            continue
        letter = _letter(turn, response, asked, question)
        pending = Pending(turn.receipt.finish, turn.receipt.reopen) if number == 0 else None
        turn.receipt.reply = outcome = turn.client.outbox.send(replace(letter, pending=pending, answers=token))
        if response.reply.kind == "answer":
            turn.client.outbox.lanes.spawn(partial(_see_it_arrive, turn, question, response, outcome))


def introduction(turn: Turn) -> str:
    return turn.t("help.private") if turn.private else turn.t("help.group", bot=turn.client.bot.username)


def no_answer(turn: Turn) -> str:
    can_write_later = turn.private or turn.message.chat.is_direct_messages
    return turn.t("answer.unknown_private" if can_write_later else "answer.unknown")


async def _is_left_to_people(turn: Turn, verdict: Verdict, token: int, holder_id: int | None) -> bool:
    """Staff's advice is no question, and what they have answered needs no more. Nor does a chat that one attends."""
    desk = turn.desk
    if not verdict.has_effect:
        return False
    if holder_id:
        is_attended = await turn.client.threads.read(desk.businesses.is_attended, holder_id, turn.message.chat_id)
        return is_attended or verdict.calls_staff
    people = list(desk.staff_replies.repliers(token))
    if not verdict.is_plain_question:
        people.append(turn.member[1])
    return any([await turn.seems_staff(sender_id) for sender_id in people])


async def _is_for_a_person(turn: Turn, verdict: Verdict, token: int) -> bool:
    """While one of the staff is talking with the member in private, what they say is not for the FAQ."""
    if verdict.answer:
        return False
    if direct_topic := incoming.direct_topic_of(turn.message):  # The channel's admins see it where it is.
        is_attended = turn.desk.staff_replies.is_attended(turn.message.chat_id, direct_topic)
        return is_attended and not verdict.is_plain_question
    if turn.message.edit_date or (call := await calling.in_progress(turn)) is None:
        return False
    if turn.receipt.is_new(token):
        await calling.pass_on(turn, call)
    return True


async def _may_offer(turn: Turn) -> bool:
    if turn.private or turn.collection.offers == "off":
        return False
    if turn.collection.offers == "public":
        return True
    with suppress(Refusal):
        return not (turn.anonymous or turn.client.outbox.leaks) and await turn.client.roster.can_whisper(turn.member[0])
    return False


def _way_back(turn: Turn, asked: Message, token: int) -> str | None:
    """Empty for a question that is to stay private, and that the bot cannot come back to."""
    if asked.business_connection_id or incoming.ephemeral_id(asked):
        return ""
    return str(WayBack.to(asked, token, turn.t.language)) if incoming.is_confidential(asked) else None


def _letter(turn: Turn, response: Response, asked: Message, question: Question) -> Letter:
    letter = replace(
        turn.letter(_content(turn, response, asked, question)),
        reply_to=None if turn.private else asked.message_id,
        deadline=time.time() + turn.desk.config.stale_after,
    )
    is_unasked = question.manner == "overheard" and response.reply.kind == "offer"
    return replace(letter, only_for=turn.user.id) if is_unasked and turn.collection.offers == "private" else letter


def _content(turn: Turn, response: Response, asked: Message, question: Question) -> Content:
    t, entries, token = turn.t, response.reply.entries, response.occasion.token
    match response.reply.kind:
        case "answer":
            return turn.answer(
                entries[0], response.occasion.lesson or question.text, token, asked.sender_chat or asked.from_user
            )
        case "offer":
            rows = [[turn.button(entry.question, "pick", token, entry.id)] for entry in entries]
            return Content(
                Rich(t("answer.did_you_mean")), [*rows, [turn.button(t("answer.none_of_these"), "none", token)]]
            )
        case "above":
            return Content(Rich(t("answer.above")))
        case "introduction":
            return Content(Rich(introduction(turn)))
        case _:
            return Content(Rich(no_answer(turn)))


async def _see_it_arrive(turn: Turn, question: Question, response: Response, sent: "asyncio.Future[Outcome]") -> None:
    """An answer that may not have arrived does not count, and its question goes to the inbox."""
    if (outcome := await sent) == "sent":
        turn.client.unable.drop(turn.message.chat_id)
        return
    turn.desk.answering.take_back(turn.collection, question, response.verdict, response.occasion)
    if outcome == "refused" and not turn.private:
        await notices.tell_of_refusal(turn.desk, turn.client, turn.collection, turn.t.language)
