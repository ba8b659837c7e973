"""/faq_inbox: one card at a time, each settled with one tap."""

from collections.abc import Callable
from typing import Any

from askonce.entry import Markup
from askonce.errors import EmptyAnswerError, EntryError
from askonce.inbox import Card, Resolution
from askonce_bot.desk.browsing import PAGE
from askonce_bot.desk.refusal import Refusal, explained
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.staff import adding, card_view, drafting, ticking
from askonce_bot.telegram.staff.revising import label
from askonce_bot.telegram.turn import Turn


def show(turn: Turn, position: int = 0, *, done: str = "") -> None:
    turn.step_aside()
    t, page = turn.t, turn.desk.inbox.page(turn.collection, position, in_private=turn.private)
    before = [done, ""] if done else []
    if page.card:
        # Going back in a group could land on a hidden card, and so on this one again.
        pager = turn.pager("inbx", page.position, previous=turn.private, more=page.position + 1 < page.count)
        heading = bold(t("inbox.heading", number=page.position + 1, count=page.count))
        several = [turn.button(t("ticking.select"), "many", page.position // PAGE)] if page.count > 1 else []
        keyboard = [*card_view.actions(turn, page.card), pager, several, turn.to_private("inbox")]
        turn.say(lines([*before, heading, *card_view.text(turn, page.card)]), keyboard)
    elif page.count:
        turn.say(lines([*before, t("inbox.rest_in_private", count=page.count)]), [turn.to_private("inbox")])
    else:
        turn.say(lines([*before, t("inbox.empty")]))


def select(turn: Turn, page: int) -> None:
    turn.step_aside()
    t, (listed, count) = turn.t, turn.desk.inbox.listed(turn.collection, page * PAGE, PAGE, in_private=turn.private)
    # Every example is shown, because each may become a phrasing.
    text = [f"{n}. " + " / ".join(short(each, 80) for each in card.examples) for n, card in enumerate(listed, 1)]
    rows = ticking.rows(turn, {card.id: f"{n}. {card.question}" for n, card in enumerate(listed, 1)})
    actions = [turn.button(t("inbox.other_entry"), "atts"), turn.button(t("inbox.dismiss"), "skps", page)]
    pager = turn.pager("many", page, more=(page + 1) * PAGE < count)
    turn.say(lines([t("ticking.hint"), *text]), [*rows, actions, pager, [turn.button(t("common.back"), "inbx", 0)]])


def dismiss_ticked(turn: Turn, page: int) -> None:
    card_ids = ticking.chosen(turn)
    with turn.once():
        turn.desk.inbox.dismiss_all(turn.collection.name, card_ids, author=turn.author.name)
    turn.toast = turn.t("inbox.dismissed")
    if len(turn.desk.inbox.card_ids(turn.collection.name)) > page * PAGE + 1:
        select(turn, page)
    else:
        show(turn, done=turn.toast)


def choose_entry_for_ticked(turn: Turn) -> None:
    turn.prompt(turn.t("inbox.which_entry_for_all"), "attach_all_typed", card_ids=ticking.chosen(turn))


def attach_all_typed(turn: Turn, card_ids: list[int]) -> None:
    def attach_all(collection: str, first_id: int, entry_id: int, *, author: str) -> Resolution | None:
        return turn.desk.inbox.attach_all(collection, card_ids, entry_id, author=author)

    _settle(turn, "inbox.attached", attach_all, card_ids[0], drafting.entry_id_in(turn, "inbox.id_usage")[0])


def save_reply(turn: Turn, card_id: int, reply_id: int) -> None:
    """The card has shown the title in full, so that this tap confirms it."""
    _settle(turn, "inbox.created", turn.desk.inbox.save_reply, card_id, reply_id)


def retitle_reply(turn: Turn, card_id: int, reply_id: int) -> None:
    if (reply := _get(turn, card_id).reply) is None or reply.id != reply_id:
        raise Refusal("inbox.gone")
    text = turn.t("inbox.which_title")
    turn.prompt(text, "take_card_title", card_id=card_id, answer=reply.answer, markup=reply.markup)


def attach(turn: Turn, card_id: int, entry_id: int) -> None:
    """From a group's inbox a shared entry is copied, even by an owner: the group's questions stay its own."""
    _settle(turn, "inbox.attached", turn.desk.inbox.attach, card_id, entry_id)


def choose_entry(turn: Turn, card_id: int) -> None:
    text = turn.t("inbox.which_entry", question=short(_get(turn, card_id).question, 300))
    turn.prompt(text, "attach_typed", card_id=card_id)


def attach_typed(turn: Turn, card_id: int) -> None:
    attach(turn, card_id, drafting.entry_id_in(turn, "inbox.id_usage")[0])


def write_answer(turn: Turn, card_id: int) -> None:
    """The prompt shows the title in full, so that answering confirms it."""
    t, card = turn.t, _get(turn, card_id)
    if card.title is None:
        write_title(turn, card_id)
        return
    other = turn.button(t("inbox.other_title"), "name", card_id)
    turn.prompt(t("inbox.answer_for", title=card.title), "take_card_answer", [other], card_id=card_id, title=card.title)


def write_title(turn: Turn, card_id: int) -> None:
    """The answer comes first, and then the title."""
    text = turn.t("inbox.which_answer", question=short(_get(turn, card_id).question, 300))
    turn.prompt(text, "take_card_answer", card_id=card_id, title=None)


def take_answer(turn: Turn, card_id: int, title: str | None) -> None:
    answer, markup = drafting.prompted_answer(turn)
    if not answer and not markup.files:
        raise EmptyAnswerError
    if title:
        take_title(turn, card_id, answer, markup, title)
    else:
        turn.prompt(turn.t("inbox.which_title"), "take_card_title", card_id=card_id, answer=answer, markup=markup)


def take_title(turn: Turn, card_id: int, answer: str, markup: Markup, title: str = "") -> None:
    """The answer is not lost to a title that will not do, nor to a card that has gone meanwhile."""
    title = title or turn.arguments.text
    if card_id not in turn.desk.inbox.card_ids(turn.collection.name):
        adding.save(turn, title, answer, markup)
        return
    try:
        _settle(turn, "inbox.created", turn.desk.inbox.create, card_id, title, answer, markup=markup)
    except EntryError as error:
        if not adding.is_about_the_question(error):
            raise
        text = f"{explained(turn.t, error)}\n{turn.t('inbox.which_title')}"
        turn.prompt(text, "take_card_title", card_id=card_id, answer=answer, markup=markup)


def mend(turn: Turn, card_id: int) -> None:
    """The entry was the right one, and its answer was not good enough."""
    if (sent := _get(turn, card_id).sent) is None:
        raise Refusal("errors.entry_gone")
    text = turn.t("entries.new_answer", entry=label(sent, 200))
    turn.prompt(text, "take_mended_answer", card_id=card_id, entry_id=sent.id)


def take_mended_answer(turn: Turn, card_id: int, entry_id: int) -> None:
    desk, (answer, markup) = turn.desk, drafting.prompted_answer(turn)

    def mend_and_attach(collection: str, card_id: int, *, author: str) -> Resolution:
        mended = desk.authoring.mended(turn.author, entry_id, answer, markup)
        attached = desk.inbox.attach(collection, card_id, entry_id, mended=mended, author=author)
        return attached or Resolution(desk.authoring.mend(turn.author, entry_id, answer, markup))  # The card is gone.

    _settle(turn, "inbox.attached", mend_and_attach, card_id)


def approve(turn: Turn, card_id: int) -> None:
    card = turn.desk.inbox.get(turn.collection.name, card_id)
    messages = {"draft": "inbox.created", "changed": "inbox.took_theirs"}
    _settle(turn, messages.get(card.kind if card else "", "inbox.approved"), turn.desk.inbox.approve, card_id)


def dismiss(turn: Turn, card_id: int) -> None:
    card = turn.desk.inbox.get(turn.collection.name, card_id)
    message = "inbox.kept_ours" if card and card.kind == "changed" else "inbox.dismissed"
    _settle(turn, message, turn.desk.inbox.dismiss, card_id)


def block(turn: Turn, card_id: int, entry_id: int) -> None:
    _settle(turn, "inbox.blocked", turn.desk.inbox.block, card_id, entry_id)


def split(turn: Turn, card_id: int) -> None:
    _settle(turn, "inbox.was_split", turn.desk.inbox.split, card_id)


def _settle(
    turn: Turn, message: str, action: Callable[..., Resolution | None], card_id: int, *more: Any, **named: Any
) -> None:
    """Goes on to the next card, and not back to those that the admin has passed over."""
    position = turn.desk.inbox.position(turn.collection, card_id)
    with turn.once():
        resolution = action(turn.collection.name, card_id, *more, author=turn.author.name, **named)
    if resolution is None:
        done = turn.t("inbox.gone")
    else:
        done = turn.t(message, entry=label(resolution.entry) if resolution.entry else "")
        done += "\n" + turn.t("inbox.handed_off", count=len(resolution.reply_to)) if resolution.reply_to else ""
    show(turn, position, done=done)


def _get(turn: Turn, card_id: int) -> Card:
    return turn.desk.inbox.shown(turn.collection, card_id, in_private=turn.private)
