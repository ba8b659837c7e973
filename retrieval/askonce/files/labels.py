"""What people put before a question or an answer: `Q:`, `问：`, a number."""

import re

_NUMBERED = r" ?(?:#?\d{1,4}(?:[.-]\d{1,3})*|[一二三四五六七八九十]{1,3})"
_PROBLEM = r"(?:Problem|Issue|Symptom|问题|問題|现象)"
_QUESTION = rf"(?:Q|Question|问|問|提问|{_PROBLEM})"
_ANSWER = r"(?:A|Ans|Answer|答案?|回答|解答)"
_LEAD = r"[^\w\[【(（]{0,4}"  # spaces, a bullet or an emoji

QUESTION_LABEL = re.compile(
    rf"{_LEAD}(?:\d{{1,4}}[.、)] ?)?"
    rf"(?:{_QUESTION}(?:{_NUMBERED})? ?[:：]|{_QUESTION}{_NUMBERED}[.、．)]|(?-i:Q)(?:\.\s|[、．])"
    rf"|[问問][题題]{_NUMBERED}\s|[\[【]{_QUESTION}(?:{_NUMBERED})?[\]】][:：]?)\s*",
    re.IGNORECASE,
)
# Such a label may also start the description of a question that has a title of its own.
PROBLEM_LABEL = re.compile(rf"[\W\d]{{0,8}}(?P<word>{_PROBLEM})(?P<number>{_NUMBERED})?", re.IGNORECASE)
ANSWER_LABEL = re.compile(
    rf"{_LEAD}(?:{_ANSWER}(?:{_NUMBERED})? ?[:：](?!\\)|[\[【]{_ANSWER}[\]】][:：]?|(?:Answer|答案|回答)$)\s*",
    re.IGNORECASE,
)
# After "Q." these are labels too. Elsewhere they start a list of choices.
LOOSE_ANSWER_LABEL = re.compile(r"A\d{0,4}(?:\.(?!\S)|[、．)])\s*")

NUMBER = re.compile(
    r"(?:(?:\d{1,3}\.)*(?P<plain>\d{1,4})(?:[、)）．]|\.(?!\d))|[(（\[【](?P<bracketed>\d{1,3})[)）\]】]"
    r"|[(（]?[一二三四五六七八九十]{1,3}[、)）.．]|[①-⑳]|\d\ufe0f?\u20e3|[IVX]{1,4}\.\s)\s*"
)
# These are numbering only where most questions have one: "2.4 GHz is slow" and "404: not found" keep theirs.
LOOSE_NUMBER = re.compile(r"(?:[Q#]|[A-Z]\.)?\d{1,4}(?:[.-]\d{1,3})*(?:\.?\s+-\s|[.:：]?\s|[:：]|(?=[^\x00-\x7f]))\s*")


def without_label(question: str) -> str:
    label = QUESTION_LABEL.match(question)
    return question[label.end() :] if label else question
