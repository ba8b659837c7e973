"""Reads the HTML or Markdown in an answer, and leaves alone what only looks like it."""

import re
from functools import cache
from typing import TYPE_CHECKING

from askonce.entry import MAX_ANSWER
from askonce.files.html_text import Formatted, from_html
from askonce.files.limits import MAX_MARKED_UP
from askonce.files.problems import FileError
from askonce.files.report import Place

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

_ANY_SIGN = re.compile(r"[<&*_`~#\]]")
_PAGE = re.compile(r"<(?:p|div|ul|ol|table|h[1-6]|html|body|section)(?:\s[^<>]*)?>", re.IGNORECASE)
_HTML = re.compile(r"</\w|<(?:br|hr|img)\b|&(?:[a-z]{2,8}|#\d+|#x[\da-f]+);", re.IGNORECASE)
_BLOCKS = re.compile(r"^(?: {0,3}```[^`\n]*\n|#{2,6} +\S.*\n|# +\S.*\n\n|\* +\S.*\n+\* +\S|\* {3}\S)", re.MULTILINE)
_INLINE = re.compile(r"\*[^*]+\*|\b_[^\n]{1,200}?_\b|`[^`]+`|~~|\]\(|<https?://")
_ESCAPE = re.compile(r"(?<![\w:])\\[*_\[`]|[a-z]\\_")
_NOT_EMPHASIS = re.compile(r"__[a-z]+__|\*\d+(?:\*\d+)*#")


def read_answer(typed: str, place: Place) -> Formatted:
    text = unix_lines(typed).replace("\0", "").strip()
    if len(text) > MAX_MARKED_UP:
        raise FileError("answer_too_long", place, limit=MAX_ANSWER)
    if not _ANY_SIGN.search(text):
        return Formatted(text)
    if _PAGE.match(text):
        return from_html(text, is_page=True)
    has_escapes = _ESCAPE.search(text) is not None  # Most backslashes belong to Windows paths.
    if _BLOCKS.search(text):
        return from_html(markdown(escapes=has_escapes, indented_code=False).render(text), is_page=True)
    if _INLINE.search(text):
        read = from_html(markdown(escapes=has_escapes, keeps_spacing=True).renderInline(text), is_page=False)
        return (
            read
            if read.spans or read.losses or "](" in text or "<http" in text or _HTML.search(text)
            else Formatted(text)
        )
    return from_html(text, is_page=False) if _HTML.search(text) else Formatted(text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def markdown(*, escapes: bool = True, indented_code: bool = True, keeps_spacing: bool = False) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["strikethrough", "table"])
    parser.inline.ruler.at("emphasis", _emphasis)
    rules = {"escape": escapes, "code": indented_code, "newline": not keeps_spacing}
    return parser.disable([rule for rule, is_on in rules.items() if not is_on])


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
