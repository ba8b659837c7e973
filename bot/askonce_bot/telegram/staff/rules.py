"""/faq_synonym, /faq_opposite and /faq_rules: what admins teach the matching, and how they take it back."""

import re

from askonce.store.lessons import PairKind
from askonce.text.normalise import normalise
from askonce_bot.desk.authoring import Block, Pair
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.turn import Turn

_PAGE = 10
_LONGEST_WORD = 50  # characters


def add_pair(turn: Turn, *, kind: PairKind) -> None:
    words = [normalise(word) for word in re.split(r"[|｜=,，]", turn.arguments.text)]
    words = words if len(words) > 1 else words[0].split()
    if len(words) != 2 or words[0] == words[1] or not all(0 < len(word) <= _LONGEST_WORD for word in words):
        raise Refusal(f"rules.{kind}_usage")
    first, second = words
    with turn.once():
        turn.desk.kb.lessons.add_pair(kind, first, second, collection=turn.collection.name, author=turn.author.name)
    turn.say(turn.t("rules.saved", rule=_text(turn, Pair(kind, first, second))))


def show(turn: Turn, page: int = 0) -> None:
    t, rules = turn.t, turn.desk.authoring.rules(turn.collection.name)
    page = min(page, max(0, len(rules) - 1) // _PAGE)
    shown = list(enumerate(rules, 1))[page * _PAGE : (page + 1) * _PAGE]
    listed = [f"{number}. {_text(turn, rules[key])}" for number, key in shown] or [t("rules.none")]
    keys = [turn.button(f"✕ {number}", "lift", key, page) for number, key in shown]
    pager = turn.pager("rule", page, more=(page + 1) * _PAGE < len(rules))
    turn.say(lines([bold(t("rules.heading")), *listed, "", t("rules.hint")]), [keys[:5], keys[5:], pager])


def remove(turn: Turn, key: int, page: int) -> None:
    with turn.once():
        turn.desk.authoring.lift(turn.author, key)
    turn.toast = turn.t("rules.removed")
    show(turn, page)


def _text(turn: Turn, rule: Pair | Block) -> str:
    if isinstance(rule, Pair):
        return turn.t(f"rules.{rule.kind}", first=short(rule.first), second=short(rule.second))
    if turn.private:
        return turn.t("rules.block", id=rule.entry_id, question=short(rule.example))
    return turn.t("rules.hidden", id=rule.entry_id)  # The blocked question may have been asked in private.
