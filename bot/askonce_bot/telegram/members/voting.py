"""A member's tap under an answer or an offer."""

from askonce_bot.desk.conversations import Said
from askonce_bot.desk.feedback import Ballot
from askonce_bot.telegram import buttons, incoming
from askonce_bot.telegram.members import calling
from askonce_bot.telegram.members.asking import no_answer
from askonce_bot.telegram.sending.rich import valid
from askonce_bot.telegram.turn import Turn


def vote(turn: Turn, token: int, helpful: int) -> None:
    turn.desk.feedback.vote(Ballot(turn.collection, turn.member, token), bool(helpful))
    turn.toast = turn.t("answer.thanks" if helpful else "answer.sorry")
    if not helpful and turn.message.reply_markup and buttons.number_under(turn.message, "help") is None:
        ask = turn.button(turn.t("calls.ask"), "help", token)
        turn.set_buttons([*turn.message.reply_markup.inline_keyboard, [ask]])


async def ask_the_admins(turn: Turn, token: int) -> None:
    desk, message = turn.desk, turn.message
    asked = await turn.client.threads.read(desk.feedback.asked, Ballot(turn.collection, turn.member, token))
    text = f"{asked.text}\n👎 #{asked.entry_id}" if asked.entry_id else asked.text
    about = message.reply_to_message if message.reply_to_message and not turn.private else message
    await calling.call_staff(turn, desk.digests.of(asked.key, turn.user.id), valid(turn.user.full_name), text, about)


async def pick(turn: Turn, token: int, entry_id: int) -> None:
    desk, read = turn.desk, turn.client.threads.read
    ballot, question = await read(_choosing, turn, token)
    by_staff = not turn.private and await turn.seems_staff(turn.user.id)
    entry = await read(desk.feedback.pick, ballot, entry_id, by_staff=by_staff)
    desk.conversations.note(turn.member, incoming.topic_of(turn.message), Said(question, token, entry=entry))
    turn.send(turn.answer(entry, question, token), replace=True)


def none_of_these(turn: Turn, token: int) -> None:
    turn.desk.feedback.pick_none(_choosing(turn, token)[0])
    turn.say(no_answer(turn))


def _choosing(turn: Turn, token: int) -> tuple[Ballot, str]:
    """With the question, whose language the reply will have."""
    ballot = Ballot(turn.collection, turn.member, token)
    question = turn.desk.feedback.offered(ballot).text
    turn.t = incoming.language_for(turn.collection, turn.user, question, question=True)
    return ballot, question
