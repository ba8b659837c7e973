"""Turns questions that several people asked into draft entries."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import log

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
from askonce.semantic.encoder import Encoder, Vectors
from askonce.text.normalise import normalise
from askonce.text.tokeniser import Analysis

MIN_PEOPLE = 2

# Looser than in the inbox, since it only counts people and gathers replies. Phrasings have to reach SAME.
_RELATED = 0.58
_MAX_GROUPS = 1_000  # the most asked, whose replies are compared
_MAX_REPLIES = 10  # for each group
_LEAST_LINKED, _LEAST_UNLINKED = 0.2, 0.75  # score of a reply with and without a reply link
_UNCLEAR = -0.2  # the clarity of a wording that is too long or too vague to be a further phrasing
_BATCH = 128


@dataclass(frozen=True, slots=True)
class _Offer:
    """A reply that might be a group's answer."""

    question: int
    reply: PastReply
    analysis: Analysis
    merit: float


def find_drafts(
    kb: KnowledgeBase,
    questions: Sequence[PastQuestion],
    guard: Guard,
    answered: Callable[[str], bool],
    limit: int,
    progress: Progress,
) -> list[Proposal]:
    """Most asked first. Where there are more than `limit`, those with the least convincing reply are left out."""
    if not questions:
        return []
    asked = [question.analysis for question in questions]
    encoder = encoder_of(kb)
    vectors = _embed(encoder, asked, "Comparing questions", progress) if encoder else None
    groups = _recurring(questions, Meanings(asked, encoder, vectors).group(guard, threshold=_RELATED))
    offers = [_offers(kb, questions, members) for members in groups]
    replies = [offer.analysis for group in offers for offer in group]
    if not replies:
        return []
    if encoder and vectors is not None:
        vectors = np.vstack([vectors, _embed(encoder, replies, "Comparing replies", progress)])
    points = Meanings(asked + replies, encoder, vectors).points
    scored, start = [], len(asked)
    for members, group in zip(groups, offers, strict=True):
        if best := _best(questions, members, group, points, points[start : start + len(group)]):
            score, offer = best
            people = _people(questions, members)
            wordings = _wordings(questions, members, offer.question, points, guard)
            scored.append((score + 0.05 * log(people), Proposal(wordings, offer.reply.text, people)))
        start += len(group)
    return _choose([draft for _, draft in sorted(scored, key=lambda pair: -pair[0])], answered, limit)


def _choose(best_first: Sequence[Proposal], answered: Callable[[str], bool], limit: int) -> list[Proposal]:
    """Groups that lead to the same answer become one entry."""
    drafts: dict[str, Proposal] = {}
    for draft in best_first:
        if len(drafts) < limit and not any(map(answered, draft.wordings)):
            same = drafts.get(key := normalise(draft.answer), replace(draft, wordings=()))
            wordings = (*same.wordings, *draft.wordings)[:EXAMPLES]
            drafts[key] = replace(same, wordings=wordings, people=max(same.people, draft.people))
    return sorted(drafts.values(), key=lambda draft: -draft.people)


def _embed(encoder: Encoder, analyses: Sequence[Analysis], task: str, progress: Progress) -> Vectors:
    # Like lengths batch well.
    texts = sorted(dict.fromkeys(analysis.text for analysis in analyses), key=len)
    vectors: dict[str, Vectors] = {}
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        vectors.update(zip(batch, encoder.encode(batch), strict=True))
        progress(task, len(vectors), len(texts))
    return np.array([vectors[analysis.text] for analysis in analyses])


def _people(questions: Sequence[PastQuestion], members: Sequence[int]) -> int:
    return len({questions[at].asker for at in members})


def _recurring(questions: Sequence[PastQuestion], labels: Sequence[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for at, leader in enumerate(labels):
        groups[leader].append(at)
    recurring = [members for members in groups.values() if _people(questions, members) >= MIN_PEOPLE]
    return sorted(recurring, key=lambda members: -_people(questions, members))[:_MAX_GROUPS]


def _offers(kb: KnowledgeBase, questions: Sequence[PastQuestion], members: Sequence[int]) -> list[_Offer]:
    asked = {questions[at].analysis.key for at in members}
    offers = []
    for at in reversed(members):  # Of equal replies, the newest is the likeliest to hold today.
        for reply in questions[at].replies:
            analysis = kb.tokeniser.analyse(reply.text)
            if analysis.key not in asked and could_answer(questions[at], reply, analysis):
                offers.append(_Offer(at, reply, analysis, merit(reply, analysis)))
    return sorted(offers, key=lambda offer: -offer.merit)[:_MAX_REPLIES]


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
