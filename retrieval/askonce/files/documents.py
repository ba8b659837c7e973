"""FAQs written as prose: Markdown with questions as headings, and text with Q: and A: lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

from askonce.entry import MAX_ANSWER, Entry, Markup
from askonce.files.formatting import markdown, read_answer, unix_lines
from askonce.files.html_text import Formatted, from_html
from askonce.files.limits import MAX_MARKED_UP
from askonce.files.problems import FileError
from askonce.files.report import Place
from askonce.files.rows import Collector, Row, check_rows, check_sizes, tidy

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*$|\A\+\+\+\n.*?\n\+\+\+$", re.DOTALL | re.MULTILINE)
_Q = r"(?:Q|Question|问题?|問題?) ?\d*[ \t]*[:：]"
_A = r"(?:A|Answer|答案?|回答) ?\d*[ \t]*[:：]"
_QUESTION_LINE = re.compile(rf"^[ \t]*(?:\d+[.、)] ?)?(\*\*)?{_Q}(?:\*\*)?(.*)", re.MULTILINE | re.IGNORECASE)
_ANSWER_LABEL = re.compile(rf"(?:^|(?<=[?？]))[ \t]*(?:\*\*{_A}\*\*|{_A})[ \t]*", re.MULTILINE | re.IGNORECASE)
_DECORATION = re.compile(rf"^(?:{_Q}|Q\d+[.、]|\d{{1,3}}(?:[、)）]|\.(?!\d)))\s*|\{{#[\w-]+\}}$")
_SUMMARY = re.compile(r"^[ \t]*(?:<details[^<>]*>\s*)?<summary>(.{1,1000}?)</summary>", re.MULTILINE)
_MAY_START = re.compile(rf"^ {{0,3}}(?:#|\*\*|==|--|<details|<summary|\d*.? ?{_Q})", re.MULTILINE | re.IGNORECASE)
_BOLD_QUESTION = re.compile(r"\*\*[^*\n]+[?？]\*\*")
# One line with no sign of Markdown, which needs no parser.
_PLAIN = re.compile(r"[^\W\d_][^\n<&*_`~\[\\]*")
_BOLD_LEVEL = 7  # below every real heading


@dataclass(frozen=True, slots=True)
class _Heading:
    text: str
    level: int
    start: int  # lines, from 0
    end: int

    @property
    def asks(self) -> bool:
        return "?" in self.text or "？" in self.text


def has_question_lines(text: str) -> bool:
    text = unix_lines(text)
    return _QUESTION_LINE.search(text) is not None and _ANSWER_LABEL.search(text) is not None


def read_question_lines(text: str, out: Collector) -> None:
    text, line, position = unix_lines(text), 1, 0
    questions = list(_QUESTION_LINE.finditer(text))
    check_rows(len(questions))
    for asked, following in zip_longest(questions, questions[1:]):
        line, position = line + text.count("\n", position, asked.start()), asked.start()
        body = text[asked.start(2) : following.start() if following else None]
        # With no A: label, the answer starts on the next line.
        label = _ANSWER_LABEL.search(body)
        question, typed = (body[: label.start()], body[label.end() :]) if label else body.partition("\n")[::2]
        question = " ".join(question.split())
        answer = read_answer(re.sub(r"\n#+ .*\Z", "", typed.rstrip()), Place(line, "line"))  # less the next category
        _add(out, question.removesuffix("**") if asked[1] else question, answer, Place(line, "line"))


def read_markdown(text: str, out: Collector) -> None:
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), unix_lines(text), count=1)
    _refuse_early(text)
    lines = _SUMMARY.sub(lambda found: "\n" * found[0].count("\n") + f"###### {found[1]}", text).split("\n")
    references: dict[str, Any] = {}
    headings = _headings(lines, references)
    if has_question_lines(text) and not any(heading.asks and heading.level < _BOLD_LEVEL for heading in headings):
        read_question_lines(text, out)
        return
    for heading, end in _sections(headings, lines):
        place = Place(heading.start + 1, "line")
        body = "\n".join(line for line in lines[heading.end : end] if line.strip() != "</details>").strip("\n")
        if len(body) > MAX_MARKED_UP:
            raise FileError("answer_too_long", place, limit=MAX_ANSWER)
        if label := _ANSWER_LABEL.match(body):
            body = body[label.end() :]
        _add(out, heading.text, _rendered(body, references), place)


def _refuse_early(text: str) -> None:
    """The parser is slow, so the limits are first tried on whatever could start a question."""
    check_rows(text.count("\n#"))
    starts = (found.start() for found in _MAY_START.finditer(text))
    for start, end in pairwise([0, *starts, len(text)]):
        if end - start > MAX_MARKED_UP:
            raise FileError("answer_too_long", Place(text.count("\n", 0, start) + 1, "line"), limit=MAX_ANSWER)


def _add(out: Collector, question: str, answer: Formatted, place: Place) -> None:
    out.add(Row(Entry(tidy([question])[0], answer.text, markup=Markup(answer.spans)), place), answer.losses)


def _rendered(source: str, references: dict[str, Any]) -> Formatted:
    if _PLAIN.fullmatch(source):
        return Formatted(source.strip())
    return from_html(markdown().render(source, references), is_page=True)


def _headings(lines: Sequence[str], references: dict[str, Any]) -> list[_Heading]:
    """Those at the top level: not inside code, a list or a quotation. Bold lines serve where no heading asks."""
    parser, tokens = markdown(), list[Any]()
    parser.block.parse("\n".join(lines), parser, references, tokens)
    found, bold = [], []
    for token, content in pairwise(tokens):
        if token.level == 0 and token.type == "heading_open":
            found.append(_heading(content.content, int(token.tag[1]), token.map[0], token.map[1], references))
        elif token.level == 0 and token.type == "paragraph_open":
            start = token.map[0]
            if _BOLD_QUESTION.fullmatch(lines[start].strip()):
                bold.append(_heading(lines[start], _BOLD_LEVEL, start, start + 1, references))
    return found if any(heading.asks for heading in found) else sorted(found + bold, key=lambda heading: heading.start)


def _heading(source: str, level: int, start: int, end: int, references: dict[str, Any]) -> _Heading:
    check_sizes(Place(start + 1, "line"), (source,), "")
    if not _PLAIN.fullmatch(source):
        source = from_html(markdown().renderInline(source, references), is_page=True).text
    return _Heading(_DECORATION.sub("", source).strip(), level, start, end)


def _sections(headings: Sequence[_Heading], lines: Sequence[str]) -> list[tuple[_Heading, int]]:
    """Each question with the line where its answer ends.

    Questions stand at the level where most headings ask, or failing that have text. A heading above that level is a
    title or a category, and one below it is part of an answer.
    """
    ends = [*(heading.start for heading in headings[1:]), len(lines)]
    with_text = [
        heading for heading, end in zip(headings, ends, strict=False) if "".join(lines[heading.end : end]).strip()
    ]
    levels = Counter(heading.level for heading in [heading for heading in headings if heading.asks] or with_text)
    level = max(levels, key=lambda level: (levels[level], level), default=1)
    sections: list[tuple[_Heading, int]] = []
    current = None
    for at, (heading, end) in enumerate(zip(headings, ends, strict=False)):
        if current and heading.level > max(current.level, level) and (current.asks or not heading.asks):
            sections[-1] = (current, end)
            continue
        has_children = at + 1 < len(headings) and headings[at + 1].level > heading.level
        has_text = bool("".join(lines[heading.end : end]).strip())
        is_title = at == 0 and heading.level == 1 and (len(headings) == 1 or level > 1)
        is_category = has_children and (heading.level < level or (headings[at + 1].asks and not heading.asks))
        if (heading.asks and (has_text or not is_category)) or not (is_title or is_category):
            sections.append((current := heading, end))
        else:
            current = None
    return sections
