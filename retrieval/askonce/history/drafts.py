"""Turns questions that several people asked into draft entries."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import inf, log

import numpy as np

from askonce.conflicts import Guard
from askonce.history.conversations import PastQuestion, PastReply, stands_alone, subject_tokens
from askonce.history.replies import could_answer, merit
from askonce.inbox import Proposal
from askonce.inbox.card_rows import EXAMPLES
from askonce.inbox.meaning import SAME, Meanings, encoder_of
from askonce.knowledge_base import KnowledgeBase
from askonce.particulars import GAP
from askonce.progress import Progress
from askonce.semantic.encoder import Vectors
from askonce.text.normalise import normalise
from askonce.text.tokeniser import Analysis

MIN_PEOPLE = 2

# Looser than in the inbox, since it only counts people and gathers replies. Phrasings have to reach SAME.
_RELATED = 0.58
_MAX_GROUPS = 1_000  # the most asked, whose replies are compared
_MAX_REPLIES = 10  # for each group
_LEAST_LINKED, _LEAST_UNLINKED = 0.2, 0.75  # score of a reply with and without a reply link
_UNCLEAR = -0.2  # the clarity of a wording that is too long or too vague to be a further phrasing
_BATCH = 32
# For each draft that is wanted: questions that may lead one, questions that are compared, and groups scored at a time.
_LEADS, _COMPARED, _GROUPS = 10, 50, 4
_LEAST_ROOM = 50  # drafts; the best few are found only by looking as widely as for this many


@dataclass(frozen=True, slots=True)
class _Offer:
    """A reply that might be a group's answer."""

    question: int
    reply: PastReply
    analysis: Analysis
    merit: float


@dataclass(frozen=True, slots=True)
class _Group:
    members: list[int]  # positions of questions that mean much the same
    offers: list[_Offer]


class Drafter:
    """Most of the work is done when it is made, and needs nothing of the FAQ.

    The sentence model takes most of that time, so it sees only the questions and replies that could make a draft.
    """

    def __init__(
        self, kb: KnowledgeBase, questions: Sequence[PastQuestion], guard: Guard, limit: int, progress: Progress
    ) -> None:
        self._guard, self._limit, self._progress = guard, limit, progress
        self._encoder = encoder_of(kb) if questions else None
        self._analyse = lru_cache(maxsize=1_024)(kb.tokeniser.analyse)  # Neighbouring questions share their replies.
        self._room = max(limit, _LEAST_ROOM)
        self._questions = self._promising(questions) if self._encoder else questions
        self._asked = [question.analysis for question in self._questions]
        self._vectors = self._embed(self._asked, "Comparing questions")
        labels = (
            Meanings(self._asked, self._encoder, self._vectors).group(guard, threshold=_RELATED) if questions else []
        )
        groups = (
            _Group(members, self._offers(self._questions, members)) for members in _recurring(self._questions, labels)
        )
        self._waiting = sorted(
            (group for group in groups if group.offers), key=lambda group: -_promise(self._questions, group.offers)
        )
        self._scored: list[tuple[float, Proposal]] = []
        self._score_more()

    def drafts(self, answered: Callable[[str], bool]) -> list[Proposal]:
        """Most asked first. Where there are more than the limit, those with the least convincing reply are left out."""
        answered = cache(answered)
        while True:
            best_first = [draft for _, draft in sorted(self._scored, key=lambda pair: -pair[0])]
            chosen = _choose(best_first, answered, self._limit)
            if len(chosen) == self._limit or not self._waiting:
                return chosen
            self._score_more()

    def _promising(self, questions: Sequence[PastQuestion]) -> Sequence[PastQuestion]:
        """The clear questions with the best replies, and those that are nearest to any of them by their words."""
        if len(questions) <= _COMPARED * self._room:
            return questions
        promise = np.zeros(len(questions))
        for at in range(len(questions)):
            promise[at] = _promise(questions, self._offers(questions, [at]))
            self._progress("Looking at replies", at + 1, len(questions))
        leads = np.argsort(-promise, kind="stable")[: _LEADS * self._room]
        points = Meanings([question.analysis for question in questions]).points
        askers = np.array([question.asker for question in questions])
        nearness = np.where(askers[:, None] == askers[leads], 0, points @ points[leads].T).max(axis=1)
        nearness[leads] = np.inf
        return [questions[at] for at in sorted(np.argsort(-nearness, kind="stable")[: _COMPARED * self._room])]

    def _offers(self, questions: Sequence[PastQuestion], members: Sequence[int]) -> list[_Offer]:
        asked = {questions[at].analysis.key for at in members}
        offers = []
        for at in reversed(members):  # Of equal replies, the newest is the likeliest to hold today.
            for reply in questions[at].replies:
                analysis = self._analyse(reply.text)
                if could_answer(questions[at], reply, analysis) and analysis.key not in asked:
                    offers.append(_Offer(at, reply, analysis, merit(reply, analysis)))
        return sorted(offers, key=lambda offer: -offer.merit)[:_MAX_REPLIES]

    def _score_more(self) -> None:
        """Compares the replies of the most promising groups that still wait."""
        count = _GROUPS * self._room
        groups, self._waiting = self._waiting[:count], self._waiting[count:]
        if not groups:
            return
        replies = [offer.analysis for group in groups for offer in group.offers]
        embedded = self._embed(replies, "Comparing replies")
        vectors = None if embedded is None or self._vectors is None else np.vstack([self._vectors, embedded])
        points = Meanings(self._asked + replies, self._encoder, vectors).points
        questions, start = self._questions, len(self._asked)
        for group in groups:
            if best := _best(questions, group.members, group.offers, points, points[start : start + len(group.offers)]):
                score, offer = best
                people = _people(questions, group.members)
                wordings = _wordings(questions, group.members, offer.question, points, self._guard)
                self._scored.append((score + 0.05 * log(people), Proposal(wordings, offer.reply.text, people)))
            start += len(group.offers)

    def _embed(self, analyses: Sequence[Analysis], task: str) -> Vectors | None:
        if self._encoder is None:
            return None
        # Like lengths batch well.
        texts = sorted(dict.fromkeys(analysis.text for analysis in analyses), key=len)
        vectors: dict[str, Vectors] = {}
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            vectors.update(zip(batch, self._encoder.encode(batch), strict=True))
            self._progress(task, len(vectors), len(texts))
        return np.array([vectors[analysis.text] for analysis in analyses])


def _choose(best_first: Sequence[Proposal], answered: Callable[[str], bool], limit: int) -> list[Proposal]:
    """Groups that lead to the same answer become one entry."""
    drafts: dict[str, Proposal] = {}
    for draft in best_first:
        if len(drafts) < limit and not any(map(answered, draft.wordings)):
            same = drafts.get(key := normalise(draft.answer), replace(draft, wordings=()))
            wordings = (*same.wordings, *draft.wordings)[:EXAMPLES]
            drafts[key] = replace(same, wordings=wordings, people=max(same.people, draft.people))
    return sorted(drafts.values(), key=lambda draft: -draft.people)


def _people(questions: Sequence[PastQuestion], members: Sequence[int]) -> int:
    return len({questions[at].asker for at in members})


def _recurring(questions: Sequence[PastQuestion], labels: Sequence[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for at, leader in enumerate(labels):
        groups[leader].append(at)
    recurring = [members for members in groups.values() if _people(questions, members) >= MIN_PEOPLE]
    return sorted(recurring, key=lambda members: -_people(questions, members))[:_MAX_GROUPS]


def _promise(questions: Sequence[PastQuestion], offers: Sequence[_Offer]) -> float:
    """The part of a draft's score that needs no model."""
    return max((offer.merit + _clarity(questions[offer.question]) for offer in offers), default=-inf)


def _clarity(question: PastQuestion) -> float:
    """How well it would read as an entry's question."""
    words = len(question.analysis.tokens)
    return (
        0.15 * stands_alone(question.text)
        - 0.15 * (len(subject_tokens(question.analysis)) < 2)
        - 0.15 * (GAP in question.text)
        - 0.008 * max(0, words - 14)
    )


def _best(
    questions: Sequence[PastQuestion],
    members: Sequence[int],
    offers: Sequence[_Offer],
    asked: Vectors,
    offered: Vectors,
) -> tuple[float, _Offer] | None:
    """A good reply is about its own question and the group's, and says what other askers were told."""
    centre, among = asked[members].mean(axis=0), offered @ offered.T
    scored = []
    for row, offer in enumerate(offers):
        question = questions[offer.question]
        fit = min(float(offered[row] @ (centre + asked[offer.question])) / 2, 0.6)
        elsewhere = [
            at
            for at, other in enumerate(offers)
            if questions[other.question].asker != question.asker and other.reply.place != offer.reply.place
        ]
        agreement = min(float(among[row, elsewhere].max(initial=0)), 1)
        score = offer.merit + 1.5 * fit + 0.2 * agreement
        if score >= (_LEAST_LINKED if offer.reply.links else _LEAST_UNLINKED):
            others = [at for at in members if questions[at].asker != question.asker]
            typical = min(float((asked[others] @ asked[offer.question]).mean()), 0.9) - _RELATED
            scored.append((score + _clarity(question) + 0.5 * typical, offer))
    return max(scored, key=lambda pair: pair[0], default=None)


def _wordings(
    questions: Sequence[PastQuestion], members: Sequence[int], lead: int, points: Vectors, guard: Guard
) -> tuple[str, ...]:
    """The question that got the answer, then its clearest close rewordings."""
    first = questions[lead]
    wordings = {first.analysis.key: first.text}
    for at in sorted(members, key=lambda at: -_clarity(questions[at])):
        close = points[at] @ points[lead] >= SAME and _clarity(questions[at]) > _UNCLEAR
        if close and not guard.conflict(questions[at].analysis, first.analysis):
            wordings.setdefault(questions[at].analysis.key, questions[at].text)
        if len(wordings) == EXAMPLES:
            break
    return tuple(wordings.values())
