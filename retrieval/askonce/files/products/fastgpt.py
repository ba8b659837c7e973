"""FastGPT's template and backup: a question, an answer, and any number of indexes by which to find it."""

from collections.abc import Sequence

from askonce.files.labels import NUMBER
from askonce.files.products.intents import Intent
from askonce.files.report import Place

_KEYWORD = 30  # characters; an index that is longer and does not ask is a summary


def is_fastgpt(names: Sequence[str]) -> bool:
    has_indexes = list(names[:2]) == ["q", "a"] and bool({"index", "indexes"} & set(names))
    return has_indexes or list(filter(None, names)) == ["index", "content"]  # The second is that of older versions.


def intent_of_cells(names: Sequence[str], cells: Sequence[str], place: Place) -> Intent:
    """Indexes run on past the header. By default they are pieces of the question and the answer."""
    question, answer = (cell.strip() for cell in [*cells, "", ""][:2])
    intent = Intent("", place, [question] if question else [])
    intent.say("", answer)
    indexes = (
        cell for at, cell in enumerate(cells) if at > 1 and (at >= len(names) or names[at] in ("index", "indexes", ""))
    )
    for line in (line.strip() for index in indexes for line in index.splitlines()):
        text = line[number.end() :] if (number := NUMBER.match(line)) else line
        if text in question or text in answer:
            continue
        if text.endswith(("?", "？")) or (len(text) <= _KEYWORD and not text.endswith((".", "。"))):
            intent.wordings.append(text)
        else:
            intent.losses.append("index_lost")
    return intent
