"""An answer as the editor holds it: text with a few tags, like those of Telegram's HTML style.

Only a known tag with its closing tag counts, so `a < b` and `<your name>` are text, and nothing is lost either way.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askonce.entry import Span
from askonce.files.spans import covered, is_link, relocate, units

_TYPES = {
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "s": "strikethrough",
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "spoiler": "spoiler",
    "blockquote": "blockquote",
    "expandable": "expandable_blockquote",
    "emoji": "custom_emoji",
    "var": "placeholder",
}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_ATTRIBUTES = {"a": {"href": "url"}, "pre": {"language": "language"}, "emoji": {"id": "custom_emoji_id"}}

_ANY_NAME = "|".join(_TYPES)
_TAG = re.compile(rf'<(?P<opens>{_ANY_NAME})(?P<attributes>(?: +\w+="[^"<>]*")*)>|</(?P<closes>{_ANY_NAME})>')
_NEEDS_ESCAPE = re.compile(rf"<(?=/?(?:{_ANY_NAME})[ >])|&(?=lt;|amp;)")
_ESCAPES = {"<": "&lt;", "&": "&amp;"}


def tagged(text: str, spans: Sequence[Span]) -> str:
    parts = []
    for ending, starting, piece in pieces(text, [span for span in spans if _has_tag(span)]):
        parts += [f"</{_NAMES[span.type]}>" for span in ending]
        parts += map(_opening, starting)
        parts.append(_NEEDS_ESCAPE.sub(lambda found: _ESCAPES[found[0]], piece))
    return "".join(parts)


def retagged(typed: str, old_text: str, old_spans: Sequence[Span]) -> tuple[str, tuple[Span, ...]]:
    """For a new version of a text. Formatting that has no tag, such as a date, stays with its words while they last."""
    text, spans = untagged(typed)
    unseen = ((span, covered(span, old_text)) for span in old_spans if not _has_tag(span))
    moved = (relocate(span, words, text) for span, words in unseen if words)
    return text, (*spans, *filter(None, moved))


def untagged(typed: str) -> tuple[str, tuple[Span, ...]]:
    parts, spans, length, position = [], {}, 0, 0
    for tag, opening, span in sorted(_paired(typed), key=lambda each: each[0].start()):
        parts.append(_unescaped(typed[position : tag.start()]))
        length, position = length + units(parts[-1]), tag.end()
        if tag is opening:
            spans[opening] = replace(span, offset=length)
        else:
            spans[opening] = replace(spans[opening], length=length - spans[opening].offset)
    text = "".join(parts) + _unescaped(typed[position:])
    return text, tuple(span for span in spans.values() if span.length)


def pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[list[Span], list[Span], str]]:
    """Cuts the text at every edge of a span. With each piece come the spans that end, and that start, before it."""
    data = text.encode("utf-16-le", "replace")
    length = len(data) // 2
    starts, ends = defaultdict[int, list[Span]](list), defaultdict[int, list[Span]](list)
    for span in sorted(spans, key=lambda span: -span.length):
        if 0 <= span.offset < length and span.length > 0:
            starts[span.offset].append(span)
    for offset in sorted(starts):
        for span in starts[offset]:
            ends[min(offset + span.length, length)].append(span)
    edges = sorted({0, length, *starts, *ends})
    for start, end in zip(edges, [*edges[1:], length], strict=True):
        yield ends[start][::-1], starts[start], data[2 * start : 2 * end].decode("utf-16-le", "replace")


def _has_tag(span: Span) -> bool:
    return span.type in _NAMES and _is_complete(span)


def _is_complete(span: Span) -> bool:
    if span.type == "text_link":
        return is_link(span.url or "")
    return span.type != "custom_emoji" or bool(span.custom_emoji_id)


def _opening(span: Span) -> str:
    name = _NAMES[span.type]
    values = {attribute: getattr(span, field) for attribute, field in _ATTRIBUTES.get(name, {}).items()}
    given = "".join(f' {attribute}="{html.escape(str(value))}"' for attribute, value in values.items() if value)
    return f"<{name}{given}>"


def _paired(typed: str) -> Iterator[tuple[re.Match[str], re.Match[str], Span]]:
    """Each tag that counts, with the opening tag of its pair and the span that the two stand for."""
    waiting = defaultdict[str, list[re.Match[str]]](list)
    for tag in _TAG.finditer(typed):
        if tag["opens"]:
            waiting[tag["opens"]].append(tag)
        elif waiting[tag["closes"]] and (span := _span_of(opening := waiting[tag["closes"]].pop())):
            yield opening, opening, span
            yield tag, opening, span


def _span_of(opening: re.Match[str]) -> Span | None:
    """None for a tag that Telegram could not send, such as a link with no address."""
    fields, given = _ATTRIBUTES.get(opening["opens"], {}), dict(re.findall(r'(\w+)="([^"]*)"', opening["attributes"]))
    if not given.keys() <= fields.keys():
        return None
    # Only whole entities are read, since an address may hold `&copy=1`.
    values = {fields[name]: re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), given[name]) for name in given}
    span = Span(_TYPES[opening["opens"]], 0, 0, **values)
    return span if _is_complete(span) else None


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&amp;", "&")
