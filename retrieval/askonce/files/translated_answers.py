"""Reads an answer's versions in other languages."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from askonce.entry import Translation
from askonce.files.formatting import read_answer
from askonce.files.language_names import language_code
from askonce.files.records import read_markup
from askonce.files.report import Reason
from askonce.files.rows import Row
from askonce.files.surroundings import Surroundings


def with_translations(
    row: Row, versions: Iterable[Mapping[str, Any]], surroundings: Surroundings, *, is_exact: bool = False
) -> tuple[Row, list[Reason]]:
    """Each version has a `language`, an `answer` and perhaps `spans`. Raises ValueError for invalid spans."""
    by_language: dict[str, Mapping[str, Any]] = {}
    losses: list[Reason] = []
    for version in versions:
        language = language_code(version["language"])
        if language and (language not in by_language or not by_language[language]["answer"].strip()):
            by_language[language] = version
        elif version["answer"].strip():
            losses.append("translation_lost")
    if not by_language:
        return row, losses
    typed = {language: version["answer"] for language, version in by_language.items()}
    is_exact = is_exact or (row.fingerprint is not None and row.fingerprint.had_translations(typed))
    translations = []
    for language, text in typed.items():
        if spans := by_language[language].get("spans"):
            markup, lost = read_markup({"spans": spans}, text)
            translations.append(Translation(language, text, markup.spans))
            losses += lost
        elif is_exact:
            translations.append(Translation(language, text))
        else:
            read = read_answer(text, row.place, surroundings)
            translations.append(Translation(language, read.text, read.spans))
            losses += read.losses
            if not set(read.pictures) <= set(row.entry.markup.files):  # All languages share an entry's files.
                losses.append("media_lost")
    entry = replace(row.entry, translations=tuple(each for each in translations if each.answer.strip()))
    return replace(row, entry=entry, typed_translations=typed), losses
