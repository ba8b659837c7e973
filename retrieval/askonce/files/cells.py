"""How text is put into a table's cell, and taken out again."""

import re
from collections.abc import Iterable

from askonce.files.formatting import unix_lines

_CELL = 32_767  # characters that Excel keeps of a cell
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_SEPARATOR = re.compile(r"\n|(?<!\\)[|｜]")
_OTHER_SEPARATOR = re.compile(r"[;；]|##")
_LINE_SEPARATOR = "\u2028"  # stands for a line end inside one phrasing


def guard(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def join_phrasings(phrasings: Iterable[str]) -> list[str]:
    """One phrasing a line, in as few cells as will hold them."""
    cells = [""]
    for text in phrasings:
        line = unix_lines(text).replace("\n", _LINE_SEPARATOR).replace("|", "\\|").replace("｜", "\\｜")
        if len(cells[-1]) + len(line) + 2 > _CELL:
            cells.append("")
        cells[-1] += f"\n{line}" if cells[-1] else line
    return cells


def split_phrasings(cell: str, *, is_export: bool = False) -> list[str]:
    parts = _SEPARATOR.split(unix_lines(cell))
    if len(parts) == 1 and not is_export:
        parts = _OTHER_SEPARATOR.split(cell)
    return [part.replace("\\|", "|").replace("\\｜", "｜").replace(_LINE_SEPARATOR, "\n") for part in parts]


def split_question(cell: str) -> list[str]:
    """A question's cell holds several phrasings, unless its parts read on from one another."""
    parts = [part for part in map(str.strip, _SEPARATOR.split(unix_lines(cell))) if part]
    if len(parts) < 2:
        return [cell]
    first, last = parts[0], parts[-1]
    is_wrapped = first[0].isupper() and not first.endswith("?") and not last[0].isupper() and last.endswith("?")
    leads_on = first.endswith(tuple(",:，：、")) or (first.endswith(tuple(".。")) and last.endswith(tuple("?？")))
    return [unix_lines(cell)] if is_wrapped or leads_on else parts
