"""Opposites by the turn of the sentence: "get my phone out of airplane mode" undoes "put it in airplane mode".

No list can pair every verb with its reverse. But a text that takes something away, gives it back or regrets it opposes
a plain request for that same thing, whatever the request's verb.
"""

import re
from dataclasses import replace
from functools import cache

from askonce.conflicts.lexicon import Kind, is_change, is_light, is_nuisance, is_remedy
from askonce.conflicts.mention import Mention, Mentions, Pair, sharing_a_scale
from askonce.conflicts.moods import Mood
from askonce.conflicts.negation import ROOT

_OBJECT = r"(?: (?!(?:to|and|or|if|when|for)\b)[\w'-]+){0,5}?"
_THE = r"(?:my|our|the|an?|this)\b"
# What follows one of these must be the other text's subject: "get photos off my phone" undoes nothing about a computer.
_PARTING = (
    rf"\b(?:get|take|pull|come|move|bring|cross|peel|strike|knock|break|let|want){_OBJECT} (?:out of|off)(?= \w)",
    r"\bwithout\b|不带",
)
_ENGLISH = (
    rf"(?:take|put|pack|send|do){_OBJECT} away|(?:want|need|make){_OBJECT} (?:gone|go from)",
    rf"(?:go|get|come|switch|change|set|put|turn|move){_OBJECT} back (?:from|to)|(?:hand|give|take|walk){_OBJECT} back",
    rf"(?<=\bi )(?:pull|clear|drop|lose|dump|yank|nix|axe|strip|relinquish|renounce)(?= {_THE})(?!.* (?:in|on)?to )",
    r"(?:bail|bow|chicken) (?:out of|out|on)|(?<=i'm )(?:done|finished|through) with|stuck (?:in|on)(?: \w+){1,3} mode",
    r"changed? (?:my|our) minds?|second thoughts|regret|by (?:mistake|accident)|wind (?:up|down)|ease off",
)
_CHINESE = (
    r"[变改切换调退还交]回|[拿接收要撤取领搬赎]回[来去]|恢复[成到]?(?:正常|原|默认|普通)|从\w{1,8}[出下]来",
    r"[撕揭拿取换摘拆扯抠剥撤]下|[拿抽挪跳]出|收起|[抹辞除撕擦抠]去|[抠消撕擦抹揭扯剥辞推甩剪拆拔洗掐]掉|[挪搬取调迁]走",
    r"(?:(?<=怎么)|(?<=如何)|(?<=[能想]))[退解揭撕销][吗呢啊]?(?!\w)",
    r"反悔|后悔|改主意|用不[着上]了|去不了|别\w{1,3}了|不(?:想|打算|[办做干当用买租续玩学订考参])\w{0,4}了",
)
_ONWARD = re.compile(r" (?:in|on)?to ")
_REQUEST = re.compile(r"\bhow (?:do|can|to)\b|\bcan i\b|怎么(?!办(?!\w)|样$|回事)|如何|怎样")

# Where a Chinese verb leads: each line is an axis, with its two ends.
_DIRECTIONS = (
    ("过来|进来|进去|进|入", "出去|出来|出|走"),
    ("上去|上来|起来", "下去|下来"),
    ("出去", "回来"),
)


@cache
def _undoing() -> re.Pattern[str]:
    return re.compile(rf"(?P<parting>{'|'.join(_PARTING)})|\b(?:{'|'.join(_ENGLISH)})\b|{'|'.join(_CHINESE)}")


def undone(ours: Mentions, our_text: Mentions, theirs: Mentions, their_text: Mentions) -> list[Pair]:
    """`ours` and `theirs` are the mentions that have found no like in the other text."""
    undoing = _undoer(ours, our_text, their_text) if our_text and their_text else None
    if not undoing or not _only_requests(theirs, their_text):
        return []
    # "Set the child lock" takes nothing away, though "lock it" does.
    if any(each.is_negative and not _is_shared_noun(each, our_text) for each in their_text):
        return []
    left = [mention for mention in theirs if not is_light(mention.word) and mention.word[:ROOT] not in undoing.text]
    shared = [mention for mention in their_text if mention not in left and not is_light(mention.word)]
    # Only the request's verb may be left over. Any other word makes it another question.
    if not shared or len(left) > 1 or any(each.may_end or not _is_verb(each) for each in left):
        return []
    verbs = [mention for mention in their_text if mention.is_action]
    return [(undoing, (left or verbs or shared)[0])]


def _undoer(unmatched: Mentions, text: Mentions, other: Mentions) -> Mention | None:
    """The words of this text that undo something."""
    if any(is_nuisance(mention.word) for mention in text):
        return None
    if not (found := _undoing().search(text[0].text)):
        return next((each for each in text if _is_given_up(each) or _takes_away(each, unmatched)), None)
    after = [each for each in text if each.start >= found.end() and not is_light(each.word)]
    if any(each.is_action and each not in unmatched for each in after):
        return None  # It only leads up to the question: "I changed my mind, can I get a refund?"
    is_elsewhere = not any(sharing_a_scale(after[:2], other)) or _ONWARD.search(found.string, found.end())
    if found["parting"] and is_elsewhere:
        return None
    return replace(text[0], word=found[0], label=found[0])


def _takes_away(mention: Mention, unmatched: Mentions) -> bool:
    # A Chinese verb often stands far from 怎么, behind its object.
    is_request = mention.is_action or (mention.mood is Mood.WANTED and not mention.word.isascii())
    return mention in unmatched and mention.listed and mention.is_negative and is_request and not is_light(mention.word)


def _is_given_up(mention: Mention) -> bool:
    """不托运了 is a decision. With a listed word it is mostly a fault: 不同步了."""
    is_verb = len(mention.word) > 1 and not mention.listed and not is_light(mention.word)
    return is_verb and mention.before.endswith("不") and mention.text.startswith("了", mention.end)


def _only_requests(unmatched: Mentions, text: Mentions) -> bool:
    """Whether the text asks how to do something, with no word that might itself mean undoing."""
    if not _REQUEST.search(text[0].text) or _undoing().search(text[0].text):
        return False
    if any(mention.mood not in (Mood.WANTED, Mood.STATED) or is_remedy(mention.word) for mention in text):
        return False
    return not any(
        mention.mood is Mood.STATED
        or is_change(mention.word)
        or mention.word.startswith(("un", "解"))
        or any(sense.side < 0 for sense in mention.senses if mention.listed)
        for mention in unmatched
    )


def _is_shared_noun(mention: Mention, other: Mentions) -> bool:
    is_noun = mention.word.isascii() and not mention.is_action and not mention.is_general
    return is_noun and any(each.word == mention.word and not each.is_action for each in other)


def _is_verb(mention: Mention) -> bool:
    return mention.is_action or mention.is_on(Kind.SWITCH, 1) or not mention.word.isascii()


def turned(message: Mentions, phrasing: Mentions) -> list[Pair]:
    """One Chinese verb that leads two ways: 迁过来 and 迁走."""
    if not (message and phrasing) or message[0].text.isascii():
        return []
    ours, theirs = message[0].text, phrasing[0].text
    for ends in _DIRECTIONS:
        for here, there in (ends, ends[::-1]):
            for stored in re.finditer(rf"([转迁搬调放拉推移租借开导划挪抬])(?:{there})", theirs):
                asked = re.search(rf"{stored[1]}(?:{here})", ours)
                both = re.search(rf"{stored[1]}(?:{there})", ours) or re.search(rf"{stored[1]}(?:{here})", theirs)
                if asked and not both:
                    return [(replace(message[0], label=asked[0]), replace(phrasing[0], label=stored[0]))]
    return []
