"""A member asks: the bot answers, offers, says that it cannot, or keeps quiet."""

import re
import threading
import time
from dataclasses import dataclass, replace
from typing import Literal

from askonce.entry import MAX_QUESTION, Entry
from askonce.greetings import HELLO
from askonce.knowledge_base import KnowledgeBase
from askonce.result import Decision, Result
from askonce.text.requests import is_request, may_ask
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.statistics import Asked, Statistics
from askonce_bot.desk.throttling import DAY, Expiring, Limits, Member

# Every manner but the first addresses the bot. A reply to it may be a mere remark, and a search needs no sentence.
Manner = Literal["overheard", "reply", "direct", "search"]

_OFFERED = 3
_ASKS = 0.5  # the chance from which an overheard message counts as a question


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    manner: Manner = "direct"
    private: bool = False
    topic: int = 0
    as_typed: str = ""  # with the bot's name, if that was taken out of `text`


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a question gets, before the cooldown and the limits."""

    decision: Decision
    result: Result
    entries: tuple[Entry, ...] = ()  # the answer, or the offer
    wants_help: bool = False  # If it gets no answer, staff should know.
    is_keyword: bool = False  # a word or two, and not a sentence
    heard: bool = True  # false if the group's settings keep the bot from listening


@dataclass(frozen=True, slots=True)
class Occasion:
    """The message that a question came in."""

    member: Member
    token: int  # the same for a message and its edits
    asker_id: int  # whoever wrote the question: someone else, if the member asks on their behalf
    on_behalf: bool = False
    anonymous: bool = False
    edited: bool = False
    stale: bool = False  # too old for a reply
    reply_to: str | None = None  # the way back to someone who asked in private


@dataclass(frozen=True, slots=True)
class Reply:
    kind: Literal["answer", "offer", "unknown", "above", "introduction"]
    entries: tuple[Entry, ...] = ()


@dataclass(slots=True)
class _Cooldown:
    until: float
    sender_id: int
    pointed: bool = False  # Someone else has been told where the answer is.


def is_worth_ranking(text: str) -> bool:
    """The cheap gate for overheard messages."""
    return may_ask(text)


def listens(collection: Collection, question: Question) -> bool:
    listen = "all" if question.private else collection.listen_in(question.topic)
    return listen == "all" or (listen == "mentions" and question.manner != "overheard")


class Answering:
    def __init__(
        self, kb: KnowledgeBase, inbox: StaffInbox, statistics: Statistics, limits: Limits, digests: Digests
    ) -> None:
        self._kb, self._inbox, self._statistics, self._limits, self._digests = kb, inbox, statistics, limits, digests
        self._cooldowns: Expiring[tuple[int, int, int], _Cooldown] = Expiring(20_000, DAY)
        self._lock = threading.Lock()

    def is_likely(self, collection: Collection, question: Question) -> bool:
        """Quick. Much of a group's talk reads like a question, and what has few of the FAQ's words can wait."""
        return question.manner != "overheard" or self._kb.has_words_of(question.text, collections=collection.searched)

    def judge(self, collection: Collection, question: Question) -> Verdict:
        """It records nothing, so `askonce ask` and /faq_test call it too."""
        text, overheard = question.text, question.manner == "overheard"
        if question.as_typed and self._kb.has_phrasing(question.as_typed, collections=collection.searched):
            text = question.as_typed  # The FAQ may have questions about the bot itself.
        result = self._kb.ask(
            text, collections=collection.searched, strictness=collection.strictness, overheard=overheard
        )
        # An FAQ may be tried before its group is met.
        turned_away = not collection.served and collection.status != "new"
        if turned_away or not listens(collection, question):
            return Verdict("silent", result, heard=False)
        if result.decision == "answer":
            return Verdict("answer", result, (result.candidates[0].entry,))
        if not overheard and not _wants_help(question):
            return Verdict("silent", result)
        offers, searches = result.decision == "suggest", question.manner == "search"
        found = [c.entry for c in result.candidates if (offers and c.suggested) or (searches and c.terms)]
        is_keyword = not overheard and len(self._kb.tokeniser.analyse(text[:MAX_QUESTION]).tokens) <= 2
        wants_help = not overheard or _is_for_the_faq(result)
        return Verdict("suggest" if found else "silent", result, tuple(found[:_OFFERED]), wants_help, is_keyword)

    def respond(self, collection: Collection, question: Question, verdict: Verdict, occasion: Occasion) -> Reply | None:
        """Applies the cooldown and the limits, and notes the question for the statistics and the inbox."""
        key = self._digests.of(occasion.member[0], occasion.token)
        asked = Asked(key, collection.name, time.time(), text=question.text[:MAX_QUESTION], reply_to=occasion.reply_to)
        if verdict.decision == "answer":
            with self._lock:
                return self._answer(collection, question, verdict.entries[0], occasion, asked)
        if occasion.edited or not verdict.heard:
            return None
        if verdict.wants_help:
            return self._admit(question, verdict, occasion, asked)
        greets = question.manner == "direct" and re.match(HELLO, question.text, re.IGNORECASE)
        return self._allowed(Reply("introduction"), occasion) if greets else None

    def _answer(
        self, collection: Collection, question: Question, entry: Entry, occasion: Occasion, asked: Asked
    ) -> Reply | None:
        if occasion.stale:
            if question.private and not occasion.edited:  # Nobody else has seen it, so staff should.
                self._inbox.file(asked, self._digests.pseudonym(occasion.asker_id))
            return None
        # An edited entry is a new answer. A topic is a chat of its own, whose readers see no other.
        chat_id, sender_id = occasion.member
        recent = (chat_id, question.topic, hash(entry))
        cooldown = self._cooldowns.get(recent)
        if cooldown and cooldown.until > time.monotonic() and not occasion.on_behalf:
            if question.manner == "overheard" or cooldown.sender_id == sender_id or cooldown.pointed:
                return None
            reply = self._allowed(Reply("above"), occasion)
            cooldown.pointed = reply is not None
        elif reply := self._allowed(Reply("answer", (entry,)), occasion):
            if not question.private:
                self._cooldowns.put(recent, _Cooldown(time.monotonic() + collection.cooldown, sender_id))
            self._statistics.note(replace(asked, entry_id=entry.id))
        return reply

    def _admit(self, question: Question, verdict: Verdict, occasion: Occasion, asked: Asked) -> Reply | None:
        """There is no sure answer. Someone who addressed the bot is told so, and in any case staff will see it."""
        asker, overheard = self._digests.pseudonym(occasion.asker_id), question.manner == "overheard"
        offered = () if overheard or occasion.stale else verdict.entries
        if not (offered and verdict.is_keyword):  # A search word that found something is no gap in the FAQ.
            self._inbox.file(asked, asker)
        if offered:
            self._statistics.note(replace(asked, asker="" if occasion.on_behalf or occasion.anonymous else asker))
            return self._allowed(Reply("offer", offered), occasion)
        self._statistics.note(replace(asked, text="", reply_to=None))
        return None if overheard else self._allowed(Reply("unknown"), occasion)

    def _allowed(self, reply: Reply, occasion: Occasion) -> Reply | None:
        return reply if not occasion.stale and self._limits.may_reply(occasion.member) else None


def _wants_help(question: Question) -> bool:
    """A "thanks" or a remark in reply to the bot needs no reply, and does not belong in the inbox."""
    if question.manner == "search":
        return True
    return not is_small_talk(question.text) and (question.manner == "direct" or is_request(question.text))


def _is_for_the_faq(result: Result) -> bool:
    """Whether an overheard message asks about the FAQ's subject. Other talk is neither stored nor counted."""
    return result.on_subject and result.asking >= _ASKS
