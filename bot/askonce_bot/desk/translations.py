"""Picks the version of an answer that is in the language of a question."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from askonce.entry import Entry
from askonce.text.normalise import HAN_RANGES
from askonce.text.tokeniser import function_terms, stem

OWN = ""  # stands for the language of an entry's own answer, which is not recorded

_UNIT = re.compile(rf"[{HAN_RANGES}ぁ-ヺ]|[^\W\d_{HAN_RANGES}ぁ-ヺ]+")  # a character of Chinese or Japanese, or a word
_READ, _COMPARED = 500, 300  # characters


def language_of(entry: Entry, question: str, app: str) -> str:
    """`app` is the language of the asker's Telegram app. It decides when the question cannot."""
    versions, script = _versions(entry), _script(question)
    if script == "LATIN" and app == "zh" and len(question.split()) <= 2:  # A word or two, such as "vpn", says nothing.
        script = "CJK"
    fallback = app if app in versions else OWN
    alike = [language for language, text in versions.items() if _script(text) == script]
    if len(alike) < 2:
        return alike[0] if alike else fallback
    likeliest = ["en"] if _is_english(question) else [_guess(question), app]
    return next((language for language in likeliest if language in alike), alike[0])


def translated(entry: Entry, language: str) -> Entry:
    """Unchanged if it has no version in that language."""
    for each in entry.translations:
        if each.language == language:
            return replace(entry, answer=each.answer, markup=replace(entry.markup, spans=each.spans))
    return entry


def version_in(entry: Entry, sent: str) -> str:
    """The language of the version that a sent message shows, whole or in part."""
    versions, shown = _versions(entry), sent[-_COMPARED:]
    return max(versions, key=lambda language: _likeness(versions[language], shown))


def _likeness(answer: str, shown: str) -> tuple[float, int]:
    """A short version may be found inside a longer one, so the longer wins a tie."""
    from rapidfuzz.fuzz import partial_ratio

    return partial_ratio(answer, shown), len(answer)


def _versions(entry: Entry) -> dict[str, str]:
    return {OWN: entry.answer} | {each.language: each.answer for each in entry.translations}


def _script(text: str) -> str:
    """As Unicode's names of letters begin. Latin names turn up in every language, so any other script wins a tie."""
    units = _UNIT.findall(re.sub(r"https?://\S+", "", text[:_READ]))
    counts = Counter(unicodedata.name(unit[0], "?").split()[0] for unit in units)
    if counts["HIRAGANA"] or counts["KATAKANA"]:
        return "KANA"
    return max(counts, key=lambda script: (counts[script], script != "LATIN"), default="")


def _is_english(text: str) -> bool:
    words = _UNIT.findall(text[:_READ].lower())
    return 3 * sum(word.isascii() and stem(word) in function_terms() for word in words) >= len(words)


def _guess(text: str) -> str:
    import chardet

    return chardet.detect(text[:_READ].encode())["language"] or "?"
