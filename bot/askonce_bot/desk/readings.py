"""Puts a message together with the one before it, or with the answer before it, and weighs that as a question."""

from dataclasses import replace

from askonce.conflicts.families import exclude_each_other, members_in
from askonce.entry import MAX_ANSWER, Entry
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.desk import sentences
from askonce_bot.desk.answering import Answering, Question, Verdict
from askonce_bot.desk.settings import Collection

# The share of each message's words that an entry must have, to answer the two as one.
_COVERED, _COVERED_IF_SURE = 0.4, 0.1
_COVERED_IF_WHOLE = 0.75  # of a second message that is a question by itself
_VERY_SURE, _PLAUSIBLE = 0.9, 0.25  # confidence
_KEYWORDS = 2  # A message with no more subject words than this may be only a piece of a question.


class Readings:
    """`alone` is always the verdict on the message by itself, which stands if the two make no more sense together."""

    def __init__(self, kb: KnowledgeBase, answering: Answering) -> None:
        self._kb, self._answering = kb, answering

    def with_start(
        self, collection: Collection, question: Question, alone: Verdict, start: str, sent: Entry | None
    ) -> Verdict:
        """`start` is the member's message before, and `sent` the answer that it got."""
        text = sentences.joined(start, question.text)
        if not (sentences.has_question_word(text) or self._kb.has_words_of(text, collections=collection.searched)):
            return alone
        joined = self._weigh(collection, question, text)
        if self._is_one_question(start, sent, alone, joined):
            return replace(joined, absorbs_start=True)
        may_be_its_end = alone.answer and self._is_piece(question.text) and not sentences.is_finished(start)
        if sent and may_be_its_end and _chance(sent, joined) >= _VERY_SURE and self._may_pass_over(question, sent):
            return Verdict("silent", joined.result, text=text)  # It is the end of a question that has had its answer.
        if joined.answer not in (None, sent, alone.answer) and self._is_about_both(joined, start, question.text):
            return replace(joined, absorbs_start=sent is None)
        return alone

    def after_answer(
        self, collection: Collection, question: Question, alone: Verdict, sent: Entry, part: str
    ) -> Verdict:
        """`part` is the "on android" of "and on Android?". It goes into the question of the entry that was sent."""
        question = replace(question, manner="direct")  # It follows the bot's own message.
        if swapped := self._with_alternative(sent, part):
            return self._weigh(collection, question, swapped)
        extended = self._weigh(collection, question, f"{sent.question.rstrip('?？。. ')} {part}?")
        if extended.answer not in (None, sent):
            return extended
        if swapped := self._like_a_sibling(sent, part, extended):
            return self._weigh(collection, question, swapped)
        if extended.answer and self._subject(part) <= self._subject_of(sent):
            return extended
        if sentences.is_circumstance(part):
            return extended.offering(each for each in extended.entries if each != sent)
        is_known = self._kb.has_words_of(part, collections=collection.searched)
        if sentences.may_be_a_remark(question.text) and not (alone.wants_help or is_known):
            return alone
        # It may be a new subject, as in "what about refunds?", or not, as in "and my notes?" after how to delete.
        fresh = self._weigh(collection, question, part)
        in_context = replace(fresh, text=f"{sent.question} → {question.text}", is_keyword=False)
        return in_context.offering(each for each in fresh.entries if each != sent)

    def _is_one_question(self, start: str, sent: Entry | None, alone: Verdict, joined: Verdict) -> bool:
        """Whether the first message was only half of the question, so that an answer to either half is mistaken."""
        if sentences.is_finished(start):
            return False
        is_piece = self._is_piece(alone.text)
        is_cut = sentences.is_cut(*map(self._kb.tokeniser.analyse, (start, alone.text)))
        if sent and not is_piece:  # An answer that may be right is not withdrawn on so weak a sign.
            is_cut = False
        if joined.answer:
            return joined.answer != sent and (is_cut or _is_surer(joined, alone))
        if sent:  # as the entry on passwords may be, for "how do I reset", until "my router" follows
            was_a_guess = not self._subject(sent.question) <= self._subject(start)
            is_refuted = _is_ruled_out(sent, joined) or (was_a_guess and _chance(sent, joined) < _PLAUSIBLE)
            return is_cut and is_refuted and not alone.answer
        if alone.answer:  # as "dark mode" may be, after "how do I disable"
            return (is_cut or is_piece) and _is_ruled_out(alone.answer, joined)
        return is_cut and joined.wants_help

    def _with_alternative(self, sent: Entry, part: str) -> str | None:
        """The entry's question with Android for iOS, or the like, if the part names nothing else."""
        asked, new = map(self._kb.tokeniser.analyse, (sent.question, part))
        named = members_in(new)
        others = [word for word in sentences.subject_words(new) if not any(word.word in name for name in named)]
        if {word.term for word in others if word.word.isalpha()} - self._subject(sent.question):
            return None
        for old, theirs in members_in(asked).items():
            for name, ours in named.items():
                if exclude_each_other(theirs, ours):
                    version = "".join(f" {word.word}" for word in others if not word.word.isalpha())
                    return asked.text.replace(old, name + version)
        return None

    def _like_a_sibling(self, sent: Entry, part: str, extended: Verdict) -> str | None:
        """The entry's question with the part in place of one word, if another entry differs from it in just that."""
        asked, new = map(self._kb.tokeniser.analyse, (sent.question, part))
        old_words, new_words = sentences.subject_words(asked), sentences.subject_words(new)
        for candidate in extended.result.candidates:
            theirs = self._subject(candidate.phrasing)
            lacking = [word for word in old_words if word.term not in theirs]
            if self._subject(part) <= theirs and len(lacking) == 1 and len(old_words) > 1:
                words = new.text[new_words[0].start : new_words[-1].end]
                return asked.text[: lacking[0].start] + words + asked.text[lacking[0].end :]
        return None

    def _is_about_both(self, joined: Verdict, start: str, rest: str) -> bool:
        def covered(text: str) -> float:
            words = self._subject(text)
            return len(words & self._subject_of(joined.entries[0])) / len(words) if words else 1.0

        if joined.result.confidence >= _VERY_SURE:
            return min(covered(start), covered(rest)) >= _COVERED_IF_SURE
        least = _COVERED_IF_WHOLE if sentences.has_question_word(rest) else _COVERED
        return covered(start) >= _COVERED and covered(rest) >= least

    def _may_pass_over(self, question: Question, sent: Entry) -> bool:
        """Someone who puts a new keyword to the bot waits for a reply."""
        return question.manner == "overheard" or bool(self._subject(question.text) & self._subject_of(sent))

    def _is_piece(self, text: str) -> bool:
        return len(self._subject(text)) <= _KEYWORDS and not sentences.has_question_word(text)

    def _weigh(self, collection: Collection, question: Question, text: str) -> Verdict:
        return self._answering.weigh(collection, replace(question, text=text, as_typed=""))

    def _subject_of(self, entry: Entry) -> set[str]:
        return self._subject(" ".join((entry.answer, *entry.wordings))[:MAX_ANSWER])

    def _subject(self, text: str) -> set[str]:
        return {word.term for word in sentences.subject_words(self._kb.tokeniser.analyse(text))}


def _is_ruled_out(entry: Entry, verdict: Verdict) -> bool:
    return any(each.conflict and each.entry == entry for each in verdict.result.candidates)


def _is_surer(joined: Verdict, alone: Verdict) -> bool:
    """A message about something else adds doubt. One that takes half of the doubt away is part of the question."""
    doubt = 1 - _chance(joined.entries[0], alone)
    return joined.result.confidence >= max(_VERY_SURE, 1 - doubt / 2)


def _chance(entry: Entry, verdict: Verdict) -> float:
    return next((each.confidence for each in verdict.result.candidates if each.entry == entry), 0.0)
