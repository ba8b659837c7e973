"""/faq_editors: those who work on the entries and the inbox, without being admins."""

import re

from telegram import MessageOriginUser, User

from askonce_bot.desk.access import Editor
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.turn import Turn

_LISTED = 50


def command(turn: Turn) -> None:
    """Names one by a reply, a mention or an id, or else lists them."""
    if user := _person(turn):
        editor = Editor(user.id, short(user.full_name))
    elif typed := re.fullmatch(r"([0-9]{1,19})\s*(.*)", turn.arguments.text):
        editor = Editor(int(typed[1]), short(typed[2] or typed[1]))
    elif turn.arguments or turn.replied:
        raise Refusal("editors.usage")
    else:
        _show(turn)
        return
    with turn.once():
        turn.desk.access.add_editor(turn.collection.name, editor)
    _show(turn, turn.t("editors.added", name=editor.name))


def remove(turn: Turn, user_id: int) -> None:
    with turn.once():
        turn.desk.access.remove_editor(turn.collection.name, user_id)
    _show(turn)


def _show(turn: Turn, *done: str) -> None:
    t, editors = turn.t, turn.desk.access.editors(turn.collection.name)[:_LISTED]
    rows = [[turn.button(f"✕ {editor.name}", "fire", editor.user_id)] for editor in editors]
    turn.say(lines([*done, bold(t("editors.heading")), t("editors.hint"), "", t("editors.usage")]), rows)


def _person(turn: Turn) -> User | None:
    """In private, the reply is to a message of theirs that the admin has forwarded."""
    people = [entity.user for entity in turn.message.entities]
    if (target := turn.replied) and turn.private:
        origin = target.forward_origin
        people.append(origin.sender_user if isinstance(origin, MessageOriginUser) else None)
    elif target:
        people.append(target.from_user)
    return next((user for user in people if user and not user.is_bot), None)
