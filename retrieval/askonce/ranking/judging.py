"""Stage 5, judge: turns contenders into candidates: checks each for conflicts, and gives it its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from askonce.conflicts import Guard, names, near_copies
from askonce.ranking import guarding
from askonce.ranking.confidence import ANSWER_FROM, LISTED_FROM, Calibration
from askonce.ranking.evidence import Contender
from askonce.ranking.wording import Reader, Wording
from askonce.result import Candidate, Conflict

_IN_CONFLICT = 0.4  # The share of its confidence that is left: enough to be suggested, never to be sent.

_Scores = dict[Contender, float]


@dataclass(frozen=True, slots=True)
class Judge:
    calibration: Calibration
    guard: Guard
    pairs: guarding.Pairs  # the collections' own opposites
    reader: Reader

    def candidates(self, message: Wording, contenders: Sequence[Contender]) -> list[Candidate]:
        """Best first."""
        scores = {contender: self.calibration.score(contender.evidence) for contender in contenders}
        ordered = sorted(contenders, key=scores.__getitem__, reverse=True)
        # The other direction of the leader is usually just behind it, and must not count as its rival.
        seconds = ordered[1:2] if self._second_matters(ordered, scores) else []
        opposed = [second for second in seconds if guarding.opposition(self.guard, message, second, self.pairs)]
        candidates, limit, left = [], 1.0, 1.0
        for contender in ordered:
            confidence = self._confidence(contender, scores, opposed)
            is_leader = contender is ordered[0]
            conflict = self._conflict(message, contender) if is_leader or confidence >= LISTED_FROM else None
            # The verifier sees a wrong subject by itself, and with fewer false alarms.
            if not conflict and is_leader and confidence >= LISTED_FROM and "verdict" not in contender.evidence:
                conflict = guarding.wrong_subject(self.guard, message, ordered, self.pairs)
            if conflict:
                opposed.append(contender)
                confidence *= _IN_CONFLICT
            else:  # None overtakes an earlier one, and the chances add up to no more than 1.
                limit = confidence = min(confidence, limit, left)
                left -= confidence
            candidates.append(
                Candidate(
                    contender.entry,
                    confidence,
                    contender.phrasing,
                    conflict=conflict,
                    evidence=contender.evidence,
                    terms=contender.terms,
                )
            )
        return sorted(candidates, key=lambda candidate: -candidate.confidence)

    def _second_matters(self, ordered: Sequence[Contender], scores: _Scores) -> bool:
        """Whether ruling it out could change the decision at any strictness. It spares most messages a check."""
        if len(ordered) < 2 or self._confidence(ordered[0], scores, []) >= max(ANSWER_FROM.values()):
            return False
        return self._chance(ordered[0], [], ordered[1:2]) >= min(ANSWER_FROM.values())

    def _conflict(self, message: Wording, contender: Contender) -> Conflict | None:
        return (
            guarding.opposition(self.guard, message, contender, self.pairs)
            or self._clash(message, contender)
            or near_copies.slight_change(message.analysis, contender.wordings[0].analysis)
        )

    def _clash(self, message: Wording, contender: Contender) -> Conflict | None:
        entry = contender.entry
        # Of an entry with thousands of phrasings, those in the pool are the ones that could name the same thing.
        wordings = [entry.question, *(wording.text for wording in contender.wordings)]
        return names.clash(message.analysis, contender.phrasing, wordings, entry.answer, self.reader.analyse_stored)

    def _confidence(self, contender: Contender, scores: _Scores, opposed: Sequence[Contender]) -> float:
        """An entry in conflict stays a rival, or a message that opposes one entry would be sent the next best."""
        ruled_out = [other for other in opposed if self._are_counterparts(contender, other)]
        reply = contender.entry.answer, contender.entry.markup
        rivals = [
            score
            for other, score in scores.items()
            if (other.entry.answer, other.entry.markup) != reply and other not in ruled_out
        ]
        return self._chance(contender, rivals, ruled_out)

    def _chance(self, contender: Contender, rivals: Sequence[float], ruled_out: Sequence[Contender]) -> float:
        # The two directions of one thing split their share of the message, which is now all this one's.
        distinct = contender.evidence["distinct"] + sum(max(out.evidence["distinct"], 0) for out in ruled_out)
        return self.calibration.confidence({**contender.evidence, "distinct": distinct}, rivals)

    def _are_counterparts(self, clear: Contender, opposed: Contender) -> bool:
        return guarding.are_counterparts(self.guard, clear, opposed, self.pairs) or bool(
            self._clash(clear.wordings[0], opposed)
        )
