"""A rich message, which has blocks and no `text`, as ordinary formatted text and files."""

from collections.abc import Iterator
from typing import Any

from askonce.entry import Media, Span
from askonce.files.spans import units
from askonce_bot.telegram.sending.rich import Rich, lines, rich, time_url

_STYLES = {name: name for name in ("bold", "italic", "underline", "strikethrough", "spoiler", "code", "blockquote")}
_STYLES |= {"heading": "bold", "pre": "pre"}
_FILES = {"photo": "photo", "video": "video", "animation": "animation", "audio": "audio", "document": "document"}
_FILES |= {"voice_note": "voice"}
_WORDS = ("summary", "text", "expression", "alternative_text")  # the fields that hold a part's own words


def text_in(part: Any) -> Rich:
    """`part` is JSON: the message, a block, or a piece of text. One of an unknown type gives what words it has."""
    if isinstance(part, list):
        return sum(map(text_in, part), Rich())
    if not isinstance(part, dict):
        return rich(part) if isinstance(part, str) else Rich()
    rows = (sum((text_in(cell) + " | " for cell in row), Rich())[:-3] for row in part.get("cells", ()))
    inner = (*map(text_in, part.get("blocks", ())), *map(text_in, part.get("items", ())), *rows)
    own, below = text_in([part.get(name) for name in _WORDS]), [*inner, text_in(part.get("caption"))]
    text = lines(filter(None, [own, *below])) if any(below) else own
    return rich(f"{part['label']} ") + text if "label" in part else _styled(text, part)


def files_in(part: Any) -> Iterator[Media]:
    for name, kind in _FILES.items():
        if file := part.get(name):
            yield Media(kind, (file[-1] if isinstance(file, list) else file)["file_id"])
    for inner in (*part.get("blocks", ()), *part.get("items", ())):
        yield from files_in(inner)


def _styled(text: Rich, part: dict[str, Any]) -> Rich:
    kind, length = part.get("type", ""), units(text.text)
    if kind == "url":
        span = Span("text_link", 0, length, part.get("url"))
    elif kind == "date_time":
        span = Span(kind, 0, length, time_url(part.get("unix_time", 0), part.get("date_time_format")))
    elif kind in _STYLES:
        span = Span(_STYLES[kind], 0, length, language=part.get("language"))
    else:
        return text
    return Rich(text.text, (span, *text.spans)) if length else text
