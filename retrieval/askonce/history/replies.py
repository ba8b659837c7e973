"""How likely a reply is to serve as an FAQ's answer, judged by who wrote it, how it was received, and its form."""

import regex

from askonce.history.conversations import PastQuestion, PastReply, subject_tokens
from askonce.particulars import GAP
from askonce.text.requests import asking_odds
from askonce.text.small_talk import is_small_talk
from askonce.text.tokeniser import Analysis

# A bot command, a question back, "me too", or a shrug.
_NO_ANSWER = regex.compile(
    r"^[!/][a-z]\w*(?![\w/])|[?？吗呢]\W*$|^\W*(?:\+1|me too|same\b|同问|我也|不知道|不清楚)"
    r"|\b(?:no idea|not sure|i don'?t know|dunno|idk)\b",
    regex.I,
)
_PERSONAL = regex.compile(r"\b(?:i|i'm|im|i've|my|me)\b|我(?!们|的[”」页])", regex.I)
_LEANS_BACK = regex.compile(
    r"^\W*(?:and|but|or|so|then|also|because|that|thats|this|it|its|they|like|yeah|ok|right|oh|ah|hm+)\b"
    r"|^(?:那|但|而且|所以)",
    regex.I,
)
_INSTRUCTS = regex.compile(
    r"(?:^|[,.:;-] |\b(?:you can|you need to|you should|just) )(?:use|try|install|run|open|go to|click|tap|press|see"
    r"|check|type|download|select|choose)\b|\bsudo \w|点击|打开|设置|选择|进入|使用",
    regex.I,
)
_LINK_WEIGHTS = (0.0, 0.25, 0.15, 0.05, 0.05)  # by the number of reply links between it and the question


def could_answer(question: PastQuestion, reply: PastReply, analysis: Analysis) -> bool:
    """Anything but a direct reply has to name the question's subject, and must not be the next question."""
    if not analysis.tokens or _NO_ANSWER.search(reply.text) or is_small_talk(reply.text):
        return False
    if analysis.key == question.analysis.key:
        return False
    if reply.links == 1 or (reply.by_admin and (reply.links or reply.thanked)):
        return True
    subject = {token.term for token in subject_tokens(question.analysis)}
    is_next_question = not (reply.links or reply.by_helper) and asking_odds(reply.text) > 0
    return not subject.isdisjoint(analysis.terms) and not is_next_question


def merit(reply: PastReply, analysis: Analysis) -> float:
    """On the scale of a similarity, to which it is added."""
    text = reply.text
    return (
        _LINK_WEIGHTS[reply.links]
        + 0.45 * reply.by_admin
        + 0.1 * reply.by_helper
        + 0.3 * reply.thanked
        + 0.15 * ("://" in text)
        + 0.15 * bool(_INSTRUCTS.search(text))
        + 0.15 * min(len(analysis.tokens) / 15, 1)
        - 0.2 * bool(_PERSONAL.search(text))
        - 0.15 * bool(_LEANS_BACK.search(text))
        - 0.1 * (GAP in text)
        - 0.1 * any(mark in text for mark in ("? ", "？"))
    )
