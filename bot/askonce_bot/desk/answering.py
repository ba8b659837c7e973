"""A member asks: the bot answers, offers, calls staff, says that it cannot, or keeps quiet."""

import re
import threading
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from askonce.conflicts.families import exclude_each_other, members_in
from askonce.entry import MAX_QUESTION, Entry
from askonce.greetings import HELLO
from askonce.inbox import StaffReply
from askonce.knowledge_base import KnowledgeBase
from askonce.result import Decision, Result
from askonce.text.requests import is_request, may_ask
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk import pleas, sentences, translations
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.statistics import Asked, Statistics
from askonce_bot.desk.throttling import DAY, Expiring, Limits, Member

# Every manner but the first addresses the bot. A reply to it may be a mere remark, and a search needs no sentence.
Manner = Literal["overheard", "reply", "direct", "search"]

_OFFERED = 3
_MOST_QUESTIONS = 3  # that are read in one message
ASKS = 0.5  # the chance from which an overheard message counts as a question
_PLAINLY_ASKS = 0.9  # the same, for one of the staff
_BARE_PLEA = 4  # words, as in "talk to a human"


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
    is_keyword: bool = False  # a few words, and not a sentence
    heard: bool = True  # false if the group's settings keep the bot from listening
    text: str = ""  # the question as it was read: maybe a part of the message, or with what came before
    calls_staff: bool = False  # It asks for a person, or complains.
    further: tuple["Verdict", ...] = ()  # on the message's other questions
    absorbs_start: bool = False  # `text` begins with the message before, which was only half of the question.

    @property
    def answer(self) -> Entry | None:
        return self.entries[0] if self.decision == "answer" else None

    @property
    def has_effect(self) -> bool:
        return bool(self.entries or self.wants_help or self.calls_staff)

    @property
    def is_word_for_word(self) -> bool:
        return self.decision == "answer" and self.result.confidence >= 1

    @property
    def is_plain_question(self) -> bool:
        """Staff mostly advise. This tells when one of them is trying the bot."""
        plainly_asks = self.result.asking >= _PLAINLY_ASKS
        if self.calls_staff:
            return plainly_asks or self.is_keyword
        return plainly_asks and sentences.ends_in_a_question(self.text)

    def offering(self, entries: Iterable[Entry]) -> "Verdict":
        """For a reading that is too loose to be answered outright."""
        offered = tuple(entries)
        return replace(self, decision="suggest" if offered else "silent", entries=offered, wants_help=True)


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
    link: str | None = None
    may_offer: bool = False  # Even if the message was overheard, there is a fit way to show an offer.
    lesson: str = ""  # the member's question, if one of the staff is looking up its answer


@dataclass(frozen=True, slots=True)
class Reply:
    kind: Literal["answer", "offer", "unknown", "above", "introduction", "call"]
    entries: tuple[Entry, ...] = ()


@dataclass(slots=True)
class _Cooldown:
    until: float
    sender_id: int
    pointed: bool = False  # Someone else has been told where the answer is.


def is_worth_ranking(text: str) -> bool:
    """The cheap gate for overheard messages."""
    return may_ask(text) or pleas.may_want_a_person(text)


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
        if question.manner != "overheard" or self._kb.has_words_of(question.text, collections=collection.searched):
            return True
        return pleas.may_want_a_person(question.text)

    def judge(self, collection: Collection, question: Question) -> Verdict:
        """It records nothing, so `askonce ask` and /faq_test call it too."""
        whole = self.weigh(collection, question)
        if not whole.heard or question.manner == "search" or whole.is_word_for_word:
            return whole
        if self._is_plea(question, whole):
            is_bare = self._words_in(question.text) <= _BARE_PLEA
            return Verdict("silent", whole.result, is_keyword=is_bare, text=question.text, calls_staff=True)
        return self._in_parts(collection, question, whole)

    def weigh(self, collection: Collection, question: Question) -> Verdict:
        """The text as one question to the FAQ."""
        text, overheard = question.text, question.manner == "overheard"
        if question.as_typed and self._kb.has_phrasing(question.as_typed, collections=collection.searched):
            text = question.as_typed  # The FAQ may have questions about the bot itself.
        result = self._kb.ask(
            text, collections=collection.searched, strictness=collection.strictness, overheard=overheard
        )
        silence = Verdict("silent", result, text=question.text)
        # An FAQ may be tried before its group is met.
        turned_away = not collection.served and collection.status != "new"
        if turned_away or not listens(collection, question):
            return replace(silence, heard=False)
        if result.decision == "answer":
            return replace(silence, decision="answer", entries=(result.candidates[0].entry,))
        if not (_is_for_the_faq(result) if overheard else _wants_help(question)):
            return silence
        offers, searches = result.decision == "suggest", question.manner == "search"
        found = [c.entry for c in result.candidates if (offers and c.suggested) or (searches and c.terms)]
        is_keyword = not overheard and self._words_in(text) <= 2
        decision: Decision = "suggest" if found else "silent"
        return Verdict(decision, result, tuple(found[:_OFFERED]), True, is_keyword, text=question.text)

    def respond(self, collection: Collection, question: Question, verdict: Verdict, occasion: Occasion) -> Reply | None:
        """Applies the cooldown and the limits, and notes the question for the statistics and the inbox."""
        asked = self._asked(collection, verdict, occasion)
        if verdict.decision == "answer":
            if occasion.lesson and not self._kb.has_phrasing(occasion.lesson, collections=collection.searched):
                reply = StaffReply(entry_id=verdict.entries[0].id)
                self._inbox.file(asked, self._digests.pseudonym(occasion.asker_id), reply=reply)
            with self._lock:
                return self._answer(collection, question, verdict.entries[0], occasion, asked)
        if verdict.calls_staff:
            return Reply("call")
        if occasion.edited or not verdict.heard:
            return None
        if verdict.wants_help:
            return self._admit(question, verdict, occasion, asked)
        greets = question.manner == "direct" and re.match(HELLO, question.text, re.IGNORECASE)
        return self._allowed(Reply("introduction"), occasion) if greets else None

    def take_back(self, collection: Collection, question: Question, verdict: Verdict, occasion: Occasion) -> None:
        """For an answer that did not reach the member: the question counts as unanswered."""
        self._cooldowns.drop(_recent(question, verdict.entries[0], occasion))
        asked = self._asked(collection, verdict, occasion)
        self._statistics.note(asked)
        self._inbox.file(asked, self._digests.pseudonym(occasion.asker_id))

    def retract(self, collection: Collection, question: Question, sent: Entry | None, occasion: Occasion) -> None:
        """For a message that has turned out to be the start of a longer question."""
        if sent:
            self._cooldowns.drop(_recent(question, sent, occasion))
        self._statistics.forget(self._digests.of(occasion.member[0], occasion.token))
        self._inbox.unfile(collection.name, question.text, self._digests.pseudonym(occasion.asker_id))

    def _asked(self, collection: Collection, verdict: Verdict, occasion: Occasion) -> Asked:
        key, text = self._digests.of(occasion.member[0], occasion.token), occasion.lesson or verdict.text
        asked = Asked(
            key, collection.name, time.time(), None, text[:MAX_QUESTION], "", occasion.reply_to, occasion.link
        )
        by_number = bool(verdict.entries) and not verdict.result.candidates
        return replace(asked, browsed=by_number and not occasion.lesson)

    def _is_plea(self, question: Question, verdict: Verdict) -> bool:
        """No entry hides the way to a person, unless it is that very question."""
        if not pleas.is_call(self._kb, question.text, verdict.result.asking, overheard=question.manner == "overheard"):
            return False
        return verdict.decision != "answer" or not pleas.is_plea(self._kb, verdict.result.candidates[0].phrasing, "any")

    def _in_parts(self, collection: Collection, question: Question, whole: Verdict) -> Verdict:
        """A message with several questions gets each sure answer, and then its other questions count too."""
        analyse = self._kb.tokeniser.analyse
        texts = [text for text in sentences.questions_in(question.text) if sentences.subject_words(analyse(text))]
        if not 1 < len(texts) <= _MOST_QUESTIONS:
            return whole
        parts = [self.weigh(collection, replace(question, text=text, as_typed="")) for text in texts]
        sure = {part.entries[0]: part for part in parts if part.decision == "answer"}
        if len(sure) < 2:  # A part may have lost the word that rules its entry out.
            ruled_out = [candidate.entry for candidate in whole.result.candidates if candidate.conflict]
            sure = {entry: part for entry, part in sure.items() if entry not in ruled_out}
            if whole.decision == "answer":
                sure = {whole.entries[0]: whole} | sure
            elif not sentences.is_finished(texts[0]):  # The clauses may be one question, which the part is not.
                return whole
        sure = {entry: part for entry, part in sure.items() if not self._is_for_another(entry, part.text, whole.text)}
        if not sure:
            return whole
        others = [] if whole in sure.values() else [part for part in parts if _is_another_question(part, sure)]
        first, *further = *sure.values(), *others
        return replace(first, further=tuple(further))

    def _is_for_another(self, entry: Entry, part: str, whole: str) -> bool:
        """Whether the entry is about Windows, say, while the rest of the message has named Android."""

        def named(text: str) -> set[tuple[int, int]]:
            return set().union(*members_in(self._kb.tokeniser.analyse(text[:MAX_QUESTION])).values())

        theirs = named(entry.question)
        return theirs.isdisjoint(named(part)) and exclude_each_other(named(whole), theirs)

    def _words_in(self, text: str) -> int:
        return len(self._kb.tokeniser.analyse(text[:MAX_QUESTION]).tokens)

    def _answer(
        self, collection: Collection, question: Question, entry: Entry, occasion: Occasion, asked: Asked
    ) -> Reply | None:
        if occasion.stale:
            if occasion.reply_to is not None and not occasion.edited:  # Nobody else has seen it, so staff should.
                self._inbox.file(asked, self._digests.pseudonym(occasion.asker_id))
            return None
        sender_id, recent = occasion.member[1], _recent(question, entry, occasion)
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
        offered = () if occasion.stale else verdict.entries
        if offered and overheard and not (occasion.may_offer and self._limits.offers.allow(occasion.member)):
            offered = ()
        if occasion.lesson or not (offered and verdict.is_keyword):  # A search that found something is no gap.
            self._inbox.file(asked, asker)
        if offered:
            self._statistics.note(replace(asked, asker="" if occasion.on_behalf or occasion.anonymous else asker))
            return Reply("offer", offered) if overheard else self._allowed(Reply("offer", offered), occasion)
        self._statistics.note(replace(asked, text="", reply_to=None, link=None))
        return None if overheard else self._allowed(Reply("unknown"), occasion)

    def _allowed(self, reply: Reply, occasion: Occasion) -> Reply | None:
        return reply if not occasion.stale and self._limits.may_reply(occasion.member) else None


def _recent(question: Question, entry: Entry, occasion: Occasion) -> tuple[int, int, int]:
    """A cooldown's key. An edited entry is a new answer, and so is its version in another language."""
    language = translations.language_of(entry, question.text, "") if entry.translations else ""
    return occasion.member[0], question.topic, hash((entry, language))  # A topic's readers see no other.


def _wants_help(question: Question) -> bool:
    """A "thanks" or a remark in reply to the bot needs no reply, and does not belong in the inbox."""
    if question.manner == "search":
        return True
    return not is_small_talk(question.text) and (question.manner == "direct" or is_request(question.text))


def _is_for_the_faq(result: Result) -> bool:
    """Whether an overheard message asks about the FAQ's subject. Other talk is neither stored nor counted."""
    return result.asking >= ASKS and (result.on_subject or result.decision == "suggest")


def _is_another_question(part: Verdict, answered: Container[Entry]) -> bool:
    """As opposed to the same one in other words, or "any ideas?"."""
    is_like_one = any(entry in answered for entry in part.entries[:1])
    return part.wants_help and not is_like_one and (part.result.on_subject or sentences.has_question_word(part.text))
