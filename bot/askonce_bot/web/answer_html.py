"""An answer's text and spans as HTML. The text is escaped, and only the elements named here are made."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from askonce.entry import Span
from askonce.files.spans import is_link, units
from askonce_bot.web.tags import pieces

_ELEMENTS = {
    "bold": "strong",
    "italic": "em",
    "underline": "u",
    "strikethrough": "s",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "expandable_blockquote": "blockquote",
    "text_link": "a",
    "spoiler": "span",
    "placeholder": "var",
}
_BLOCKS = ("pre", "blockquote")
_ADDRESS = re.compile(r"https?://[\w.~:/?#@!$&*+,;=%-]*[\w/]", re.ASCII)
_DEEPEST = 20  # spans around one piece of text; further ones are not shown


def answer_html(text: str, spans: Sequence[Span], placeholder: str | None = None) -> Markup:
    """`placeholder` takes the place of the asker's name and the like."""
    shown = [span for span in spans if span.type in _ELEMENTS and (span.type != "text_link" or is_safe_link(span.url))]
    parts: list[str] = []
    opened: list[Span] = []
    for ending, starting, piece in pieces(text, [*shown, *_bare_links(text)]):
        # Spans may overlap and elements may not, so those inside one that ends are closed and opened again.
        reopened: list[Span] = []
        while any(span in ending for span in opened):
            span = opened.pop()
            parts.append(f"</{_ELEMENTS[span.type]}>")
            if span not in ending:
                reopened.insert(0, span)
        for span in (*reopened, *starting):
            in_link = span.type == "text_link" and any(outer.type in ("text_link", "code", "pre") for outer in opened)
            if len(opened) < _DEEPEST and not in_link:
                parts.append(_start_tag(span))
                opened.append(span)
        if placeholder is not None and any(span.type == "placeholder" for span in opened):
            piece = placeholder
        ends_block = any(_ELEMENTS[span.type] in _BLOCKS for span in ending)
        parts.append(escape(piece.removeprefix("\n") if ends_block else piece))
    return Markup("".join(parts))


def is_safe_link(url: str | None) -> bool:
    """A link to a Telegram user would tell a member's id, and leads nowhere in a browser."""
    return url is not None and is_link(url) and not url.lower().startswith("tg://user")


def _start_tag(span: Span) -> str:
    if span.type == "text_link":
        return f'<a href="{escape(span.url)}" rel="noopener noreferrer nofollow">'
    return '<span class="spoiler" tabindex="0">' if span.type == "spoiler" else f"<{_ELEMENTS[span.type]}>"


def _bare_links(text: str) -> Iterator[Span]:
    """Telegram makes links of these by itself."""
    offset, position = 0, 0
    for found in _ADDRESS.finditer(text):
        offset, position = offset + units(text[position : found.start()]), found.start()
        yield Span("text_link", offset, len(found[0]), found[0])
