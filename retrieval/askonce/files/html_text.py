"""HTML to text with Telegram's formatting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html.parser import HTMLParser

from askonce.entry import PLAIN, Markup, Media, Span
from askonce.files.report import Reason
from askonce.files.spans import is_link, units
from askonce.files.surroundings import Surroundings

_STYLES = {
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6", "th", "dt", "summary"), "bold"),
    **dict.fromkeys(("i", "em", "cite"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), "code"),
    "tg-spoiler": "spoiler",
    "pre": "pre",
    "blockquote": "blockquote",
}
# The line ends around each block.
BREAKS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table", "blockquote", "hr"), 2),
    **dict.fromkeys(("div", "li", "tr", "dt", "dd", "pre", "section", "article", "details", "summary"), 1),
    **dict.fromkeys(("center", "figure", "figcaption", "caption", "html", "body"), 1),
    **dict.fromkeys(("main", "header", "footer", "nav", "aside", "address", "form", "fieldset"), 1),
}
_VOID = {"br", "hr", "img", "wbr", "col", "embed"}
_UNSTYLED = {"a", "span", "font", "sub", "sup", "small", "big", "mark", "abbr", "tg-emoji", "o:p"}
_KNOWN = {*_STYLES, *BREAKS, *_VOID, *_UNSTYLED, "td", "thead", "tbody", "tfoot", "colgroup"}
_OF_WHOLE_PAGES = {"html", "body", "main", "header", "footer", "nav", "aside", "address", "form", "fieldset"}
_RAISED = {"sup": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")}

_MARKUP = re.compile(r"</?([a-zA-Z][\w:-]*)(?:\s[^<>]*)?/?>|<|&(?!#?\w+;)")
_CLOSING = re.compile(r"</([\w:-]+)\s*>")
_OPENING = re.compile(r"<([\w:-]+)[\s/>]")
# A tag that stands in a sentence as a word does, or a picture with no source, is being talked about.
_MENTIONED = re.compile(r"(?:(?<=[^\W\d] )|^)<[bh]r ?/?>(?= [a-z\u3400-\u9fff]|[.,]|$)|<(?:img|embed|col|wbr)>")
_WIDE = r"[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]"
_WRAPPED = re.compile(rf"(?<={_WIDE})[ \t]*\n\s*(?={_WIDE})")  # Chinese has no space where a line was wrapped.
_LANGUAGE = re.compile(r"\blanguage-([\w+#-]+)")
_ALBUM = 10  # Telegram's limit
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n]+")
_DEEPEST = 100  # open tags; further ones are ignored


@dataclass(frozen=True, slots=True)
class Formatted:
    text: str
    spans: tuple[Span, ...] = ()
    losses: tuple[Reason, ...] = ()
    pictures: tuple[Media, ...] = ()
    has_relative_links: bool = False  # They have kept only their words.

    @property
    def markup(self) -> Markup:
        if not self.spans and not self.pictures:
            return PLAIN
        return Markup(self.spans, self.pictures[0] if self.pictures else None, album=self.pictures[1:])


def fits(album: Sequence[Media], picture: Media) -> bool:
    """Whether Telegram could send it with the others. An animation goes alone."""
    return not album or (len(album) < _ALBUM and picture.type == album[0].type == "photo")


def one_line(text: str) -> str:
    if not text.isascii():
        text = _WRAPPED.sub("", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def from_html(html: str, surroundings: Surroundings | None = None, *, is_page: bool) -> Formatted:
    """In a page, only tags break lines. Otherwise the text is a message with some tags, and its spacing stays."""
    if is_page:
        html = _UNSEEN.sub("", html)
    lower = html.lower()
    paired = set(_CLOSING.findall(lower)).intersection(_OPENING.findall(lower))
    tags = _KNOWN & (
        _VOID | paired | (BREAKS.keys() - _OF_WHOLE_PAGES) if is_page else (_VOID | paired) - _OF_WHOLE_PAGES
    )
    if not is_page and lower.count("<br") < 2:
        html = _MENTIONED.sub(lambda tag: f"&lt;{tag[0][1:]}", html)

    def as_typed(match: re.Match[str]) -> str:
        # `a < b`, `<your name>` and `?a=1&copy=2` are text.
        return match[0] if (match[1] or "").lower() in tags else ("&amp;" if match[0] == "&" else "&lt;" + match[0][1:])

    reader = Renderer(surroundings or Surroundings(), is_page=is_page)
    reader.feed(_MARKUP.sub(as_typed, html))
    return reader.result()


@dataclass(slots=True)
class _Open:
    tag: str
    attributes: dict[str, str | None]
    start: int | None = None  # in UTF-16 units; unknown until some text arrives
    part: int = 0
    items: int = 0


class Renderer(HTMLParser):
    """Takes HTML through `feed`, or a tree's tags and text through the three handlers."""

    def __init__(self, surroundings: Surroundings, *, is_page: bool) -> None:
        super().__init__()
        self._surroundings = surroundings
        self._pictures: list[Media] = []
        self._has_relative_links = False
        self._is_page = is_page
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""  # Spacing and the bullet wait for text, so that no answer or span ends with them.
        self._bullet = ""
        self._after_break = False
        self._open: list[_Open] = []
        self._spans: list[Span] = []
        self._losses: list[Reason] = []

    def result(self) -> Formatted:
        self.close()
        while self._open:
            self._end(self._open.pop())
        spans = sorted(dict.fromkeys(self._spans), key=lambda span: (span.offset, -span.length))
        return Formatted(
            "".join(self._parts), tuple(spans), tuple(self._losses), tuple(self._pictures), self._has_relative_links
        )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag in ("li", "p") and self._open and self._open[-1].tag == tag:
            self.handle_endtag(tag)
        self._separate(tag)
        if tag == "br":
            self._gap, self._after_break = self._gap.rstrip(" ") + "\n", True
        elif tag in ("img", "embed"):
            self._image(tag, attributes)
        elif tag == "li":
            self._bullet = self._next_bullet()
        elif tag in ("td", "th"):
            self._gap = self._gap if "\n" in self._gap else self._gap.rstrip() + " | "
        elif tag == "code" and self._open and self._open[-1].tag == "pre":
            self._open[-1].attributes |= attributes  # It names the language.
        if tag not in _VOID and len(self._open) < _DEEPEST:
            self._open.append(_Open(tag, attributes))

    def handle_endtag(self, tag: str) -> None:
        while self._inside(tag):
            self._end(closed := self._open.pop())
            if closed.tag == tag:
                break
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if self._after_break:
            data, self._after_break = data.removeprefix("\n"), False
        collapses = self._is_page and not self._inside("pre")
        if collapses:
            data = _SPACE.sub(" ", data if data.isascii() else _WRAPPED.sub("", data).replace("\xa0", " "))
            if self._gap:
                data = data.lstrip()
        if self._open and self._open[-1].tag in _RAISED:
            data = data.translate(_RAISED[self._open[-1].tag])
        words = data.strip()
        if words:
            self._gap += data[: len(data) - len(data.lstrip())]
            self._write(words)
        self._gap += data[len(data.rstrip()) :]

    def _write(self, words: str) -> None:
        lead = (self._gap if self._parts else "") + self._bullet
        self._gap = self._bullet = ""
        for opened in self._open:
            if opened.start is None:
                opened.start, opened.part = self._length + units(lead), len(self._parts) + 1
        self._parts += (lead, words)
        self._length += units(lead) + units(words)

    def _separate(self, tag: str) -> None:
        if tag in ("p", "div") and self._inside("td", "th"):
            self._gap = self._gap or " "  # A row stays on one line.
        elif tag in BREAKS:
            lines = 1 if self._inside("li") else BREAKS[tag]
            self._gap = "\n" * min(2, max(lines, self._gap.count("\n")))

    def _inside(self, *tags: str) -> bool:
        return any(opened.tag in tags for opened in self._open)

    def _next_bullet(self) -> str:
        lists = [opened for opened in self._open if opened.tag in ("ul", "ol")]
        indent = "  " * (len(lists) - 1)
        if not lists or lists[-1].tag == "ul":
            return f"{indent}• "
        first = lists[-1].attributes.get("start") or ""
        lists[-1].items += 1
        return f"{indent}{lists[-1].items + (int(first[:9]) - 1 if first.isdecimal() else 0)}. "

    def _image(self, tag: str, attributes: dict[str, str | None]) -> None:
        """A picture that cannot be attached becomes a link to it, as does a video."""
        reference, label = attributes.get("src") or "", (attributes.get("alt") or "").strip()
        if "emoji" in (attributes.get("class") or ""):
            self.handle_data(label)
            return
        has_room = tag == "img" and reference and len(self._pictures) < _ALBUM
        picture = self._surroundings.picture(reference) if has_room else None
        source = reference and self._surroundings.absolute(reference)
        if picture and self._surroundings.pictures.is_icon(picture):
            self.handle_data(label)
        elif picture and (picture in self._pictures or fits(self._pictures, picture)):
            self._pictures += [] if picture in self._pictures else [picture]
        elif not is_link(source):
            self._losses.append("media_lost" if tag == "img" else "part_lost")
        elif self._inside("a"):
            self._write(label or source)
        else:
            self._open.append(_Open("a", {"href": source}))
            self._write(label or source)
            self._end(self._open.pop())

    def _end(self, closed: _Open) -> None:
        if closed.start is None:
            return
        kind, url, language = _STYLES.get(closed.tag), None, None
        classes = closed.attributes.get("class") or ""
        if closed.tag == "a":
            url, label = (closed.attributes.get("href") or "").strip(), "".join(self._parts[closed.part :])
            scheme, _, address = url.partition("?")[0].replace("://", ":").partition(":")
            if scheme in ("mailto", "tel") and address not in label:
                self._write(f" ({address})")  # Telegram links these by itself, and only as text.
            url = url and self._surroundings.absolute(url)
            kind = "text_link" if is_link(url) and url != label else None
            self._has_relative_links |= bool(url) and ":" not in url and not url.startswith("#")
        elif classes == "tg-spoiler":
            kind = "spoiler"
        elif kind == "pre" and (named := _LANGUAGE.search(classes)):
            language = named[1]
        # Telegram allows nothing inside code, and no quotation inside another.
        if kind and not self._inside("pre", "code") and not (kind == "blockquote" and self._inside("blockquote")):
            self._spans.append(Span(kind, closed.start, self._length - closed.start, url, language))
