"""Markdown and plain text to HTML, with each block's line in `data-line`."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from lxml.html import defs
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin

from askonce.files.documents.dialects import CLOSE, OPEN, plain_markdown
from askonce.files.formatting import new_parser, unix_lines

_FRONT_MATTER = re.compile(
    r"\A\s*(?:---[ \t]*\n(?=[\w#-]+:|#|---).*?^---|\+\+\+[ \t]*\n.*?^\+\+\+)[ \t]*$", re.DOTALL | re.MULTILINE
)
_TITLE = re.compile(r"""^title ?[:=] *(["']?)(.+)\1 *$""", re.MULTILINE)
_BOX = re.compile(f"{OPEN}([^{OPEN}]*){OPEN}")
_STARTS_BLOCK = re.compile(rf"#{{1,6}} |```|~~~|[-*+] |\d+\. |> |\||[{OPEN}{CLOSE}]|$")
_VERBATIM = re.compile(r"<(?:pre|script|style|textarea|code)\b|<!--", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*+)[^<>]*>")
_MAY_STAY_OPEN = frozenset({"br", "hr", "img", "embed", "wbr", "source", "p", "li", "dt", "dd", "tr", "td", "th"})
_WRAPPED_LINE = re.compile(r"[ -~]{55,80}[^.?!:]")
_SENTENCE = re.compile(r"\A[^?？]*[.。]\Z|\n.*[^?？*]\Z|\A\W*[A答]\W*[:：]")
_INTERRUPTS: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def markdown_to_html(text: str) -> str:
    text, title = unix_lines(text), ""
    if front := _FRONT_MATTER.match(text):
        named = _TITLE.search(front[0])
        text, title = "\n" * front[0].count("\n") + text[front.end() :], named[2] if named else ""
    text = plain_markdown(text)
    # People indent what stands inside a component or a fold, and do not mean code by that.
    has_boxes = re.search(rf"^ +{OPEN}|(?:{OPEN}|</summary>)\s*\n {{4}}", text, re.MULTILINE) is not None
    body = _rendered(_page_parser(indented_code=not has_boxes), text)
    return body if not title or "<h1" in body else f"<h1>{escape(title)}</h1>{body}"


def text_to_html(text: str) -> str:
    """Plain text keeps its line ends, and may be indented."""
    return _rendered(_text_parser(), re.sub(r"(?m)^[ \t\u3000]+(?=Q|A|问|答)", "", unix_lines(text)))


def _rendered(parser: MarkdownIt, text: str) -> str:
    tags = {(tag[1], tag[2].lower()) for tag in _TAG.finditer(text)}
    paired = {name for slash, name in tags if slash and ("", name) in tags} - {"html", "head", "body", "title"}
    tokens = parser.parse(text, {"paired": paired})
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.markup == "-" and _SENTENCE.search(tokens[at + 1].content):
            token.tag = tokens[at + 2].tag = "p"  # The line under it was meant as a rule.
        if token.nesting == 1 and token.map:
            token.attrs["data-line"] = token.map[0] + 1
        if token.type.startswith("admonition_title"):
            token.tag = "summary"
        elif token.type.startswith("admonition"):
            token.tag = "details"
        if token.children and parser.options["breaks"]:
            _unwrap(token.content.split("\n"), token.children)
    html = parser.renderer.render(tokens, parser.options, {"paired": paired})
    boxed = _BOX.sub(lambda box: f"<details><summary>{box[1]}</summary>", html)
    return boxed.replace(CLOSE, "</details>").replace(OPEN, "")


def _unwrap(lines: list[str], tokens: list[Token]) -> None:
    """In plain text, a full line that stops in the middle of a sentence goes on in the next."""
    breaks = [token for token in tokens if token.type in ("softbreak", "hardbreak")]
    for line, token in zip(lines, breaks, strict=False):
        if _WRAPPED_LINE.fullmatch(line.strip()):
            token.type, token.content = "text", "\n"


@cache
def _page_parser(*, indented_code: bool) -> MarkdownIt:
    parser = new_parser(is_page=True).use(admon_plugin).use(deflist_plugin)
    parser.block.ruler.at("html_block", _html_block, _INTERRUPTS)
    parser.block.ruler.before("table", "box", _box_line, _INTERRUPTS)
    parser.add_render_rule("html_inline", _inline_tag)
    return parser if indented_code else parser.disable("code")


@cache
def _text_parser() -> MarkdownIt:
    parser = new_parser(is_page=False).disable(["code", "html_block", "reference"])
    parser.add_render_rule("html_inline", _inline_tag)
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _box_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes a box stands in no paragraph, which would close the box again."""
    if not state.src.startswith((OPEN, CLOSE), state.bMarks[start] + state.tShift[start]):
        return False
    if not silent:
        _push_inline(state, _line(state, start), start)
        state.line = start + 1
    return True


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's rule, except that Markdown is read within the block, and even without an empty line before it."""
    if not state.src.startswith("<", state.bMarks[start] + state.tShift[start]):
        return False
    line = _line(state, start)
    tag = _TAG.match(line)
    if tag and tag[2].lower() not in defs.tags and tag[2].lower() not in state.env["paired"]:
        return False  # <your name>
    if silent or _VERBATIM.match(line):
        return html_block(state, start, end, silent)
    stop = next((at for at in range(start + 1, end) if _STARTS_BLOCK.match(_line(state, at))), end)
    if _VERBATIM.search(state.src, state.bMarks[start], state.eMarks[stop - 1]):
        return html_block(state, start, end, silent)
    if not html_block(state, start, stop, silent):
        return False
    _push_inline(state, state.tokens.pop().content, start)
    return True


def _push_inline(state: StateBlock, content: str, line: int) -> None:
    state.push("html_block", "", 0).content = f'<wbr data-line="{line + 1}">'
    token = state.push("inline", "", 0)
    token.content, token.children = content, []


def _inline_tag(_renderer: object, tokens: Sequence[Token], at: int, _options: object, env: dict[str, Any]) -> str:
    """A tag that is never closed, such as <your name> or </body>, is text."""
    source = tokens[at].content
    tag = _TAG.match(source)
    if not tag or source.endswith("/>"):
        return source
    name = tag[2].lower()
    is_element = name in _MAY_STAY_OPEN or name in env["paired"] or (name in ("a", "div", "font") and "=" in source)
    return source if is_element else escape(source)
