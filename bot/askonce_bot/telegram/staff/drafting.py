"""Reads a question, an answer or an entry's id out of what an admin typed."""

import re

from askonce.entry import Markup
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.rendering import markup_of, media_of
from askonce_bot.telegram.sending.rich import Rich
from askonce_bot.telegram.turn import Turn

_BAR = r"[|｜]"


def split(text: Rich) -> tuple[str, Rich]:
    """The question on the first line and the answer below it, or both on one line with a bar between."""
    first, newline, _ = text.text.partition("\n")
    bar = re.search(_BAR, first)
    if newline and (not bar or (_is_question(first) and not _divides(first, bar))):
        return first.strip(), text[len(first) :].strip()
    return (first[: bar.start()].strip(), text[bar.end() :].strip()) if bar else (first.strip(), Rich())


def split_revision(text: Rich) -> tuple[str | None, Rich]:
    """All of it is the answer, bars included, unless a question with its question mark comes before a bar."""
    first = text.text.partition("\n")[0]
    bar = re.search(_BAR, first)
    if bar and (_divides(first, bar) or bar.start() == 0):
        return first[: bar.start()].strip() or None, text[bar.end() :].strip()
    return None, text


def has_bar(text: Rich) -> bool:
    return re.search(_BAR, text.text.partition("\n")[0]) is not None


def answer_in(turn: Turn, typed: Rich) -> tuple[str, Markup] | None:
    """What was typed, with the message's own file; failing that, the message that it replies to."""
    if typed or media_of(turn.message):
        return typed.text, markup_of(turn.message, typed)
    if target := turn.replied:
        text = Rich.of(target)
        if text or media_of(target):
            return text.text, markup_of(target, text)
    return None


def prompted_answer(turn: Turn) -> tuple[str, Markup]:
    return turn.arguments.text, markup_of(turn.message, turn.arguments)


def entry_id_in(turn: Turn, usage: str) -> tuple[int, Rich]:
    """The id that the arguments begin with, and the rest of them."""
    match = re.match(r"[#＃]?(\d{1,19})(?!\d)(?:[.,:，：、](?!\d))?", turn.arguments.text)
    if match is None:
        raise Refusal(usage)
    return int(match[1]), turn.arguments[match.end() :].strip()


def _divides(line: str, bar: re.Match[str]) -> bool:
    """Whether this bar can only be the end of the question."""
    return _is_question(line[: bar.start()]) or not line[bar.end() :].strip()


def _is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))
