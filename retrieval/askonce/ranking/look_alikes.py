"""Finds the one name or number that makes a message another question: error 403 and error 404, Android and iOS."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from askonce.lexical.spelling import english_stems
from askonce.ranking.wording import Wording, replacements
from askonce.result import Conflict
from askonce.text.tokeniser import Token, stem

_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_NUMBERS, _SIGNS = -1, -2  # their families

_Member = tuple[int, int | str]  # a family, and a place in it or a number


@cache
def _members() -> dict[str, list[_Member]]:
    """What each name stands for."""
    members: dict[str, list[_Member]] = {}
    _, *families = files("askonce.ranking").joinpath("families.txt").read_text("utf-8").split("\n\n")
    for family, paragraph in enumerate(families):
        for place, names in enumerate(paragraph.split()):
            for name in names.split("/"):
                members.setdefault(stem(name), []).append((family, place))
    return members


@cache
def _chinese_names() -> re.Pattern[str]:
    """These are looked for in the text, because jieba's dictionary is older than most of them."""
    return re.compile("|".join(sorted((name for name in _members() if not name.isascii()), key=len, reverse=True)))


def clash(message: Wording, wordings: Sequence[Wording], answer: Wording | None = None) -> Conflict | None:
    """The message has one of a kind that the entry never mentions, in place of one that all its phrasings have."""
    return _other_member(message, wordings, answer) or _other_name(message, wordings, answer)


def are_alternatives(first: str, second: str) -> bool:
    """Whether two words name different members of one family, and never the same one."""
    ours, theirs = (set(_members().get(stem(word), ())) for word in (first, second))
    return ours.isdisjoint(theirs) and any(one[0] == other[0] for one in ours for other in theirs)


def _other_member(message: Wording, wordings: Sequence[Wording], answer: Wording | None) -> Conflict | None:
    asked = _specifics(message)
    if not asked:
        return None
    closest = _specifics(wordings[0])
    if {family for family, _ in asked}.isdisjoint(family for family, _ in closest):
        return None  # as for most messages, and it spares reading the other phrasings and the answer
    stored = [closest, *map(_specifics, wordings[1:])]
    # An answer may name other members. Its numbers are prices and steps, and say nothing of the question's.
    covered = {member for member in (_specifics(answer) if answer else ()) if member[0] >= 0}.union(*stored)
    # A name may stand for several members, as "weekend" does, and it is covered if any of them is.
    met = {word for member, word in asked.items() if member in covered}
    shared = {word for member, word in closest.items() if member in asked}
    for member, word in asked.items():
        for other, other_word in closest.items() if word not in met else ():
            if other[0] == member[0] and other_word not in shared and all(other in specifics for specifics in stored):
                return Conflict(word, other_word)
    return None


def _other_name(message: Wording, wordings: Sequence[Wording], answer: Wording | None) -> Conflict | None:
    """Two different words that no dictionary has, in one place, are two names: vless and vmess, plan B and plan C."""
    for ours, theirs in replacements(message, wordings[0]):
        if not _is_name(asked := message.analysis.tokens[ours]):
            continue
        known = any(asked.term in wording.counts for wording in (*wordings, answer) if wording)
        stored = wordings[0].analysis.tokens[theirs]
        if _is_name(stored) and not known and all(stored.term in wording.counts for wording in wordings):
            listed = asked.term in _members() and stored.term in _members()  # Then they have been judged already.
            if not listed and asked.word not in stored.word and stored.word not in asked.word:
                return Conflict(asked.word, stored.word)
    return None


def _is_name(token: Token) -> bool:
    word = token.word
    return word.isascii() and word.isalpha() and (len(word) == 1 or token.term not in english_stems())


def _specifics(wording: Wording) -> dict[_Member, str]:
    """Names and numbers, each with the word that it stands in."""
    found: dict[_Member, str] = {(_SIGNS, sign): sign for sign in wording.signs}
    for name in _chinese_names().findall(wording.analysis.text) if wording.chinese else ():
        found |= dict.fromkeys(_members()[name], name)
    for token in wording.analysis.tokens:
        for term in (token.term, *token.parts[:1]) if token.word.isascii() else ():  # The first part of ios17.
            found |= dict.fromkeys(_members().get(term, ()), token.word)
        if not token.word.isalpha():
            found |= {(_NUMBERS, number): token.word for number in _NUMBER.findall(token.word)}
    return found
