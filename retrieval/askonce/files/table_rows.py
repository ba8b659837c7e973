"""Makes entries of a table's rows, once its columns are known."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askonce.entry import Entry, Span
from askonce.files.cells import split_files, split_follow_ups, split_phrasings, split_question, unguard
from askonce.files.columns import Columns, is_off, is_on
from askonce.files.fingerprints import Fingerprint, Part
from askonce.files.formatting import read_answer, read_question, unix_lines
from askonce.files.grid import Table
from askonce.files.html_text import Formatted, fits
from askonce.files.qna_maker import read_prompts
from askonce.files.records import read_id
from askonce.files.report import Note, Reason
from askonce.files.rows import Collector, Row, tidy, with_files
from askonce.files.spans import is_link, is_page, units
from askonce.files.translated_answers import with_translations

_QNA_BREAK = re.compile(r"(?:\\n){2,}")  # QnA Maker writes a line end as a backslash and an n.
_UNNAMED_SHEET = re.compile(r"(?:sheet|table|工作表|faq) ?\d*", re.IGNORECASE)
_ONE_A_LINE = re.compile("one per line|一行一[个個]")  # as in MaxKB's header
_PARTS: tuple[Part, ...] = ("phrasings", "category", "translations", "follow_ups", "follow_up_only", "files", "page")


def read_rows(table: Table, columns: Columns, names: Sequence[str], out: Collector) -> None:
    """`names` is the header in lower case, if there is one."""
    is_qna_maker = "qnaid" in names or {"source", "metadata"} <= set(names)
    prompts = names.index("prompts") if is_qna_maker and "prompts" in names else None
    is_by_line = bool(names and _ONE_A_LINE.search(names[columns.questions[0]]))
    with_column = frozenset(part for part in _PARTS if getattr(columns, part) not in (None, ()))
    # In any other table, an empty cell leaves the stored entry as it is.
    decisive = with_column & {"follow_up_only"}
    unplaced = set(table.pictures)
    for number, cells, further, category in _with_continuations(table, columns):
        place = table.place(number)
        mark = Fingerprint.parse(_cell(cells, columns.fingerprint).strip())
        replies = [cell for at in (columns.answer, *columns.other_answers) if (cell := _cell(cells, at)).strip()]
        typed = replies[0] if replies else _cell(cells, columns.answer)
        versions = [{"language": language, "answer": _cell(cells, at)} for language, at in columns.translations]
        if not replies and not mark and (filled := [each for each in versions if each["answer"].strip()]):
            versions.remove(filled[0])
            typed = filled[0]["answer"]
        question, phrasings = _wordings(cells, further, columns, is_export=bool(mark), is_by_line=is_by_line)
        if not question and not typed.strip():
            continue  # Only other columns are filled: a category's heading, or a row number.
        unplaced.discard(number)
        if is_off(_cell(cells, columns.enabled)):
            out.skip("disabled", place, question)
            continue
        if mark and not mark.had_answer(typed):
            typed = unix_lines(typed)
        if mark and mark.had_answer(typed):
            answer = Formatted(typed)
        else:
            source = _QNA_BREAK.sub(r"\n\n", typed).replace("\\n", "\n") if is_qna_maker else typed
            answer = read_answer(source, place, out.surroundings)
        if (number, columns.answer) in table.links:
            answer = _linked(answer, table.links[number, columns.answer])
        if number in table.pictures:
            answer = _illustrated(answer, table, number)
        category = _cell(cells, columns.category) if mark else category
        entry = Entry(question, answer.text, phrasings, answer.markup, category=category)
        row = Row(entry, place, typed, mark, distinct=bool(mark), complete=with_column if mark else decisive)
        row, parts_lost = _with_parts(row, cells, columns, prompts)
        row, translations_lost = with_translations(row, versions, out.surroundings)
        losses = [*answer.losses, *parts_lost, *translations_lost]
        out.add(row, [*losses, "turns_lost"] if replies[1:] else losses)
    # A picture above the first row is a logo.
    first = table.lines[0][0] if table.lines else 0
    out.notes += [Note("stray_picture", table.place(number)) for number in sorted(unplaced) if number >= first]


def _with_parts(row: Row, cells: list[str], columns: Columns, prompts: int | None) -> tuple[Row, list[Reason]]:
    """With its id, follow-ups, files and page."""
    wanted = (columns.id, columns.follow_ups, columns.follow_up_only, columns.files, columns.page, prompts)
    if all(column is None for column in wanted):
        return row, []
    losses: list[Reason] = []
    follow_ups, targets = split_follow_ups(_cell(cells, columns.follow_ups))
    if listed := _cell(cells, prompts).strip():
        try:
            follow_ups, targets = read_prompts(json.loads(listed)), ()
        except (ValueError, RecursionError):
            losses.append("follow_up_lost")
    files = split_files(_cell(cells, columns.files))
    if None in files:
        losses.append("media_lost")
    page = _cell(cells, columns.page).strip()
    markup = replace(row.entry.markup, follow_ups=follow_ups, page=page if is_page(page) else "")
    entry = replace(
        row.entry,
        id=read_id(_cell(cells, columns.id)),
        markup=with_files(markup, [*filter(None, files), *markup.files]),
        follow_up_only=is_on(_cell(cells, columns.follow_up_only)),
    )
    return replace(row, entry=entry, targets=targets), losses


def _wordings(
    cells: list[str], further: list[str], columns: Columns, *, is_export: bool, is_by_line: bool
) -> tuple[str, tuple[str, ...]]:
    asked = [_cell(cells, column) for column in columns.questions]
    others = [text for cell in further for text in split_phrasings(cell, is_export=is_export)]
    is_blank = not "".join(asked).strip()
    if is_export:
        question, phrasings = tidy(asked + others)
        # An exported phrasing may be a member's words, and must not become the title.
        return "" if is_blank else question, phrasings
    asked = [_cell(cells, columns.title)] if is_blank else asked
    split = str.splitlines if is_by_line else split_question
    return tidy([text for cell in asked for text in split(read_question(cell))] + others)


def _linked(answer: Formatted, link: str) -> Formatted:
    if link.startswith("mailto:"):  # Telegram links an address by itself, and only as text.
        address = link.removeprefix("mailto:").partition("?")[0]
        return answer if address in answer.text else replace(answer, text=f"{answer.text} ({address})")
    if not is_link(link):
        return replace(answer, losses=(*answer.losses, "link_unread"))
    if not answer.text:
        return replace(answer, text=link)
    if link.rstrip("/") in answer.text or ("." in answer.text and answer.text in link):
        return answer
    return replace(answer, spans=(*answer.spans, Span("text_link", 0, units(answer.text), link)))


def _illustrated(answer: Formatted, table: Table, number: int) -> Formatted:
    album, losses = list(answer.pictures), list(answer.losses)
    for picture in dict.fromkeys(table.pictures[number]):
        if picture and fits(album, picture):
            album.append(picture)
        else:
            losses.append("media_lost")
    return replace(answer, pictures=tuple(album), losses=tuple(losses))


def _with_continuations(table: Table, columns: Columns) -> Iterator[tuple[int, list[str], list[str], str]]:
    """Each row with its category, its cells of phrasings, and those of the rows below that hold nothing else."""
    current = None
    telling = (*columns.questions, columns.answer, *(at for _, at in columns.translations))
    heading = "" if _UNNAMED_SHEET.fullmatch(table.sheet) else table.sheet
    for number, cells in table.lines:
        further = [_cell(cells, column) for column in columns.phrasings]
        category = _cell(cells, columns.category).strip()
        is_own = any(_cell(cells, column).strip() for column in telling)
        if not is_own:
            heading = category or heading
        if current and not is_own:
            current[2].extend(further)
            continue
        if current:
            yield current
        current = (number, cells, further, category or heading)
    if current:
        yield current


def _cell(cells: Sequence[str], column: int | None) -> str:
    return unguard(cells[column]) if column is not None and column < len(cells) else ""
