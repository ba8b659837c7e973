"""FastGPT's template and backup: a question, an answer, and any number of indexes by which to find it."""

from collections.abc import Sequence
from itertools import zip_longest

from askonce.files.labels import NUMBER
from askonce.files.products.intents import Intent
from askonce.files.report import Place

_KEYWORD = 30  # characters; an index that is longer and does not ask is a summary


def is_fastgpt(names: Sequence[str]) -> bool:
    given = set(names) - {""}
    is_old = given == {"index", "content"}
    return is_old or ({"q", "a"} <= given and bool({"index", "indexes"} & given))


def intent_of_cells(names: Sequence[str], cells: Sequence[str], place: Place) -> Intent:
    """Indexes run on past the header. By default they are pieces of the question and the answer."""
    named = list(zip_longest(names, cells, fillvalue=""))
    asking, answering = ("q", "a") if "q" in names else ("index", "content")
    question, answer = (named[names.index(name)][1].strip() for name in (asking, answering))
    intent = Intent("", place, [question] if question else [])
    intent.say("", answer)
    indexes = (cell for name, cell in named if asking == "q" and name in ("index", "indexes", ""))
    for line in (line.strip() for index in indexes for line in index.splitlines()):
        text = line[number.end() :] if (number := NUMBER.match(line)) else line
        if text in question or text in answer:
            continue
        if text.endswith(("?", "？")) or (len(text) <= _KEYWORD and not text.endswith((".", "。"))):
            intent.wordings.append(text)
        else:
            intent.losses.append("index_lost")
    return intent
