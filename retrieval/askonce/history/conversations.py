"""Finds the questions that open a conversation, and the replies that they got."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import regex

from askonce.greetings import HELLO
from askonce.history.messages import History, Message
from askonce.particulars import without_particulars
from askonce.progress import Progress, no_progress
from askonce.text.requests import asking_odds, is_request, is_thanks
from askonce.text.small_talk import is_small_talk
from askonce.text.tokeniser import Analysis, Token, Tokeniser, function_terms, stem

MAX_QUESTIONS = 12_000  # those with a reply first, then the newest; each costs milliseconds in the encoder

_LONGEST = 300  # characters; a longer message tells one person's story
_RECENT = 40  # messages within which a conversation goes on
_FOLLOWING = 12  # messages after a question among which a reply without a link is sought
_DEPTH = 4  # reply links followed from a question

_OPENING = regex.compile(
    rf"^(?:(?:{HELLO}|(?:there(?=[,.!])|all(?=[,.!])|guys|folks|everyone|everybody|ok|okay|so|and|but|also|btw)\b)"
    r"[\s,.!:;，！。-]*)+",
    regex.I,
)
_SENTENCE_END = regex.compile(r"(?<=[.?!])\s+|(?<=[。？！])")
# These open a new subject even in the middle of a talk.
_FRESH = regex.compile(
    r"\bhow (?:(?:do|can|would) (?:i|you)|i can|to)\b|\bis (?:there an?|it possible)\b|\b(?:any|some)(?:one|body) know"
    r"|\bwhere (?:can|do) i\b|\bwhat(?: is|'?s) the\b|怎么|如何|怎样|请问|哪里",
    regex.I,
)
_REFERS_BACK = regex.compile(r"\b(?:it(?! possible)|this|that|them|these|those)\b|[这那它]", regex.I)
# What a helper asks back.
_ASKED_BACK = regex.compile(r"\b(?:did|have|are|were) (?:you|u)\b|\byou mean\b|你(?:试|用的|是不是|的意思)", regex.I)
# Words about asking and talking, which name no subject.
_CHAT_WORDS = """
help question ask answer problem issue anybody anyone idea quick thing something anything stuff people channel chat
group room right now still not no yes why where when who all one out up more much many good new time make use work try
say mean think see look go going sorry sure again other else same happen wrong exact today lol folks everyone whats
ive id fix solve explain suggestion hint thought clue around advice appreciate check error command output find well
long best take without set
问题 请教 大佬 各位 有人 没有 没 不 为什么 哪里 哪 谁 多少 现在 还是 回事 情况 意思 东西 求助 帮助
用 说 人 好 去 来 才
"""


@dataclass(frozen=True, slots=True)
class PastReply:
    text: str
    place: int  # in the history
    by_admin: bool
    by_helper: bool  # an admin, or someone who answers far more than they ask
    thanked: bool
    links: int  # reply links between it and the question; 0 if it only followed the question


@dataclass(frozen=True, slots=True)
class PastQuestion:
    text: str
    analysis: Analysis
    asker: int
    replies: tuple[PastReply, ...]


@cache
def _light_terms() -> frozenset[str]:
    return function_terms() | frozenset(map(stem, _CHAT_WORDS.split()))


def subject_tokens(analysis: Analysis) -> list[Token]:
    """The words that say what a text is about."""
    light = _light_terms()
    return [token for token in analysis.tokens if token.term not in light and token.term[0].isalpha()]


def stands_alone(text: str) -> bool:
    """Whether it is a plain question that leans on nothing said before."""
    return _FRESH.search(text) is not None and _REFERS_BACK.search(text) is None


def find_questions(
    history: History, messages: Sequence[Message], tokeniser: Tokeniser, progress: Progress = no_progress
) -> list[PastQuestion]:
    """Oldest first. `messages` are the history's, without names."""
    threads = _Threads(messages, history.admins)
    found = {}
    for done, at in enumerate(sorted(range(len(messages)), key=lambda at: (at not in threads.children, -at)), 1):
        progress("Finding questions", done, len(messages))
        if len(messages[at].text) > _LONGEST or not threads.opens(at):
            continue
        # A doubtful request that nobody replied to is as likely to be the answer to the question before it.
        is_doubtful = history.has_senders and at not in threads.children and asking_odds(messages[at].text) <= 0
        if is_request(messages[at].text) and not is_doubtful and not _ASKED_BACK.search(messages[at].text):
            text, analysis = _core(messages[at].text, tokeniser)
            if subject_tokens(analysis):
                replies = tuple(threads.replies(at)) if history.has_senders else ()
                found[at] = PastQuestion(text, analysis, messages[at].sender, replies)
        if len(found) == MAX_QUESTIONS:
            break
    return [found[at] for at in sorted(found)]


def _core(message: str, tokeniser: Tokeniser) -> tuple[str, Analysis]:
    """The one sentence that asks, if it can stand alone. Otherwise the whole message."""
    text = " ".join(_OPENING.sub("", without_particulars(message)).split())
    for sentence in _SENTENCE_END.split(text):
        if sentence != text and stands_alone(sentence):
            analysis = tokeniser.analyse(sentence := _OPENING.sub("", sentence))
            if len(subject_tokens(analysis)) >= 2:
                return sentence, analysis
    return text, tokeniser.analyse(text)


class _Threads:
    def __init__(self, messages: Sequence[Message], admins: frozenset[int]) -> None:
        self._messages = messages
        self._admins = admins
        self._parents: dict[int, int] = {}
        self.children: dict[int, list[int]] = defaultdict(list)
        self._earlier: dict[int, int] = {}  # for a message, its sender's previous one
        places: dict[int | None, int] = {}
        last: dict[int, int] = {}
        for at, message in enumerate(messages):
            if message.reply_to is not None and message.reply_to in places:
                self._parents[at] = places[message.reply_to]
                self.children[self._parents[at]].append(at)
            if message.sender in last:
                self._earlier[at] = last[message.sender]
            places[message.id] = last[message.sender] = at
        openers = [at for at in self.children if at not in self._parents]
        asked = Counter(messages[at].sender for at in openers)
        helped = Counter(
            sender
            for at in openers
            for sender in {messages[c].sender for c in self.children[at]} - {messages[at].sender}
        )
        self._helpers = admins | {sender for sender, times in helped.items() if times >= 3 + 2 * asked[sender]}

    def opens(self, at: int) -> bool:
        """Not a helper's, not a reply to someone else, and not the next line of a talk that its sender is in."""
        message = self._messages[at]
        if message.sender in self._helpers:
            return False
        if stands_alone(message.text):
            return True
        if message.reply_to is not None:
            parent = self._parents.get(at)
            return (
                parent is not None and self._messages[parent].sender == message.sender and parent not in self._parents
            )
        earlier = self._earlier.get(at)
        return at in self.children or earlier is None or at - earlier > _RECENT or self._is_prelude(earlier)

    def replies(self, question: int) -> list[PastReply]:
        """What others wrote in the question's thread. Many people do not use Reply, so what followed counts too."""
        links: dict[int, int] = {}
        level = [question]
        for depth in range(1, _DEPTH + 1):
            level = [child for parent in level for child in self.children.get(parent, ())]
            links |= dict.fromkeys(level, depth)
        if not links:
            following = range(question + 1, min(question + 1 + _FOLLOWING, len(self._messages)))
            links = {at: 0 for at in following if self._messages[at].reply_to is None}
        asker = self._messages[question].sender
        return [
            PastReply(
                message.text, at, sender in self._admins, sender in self._helpers, self._thanked(at, asker), depth
            )
            for at, depth in links.items()
            if (sender := (message := self._messages[at]).sender) != asker
        ]

    def _is_prelude(self, at: int) -> bool:
        return self._messages[at].reply_to is None and is_small_talk(self._messages[at].text)

    def _thanked(self, reply: int, asker: int) -> bool:
        """By a reaction, or by the asker: in a reply to it, or in the very next message."""
        after = self.children.get(reply, []) + [
            at for at in range(reply + 1, len(self._messages))[:1] if self._messages[at].reply_to is None
        ]
        thanks = (self._messages[at] for at in after)
        return self._messages[reply].liked or any(m.sender == asker and is_thanks(m.text) for m in thanks)
