"""Names that exclude one another, such as Android and iOS. families.txt lists them."""

import re
from functools import cache
from importlib.resources import files

from askonce.text.normalise import HAN
from askonce.text.tokeniser import Analysis, is_han, stem

Member = tuple[int, int]  # a family, and a place in it


def members_in(text: Analysis) -> dict[str, set[Member]]:
    """What each of a text's names stands for. One may stand for several members, as "weekend" does."""
    found = {} if text.text.isascii() else {name: _members()[name] for name in _chinese_names().findall(text.text)}
    for token in text.tokens:
        for term in (token.term, *token.parts[:1]) if not is_han(token.word) else ():  # The first part of ios17.
            if term in _members():
                found[token.word] = _members()[term]
    return found


def are_alternatives(first: str, second: str) -> bool:
    """Whether two words name different members of one family, and never the same one."""
    return exclude_each_other(*(_members().get(stem(word), set()) for word in (first, second)))


def exclude_each_other(ours: set[Member], theirs: set[Member]) -> bool:
    return ours.isdisjoint(theirs) and any(one[0] == other[0] for one in ours for other in theirs)


@cache
def _members() -> dict[str, set[Member]]:
    members: dict[str, set[Member]] = {}
    _, *families = files("askonce.conflicts").joinpath("families.txt").read_text("utf-8").split("\n\n")
    for family, paragraph in enumerate(families):
        for place, names in enumerate(paragraph.split()):
            for name in names.split("/"):
                members.setdefault(stem(name), set()).add((family, place))
    return members


@cache
def _chinese_names() -> re.Pattern[str]:
    """These are looked for in the text, because jieba's dictionary is older than most of them."""
    return re.compile("|".join(sorted((name for name in _members() if HAN.search(name)), key=len, reverse=True)))
