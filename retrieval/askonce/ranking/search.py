"""From a message to a result, one stage after another."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from sqlite3 import Connection

import numpy as np

from askonce.history.word_vectors import WordVectors
from askonce.opposites import Guard
from askonce.ranking import evidence, likeness, pool, reading, word_for_word
from askonce.ranking.confidence import ANSWER_FROM, SUGGEST_FROM, Basis, calibration, decide
from askonce.ranking.judging import Judge
from askonce.ranking.memory import Memory, Snapshot
from askonce.ranking.screening import is_far, is_idle, is_near_by_words
from askonce.ranking.wording import Reader, Wording
from askonce.result import Candidate, Result
from askonce.semantic.model import Model
from askonce.semantic.views import Packed, Views
from askonce.settings import Ranker, Settings, Strictness
from askonce.store import entries
from askonce.store.database import Store
from askonce.store.lessons import Taught, taught
from askonce.store.vectors import ANSWERS
from askonce.text.requests import is_small_talk
from askonce.text.tokeniser import Tokeniser

MAX_MESSAGE = 4_096  # characters read, which is all of any Telegram message

_REWORDING = 0.6  # the likeness of characters from which a message is a rewording of a blocked text
_WORTH_A_CLOSER_LOOK = 0.1
_LEARNED_FROM = 20  # phrasings; with fewer, confidence from learned word vectors has not been measured


@dataclass(frozen=True, slots=True)
class _Scope:
    """What one question is asked against."""

    db: Connection
    snapshots: list[Snapshot]
    taught: Taught
    views: Views | None
    learned: WordVectors | None

    @property
    def basis(self) -> Basis:
        return "hybrid" if self.views else "learned" if self.learned else "lexical"


class Search:
    def __init__(self, store: Store, tokeniser: Tokeniser, settings: Settings, model: Model) -> None:
        self._store, self._tokeniser, self._settings, self._model = store, tokeniser, settings, model
        self._memory, self._reader = Memory(settings), Reader(tokeniser)

    def ask(
        self,
        db: Connection,
        text: str,
        collections: Sequence[str],
        strictness: Strictness,
        ranker: Ranker,
        overheard: bool,
    ) -> Result:
        message = self._reader.message(text[:MAX_MESSAGE])
        result = self._find(db, message, list(dict.fromkeys(collections)), ranker, ANSWER_FROM[strictness] * overheard)
        floor = SUGGEST_FROM[strictness]
        if result.confidence >= floor and is_small_talk(message.analysis.text):
            floor = ANSWER_FROM[strictness]  # "Did you mean" is no reply to a greeting.
        candidates = tuple(replace(c, suggested=True) if c.confidence >= floor else c for c in result.candidates)
        return replace(result, decision=decide(candidates, strictness), candidates=candidates)

    def has_words_of(self, db: Connection, text: str, collections: Sequence[str]) -> bool:
        return is_near_by_words(self._reader.message(text[:MAX_MESSAGE]), self._memory_now().snapshots(db, collections))

    def _memory_now(self) -> Memory:
        """What a write sees may yet be rolled back, so it must not get into the lasting copy."""
        return Memory(self._settings) if self._store.writing else self._memory

    def _find(self, db: Connection, message: Wording, collections: list[str], ranker: Ranker, needed: float) -> Result:
        """`needed` is the least confidence that is of any use to the caller."""
        if not message.counts:
            return Result("silent", ranker=ranker)
        lessons = taught(db, collections)
        blocked = {entry_id for entry_id, text in lessons.blocks if self._reader.stored(text).key == message.key}
        if same := word_for_word.find(db, collections, message, blocked):
            return Result("silent", tuple(same), ranker, tuple(message.counts), stages={"word for word": len(same)})
        memory = self._memory_now()
        snapshots = memory.snapshots(db, collections)
        if not snapshots or is_idle(message, snapshots):
            return Result("silent", (), ranker, tuple(message.counts))
        if views := self._model.views() if ranker == "hybrid" else None:
            snapshots = [memory.with_vectors(snapshot, views, self._model) for snapshot in snapshots]
        if all(views and snapshot.has_all_vectors for snapshot in snapshots):
            return self._interpret(message, _Scope(db, snapshots, lessons, views, None), needed)
        large = sum(snapshot.words.size for snapshot in snapshots) >= _LEARNED_FROM
        learned = memory.word_vectors(db, collections) if large else None
        return self._interpret(message, _Scope(db, snapshots, lessons, None, learned), needed)

    def _interpret(self, typed: Wording, scope: _Scope, needed: float) -> Result:
        message = self._reworded(typed, reading.without_greetings(typed.analysis.text))
        text, synonyms = reading.with_synonyms(
            message.analysis, scope.taught.synonyms, scope.snapshots, self._tokeniser
        )
        message = self._reworded(message, text)
        text, repairs = reading.with_repairs(
            scope.db, message.analysis, scope.snapshots, self._tokeniser, self._guard, self._reader
        )
        message = self._reworded(message, text)
        question = reading.question_in(message.analysis)
        readings = [message, self._reworded(message, question)] if question else [message]
        if needed and scope.views and all(is_far(each, scope.snapshots, scope.views, needed) for each in readings):
            return Result("silent", (), "hybrid", tuple(message.counts))

        result = self._rank(message, scope)
        in_doubt = _WORTH_A_CLOSER_LOOK <= result.confidence < ANSWER_FROM["careful"]
        if question and in_doubt and not result.candidates[0].conflict:
            result = self._look_closer(readings[1], result, scope)
        candidates = tuple(found for found in result.candidates if not self._is_blocked(typed, found, scope.taught))
        return replace(result, candidates=candidates, repairs=synonyms | repairs)

    def _look_closer(self, question: Wording, whole: Result, scope: _Scope) -> Result:
        """A story around a question dilutes it. The question alone may confirm what the whole message points to."""
        alone = self._rank(question, scope)
        confirms = alone.confidence > whole.confidence and alone.candidates[0].entry.id == whole.candidates[0].entry.id
        return alone if confirms else whole

    def _rank(self, message: Wording, scope: _Scope) -> Result:
        with scope.views.encoding([message.analysis.text]) if scope.views else nullcontext([None]) as (vector,):
            few = pool.gather(scope.db, scope.snapshots, message, vector, self._reader)  # by the main view alone
        judge = Judge(calibration(scope.basis), self._guard, scope.taught.opposites, self._reader)
        candidates = judge.candidates(message, self._weigh(message, vector, few, scope)) if few.entry_ids else []
        stages = {
            "stored": sum(snapshot.words.size for snapshot in scope.snapshots),
            "share a term": sum(snapshot.words.count_sharing(message.counts) for snapshot in scope.snapshots),
            "ranked": len(few.entry_ids),
            "candidates": len(candidates),
        }
        ranker = "hybrid" if scope.views else "tfidf"
        return Result("silent", tuple(candidates), ranker, tuple(message.counts), stages=stages)

    def _weigh(
        self, message: Wording, vector: Packed | None, few: pool.Pool, scope: _Scope
    ) -> list[evidence.Contender]:
        vectors = None if vector is None else np.array([vector, *few.vectors])
        alike = likeness.compare([message, *few.wordings], scope.snapshots, self._settings, vectors, scope.learned)
        contenders = evidence.weigh(message, few, alike, partial(entries.fetch, scope.db), self._reader)
        if scope.views and vector is not None:
            answers = self._model.vectors_of(ANSWERS, [found.entry.id for found in contenders], scope.views)
            evidence.add_answers(contenders, likeness.cosines(vector, answers, scope.views.spans))
        return contenders

    def _is_blocked(self, message: Wording, candidate: Candidate, lessons: Taught) -> bool:
        """A block covers the messages that are at least as like its text as like the entry."""
        if not (texts := [text for entry_id, text in lessons.blocks if entry_id == candidate.entry.id]):
            return False
        wordings = [message, *map(self._reader.stored, [candidate.phrasing, *texts])]
        _, like_entry, *like_blocks = likeness.by_characters(wordings)[0].tolist()
        return bool(max(like_blocks) >= max(_REWORDING, like_entry) - 1e-4)

    @cached_property
    def _guard(self) -> Guard:
        return Guard(self._tokeniser, self._settings.opposites)

    def _reworded(self, message: Wording, text: str) -> Wording:
        changed = message if text == message.analysis.text else self._reader.message(text)
        return changed if changed.counts else message
