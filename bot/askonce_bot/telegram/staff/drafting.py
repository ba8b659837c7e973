"""Reads a question, an answer or an entry's id out of what an admin typed."""

import re

from askonce.entry import Markup
from askonce_bot.desk.listing import EntryFilter
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import incoming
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
    if typed or incoming.files_of(turn.message):
        return turn.written(typed)
    if (target := turn.replied) and ((text := turn.client.albums.text_of(target)) or incoming.files_of(target)):
        return turn.written(text, target)
    return None


def prompted_answer(turn: Turn) -> tuple[str, Markup]:
    return turn.written(turn.arguments)


def entry_id_in(turn: Turn, usage: str, text: Rich | None = None) -> tuple[int, Rich]:
    """The id that the arguments begin with, and the rest of them."""
    text = turn.arguments if text is None else text
    match = re.match(r"[#＃]?(\d{1,19})(?!\d)(?:[.,:，：、](?!\d))?", text.text)
    if match is None:
        raise Refusal(usage)
    return int(match[1]), text[match.end() :].strip()


def entry_ids_in(turn: Turn, usage: str) -> tuple[list[int], Rich]:
    """The same for several, such as `3, 5 8-12`. A range passes over the numbers that are not this FAQ's."""
    entry_ids: list[int] = []
    text = turn.arguments
    while match := re.match(r"[#＃]?(\d{1,19})(?:[-–~](\d{1,19}))?(?:\.?[,，、\s]+|\.?$)", text.text):
        if match[2]:
            span = range(int(match[1]), int(match[2]) + 1)
            entry_ids += [id_ for id_ in turn.desk.listing.ids(turn.collection.name, EntryFilter()) if id_ in span]
        else:
            entry_ids.append(int(match[1]))
        text = text[match.end() :]
    if not entry_ids:
        raise Refusal(usage)
    return entry_ids, text.strip()


def _divides(line: str, bar: re.Match[str]) -> bool:
    """Whether this bar can only be the end of the question."""
    return _is_question(line[: bar.start()]) or not line[bar.end() :].strip()


def _is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))
