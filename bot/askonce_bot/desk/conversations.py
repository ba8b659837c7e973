"""Reads a message with what came just before it. All of this is in memory, for a few minutes."""

from dataclasses import dataclass, replace

from askonce.entry import MAX_QUESTION, Entry
from askonce.knowledge_base import KnowledgeBase
from askonce.text.requests import is_request
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk import sentences
from askonce_bot.desk.answering import Answering, Occasion, Question, Reply, Verdict
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.readings import Readings
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.throttling import MINUTE, Expiring, Member

_REMEMBERED = 5 * MINUTE


@dataclass(slots=True)
class Said:
    """One message of a member's."""

    text: str
    token: int = 0
    time: float = 0.0
    before: "Said | None" = None  # their message before it
    entry: Entry | None = None  # the answer that it got
    is_secret: bool = False  # said in a group for the bot alone, so no public message may be read with it
    is_absorbed: bool = False  # The next message was read as the rest of it.

    @property
    def start(self) -> "Said | None":
        """The message before, if the two may be one question."""
        before = self.before
        if before is None or self.time - before.time > MINUTE or is_small_talk(before.text) or is_small_talk(self.text):
            return None
        return None if sentences.has_question_word(before.text) and sentences.has_question_word(self.text) else before

    @property
    def may_go_on_asking(self) -> bool:
        """The cheap gate for an overheard message that asks nothing by itself."""
        if self.before and sentences.leaning_part(self.text):
            return True
        return (start := self.start) is not None and is_request(sentences.joined(start.text, self.text))


@dataclass(frozen=True, slots=True)
class Response:
    """One of a message's questions, and its reply."""

    reply: Reply
    verdict: Verdict
    occasion: Occasion


class Conversations:
    def __init__(self, kb: KnowledgeBase, answering: Answering, digests: Digests) -> None:
        self._kb, self._answering, self._digests = kb, answering, digests
        self._readings = Readings(kb, answering)
        self._latest: Expiring[tuple[Member, int], Said] = Expiring(10_000, _REMEMBERED)

    def note(self, member: Member, topic: int, said: Said) -> Said:
        """Call it in the order in which messages arrive."""
        if said.text and len(said.text) <= MAX_QUESTION:
            before = self._latest.get((member, topic))
            if before and before.token != said.token and (said.is_secret or not before.is_secret):
                said.before = before
            self._latest.put((member, topic), said)
            if before and before.before:  # Only so much is kept of a member who goes on writing.
                before.before.before = None
        return said

    def is_likely(self, collection: Collection, question: Question, said: Said) -> bool:
        if said.before and said.before.entry and sentences.leaning_part(said.text):
            return True
        texts = [said.text]
        if start := said.start:
            texts.append(sentences.joined(start.text, said.text))
        return any(self._answering.is_likely(collection, replace(question, text=text)) for text in texts)

    def judge(self, collection: Collection, question: Question, said: Said) -> Verdict:
        alone = self._answering.judge(collection, question)
        if alone.calls_staff or alone.further or alone.is_word_for_word or not alone.heard:
            return alone
        sent = said.before.entry if said.before else None
        if sent and sent.collection in collection.searched and (part := self._leaning_part(said)):
            return self._readings.after_answer(collection, question, alone, sent, part)
        if start := said.start:
            return self._readings.with_start(collection, question, alone, start.text, start.entry)
        return alone

    def absorb(
        self, collection: Collection, question: Question, said: Said, verdict: Verdict, occasion: Occasion
    ) -> Said | None:
        """The message before, if the verdict is on the two as one. Whatever reply it got is then to be withdrawn."""
        if not verdict.absorbs_start or (start := said.start) is None:
            return None
        start.is_absorbed, said.text = True, verdict.text
        half = replace(question, text=start.text)
        self._answering.retract(collection, half, start.entry, replace(occasion, token=start.token))
        return start

    def respond(
        self, collection: Collection, question: Question, said: Said, verdict: Verdict, occasion: Occasion
    ) -> list[Response]:
        if said.is_absorbed:
            return []
        responses = []
        for number, each in enumerate((verdict, *verdict.further)):
            own = replace(occasion, token=self._digests.of(occasion.token, number)) if number else occasion
            said.entry = each.answer or said.entry
            if reply := self._answering.respond(collection, question, each, own):
                responses.append(Response(reply, each, own))
        return responses

    def _leaning_part(self, said: Said) -> str | None:
        """None too for "and you?", which names nothing."""
        part = sentences.leaning_part(said.text)
        return part if part and sentences.subject_words(self._kb.tokeniser.analyse(part)) else None
