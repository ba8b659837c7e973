"""A member's tap under an answer or an offer."""

from askonce_bot.desk.feedback import Ballot
from askonce_bot.telegram import incoming
from askonce_bot.telegram.members.asking import no_answer
from askonce_bot.telegram.rendering import render, vote_buttons
from askonce_bot.telegram.turn import Turn


def vote(turn: Turn, token: int, helpful: int) -> None:
    turn.desk.feedback.vote(Ballot(turn.collection, turn.member, token), bool(helpful))
    turn.toast = turn.t("answer.thanks" if helpful else "answer.sorry")


def pick(turn: Turn, token: int, entry_id: int) -> None:
    entry = turn.desk.feedback.pick(_choosing(turn, token), entry_id)
    votes = vote_buttons(turn.t, turn.collection.name, token)
    turn.send(render(entry, turn.user, turn.collection.title, keyboard=[votes]), replace=True)


def none_of_these(turn: Turn, token: int) -> None:
    turn.desk.feedback.pick_none(_choosing(turn, token))
    turn.say(no_answer(turn))


def _choosing(turn: Turn, token: int) -> Ballot:
    """The reply is in the language of the question."""
    ballot = Ballot(turn.collection, turn.member, token)
    turn.t = incoming.language_for(turn.collection, turn.user, turn.desk.feedback.offered(ballot).text, question=True)
    return ballot
