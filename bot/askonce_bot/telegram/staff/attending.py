"""Staff and members: taking a call for a person, replying to it, and replying in the group."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram import Message

from askonce.entry import MAX_QUESTION
from askonce.inbox import StaffReply
from askonce_bot.desk.answering import Question
from askonce_bot.desk.calls import Call
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.statistics import Asked
from askonce_bot.locales import catalogue
from askonce_bot.telegram import incoming, notices
from askonce_bot.telegram.sending.letter import Content, Pending, with_files
from askonce_bot.telegram.sending.rich import lines, rich, short
from askonce_bot.telegram.turn import Turn, showing
from askonce_bot.telegram.way_back import WayBack


async def take(turn: Turn, call_id: int) -> None:
    """Their next message is the reply."""
    if not turn.private:
        raise Refusal("errors.expired")
    t, call = turn.t, await _take(turn, call_id)
    dialog = await turn.client.threads.write(turn.postpone, "answer_call", t("calls.yours"), call_id=call.id)
    text = lines([notices.about(t, turn.collection, call), "", dialog.prompt])
    content = Content(text, [[turn.button(t("calls.give_back"), "free", call.id)]])
    turn.send(content, replace=True, pending=showing(turn.desk.dialogs, dialog))


async def give_back(turn: Turn, call_id: int) -> None:
    call = await turn.client.threads.write(turn.desk.calls.give_back, turn.collection.name, call_id, turn.user.id)
    await notices.refresh(turn.desk, turn.client, turn.collection, call, turn.t.language)


def mute(turn: Turn) -> None:
    with turn.once():
        turn.desk.calls.mute(turn.collection.name, turn.user.id, True)
    turn.send(turn.notice(turn.t("calls.muted"), [[turn.button(turn.t("help.settings"), "sets", 0)]]))


async def answer(turn: Turn, call_id: int) -> None:
    """Passes the message on to the member. To reply to a call is to take it."""
    desk, files = turn.desk, turn.client.albums.files_to_pass_on(turn.message)
    if not turn.arguments and not files:
        raise Refusal("errors.empty_answer")
    call = await _take(turn, call_id)
    way = WayBack.parse(call.reply_to)
    text = rich(catalogue(way.language)("calls.from_staff") + "\n\n") + turn.arguments
    letter = replace(
        way.letter(with_files(text, files, previews=True)),
        pending=_passing_on(turn),
        on_sent=partial(desk.calls.note_message, call.id, "to_member", way.chat_id),
    )
    outcome = await turn.client.outbox.send(letter)
    await turn.client.threads.write(desk.batch.flush)
    turn.say(turn.t("calls.passed_on", name=short(call.name)) if outcome == "sent" else turn.t("calls.not_passed_on"))


async def overhear(turn: Turn, asked: Message) -> None:
    """A reply to what may be a question. If it is from staff, it takes any call, and is proposed as the answer."""
    desk, message, asker_id = turn.desk, turn.message, incoming.sender_id(asked)
    is_staff = incoming.is_from_the_channel(message) or await turn.seems_staff(turn.member[1])
    if not is_staff or not await turn.client.albums.leads(message):
        return
    await _stop_waiting(turn)
    key = incoming.message_key(desk.digests, asked)
    if call := await turn.client.threads.read(desk.calls.with_key, key):
        with suppress(Refusal):
            await _take(turn, call.id)
    if await turn.seems_staff(asker_id):
        return
    mentioned, confidential = incoming.without_mention(asked, turn.client.bot), incoming.is_confidential(asked)
    text = incoming.text_of(asked) if mentioned is None else mentioned
    question = Question(text, "direct" if mentioned or confidential else "overheard", topic=incoming.topic_of(message))
    way_back, link = "" if confidential else None, incoming.link_to(asked)
    filed = Asked(key, turn.collection.name, 0, text=text[:MAX_QUESTION], reply_to=way_back, link=link)
    reply = StaffReply(*turn.written(incoming.rich_of(message).strip()))
    given = turn.collection, question, filed, desk.digests.pseudonym(asker_id), reply
    await turn.client.threads.rank(desk.staff_replies.propose, *given)


async def _stop_waiting(turn: Turn) -> None:
    """They have followed a call's link and replied there, so what they next write in private must not be posted."""
    dialogs, threads = turn.desk.dialogs, turn.client.threads
    dialog = await threads.read(dialogs.private_prompt, turn.user.id)
    if dialog and dialog.step == "answer_call" and dialog.collection == turn.collection.name:
        await threads.write(dialogs.close, dialog.token)


def _passing_on(turn: Turn) -> Pending:
    """The prompt ends with the update. Left open by a kill, it would pass on the next message too."""
    dialogs, dialog = turn.desk.dialogs, turn.dialog

    def sending() -> None:
        turn.receipt.finish()
        if dialog:
            dialogs.close(dialog.token)

    def not_sent() -> None:
        turn.receipt.reopen()
        if dialog:
            dialogs.open(dialog)

    return Pending(sending, not_sent)


async def _take(turn: Turn, call_id: int) -> Call:
    """The others' notices then say so. The taker's own does too, unless a tap on it is being answered."""
    desk, name = turn.desk, short(incoming.name_of(turn.message) if turn.anonymous else turn.user.full_name)
    was_free = not (await turn.client.threads.read(desk.calls.get, turn.collection.name, call_id)).taker_id
    call = await turn.client.threads.write(desk.calls.take, turn.collection.name, call_id, turn.user.id, name)
    if was_free:
        but = turn.user.id if turn.press else 0
        await notices.refresh(desk, turn.client, turn.collection, call, turn.t.language, but)
    return call
