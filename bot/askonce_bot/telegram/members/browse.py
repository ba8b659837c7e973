"""/faq: browse the entries, search them, or answer someone else."""

from askonce_bot.desk.answering import Question, listens
from askonce_bot.desk.feedback import Ballot
from askonce_bot.telegram import incoming
from askonce_bot.telegram.members.asking import respond
from askonce_bot.telegram.rendering import render, vote_buttons
from askonce_bot.telegram.sending.rich import bold
from askonce_bot.telegram.turn import Turn


async def faq(turn: Turn) -> None:
    target, words = turn.replied, turn.arguments.text
    if not listens(turn.collection, Question(words, "search", turn.private, incoming.topic_of(turn.message))):
        return
    if target and incoming.is_from_a_person(target) and (text := words or incoming.text_of(target)):
        await respond(turn, text, "search" if words else "reply", target)
    elif words:
        await respond(turn, words, "search")
    elif not turn.stale and turn.desk.limits.may_reply(turn.member):
        await turn.run(show_page)


def show_page(turn: Turn, number: int = 0) -> None:
    page = turn.desk.browsing.page(turn.collection.searched, number)
    if not page.entries:
        turn.say(turn.t("browse.empty"))
        return
    rows = [[turn.button(entry.question, "show", entry.id, page.number)] for entry in page.entries]
    heading = bold(turn.t("browse.heading", page=page.number + 1, pages=page.count)) + "\n" + turn.t("browse.hint")
    turn.say(heading, [*rows, turn.pager("page", page.number, more=page.number + 1 < page.count)])


def show_entry(turn: Turn, entry_id: int, page: int) -> None:
    desk, entry = turn.desk, turn.desk.browsing.visible(turn.collection, entry_id)
    token = desk.digests.of(incoming.message_key(desk.digests, turn.message), entry.id)
    token = desk.feedback.open_vote(Ballot(turn.collection, turn.member, token), entry)
    keyboard = [vote_buttons(turn.t, turn.collection.name, token), [turn.button(turn.t("common.back"), "page", page)]]
    turn.send(render(entry, turn.user, turn.collection.title, keyboard=keyboard), replace=True)
