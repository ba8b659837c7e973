"""From a message to a result: read, retrieve, rank, verify, judge, decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection

import numpy as np

from askonce.conflicts import Guard
from askonce.ranking import blocks, evidence, likeness, rewording, word_for_word
from askonce.ranking.confidence import Basis, Calibration, calibration, decide
from askonce.ranking.evidence import Contender
from askonce.ranking.judging import Judge
from askonce.ranking.memory import Memory, Snapshot
from askonce.ranking.retrieval import Pool, retrieve
from askonce.ranking.wording import Reader, Wording
from askonce.result import Candidate, Result
from askonce.semantic.embedding import Embedder, Embedding, Packed
from askonce.semantic.model import Model
from askonce.semantic.word_vectors import WordVectors
from askonce.settings import Ranker, Settings, Strictness
from askonce.store import entries
from askonce.store.database import Store
from askonce.store.lessons import Taught, taught
from askonce.store.units import PASSAGES, PHRASINGS
from askonce.text import requests
from askonce.text.question_kinds import is_bare
from askonce.text.small_talk import is_small_talk
from askonce.text.tokeniser import Tokeniser

MAX_MESSAGE = 4_096  # characters read, which is all of any Telegram message

_CANDIDATES = 5
_NEAR = 0.25  # a tf-idf cosine
_REWORDING = 0.75  # a cosine of vectors
_PLAINLY_ASKS = 2.0  # log-odds
_LEARNED_FROM = 20  # phrasings; with fewer, confidence from learned word vectors has not been measured


@dataclass(frozen=True, slots=True)
class Scope:
    """What one message is asked against."""

    db: Connection
    snapshots: list[Snapshot]
    taught: Taught
    embedder: Embedder | None
    learned: WordVectors | None

    @property
    def basis(self) -> Basis:
        if self.embedder:
            return "verified" if self.embedder.verifier else "vectors"
        return "learned" if self.learned else "lexical"


@dataclass(frozen=True, slots=True)
class Message:
    wording: Wording  # in the FAQ's own words
    repairs: dict[str, str]
    embedding: Embedding | None

    @property
    def asking_odds(self) -> float:
        if self.embedding and self.embedding.asking is not None:
            return self.embedding.asking
        return requests.asking_odds(self.wording.analysis.text)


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
        text, collections = text[:MAX_MESSAGE], list(dict.fromkeys(collections))
        if overheard and not requests.may_ask(text):
            return Result("silent", ranker=ranker, asking=0.0)
        typed, lessons = self._reader.message(text), taught(db, collections)
        terms = tuple(typed.counts)
        if same := word_for_word.find(db, collections, typed, blocks.of_these_words(typed, lessons, self._reader)):
            decision, candidates = decide(same, strictness)
            return Result(decision, candidates, ranker, terms, stages={"word for word": len(same)}, on_subject=True)
        scope = self._scope(db, collections, lessons, ranker)
        if scope is None:
            return Result("silent", (), ranker, terms)
        if _says_nothing(typed, scope):
            return Result("silent", (), ranker, terms, asking=0.0)

        fitted = calibration(scope.basis)
        message = self._read(typed, scope)
        pool = retrieve(db, scope.snapshots, message.wording, _vector(message), self._reader)
        contenders = self._rank(message, pool, scope, fitted)
        verified = self._verify(message, contenders, scope, fitted)
        asking = fitted.asking_chance(message.asking_odds + _allowance(message, contenders, scope))
        judge = Judge(fitted, self._guard, lessons.opposites, self._reader)
        found = self._unblocked(typed, judge.candidates(message.wording, contenders), scope)
        decision, candidates = decide(found, strictness, asking if overheard else 1.0)
        return Result(
            decision,
            candidates,
            ranker="hybrid" if scope.embedder else "tfidf",
            terms=tuple(message.wording.counts),
            repairs=message.repairs,
            stages=_stages(message, scope, pool) | {"candidates": len(candidates), "verified": verified},
            asking=asking,
            on_subject=bool(contenders) and fitted.is_on_subject(contenders[0].evidence),
        )

    def has_words_of(self, db: Connection, text: str, collections: Sequence[str]) -> bool:
        counts = self._reader.message(text[:MAX_MESSAGE]).counts
        snapshots = self._memory_now().snapshots(db, collections)
        indexes = [shelf.words for each in snapshots for shelf in (each.phrasings, each.passages)]
        return any(score >= _NEAR for index in indexes for score in index.top(counts, 1).values())

    def _scope(self, db: Connection, collections: list[str], lessons: Taught, ranker: Ranker) -> Scope | None:
        """None if the collections have no entries."""
        memory = self._memory_now()
        if not (snapshots := memory.snapshots(db, collections)):
            return None
        if ranker == "hybrid" and (embedder := self._model.embedder()):
            snapshots = [memory.with_vectors(snapshot, embedder, self._model) for snapshot in snapshots]
            if all(snapshot.has_all_vectors for snapshot in snapshots):
                return Scope(db, snapshots, lessons, embedder, None)
        is_large = sum(snapshot.phrasings.words.size for snapshot in snapshots) >= _LEARNED_FROM
        return Scope(db, snapshots, lessons, None, memory.word_vectors(db, collections) if is_large else None)

    def _read(self, typed: Wording, scope: Scope) -> Message:
        text, synonyms = rewording.with_synonyms(
            typed.analysis, scope.taught.synonyms, scope.snapshots, self._tokeniser
        )
        wording = self._reworded(typed, text)
        text, repairs = rewording.with_repairs(
            scope.db, wording.analysis, scope.snapshots, self._tokeniser, self._guard, self._reader
        )
        wording = self._reworded(wording, text)
        embedding = scope.embedder.embed(wording.analysis.text) if scope.embedder else None
        return Message(wording, synonyms | repairs, embedding)

    def _rank(self, message: Message, pool: Pool, scope: Scope, fitted: Calibration) -> list[Contender]:
        """Best first."""
        if not pool.leaders:
            return []
        vector = _vector(message)
        vectors = None if vector is None else np.array([vector, *pool.vectors])
        wordings = [message.wording, *pool.wordings]
        alike = likeness.compare(wordings, scope.snapshots, self._settings, vectors, scope.learned)
        contenders = evidence.weigh(message.wording, vector, pool, alike, entries.fetch(scope.db, pool.leaders))
        contenders = [contender for contender in contenders if not contender.entry.follow_up_only]
        return sorted(contenders, key=lambda contender: fitted.score(contender.evidence), reverse=True)[:_CANDIDATES]

    def _verify(self, message: Message, contenders: list[Contender], scope: Scope, fitted: Calibration) -> int:
        """Adds the verifier's verdict to the evidence of those that it could get shown, and counts them."""
        embedder = scope.embedder
        if not (embedder and embedder.verifier and message.embedding):
            return 0
        verified = 0
        for contender in contenders:
            if fitted.is_worth_verifying(contender.evidence, contenders[0].evidence):
                phrasing = self._model.pieces_of(PHRASINGS, contender.phrasing_id, embedder)
                answer = b"".join(self._model.pieces_of(PASSAGES, id_, embedder) for id_ in contender.passage_ids)
                verdict = embedder.verifier.verdict(message.embedding.pieces, phrasing, answer or phrasing)
                contender.evidence["verdict"] = verdict
                verified += 1
        return verified

    def _unblocked(self, typed: Wording, candidates: list[Candidate], scope: Scope) -> list[Candidate]:
        return [
            candidate
            for candidate in candidates
            if not blocks.covers(typed, candidate, scope.taught, self._reader, scope.embedder)
        ]

    def _memory_now(self) -> Memory:
        """What a write sees may yet be rolled back, so it must not get into the lasting copy."""
        return Memory(self._settings) if self._store.writing else self._memory

    @cached_property
    def _guard(self) -> Guard:
        return Guard(self._tokeniser, self._settings.opposites)

    def _reworded(self, message: Wording, text: str) -> Wording:
        changed = message if text == message.analysis.text else self._reader.message(text)
        return changed if changed.counts else message


def _vector(message: Message) -> Packed | None:
    return message.embedding.vector if message.embedding else None


def _allowance(message: Message, contenders: list[Contender], scope: Scope) -> float:
    """What to add to the odds of asking. "Do you have a forum?" and "You have been signed out" read like a helper's
    words. Where staff have stored such a phrasing, that is not held against a message which rewords it.
    """
    if not (scope.embedder and contenders) or message.asking_odds >= _PLAINLY_ASKS:
        return 0.0
    leader = contenders[0]
    if leader.evidence["meaning"] < _REWORDING:
        return 0.0
    own = scope.embedder.embed(leader.wordings[0].analysis.text).asking
    return 0.0 if own is None else max(_PLAINLY_ASKS - own, 0.0)


def _says_nothing(message: Wording, scope: Scope) -> bool:
    """A bare question word, which leans on the message before it; or small talk that no phrasing has a word of."""
    tokens = message.analysis.tokens
    if not tokens or (len(tokens) == 1 and is_bare(tokens[0].word)):
        return True
    shares = any(each.phrasings.words.frequency(term) for term in message.counts for each in scope.snapshots)
    return not shares and is_small_talk(message.text)


def _stages(message: Message, scope: Scope, pool: Pool) -> dict[str, int]:
    indexes = [snapshot.phrasings.words for snapshot in scope.snapshots]
    return {
        "stored": sum(index.size for index in indexes),
        "share a term": sum(index.count_sharing(message.wording.counts) for index in indexes),
        "ranked": len(pool.entry_ids),
    }
