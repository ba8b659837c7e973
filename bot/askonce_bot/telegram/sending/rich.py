"""Text with formatting. It travels as entities and is never parsed, so what users typed stays text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlencode

from telegram import Message, MessageEntity
from telegram.constants import MessageLimit

from askonce.entry import Span
from askonce.files.spans import covered, units

# Telegram finds the other kinds, such as addresses and mentions, in the text by itself.
_STYLES = {"bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre"}
_STYLES |= {"blockquote", "expandable_blockquote"}
_KEPT = _STYLES | {"text_link", "custom_emoji", "date_time"}


@dataclass(frozen=True, slots=True)
class Rich:
    """Indexes count characters, as in a string. The spans count UTF-16 units, as in Telegram."""

    text: str = ""
    spans: tuple[Span, ...] = ()

    @classmethod
    def of(cls, message: Message) -> "Rich":
        spans = []
        for entity in message.entities or message.caption_entities:
            if entity.user:
                spans.append(Span("text_link", entity.offset, entity.length, f"tg://user?id={entity.user.id}"))
            elif entity.unix_time:
                url = time_url(int(entity.unix_time.timestamp()), entity.date_time_format)
                spans.append(Span("date_time", entity.offset, entity.length, url))
            elif entity.type in _KEPT:
                details = (entity.url, entity.language, entity.custom_emoji_id)
                spans.append(Span(str(entity.type), entity.offset, entity.length, *details))
        return cls(valid(message.text or message.caption or ""), tuple(spans))

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    def __add__(self, other: "Rich | str") -> "Rich":
        other, shift = rich(other), units(self.text)
        moved = (replace(span, offset=span.offset + shift) for span in other.spans)
        return Rich(self.text + other.text, (*self.spans, *moved))

    def __getitem__(self, part: slice) -> "Rich":
        text = self.text[part]
        start = units(self.text[: part.start or 0])
        end = start + units(text)
        edges = ((span, max(span.offset, start), min(span.offset + span.length, end)) for span in self.spans)
        return Rich(text, tuple(replace(span, offset=a - start, length=b - a) for span, a, b in edges if a < b))

    def strip(self) -> "Rich":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def filled(self, values: Mapping[str, str]) -> "Rich":
        """Puts each placeholder's value in its place. Formatting around it stretches to fit."""
        text, spans = self.text, [span for span in self.spans if span.type != "placeholder"]
        holes = (span for span in self.spans if span.type == "placeholder")
        for hole in sorted(holes, key=lambda span: -span.offset):
            name, start = covered(hole, text), len(_first(text, hole.offset))
            value = valid(values.get(name, name))
            text = text[:start] + value + text[start + len(name) :]
            spans = [_stretched(span, hole, units(value) - hole.length) for span in spans]
        return Rich(text, tuple(spans))

    def styles_only(self) -> "Rich":
        """Without the kinds of formatting that Telegram may refuse. A link's address follows in the text."""
        addresses = "".join(f"\n{span.url}" for span in self.spans if span.type == "text_link")
        return Rich(self.text + addresses, tuple(span for span in self.spans if span.type in _STYLES))

    def fits(self, limit: int) -> bool:
        return units(self.text) <= limit and len(self.spans) <= MessageLimit.MESSAGE_ENTITIES

    def parts(self) -> Iterator["Rich"]:
        """Pieces that each fit in a message. Formatting that a cut goes through is carried on both sides."""
        rest = self.strip()
        while not rest.fits(MessageLimit.MAX_TEXT_LENGTH):
            cut = rest._best_cut()
            yield rest[:cut].strip()
            rest = rest[cut:].strip()
        if rest:
            yield rest

    def opening(self, limit: int) -> "Rich":
        """Up to a good place to cut, within so many UTF-16 units."""
        return self[: self._best_cut(limit)].strip()

    def entities(self) -> list[MessageEntity]:
        spans = sorted(self.spans, key=lambda span: (span.offset, -span.length))
        return [_entity(span) for span in spans if span.type in _KEPT][: MessageLimit.MESSAGE_ENTITIES]

    def _best_cut(self, longest: int = MessageLimit.MAX_TEXT_LENGTH) -> int:
        surplus = sorted(span.offset for span in self.spans)[MessageLimit.MESSAGE_ENTITIES :]
        limit = min([longest, *filter(None, surplus)])
        head = _first(self.text, limit) or self.text[0]
        for span in self.spans:  # Where it can be, a link or a block of code is kept in one piece.
            if span.offset < limit < span.offset + span.length and span.offset > limit // 2:
                return len(_first(self.text, span.offset))
        for gap in ("\n\n", "\n", "。", ". ", " "):
            if (at := head.rfind(gap, len(head) // 2)) > 0:
                return at + len(gap)
        return len(head)


def rich(text: Rich | str) -> Rich:
    return text if isinstance(text, Rich) else Rich(valid(text))


def bold(text: str) -> Rich:
    return Rich(valid(text), (Span("bold", 0, units(text)),))


def linked(text: str, url: str) -> Rich:
    return Rich(valid(text), (Span("text_link", 0, units(text), url),))


def time_url(unix_time: int, date_time_format: str | None) -> str:
    """How a span holds a date: as the link that stands for one in Telegram's Markdown."""
    return "tg://time?" + urlencode({"unix": unix_time} | ({"format": date_time_format} if date_time_format else {}))


def lines(items: Iterable[Rich | str]) -> Rich:
    return sum((rich(item) + "\n" for item in items), Rich()).strip()


def short(text: str, limit: int = 60) -> str:
    """On one line, and cut to fit a button or a list."""
    text = " ".join(valid(text).split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def valid(text: str) -> str:
    """Half of a surrogate pair can be neither sent nor stored."""
    return text.encode(errors="replace").decode()


def _entity(span: Span) -> MessageEntity:
    place = span.type, span.offset, span.length
    if span.type != "date_time":
        return MessageEntity(*place, span.url, language=span.language, custom_emoji_id=span.custom_emoji_id)
    given = dict(parse_qsl((span.url or "").partition("?")[2]))
    unix_time = int(given["unix"]) if re.fullmatch("[0-9]{1,11}", given.get("unix", "")) else 0
    return MessageEntity(*place, date_time_format=given.get("format"), unix_time=datetime.fromtimestamp(unix_time, UTC))


def _first(text: str, count: int) -> str:
    """The whole characters within the first `count` UTF-16 units."""
    return text.encode("utf-16-le")[: 2 * count].decode("utf-16-le", "ignore")


def _stretched(span: Span, hole: Span, growth: int) -> Span:
    start, end = (edge + growth * (edge > hole.offset) for edge in (span.offset, span.offset + span.length))
    return replace(span, offset=start, length=end - start)
