"""The shape of a message: whether it holds several questions, is only part of one, or leans on an earlier one."""

import re

from askonce.text.normalise import HAN, normalise
from askonce.text.question_kinds import kinds_of
from askonce.text.tokeniser import Analysis, Token, function_terms

_JOINT = r"and also|and|also|plus|另外|还有|以及|顺便问一?下"
_OPENS_A_QUESTION = r"how|what|where|when|why|who|which|can|could|do|does|is|are"
_CLAUSE_END = rf"(?<=[?？。；，\n])(?![?？])|(?<=[.!;,] )|(?<= )(?=(?:and|also) (?:{_OPENS_A_QUESTION})\b)|(?=另外)"
_LEADING_JOINT = rf"^(?:\d[.)、] ?|(?:{_JOINT})(?![a-z])[ ,，:：]*)"
_LEANING = (
    r"(?:(?:ok|okay|thanks|and|but),? )*(?:what about|how about|what if|same for) (.+?)[ ?.]*"
    r"|(?:(?:ok|okay|thanks),? )?(?:and|also|or|but),? (.+?) ?\?+"
    r"|((?:on|in|for|with|from) .+?) ?\?+"
    r"|(?:(?:好的|谢谢)[, ]?)?(?:那么?|如果是|要是)? ?(.+?)(?:的话)? ?呢 ?\?*"
    r"|那么? ?(.+?) ?\?+"
)
_LINKS = "the|an?|my|our|to|of|for|with|from|on|in|into"
_DANGLING, _CONTINUING = rf"(?:\b(?:{_LINKS})|[把给到的和]|怎么|如何)$", rf"(?:{_LINKS})\b"
_CIRCUMSTANCE = r"(?:on|in|for|with|without|from|after|before|via|by)\b|[在用]"
_NEGATION = r"\b(?:not|no|never|except)\b|n't|[不没非]|除了"
_REMARK = r"(?:i|we)\b|我们?(?:已经)?知道"  # opens a clause that has a question word and asks nothing
_LONGEST_PIECE = 4  # words
_READ = 1_000  # characters


def subject_words(analysis: Analysis) -> list[Token]:
    return [token for token in analysis.tokens if token.term not in function_terms() and token.word.isalnum()]


def has_question_word(text: str) -> bool:
    return bool(kinds_of(normalise(text[:_READ])))


def has_question_mark(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


def is_finished(text: str) -> bool:
    return re.search(r"[?.。!吗呢]$", normalise(text[-_READ:])) is not None


def joined(start: str, rest: str) -> str:
    return start + rest if HAN.match(start[-1:]) and HAN.match(rest[:1]) else f"{start} {rest}"


def is_cut(start: Analysis, rest: Analysis) -> bool:
    """Whether the first message breaks off a question, as "how do I reset" does, and the second can be its end.

    A missing question mark is no sign of that, since most people leave it out.
    """
    if not (start.tokens and rest.tokens and kinds_of(start.text)) or is_finished(start.text):
        return False
    names_little = len(subject_words(start)) <= 1
    is_joined = re.search(_DANGLING, start.text) or re.match(_CONTINUING, rest.text)
    return len(subject_words(rest)) <= _LONGEST_PIECE and bool(names_little or is_joined)


def ends_in_a_question(text: str) -> bool:
    """Unlike "Forgot it? Use the link"."""
    clauses = [clause for clause in re.split(rf"{_CLAUSE_END}|(?<=[:：])", text[-_READ:]) if clause.strip()]
    return bool(clauses) and _is_question(clauses[-1])


def leaning_part(text: str) -> str | None:
    """The "on android" of "and on Android?". None for a message that stands alone."""
    match = re.fullmatch(_LEANING, normalise(text)) if len(text) < 80 else None
    part = match[match.lastindex or 0] if match else ""
    is_a_phrase = not kinds_of(part) and not re.search(_NEGATION, part) and len(part.split()) <= _LONGEST_PIECE
    return part if part and is_a_phrase else None


def may_be_a_remark(leaning: str) -> bool:
    """呢 ends a statement too, as in 我在吃饭呢."""
    return re.fullmatch(r"[^那]*呢", leaning.strip()) is not None


def is_circumstance(part: str) -> bool:
    """Whether it can be added to a question, as "with PayPal" can and "refunds" cannot."""
    return re.match(_CIRCUMSTANCE, part) is not None


def questions_in(text: str) -> list[str]:
    """Each keeps the remarks that lead up to it, and the last also those that follow."""
    questions: list[str] = []
    pending = ""
    for clause in re.split(_CLAUSE_END, text[:_READ], flags=re.IGNORECASE):
        pending += clause
        if not _is_question(clause):
            continue
        is_tail = not has_question_word(pending) and not has_question_mark(questions[-1] if questions else "?")
        if questions and (is_tail or leaning_part(pending)):
            questions[-1] += pending
        else:
            questions.append(pending)
        pending = ""
    if not questions:
        return []
    questions[-1] += pending
    return [_bare(question) for question in questions]


def _is_question(clause: str) -> bool:
    """Unlike "I know how to log in,"."""
    is_a_remark = re.match(_REMARK, _bare(clause), re.IGNORECASE)
    return has_question_mark(clause) or (has_question_word(_bare(clause)) and not is_a_remark)


def _bare(text: str) -> str:
    return re.sub(_LEADING_JOINT, "", text.strip(), flags=re.IGNORECASE).rstrip(" ,，;；")
