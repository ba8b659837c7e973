"""Cuts a tree into blocks: the stretches of text that a reader of the page sees as one line or paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from askonce.files.html_text import BREAKS, one_line
from askonce.files.labels import ANSWER_LABEL, QUESTION_LABEL

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BOXES = frozenset({*BREAKS, "td", "th", "thead", "tbody"})
_UNCUT = frozenset({*HEADINGS, "summary", "dt", "pre"})
_NESTING = ("li", "dd", "details", "blockquote")
# Text is cut wherever a block might end: after a line of the source, and after a question mark.
_PIECE_END = re.compile(r"(?<=\n)|(?<=？)|(?<=\?)(?=\s|[^\x00-\x7f]|A[:：])")
_LETTER = re.compile(r"[^\W\d_]")
_ASKS = ("?", "？")

Event = tuple[Literal["start", "end"], HtmlElement] | tuple[Literal["text"], str]


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds the blocks from `first` up to `end`."""

    element: HtmlElement
    parent: "Box | None"
    first: int
    end: int = 0
    depth: int = 0  # how many list items, definitions, folds and quotations it is or lies in


@dataclass(slots=True, eq=False)
class Block:
    index: int
    text: str  # empty for a picture
    box: Box
    start: int  # its events
    end: int
    line: int  # in the source, or 0
    is_bold: bool
    is_link: bool  # all its words are
    is_italic: bool = False
    runs_on: bool = False  # the next block goes on in the same line


@dataclass(slots=True)
class Page:
    """A stretch of `events` can be rendered by itself: an end without its start does no harm."""

    events: list[Event] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    boxes: dict[HtmlElement, Box] = field(default_factory=dict)


class _Run(NamedTuple):
    text: str
    end: int  # the event after it
    line: int
    is_bold: bool
    is_link: bool
    is_neutral: bool  # code, a number, a sign or a label: it does not stop a line from being bold
    is_italic: bool = False


def page_of(root: HtmlElement) -> Page:
    return _Cutter().cut(root)


class _Cutter:
    def __init__(self) -> None:
        self._page = Page()
        self._open: list[Box] = []
        self._uncut: HtmlElement | None = None
        self._runs: list[_Run] = []
        self._start = self._line = 0
        self._has_picture = False
        self._inside = dict.fromkeys(("b", "strong", "i", "em", "a", "code"), 0)

    def cut(self, root: HtmlElement) -> Page:
        for action, element in etree.iterwalk(root, events=("start", "end")):
            if action == "start":
                self._enter(element)
            else:
                self._leave(element)
            if text := element.text if action == "start" else element is not root and element.tail:
                self._add_text(text)
        return self._page

    def _enter(self, element: HtmlElement) -> None:
        page, tag = self._page, str(element.tag)
        is_box = not self._open or (tag in BOXES and self._uncut is None)
        if is_box or (tag == "br" and self._uncut is None):
            self._flush()
            self._start += 1
        page.events.append(("start", element))
        if (line := element.get("data-line", "")).isdecimal():
            self._line = int(line[:9])
        if is_box:
            parent = self._open[-1] if self._open else None
            depth = (parent.depth if parent else 0) + (tag in _NESTING)
            page.boxes[element] = Box(element, parent, len(page.blocks), depth=depth)
            self._open.append(page.boxes[element])
            self._uncut = element if tag in _UNCUT else None
        elif tag in self._inside:
            self._inside[tag] += tag != "a" or "href" in element.attrib
        elif tag in ("img", "embed"):
            self._has_picture = True
        elif tag == "br" and self._uncut is not None:
            self._runs.append(_Run(" ", len(page.events), self._line, False, False, True))

    def _leave(self, element: HtmlElement) -> None:
        tag = str(element.tag)
        if self._open[-1].element is element:
            self._flush()
            self._open.pop().end = len(self._page.blocks)
            self._uncut = None
        elif tag in self._inside:
            self._inside[tag] -= tag != "a" or "href" in element.attrib
        elif tag in BOXES:
            self._runs.append(_Run(" ", len(self._page.events), self._line, False, False, True))
        self._page.events.append(("end", element))

    def _add_text(self, text: str) -> None:
        events, inside = self._page.events, self._inside
        is_bold = bool(inside["b"] or inside["strong"])
        is_link, is_italic = bool(inside["a"]), bool(inside["i"] or inside["em"])
        for piece in filter(None, _PIECE_END.split(text)) if self._uncut is None else (text,):
            events.append(("text", piece))
            if self._runs or not piece.isspace():
                is_neutral = bool(inside["code"] or not _LETTER.search(piece) or QUESTION_LABEL.fullmatch(piece))
                self._runs.append(_Run(piece, len(events), self._line, is_bold, is_link, is_neutral, is_italic))
            if self._line and piece.endswith("\n"):
                self._line += 1

    def _flush(self) -> None:
        blocks, start = self._page.blocks, self._start
        if self._runs:
            box, count = self._open[-1], len(blocks)
            parts = [[self._runs]] if self._uncut is not None else [_halves(line, box) for line in _lines(self._runs)]
            for halves in parts:
                for runs in halves:
                    if text := one_line("".join(run.text for run in runs)):
                        end = runs[-1].end
                        block = Block(len(blocks), text, box, start, end, runs[0].line, _is_bold(runs), _is_link(runs))
                        block.is_italic = runs[0].is_italic and all(run.is_italic or run.is_neutral for run in runs)
                        block.runs_on = runs is not halves[-1]
                        blocks.append(block)
                        start = end
            self._has_picture &= len(blocks) == count
        if self._has_picture:
            blocks.append(
                Block(len(blocks), "", self._open[-1], start, len(self._page.events), self._line, False, False)
            )
        self._runs, self._has_picture, self._start = [], False, len(self._page.events)


def _is_bold(runs: list[_Run]) -> bool:
    worded = [run for run in runs if not run.is_neutral]
    return all(run.is_bold for run in worded) if worded else runs[0].is_bold


def _is_link(runs: list[_Run]) -> bool:
    return any(run.is_link for run in runs) and all(run.is_link or run.is_neutral for run in runs)


def _text(runs: list[_Run]) -> str:
    return "".join(run.text for run in runs).strip()


def _lines(runs: list[_Run]) -> Iterator[list[_Run]]:
    """A paragraph's lines in the source, joined again wherever they are merely wrapped."""
    if len(runs) == 1:
        yield runs
        return
    joined: list[_Run] = []
    was_bold = was_question = False
    for number, line in enumerate(_source_lines(runs)):
        text, is_bold = _text(line), _is_bold(line)
        if not text:
            joined += line
            continue
        is_labelled = QUESTION_LABEL.match(text) or ANSWER_LABEL.match(text)
        follows_title = ((was_bold and not is_bold) or was_question) and not text[0].islower()
        if joined and (is_labelled or follows_title or (is_bold and not was_bold and text.endswith(_ASKS))):
            yield joined
            joined = []
        was_bold = is_bold and (was_bold or not joined) and not QUESTION_LABEL.fullmatch(text)
        was_question = text.endswith(_ASKS) and not is_bold and (not joined or number < 3)
        joined += line
    yield joined


def _source_lines(runs: list[_Run]) -> Iterator[list[_Run]]:
    """An answer's label starts a line even where it follows the question mark directly."""
    line: list[_Run] = []
    has_asked = False
    for run in runs:
        if line and has_asked and ANSWER_LABEL.match(run.text):
            yield line
            line = []
        line.append(run)
        has_asked = run.text.rstrip().endswith(_ASKS) or (has_asked and run.text.isspace())
        if run.text.endswith("\n"):
            yield line
            line = []
    if line:
        yield line


def _halves(line: list[_Run], box: Box) -> list[list[_Run]]:
    """Parts a line that may hold both a question and its answer: after bold words, or in a list of such lines."""
    plain = next((at for at, run in enumerate(line) if not run.is_bold and not run.is_neutral), 0)
    cut = max((at + 1 for at in range(plain) if line[at].is_bold or line[at].text.strip() in _ASKS), default=0)
    if cut and _is_bold(line[:cut]):
        lead, rest = _text(line[:cut]), _text(line[cut:])
        is_set_off = lead.endswith(tuple("?？.。!！:：")) or rest.startswith(tuple(":：—–-"))
        label = QUESTION_LABEL.match(whole := _text(line))
        if is_set_off and not (label and label.end() >= len(lead)) and not ANSWER_LABEL.match(whole):
            return [line[:cut], line[cut:]]
    item = box.element.getparent() if box.element.tag == "p" else box.element
    if len(line) > 1 and item is not None and item.tag == "li" and _is_in_list_of_lines(item):
        cut = max((at + 1 for at, run in enumerate(line) if run.text.rstrip().endswith(_ASKS)), default=0)
        if cut and not line[cut - 1].is_link and any(not run.is_neutral for run in line[cut:]):
            return [line[:cut], line[cut:]]
    return [line]


def _is_in_list_of_lines(item: HtmlElement) -> bool:
    if item.getnext() is None and item.getprevious() is None:
        return False
    inner = item.iterdescendants(*BOXES, "br")
    first = next(inner, None)
    return first is None or (first.tag == "p" and next(inner, None) is None)
