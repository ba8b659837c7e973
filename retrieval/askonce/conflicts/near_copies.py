"""A message that copies an entry but for a few letters, which vectors all but miss and which ask something else."""

import re

from askonce.result import Conflict
from askonce.text.tokeniser import Analysis, function_terms, is_han, stem

# A negation of the circumstances, and not of the outcome: "can't log in" does ask how to log in.
_NEGATED_CONDITION = re.compile(
    r"\b(?:without|(?:when|while|if)(?: \w+){0,2} not) (?:an? |the |my )?(?P<word>\w+)"
    r"|(?:^|[ ,])(?:不|没有?|未)(?![能会想要到了知])(?P<chinese>\w{2})(?=\w{0,6}(?:时|就|也|[不没无][能法有]))"
)
_NEGATIONS = re.compile(r"\b(?:without|not|no|off)\b|n't|[不没未无]")
_AGAIN = re.compile(r"(?:re|重新?)(.+)")
_OTHER_WORDS = 1  # that either text may have besides


def slight_change(message: Analysis, phrasing: Analysis) -> Conflict | None:
    """With a condition or without it; doing a thing or doing it again."""
    ours, theirs = _only_in(message, phrasing), _only_in(phrasing, message)
    if max(len(ours), len(theirs)) > 1 + _OTHER_WORDS:
        return None
    if found := _negated(message, phrasing) or _repeated(ours, theirs):
        return Conflict(*found)
    if found := _negated(phrasing, message) or _repeated(theirs, ours):
        return Conflict(*reversed(found))
    return None


def _only_in(text: Analysis, other: Analysis) -> list[str]:
    skipped = function_terms().union(token.term for token in other.tokens)
    return [token.word for token in text.tokens if token.term not in skipped]


def _negated(text: Analysis, other: Analysis) -> tuple[str, str] | None:
    match = _NEGATED_CONDITION.search(text.text)
    if not match or len(_NEGATIONS.findall(text.text)) != len(_NEGATIONS.findall(other.text)) + 1:
        return None
    word = match["word"] or match["chinese"]
    if match[0].startswith("without") and "with" not in other.terms:
        return None  # "Do I need an account" asks the same as "can I order without an account".
    return (match[0].strip(" ,"), word) if word in other.text and not _NEGATED_CONDITION.search(other.text) else None


def _repeated(words: list[str], others: list[str]) -> tuple[str, str] | None:
    if len(words) != 1 or len(others) != 1 or not (again := _AGAIN.fullmatch(words[0])):
        return None
    is_root = others[0].endswith(again[1]) if is_han(others[0]) else stem(others[0]) == stem(again[1])
    return (words[0], others[0]) if is_root else None
