"""Spans count UTF-16 units, and Python strings count code points."""

import re
from dataclasses import replace

from askonce.entry import Span

_LINK = re.compile(r"(?:https?|tg)://[^\s/?#]\S*", re.IGNORECASE)


def units(text: str) -> int:
    return len(text) if text.isascii() else len(_encoded(text)) // 2


def covered(span: Span, answer: str) -> str:
    return _encoded(answer)[2 * span.offset : 2 * (span.offset + span.length)].decode("utf-16-le", "replace")


def relocate(span: Span, words: str, answer: str) -> Span | None:
    """Moves a span to the nearest place where its words stand in an edited answer."""
    if covered(span, answer) == words:
        return span
    near = len(covered(Span("", 0, span.offset), answer))
    found = [at for at in (answer.rfind(words, 0, near + len(words)), answer.find(words, near)) if at >= 0]
    if not found:
        return None
    start = min(found, key=lambda at: abs(at - near))
    return replace(span, offset=units(answer[:start]), length=units(words))


def _encoded(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def is_link(url: str) -> bool:
    """Whether Telegram takes it for a link or a button."""
    return _LINK.fullmatch(url) is not None


def is_page(url: str) -> bool:
    return re.match(r"https?://\S", url, re.IGNORECASE) is not None
