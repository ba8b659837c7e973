"""What a button carries: a verb, a collection and numbers. Anyone can forge one, so none of it is trusted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from telegram import InlineKeyboardButton, Message

from askonce.entry import SHARED
from askonce_bot.telegram.sending.rich import short

PREFIX = "faq:"
GROUP_ID = r"-[1-9][0-9]{0,17}"

_DATA = rf"{PREFIX}([a-z]+):({SHARED}|{GROUP_ID})((?::[0-9]{{1,19}})*)"
_LARGEST = 2**63 - 1  # what SQLite holds


@dataclass(frozen=True, slots=True)
class Tap:
    verb: str
    collection: str
    numbers: tuple[int, ...]


def button(label: str, verb: str, collection: str, *numbers: int) -> InlineKeyboardButton:
    """Verbs have at most four letters, so that two numbers of any size fit in Telegram's 64 bytes."""
    return InlineKeyboardButton(short(label), callback_data=PREFIX + ":".join(map(str, (verb, collection, *numbers))))


def fits(collection: str, numbers: Sequence[int]) -> bool:
    return len(PREFIX + ":".join(map(str, ("verb", collection, *numbers)))) <= 64


def code_number(code: str) -> int:
    """A language's code as a number that a button can carry."""
    return int.from_bytes(code.encode())


def number_code(number: int) -> str:
    return number.to_bytes(8).lstrip(b"\0").decode(errors="ignore")


def taps_in(message: Message, verb: str) -> Iterator[tuple[InlineKeyboardButton, Tap]]:
    """The message's buttons that have this verb and a number."""
    for row in message.reply_markup.inline_keyboard if message.reply_markup else ():
        for key in row:
            if (tap := parse(str(key.callback_data))) and tap.verb == verb and tap.numbers:
                yield key, tap


def number_under(message: Message, verb: str) -> int | None:
    """The first number of the first button with this verb."""
    return next((tap.numbers[0] for _, tap in taps_in(message, verb)), None)


def dialog_token(message: Message) -> int | None:
    """That of the dialog which the message's Cancel button would end."""
    return number_under(message, "stop")


def parse(data: str) -> Tap | None:
    if match := re.fullmatch(_DATA, data):
        numbers = tuple(map(int, match[3].split(":")[1:]))
        if all(number <= _LARGEST for number in numbers):
            return Tap(match[1], match[2], numbers)
    return None
