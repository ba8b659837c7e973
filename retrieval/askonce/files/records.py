"""An entry as a JSON object: the format of `list --json` and of exports."""

import re
from dataclasses import asdict
from typing import Any

from askonce.entry import PLAIN, Button, Entry, Markup, Media, Span
from askonce.files.columns import is_clear_name
from askonce.files.fingerprints import Fingerprint
from askonce.files.report import Reason
from askonce.files.spans import covered, is_link, relocate, units

_ID = re.compile(r"\s*(\d{1,18})(?:\.0+)?\s*")
_MEDIA = ("photo", "video", "document", "animation", "audio", "voice")


def to_record(entry: Entry, origin: str) -> dict[str, Any]:
    record = {"id": entry.id, "question": entry.question, "phrasings": list(entry.phrasings), "answer": entry.answer}
    if entry.markup != PLAIN:
        markup = entry.markup
        parts = {
            "spans": [_given(asdict(span)) | {"text": covered(span, entry.answer)} for span in markup.spans],
            "media": markup.media and asdict(markup.media),
            "buttons": [asdict(button) for button in markup.buttons],
            "album": [asdict(media) for media in markup.album],
            "page": markup.page,
        }
        record["markup"] = {name: part for name, part in parts.items() if part}
    # Keys that the reader would take for part of the entry go one level down.
    clashes = any(key in ("markup", "extra") or is_clear_name(str(key)) for key in entry.extra)
    record |= {"extra": dict(entry.extra)} if clashes else entry.extra
    if not entry.id:
        del record["id"]
        return record
    return record | {"fingerprint": str(Fingerprint.of(entry, origin))}


def read_id(value: object) -> int:
    """0 for anything that cannot be one of our ids."""
    match = _ID.fullmatch(value if isinstance(value, str) else str(value) if isinstance(value, int) else "")
    return int(match[1]) if match else 0


def read_markup(fields: Any, answer: str) -> tuple[Markup, list[Reason]]:
    """Spans follow their words if the answer has been edited. Raises ValueError for what Telegram could not send."""
    parts = _checked(fields, "markup", {}, {"spans": list, "media": dict, "buttons": list, "album": list, "page": str})
    spans: list[Span | None] = []
    for item in parts.get("spans", ()):
        optional = dict.fromkeys(("url", "language", "custom_emoji_id", "text"), str)
        given = _checked(item, "a span", {"type": str, "offset": int, "length": int}, optional)
        words = given.pop("text", None)
        span = Span(**given)
        if span.offset < 0 or span.length < 1 or (not words and span.offset + span.length > units(answer)):
            raise ValueError("a span lies outside the answer")
        if span.type == "text_link" and not span.url:
            raise ValueError("a text_link span needs a url")
        spans.append(relocate(span, words, answer) if words else span)
    media = _read_media(parts["media"]) if "media" in parts else None
    album = tuple(map(_read_media, parts.get("album", ())))
    if (page := parts.get("page", "")) and not is_link(page):
        raise ValueError("page is a web address")
    buttons = [
        Button(**_checked(item, "a button", {"text": str, "url": str}, {"row": int}))
        for item in parts.get("buttons", ())
    ]
    usable = tuple(button for button in buttons if is_link(button.url) and button.text.strip())
    losses: list[Reason] = ["formatting_lost"] if None in spans else []
    if len(usable) < len(buttons):
        losses.append("button_lost")
    return Markup(tuple(filter(None, spans)), media, usable, album, page=page), losses


def _read_media(fields: Any) -> Media:
    media = Media(**_checked(fields, "media", {"type": str, "file_id": str}, {}))
    if media.type not in _MEDIA:
        raise ValueError(f"the type of media is one of {', '.join(_MEDIA)}")
    return media


def _checked(fields: Any, what: str, required: dict[str, Any], optional: dict[str, Any]) -> dict[str, Any]:
    kinds = required | optional
    if isinstance(fields, dict):
        given = _given(fields)
        if required.keys() <= given.keys() and all(type(value) is kinds.get(key) for key, value in given.items()):
            return given
    raise ValueError(f"{what} takes the keys {', '.join(f'{key} ({kind.__name__})' for key, kind in kinds.items())}")


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
