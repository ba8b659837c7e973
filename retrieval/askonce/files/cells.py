"""How text is put into a table's cell, and taken out again."""

import re
from collections.abc import Iterable

from askonce.entry import FollowUp, Media
from askonce.files.formatting import unix_lines
from askonce.files.records import MEDIA_TYPES

_CELL = 32_767  # characters that Excel keeps of a cell
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_SEPARATOR = re.compile(r"\n|(?<!\\)[|｜]")
_OTHER_SEPARATOR = re.compile(r"[;；]|##")
_LINE_SEPARATOR = "\u2028"  # stands for a line end inside one phrasing or label
_FOLLOW_UP = re.compile(r"(.*)(?:->|→)(.*)")
_TARGET_ID = re.compile(r"#?([1-9]\d{0,17})")
_FILE = re.compile(rf"({'|'.join(MEDIA_TYPES)}): (.+)")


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


def join_follow_ups(follow_ups: Iterable[FollowUp]) -> str:
    lines = (f"{unix_lines(each.text)} -> {each.entry_id}" for each in follow_ups)
    return "\n".join(line.replace("\n", _LINE_SEPARATOR) for line in lines)


def split_follow_ups(cell: str) -> tuple[tuple[FollowUp, ...], tuple[str, ...]]:
    """A line is `label -> id`, `label -> question`, or a question. Also returns the questions that are named."""
    follow_ups, questions = [], []
    for line in filter(str.strip, unix_lines(cell).split("\n")):
        parts = _FOLLOW_UP.fullmatch(line)
        label, target = (parts[1].removesuffix(" "), parts[2].strip()) if parts else (line.strip(), line.strip())
        numbered = _TARGET_ID.fullmatch(target)
        follow_ups.append(FollowUp(label.replace(_LINE_SEPARATOR, "\n"), int(numbered[1]) if numbered else 0))
        questions += [] if numbered else [target]
    return tuple(follow_ups), tuple(questions)


def join_files(files: Iterable[Media]) -> str:
    return "\n".join(f"{media.type}: {media.file_id}" for media in files)


def split_files(cell: str) -> list[Media | None]:
    """None for a line that is not as `join_files` wrote it."""
    lines = (_FILE.fullmatch(line.strip()) for line in cell.splitlines() if line.strip())
    return [Media(line[1], line[2]) if line else None for line in lines]
