"""Choosing several items of a list. The ticks are kept nowhere but in the buttons themselves."""

from telegram import InlineKeyboardButton

from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import buttons
from askonce_bot.telegram.sending.letter import Row
from askonce_bot.telegram.turn import Turn

_OFF, _ON = "☐", "☑"


def rows(turn: Turn, labels: dict[int, str]) -> list[Row]:
    """One for each item, by its id, and one that ticks them all."""
    items = [[turn.button(f"{_OFF} {label}", "tick", item_id)] for item_id, label in labels.items()]
    return [*items, [turn.button(turn.t("ticking.all"), "tick", 0)]]


def toggle(turn: Turn, item_id: int) -> None:
    boxes = {key: tap.numbers[0] for key, tap in buttons.taps_in(turn.message, "tick") if tap.numbers[0]}
    ticked = {id_ for key, id_ in boxes.items() if key.text.startswith(_ON)}
    if item_id:
        ticked ^= {item_id}
    elif len(ticked) == len(boxes):
        ticked = set()
    else:
        ticked = set(boxes.values())

    def shown(key: InlineKeyboardButton) -> InlineKeyboardButton:
        mark = _ON if boxes.get(key) in ticked else _OFF
        return InlineKeyboardButton(mark + key.text[1:], callback_data=key.callback_data) if key in boxes else key

    if boxes and turn.message.reply_markup:
        turn.set_buttons([[shown(key) for key in row] for row in turn.message.reply_markup.inline_keyboard])


def chosen(turn: Turn) -> list[int]:
    if ids := [tap.numbers[0] for key, tap in buttons.taps_in(turn.message, "tick") if key.text.startswith(_ON)]:
        return ids
    raise Refusal("ticking.none")
