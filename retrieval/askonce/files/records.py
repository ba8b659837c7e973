"""An entry as a JSON object: the format of `list --json` and of exports."""

import base64
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from askonce.entry import PLAIN, Button, Entry, FollowUp, Markup, Media, Span, Translation
from askonce.files.columns import is_clear_name
from askonce.files.fingerprints import Fingerprint
from askonce.files.report import Reason
from askonce.files.rows import with_files
from askonce.files.spans import covered, is_link, is_page, relocate, units
from askonce.store.attachments import Attachment

MEDIA_TYPES = ("photo", "video", "document", "animation", "audio", "voice")

_LONGEST_NAME = 100  # characters
_ID = re.compile(r"\s*(\d{1,18})(?:\.0+)?\s*")
_OWN_KEYS = ("markup", "extra", "translations", "follow_up_only", "attachments")
_MARKUP_KEYS = {"spans": list, "media": dict, "buttons": list, "album": list, "follow_ups": list, "page": str}


def to_record(entry: Entry, origin: str) -> dict[str, Any]:
    """A part that is empty is left out. Attachments are named, and their bytes are not included."""
    record: dict[str, Any] = {"id": entry.id, "question": entry.question}
    record |= {"phrasings": list(entry.phrasings), "answer": entry.answer}
    record |= _filled(
        category=entry.category,
        translations=[_translation_fields(each) for each in entry.translations],
        follow_up_only=entry.follow_up_only,
        markup=entry.markup != PLAIN and _markup_fields(entry.markup, entry.answer),
    )
    # Keys that the reader would take for part of the entry go one level down.
    for key, value in entry.extra.items():
        clashes = (
            key in _OWN_KEYS or is_clear_name(str(key)) or (key == "category" and entry.category not in ("", value))
        )
        (record.setdefault("extra", {}) if clashes else record)[key] = value
    if not entry.id:
        del record["id"]
        return record
    return record | {"fingerprint": str(Fingerprint.of(entry, origin))}


def _markup_fields(markup: Markup, answer: str) -> dict[str, Any]:
    return _filled(
        spans=_span_fields(markup.spans, answer),
        media=markup.media and asdict(markup.media),
        buttons=[asdict(button) for button in markup.buttons],
        album=[asdict(media) for media in markup.album],
        follow_ups=[asdict(follow_up) for follow_up in markup.follow_ups],
        page=markup.page,
    )


def _translation_fields(translation: Translation) -> dict[str, Any]:
    spans = _span_fields(translation.spans, translation.answer)
    return _filled(language=translation.language, answer=translation.answer, spans=spans)


def _span_fields(spans: Iterable[Span], answer: str) -> list[dict[str, Any]]:
    return [_given(asdict(span)) | {"text": covered(span, answer)} for span in spans]


def attachment_fields(attachment: Attachment) -> dict[str, str]:
    return {"file_id": attachment.file_id, "name": attachment.name, "data": base64.b64encode(attachment.data).decode()}


def read_attachments(items: Any) -> list[Attachment]:
    """Each is known by its bytes, whatever id it claims. Raises ValueError."""
    if not isinstance(items, list):
        raise ValueError("attachments are a list")
    found = []
    for item in items:
        given = _checked(item, "an attachment", {"name": str, "data": str}, {"file_id": str})
        found.append(Attachment(safe_file_name(given["name"]), base64.b64decode(given["data"])))
    return found


def safe_file_name(name: str) -> str:
    """Fit for a header or an upload. A long one keeps its end, which tells the type."""
    return "".join(c for c in name[-_LONGEST_NAME:] if c.isprintable() and c not in '/\\"') or "file"


def read_translation_fields(value: Any) -> list[dict[str, Any]]:
    """Of a list as it is exported, or of a mapping from language to answer. Raises ValueError."""
    if isinstance(value, dict):
        value = [{"language": language, "answer": answer} for language, answer in value.items()]
    if not isinstance(value, list):
        raise ValueError("translations are a list, or a mapping from language to answer")
    return [_checked(item, "a translation", {"language": str, "answer": str}, {"spans": list}) for item in value]


def read_id(value: object) -> int:
    """0 for anything that cannot be one of our ids."""
    match = _ID.fullmatch(value if isinstance(value, str) else str(value) if isinstance(value, int) else "")
    return int(match[1]) if match else 0


def read_markup(fields: Any, answer: str) -> tuple[Markup, list[Reason]]:
    """Spans follow their words if the answer has been edited. Raises ValueError for what Telegram could not send."""
    parts = _checked(fields, "markup", {}, _MARKUP_KEYS)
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
    files = [_read_media(item) for item in (parts.get("media"), *parts.get("album", ())) if item is not None]
    follow_ups = tuple(
        FollowUp(**_checked(item, "a follow-up", {"text": str, "entry_id": int}, {}))
        for item in parts.get("follow_ups", ())
    )
    if not all(each.text.strip() and each.entry_id > 0 for each in follow_ups):
        raise ValueError("a follow-up needs a text, and the id of the entry that it leads to")
    if (page := parts.get("page", "")) and not is_page(page):
        raise ValueError("page is a web address")
    buttons = [
        Button(**_checked(item, "a button", {"text": str, "url": str}, {"row": int}))
        for item in parts.get("buttons", ())
    ]
    usable = tuple(button for button in buttons if is_link(button.url) and button.text.strip())
    losses: list[Reason] = ["formatting_lost"] if None in spans else []
    if len(usable) < len(buttons):
        losses.append("button_lost")
    markup = Markup(tuple(filter(None, spans)), buttons=usable, follow_ups=follow_ups, page=page)
    return with_files(markup, files), losses


def _read_media(fields: Any) -> Media:
    media = Media(**_checked(fields, "media", {"type": str, "file_id": str}, {}))
    if media.type not in MEDIA_TYPES:
        raise ValueError(f"the type of media is one of {', '.join(MEDIA_TYPES)}")
    return media


def _checked(fields: Any, what: str, required: dict[str, Any], optional: dict[str, Any]) -> dict[str, Any]:
    kinds = required | optional
    if isinstance(fields, dict):
        given = _given(fields)
        if required.keys() <= given.keys() and all(type(value) is kinds.get(key) for key, value in given.items()):
            return given
    raise ValueError(f"{what} takes the keys {', '.join(f'{key} ({kind.__name__})' for key, kind in kinds.items())}")


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
