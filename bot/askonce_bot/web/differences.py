"""How two versions of an entry differ, field by field and word by word."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Literal

from rapidfuzz.distance import Indel

from askonce.entry import Entry
from askonce_bot.web.entry_form import EntryForm

Run = tuple[Literal["same", "removed", "added"], str]

_WORD = re.compile(r"[A-Za-z0-9À-ӿ]+\s*|</?\w+>|.\s*", re.DOTALL)  # Chinese is compared by the character.
_LONGEST = 3_000  # words; longer texts are compared by the line


def differences(before: Entry | None, after: Entry | None) -> dict[str, list[Run]]:
    """Only the fields that differ."""
    old, new = _texts(before), _texts(after)
    return {name: list(_runs(old[name], new[name])) for name in old if old[name] != new[name]}


def _texts(entry: Entry | None) -> dict[str, str]:
    """Each field of the editor as lines of text."""
    form = EntryForm.of(entry) if entry else EntryForm()
    texts = asdict(form)
    for name in ("translations", "buttons", "follow_ups"):
        texts[name] = "\n".join(" · ".join(row) for row in texts[name])
    texts["files"] = "\n".join(f"📎 {file_id[-8:]}" for file_id in form.files)
    texts["follow_up_only"] = "✓" if form.follow_up_only else ""
    return texts


def _runs(old: str, new: str) -> Iterator[Run]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    if max(len(old_words), len(new_words)) > _LONGEST:
        old_words, new_words = old.splitlines(keepends=True), new.splitlines(keepends=True)
    removed = added = ""
    for step in Indel.opcodes([word.rstrip() for word in old_words], [word.rstrip() for word in new_words]):
        was = "".join(old_words[step.src_start : step.src_end])
        now = "".join(new_words[step.dest_start : step.dest_end])
        if step.tag != "equal":
            removed, added = removed + was, added + now
            continue
        yield from _replacement(removed, added)
        removed = added = ""
        yield "same", max(now, was, key=len)
    yield from _replacement(removed, added)


def _replacement(removed: str, added: str) -> Iterator[Run]:
    if removed:
        yield "removed", removed
    if added:
        yield "added", added
