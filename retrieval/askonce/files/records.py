"""An entry as a JSON object: the format of `list --json` and of exports."""

import hashlib
from dataclasses import asdict
from typing import Any

from askonce.entry import PLAIN, Entry
from askonce.files.spans import covered

_OWN_KEYS = ("id", "question", "phrasings", "answer", "markup", "extra", "fingerprint")


def digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=5).hexdigest()


def fingerprint(entry: Entry) -> str:
    """Tells, after an edit, what the row was when it was exported. The letters keep it text in a spreadsheet."""
    return f"q{digest(entry.question)}a{digest(entry.answer)}"


def had_question(mark: str, question: str) -> bool:
    return mark.startswith(f"q{digest(question)}a")


def had_answer(mark: str, answer: str) -> bool:
    return mark.endswith(f"a{digest(answer)}")


def to_record(entry: Entry) -> dict[str, Any]:
    record = {"id": entry.id, "question": entry.question, "phrasings": list(entry.phrasings), "answer": entry.answer}
    if entry.markup != PLAIN:
        markup = entry.markup
        parts = {
            "spans": [_given(asdict(span)) | {"text": covered(span, entry.answer)} for span in markup.spans],
            "media": markup.media and asdict(markup.media),
            "buttons": [asdict(button) for button in markup.buttons],
        }
        record["markup"] = {name: part for name, part in parts.items() if part}
    record |= {"extra": dict(entry.extra)} if entry.extra.keys() & _OWN_KEYS else entry.extra
    return record | {"fingerprint": fingerprint(entry)}


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
