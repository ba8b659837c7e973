"""Reads the HTML or Markdown in an answer, and leaves alone what only looks like it."""

import re
from functools import cache, partial
from typing import TYPE_CHECKING

from askonce.entry import MAX_ANSWER
from askonce.files.html_text import Formatted, from_html
from askonce.files.labels import without_label
from askonce.files.limits import MAX_MARKED_UP
from askonce.files.problems import FileError
from askonce.files.report import Place
from askonce.files.surroundings import Surroundings

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

_ANY_SIGN = re.compile(r"[<&*_`~#\]]")
_PAGE = re.compile(r"<(?:p|div|ul|ol|table|h[1-6]|html|body|section)(?:\s[^<>]*)?>", re.IGNORECASE)
_HTML = re.compile(r"</\w|<(?:br|hr|img)\b|&(?:[a-z]{2,8}|#\d+|#x[\da-f]+);", re.IGNORECASE)
_BLOCKS = re.compile(r"^(?: {0,3}```[^`\n]*\n|#{2,6} +\S.*\n|# +\S.*\n\n|\* +\S.*\n+\* +\S|\* {3}\S)", re.MULTILINE)
_INLINE = re.compile(r"\*[^*]+\*|\b_[^\n]{1,200}?_\b|`[^`]+`|~~|\]\(|<https?://")
_SIGNS = tuple("*_[]`")
_WORD_END = re.compile(r"\s")
_BARE_BACKSLASH = re.compile(r"(?<!\\)\\[^\W_]")  # It escapes nothing, so its writer was not escaping.
_DRIVE = re.compile(r"\b[A-Za-z]:\\|[%~.]\\|^\\\\")
_NOT_EMPHASIS = re.compile(r"__[a-z]+__|\*\d+(?:\*\d+)*#")


def read_answer(typed: str, place: Place, surroundings: Surroundings | None = None) -> Formatted:
    text = unix_lines(typed).replace("\0", "").strip()
    if len(text) > MAX_MARKED_UP:
        raise FileError("answer_too_long", place, limit=MAX_ANSWER)
    if not _ANY_SIGN.search(text):
        return Formatted(text)
    if _PAGE.match(text):
        return from_html(text, surroundings, is_page=True)
    if _BLOCKS.search(text):
        return from_html(_cell_parser(keeps_spacing=False).render(text), surroundings, is_page=True)
    if _INLINE.search(text):
        read = from_html(_cell_parser(keeps_spacing=True).renderInline(text), surroundings, is_page=False)
        is_marked_up = read.spans or read.losses or "](" in text or "<http" in text or _HTML.search(text)
        return read if is_marked_up else Formatted(text)
    return from_html(text, surroundings, is_page=False) if _HTML.search(text) else Formatted(text)


def read_question(typed: str) -> str:
    """Without its tags and its label. A question has no formatting."""
    if len(typed) <= MAX_MARKED_UP and _HTML.search(typed):
        typed = from_html(typed, is_page=_PAGE.match(typed) is not None).text
    return (without_label(typed) or typed).replace("\0", "").replace("\xa0", " ")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def new_parser(*, is_page: bool) -> "MarkdownIt":
    """Outside a page, each line end is kept, and a backslash escapes only the signs of formatting."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"breaks": not is_page}).enable(["strikethrough", "table"])
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.at("escape", partial(_escape, is_page=is_page))
    return parser


@cache
def _cell_parser(*, keeps_spacing: bool) -> "MarkdownIt":
    return new_parser(is_page=False).disable(["code", "newline"] if keeps_spacing else ["code"])


def _escape(state: "StateInline", silent: bool, *, is_page: bool) -> bool:
    """CommonMark's rule, except within a Windows path."""
    from markdown_it.rules_inline import escape

    source, at = state.src, state.pos
    if source[at] != "\\":
        return False
    word = _WORD_END.split(source[max(0, at - 100) : at])[-1] + _WORD_END.split(source[at : at + 100])[0]
    if is_page:
        is_typed = _BARE_BACKSLASH.search(word) is not None and source[at + 1 : at + 2] != "\n"
    else:
        is_typed = bool(_BARE_BACKSLASH.search(word) or _DRIVE.search(word)) or source[at + 1 : at + 2] not in _SIGNS
    if not is_typed:
        return escape(state, silent)
    kept = 2 if source[at + 1 : at + 2] in ("_", "\\") else 1
    if not silent:
        state.pending += source[at : at + kept]
    state.pos += kept
    return True


def _emphasis(state: "StateInline", silent: bool) -> bool:
    """CommonMark's rule, less 2*3*4, *.txt, *123*1# and __init__, and plus **注意：**请."""
    from markdown_it.rules_inline import emphasis

    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    is_single = state.pos - start == 1
    never_opens = (
        before in "/\\=#"
        or (before.isalnum() if is_single else before.isdigit())
        or (is_single and after in "./#")
        or state.pos - start > 3
        or _NOT_EMPHASIS.match(state.src, start) is not None
    )
    for mark in state.delimiters[known:]:
        if state.src[start : state.pos] == "**":
            mark.open = mark.open or (not before.isascii() and not after.isspace())
            mark.close = mark.close or (not before.isspace() and not (before + after).isascii())
        mark.open = mark.open and not never_opens
        mark.close = mark.close and not (is_single and after.isdigit())
    return True
