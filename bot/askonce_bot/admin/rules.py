"""/faq_synonym, /faq_opposite and /faq_rules: what admins teach the matching, and how they take it back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from askonce.store.lessons import PairKind
from askonce.text.normalise import normalise
from askonce_bot.sending.rich import bold, lines, short
from askonce_bot.turn import Refusal, Turn

_PAGE = 10
_LONGEST_WORD = 50  # characters
_KINDS: tuple[PairKind, ...] = ("synonym", "opposite")


@dataclass(frozen=True, slots=True)
class Rule:
    key: int
    text: str
    remove: Callable[[], object]


async def add_pair(turn: Turn, *, kind: PairKind) -> None:
    if not turn.arguments:
        raise Refusal(f"rules.{kind}_usage")
    words = [normalise(word) for word in re.split(r"[|｜=,，]", turn.arguments.text)]
    words = words if len(words) > 1 else words[0].split()
    if len(words) != 2 or words[0] == words[1] or not all(0 < len(word) <= _LONGEST_WORD for word in words):
        raise Refusal(f"rules.{kind}_usage")
    first, second = words
    await turn.hub.threads.write(turn.hub.kb.lessons.add_pair, kind, first, second, collection=turn.collection)
    turn.say(turn.t("rules.saved", rule=turn.t(f"rules.{kind}", first=first, second=second)))


async def show(turn: Turn, page: int = 0) -> None:
    t, rules = turn.t, await turn.hub.threads.read(_rules, turn)
    page = min(page, max(0, len(rules) - 1) // _PAGE)
    shown = list(enumerate(rules, 1))[page * _PAGE : (page + 1) * _PAGE]
    listed = [f"{number}. {rule.text}" for number, rule in shown] or [t("rules.none")]
    keys = [turn.button(f"✕ {number}", "lift", rule.key, page) for number, rule in shown]
    pager = turn.pager("rule", page, (page + 1) * _PAGE < len(rules))
    turn.say(lines([bold(t("rules.heading")), *listed, "", t("rules.hint")]), [keys[:5], keys[5:], pager])


async def remove(turn: Turn, key: int, page: int) -> None:
    for rule in await turn.hub.threads.read(_rules, turn):
        if rule.key == key:
            await turn.hub.threads.write(rule.remove)
            turn.toast = turn.t("rules.removed")
    await show(turn, page)


def _rules(turn: Turn) -> list[Rule]:
    t, lessons, collection, digest = turn.t, turn.hub.kb.lessons, turn.collection, turn.hub.digest
    rules = [
        Rule(
            digest(kind, first, second),
            t(f"rules.{kind}", first=short(first), second=short(second)),
            partial(lessons.remove_pair, kind, first, second, collection=collection),
        )
        for kind in _KINDS
        for first, second in lessons.pairs(kind, collection=collection)
    ]
    for entry_id, text in dict(lessons.blocks(collection=collection)).items():
        # The blocked question may have been asked in private.
        line = t("rules.block", id=entry_id, question=short(text)) if turn.private else t("rules.hidden", id=entry_id)
        rules.append(Rule(digest(entry_id), line, partial(lessons.unblock, entry_id, collection=collection)))
    return rules
