"""Opposites made of the same words in other roles: euros to dollars and dollars to euros, with and without."""

import re
from collections import defaultdict
from dataclasses import replace

from askonce.conflicts.lexicon import Kind, is_light
from askonce.conflicts.mention import Mention, Mentions, Pair

_ARTICLE = r" (?:(?:an?|the|my|your|our) )?$"
_NO_INFINITIVE = "".join(
    rf"(?<!\b{word} )" for word in ("how", "want", "need", "like", "able", "have", "way", "trying", "where", "possible")
)
# What stands just before a word in each role.
_MARKER = re.compile(
    rf"(?P<target>(?:{_NO_INFINITIVE}\bto|\binto|\bonto){_ARTICLE}"
    r"|[转换兑迁移导][到成为入至]? ?$|(?<![不收看找得])[到成至] ?$)"
    rf"|(?P<source>\b(?:from|out of){_ARTICLE}|从 ?$)|(?P<present>\bwith{_ARTICLE})|(?P<absent>\bwithout{_ARTICLE})"
)
_OPPOSED_ROLES = (("source", "target"), ("target", "source"), ("present", "absent"), ("absent", "present"))

Term = str | int
Roles = dict[str, dict[Term, Mention]]


def swapped(message: Mentions, phrasing: Mentions) -> list[Pair]:
    asked = _roles(message)
    stored = _roles(phrasing) if asked else {}
    if not stored:
        return []
    # One disconnects from what one removes the link to.
    both_remove = all(any(each.is_negative or each.mood.wish < 0 for each in text) for text in (message, phrasing))
    for ours, theirs in () if both_remove else _OPPOSED_ROLES:
        if terms := _exchanged(asked, stored, ours, theirs):
            return [(asked[ours][terms[0]], stored[theirs][terms[0]])]
    # Standing before a target is a weak sign, so it takes an exchange both ways.
    forth, back = _exchanged(asked, stored, "origin", "target"), _exchanged(asked, stored, "target", "origin")
    return [(asked["target"][back[0]], stored["target"][forth[0]])] if forth and back else []


def _exchanged(asked: Roles, stored: Roles, ours: str, theirs: str) -> list[Term]:
    """The terms that have only the first role in the message, and only the second in the phrasing."""
    return [term for term in asked[ours] if term in stored[theirs] and term not in {*asked[theirs], *stored[ours]}]


def _roles(mentions: Mentions) -> Roles:
    """A word before a target, as euros is in "euros to dollars", has the role "origin"."""
    roles: Roles = defaultdict(dict)
    for at, mention in enumerate(mentions):
        marker = _MARKER.search(mention.before)
        if not marker or not marker.lastgroup or (term := _term(mention)) is None:
            continue
        roles[marker.lastgroup][term] = replace(mention, label=marker[0] + mention.word)
        if marker.lastgroup == "target":
            for origin in mentions[max(at - 3, 0) : at]:
                if (origin_term := _term(origin)) is not None:
                    roles["origin"][origin_term] = origin
    return roles


def _term(mention: Mention) -> Term | None:
    if is_light(mention.word) or any(sense.kind is Kind.SWITCH for sense in mention.senses):
        return None  # mostly a verb, as in "to cancel"
    return next((sense.scale for sense in mention.senses if sense.kind is Kind.WORD), None)
