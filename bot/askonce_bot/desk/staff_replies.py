"""Learns from what staff reply to members. It only proposes: the FAQ changes when one of them approves."""

from dataclasses import replace

from askonce.entry import MAX_ANSWER, MAX_QUESTION
from askonce.inbox import StaffReply
from askonce.knowledge_base import KnowledgeBase
from askonce.result import Candidate, Result
from askonce.store.collections import BY_NAME
from askonce.text.requests import is_request
from askonce.text.small_talk import is_small_talk
from askonce_bot.desk import sentences
from askonce_bot.desk.answering import ASKS, Answering, Question
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.statistics import Asked
from askonce_bot.desk.throttling import DAY, KEEPS_OUT, Expiring

_SUBSTANTIAL = 4  # words. A shorter reply is kept only for a question on the FAQ's subject.
_SAME_WORDS, _MANY_WORDS, _SOME_WORDS = 0.8, 0.55, 0.25  # the share of a reply's weight that an entry has
_SAME_MEANING = 0.62  # the cosine of a reply and a passage
_MOST_REPLIERS = 5


class StaffReplies:
    def __init__(self, kb: KnowledgeBase, answering: Answering, inbox: StaffInbox) -> None:
        self._kb, self._answering, self._inbox = kb, answering, inbox
        self._repliers: Expiring[int, tuple[int, ...]] = Expiring(10_000, DAY)
        self._attended: Expiring[tuple[int, int], bool] = Expiring(10_000, KEEPS_OUT)

    def note_reply(self, token: int, sender_id: int) -> None:
        """For any reply to a question, as soon as it arrives. Whether it came from staff is found out if need be."""
        self._repliers.put(token, tuple(dict.fromkeys((*self.repliers(token), sender_id)))[:_MOST_REPLIERS])

    def repliers(self, token: int) -> tuple[int, ...]:
        return self._repliers.get(token) or ()

    def note_attended(self, chat_id: int, topic: int) -> None:
        """Staff have written in one member's own topic."""
        self._attended.put((chat_id, topic), True)

    def is_attended(self, chat_id: int, topic: int) -> bool:
        return bool(self._attended.get((chat_id, topic)))

    def propose(self, collection: Collection, question: Question, asked: Asked, asker: str, reply: StaffReply) -> None:
        """That staff answered a question shows that it is one for the FAQ, even if the FAQ is empty so far."""
        if len(question.text) > MAX_QUESTION or len(reply.answer) > MAX_ANSWER:
            return
        verdict = self._answering.judge(collection, question)
        if not verdict.heard or verdict.decision == "answer" or verdict.calls_staff:
            return
        result = verdict.result
        if not verdict.wants_help and not (is_request(question.text) and result.asking >= ASKS):
            return
        if reply.markup.files or self._is_an_answer(reply.answer, on_subject=verdict.wants_help):
            same = None if reply.markup.files else self._saying_the_same(collection, reply.answer, result)
            self._inbox.file(asked, asker, reply=replace(reply, entry_id=same))

    def _is_an_answer(self, text: str, *, on_subject: bool) -> bool:
        if sentences.has_question_mark(text) or (is_small_talk(text) and "://" not in text):
            return False
        return on_subject or "://" in text or len(self._kb.tokeniser.analyse(text).tokens) >= _SUBSTANTIAL

    def _saying_the_same(self, collection: Collection, text: str, asked: Result) -> int | None:
        """`asked` is the result for the question."""
        query = f"SELECT id FROM entries WHERE collection_id = {BY_NAME} AND answer = ? AND NOT follow_up_only"
        with self._kb.store.read() as db:
            for name in collection.searched:
                if len(found := db.execute(query, [name, text]).fetchall()) == 1:
                    return int(found[0][0])
        candidates = self._kb.ask(text, collections=collection.searched).candidates
        likely = asked.candidates[0].entry if asked.decision == "suggest" else None
        return next((each.entry.id for each in candidates[:2] if _says_the_same(each, each.entry == likely)), None)


def _says_the_same(candidate: Candidate, fits_the_question: bool) -> bool:
    """Different answers of one FAQ have much in common, so a loose likeness counts only if the question fits too."""
    covered, meaning = candidate.evidence.get("covered", 0), candidate.evidence.get("passage_meaning", 0)
    is_alike = covered >= _MANY_WORDS or (covered >= _SOME_WORDS and meaning >= _SAME_MEANING)
    return covered >= _SAME_WORDS or (is_alike and fits_the_question)
