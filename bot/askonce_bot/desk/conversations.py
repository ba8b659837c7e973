"""Reads a message with what came just before it. All of this is in memory, for a few minutes."""

from dataclasses import dataclass, replace

from askonce.conflicts.families import exclude_each_other, members_in
from askonce.entry import MAX_ANSWER, MAX_QUESTION, Entry
from askonce.knowledge_base import KnowledgeBase
from askonce.text.normalise import HAN
from askonce.text.requests import is_request
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk import sentences
from askonce_bot.desk.answering import Answering, Occasion, Question, Reply, Verdict
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.throttling import MINUTE, Expiring, Member

_REMEMBERED = 5 * MINUTE
# The share of each message's words that an entry must have, to answer the two as one.
_COVERED, _COVERED_IF_SURE = 0.4, 0.1
_VERY_SURE = 0.9  # confidence


@dataclass(slots=True)
class Said:
    """One message of a member's."""

    text: str
    token: int = 0
    time: float = 0.0
    before: "Said | None" = None  # their message before it
    entry: Entry | None = None  # the answer that it got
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
        return (start := self.start) is not None and is_request(_joined(start.text, self.text))


@dataclass(frozen=True, slots=True)
class Response:
    """One of a message's questions, and its reply."""

    reply: Reply
    verdict: Verdict
    occasion: Occasion


class Conversations:
    def __init__(self, kb: KnowledgeBase, answering: Answering, digests: Digests) -> None:
        self._kb, self._answering, self._digests = kb, answering, digests
        self._latest: Expiring[tuple[Member, int], Said] = Expiring(10_000, _REMEMBERED)

    def note(self, member: Member, topic: int, said: Said) -> Said:
        """Call it in the order in which messages arrive."""
        if said.text and len(said.text) <= MAX_QUESTION:
            before = self._latest.get((member, topic))
            said.before = before if before and before.token != said.token else None
            self._latest.put((member, topic), said)
            if before and before.before:  # Only so much is kept of a member who goes on writing.
                before.before.before = None
        return said

    def is_likely(self, collection: Collection, question: Question, said: Said) -> bool:
        if said.before and said.before.entry and sentences.leaning_part(said.text):
            return True
        texts = [said.text, *([_joined(start.text, said.text)] if (start := said.start) else [])]
        return any(self._answering.is_likely(collection, replace(question, text=text)) for text in texts)

    def judge(self, collection: Collection, question: Question, said: Said) -> Verdict:
        answered = said.before.entry if said.before else None
        if answered and answered.collection in collection.searched and (part := self._leaning(collection, said)):
            return self._after_answer(collection, question, answered, part)
        alone = self._answering.judge(collection, question)
        if alone.calls_staff or alone.further or alone.is_word_for_word or (start := said.start) is None:
            return alone
        return self._with_start(collection, question, start, alone) or alone

    def respond(
        self, collection: Collection, question: Question, said: Said, verdict: Verdict, occasion: Occasion
    ) -> list[Response]:
        if said.is_absorbed:
            return []
        if (start := said.start) and not start.entry and verdict.text == _joined(start.text, said.text):
            start.is_absorbed, said.text = True, verdict.text
            self._answering.retract(collection, start.text, replace(occasion, token=start.token))
        responses = []
        for number, each in enumerate((verdict, *verdict.further)):
            own = replace(occasion, token=self._digests.of(occasion.token, number)) if number else occasion
            if each.decision == "answer":
                said.entry = each.entries[0]
            if reply := self._answering.respond(collection, question, each, own):
                responses.append(Response(reply, each, own))
        return responses

    def _leaning(self, collection: Collection, said: Said) -> str | None:
        part = sentences.leaning_part(said.text)
        if not part or not self._subject(part) or self._kb.has_phrasing(said.text, collections=collection.searched):
            return None
        return part

    def _with_start(self, collection: Collection, question: Question, start: Said, alone: Verdict) -> Verdict | None:
        """None unless the two messages make more sense as one."""
        text = _joined(start.text, question.text)
        is_cut = not start.entry and sentences.is_cut(*map(self._kb.tokeniser.analyse, (start.text, question.text)))
        if not (sentences.has_question_word(text) or self._kb.has_words_of(text, collections=collection.searched)):
            return None
        joined = self._answering.weigh(collection, replace(question, text=text, as_typed=""))
        if joined.decision == "answer":
            known = self._subject_of(joined.entries[0])
            pieces = map(self._subject, (start.text, question.text))
            least = _COVERED_IF_SURE if joined.result.confidence >= _VERY_SURE else _COVERED
            is_about_both = all(len(words & known) >= least * len(words) for words in pieces)
            is_no_news = joined.entries[0] == start.entry or (alone.decision, alone.entries) == (
                "answer",
                joined.entries,
            )
            return joined if is_cut or (is_about_both and not is_no_news) else None
        if alone.decision == "answer":  # as "dark mode" may be, after "how do I disable"
            is_ruled_out = any(c.conflict and c.entry == alone.entries[0] for c in joined.result.candidates)
            return joined if is_cut and is_ruled_out else None
        return joined if is_cut and joined.wants_help else None

    def _after_answer(self, collection: Collection, question: Question, answered: Entry, part: str) -> Verdict:
        """Puts the new words into the entry's question: in place of their like, or at its end."""
        asked, new = self._kb.tokeniser.analyse(answered.question), self._kb.tokeniser.analyse(part)
        words = sentences.subject_words(new)
        names = new.text[words[0].start : words[-1].end]
        question = replace(question, manner="direct", as_typed="")  # It follows the bot's own message.
        ours = {member for members in members_in(new).values() for member in members}
        for name, members in members_in(asked).items():
            if exclude_each_other(members, ours):
                return self._answering.weigh(collection, replace(question, text=asked.text.replace(name, names)))
        extended = f"{asked.text.rstrip('?。. ')} {part}?"
        verdict = self._answering.weigh(collection, replace(question, text=extended))
        if verdict.decision == "answer" and verdict.entries[0] != answered:
            return verdict
        for candidate in verdict.result.candidates:
            theirs = self._subject(candidate.phrasing)
            lacking = [word for word in sentences.subject_words(asked) if word.term not in theirs]
            if self._subject(part) <= theirs and len(lacking) == 1 < len(self._subject(answered.question)):
                swapped = asked.text[: lacking[0].start] + names + asked.text[lacking[0].end :]
                return self._answering.weigh(collection, replace(question, text=swapped))
        is_covered = self._subject(part) <= self._subject_of(answered)
        if is_covered or verdict.entries[:1] != (answered,):
            return verdict
        return replace(verdict, decision="silent", entries=(), wants_help=True)

    def _subject_of(self, entry: Entry) -> set[str]:
        return self._subject(" ".join((entry.answer, *entry.wordings))[:MAX_ANSWER])

    def _subject(self, text: str) -> set[str]:
        return {word.term for word in sentences.subject_words(self._kb.tokeniser.analyse(text))}


def _joined(start: str, rest: str) -> str:
    return start + rest if HAN.match(start[-1:]) and HAN.match(rest[:1]) else f"{start} {rest}"
