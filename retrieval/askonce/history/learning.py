"""From a history file to drafts, word vectors, synonyms and topics."""

from dataclasses import dataclass
from pathlib import Path

from askonce.entry import SHARED
from askonce.extras import require
from askonce.history.conversations import find_questions
from askonce.history.corpus import build_corpus
from askonce.history.drafts import Drafter
from askonce.history.loading import read_history
from askonce.history.names import nickname_test, without_names
from askonce.history.options import LearnOptions
from askonce.history.side_work import SideWork
from askonce.history.synonyms import find_synonyms
from askonce.history.topics import Topic, find_topics
from askonce.history.word2vec import train
from askonce.inbox import Inbox, Proposal
from askonce.inbox.meaning import encoder_of, guard_of
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress, no_progress

MIN_TEXT = 50_000  # terms, or about 5,000 messages. Vectors from much less text make the ranking worse.


@dataclass(frozen=True, slots=True)
class Learnt:
    messages: int
    left_out: int  # older messages, past the limit
    has_senders: bool  # without them there can be no drafts
    questions: int
    terms: int  # whose vectors were stored
    drafts: list[Proposal]
    synonyms: list[Proposal]
    topics: list[Topic]


def learn(
    kb: KnowledgeBase, path: Path, options: LearnOptions, *, collection: str = SHARED, progress: Progress = no_progress
) -> Learnt:
    """Stores the word vectors, and puts the drafts and synonyms in the inbox. No entry is changed."""
    require("learn", "gensim", "ijson")
    history = read_history(path, options, progress)
    searched = tuple(dict.fromkeys((collection, SHARED)))
    entries = [entry for name in searched for entry in kb.entries(collection=name)]
    wordings = [text for entry in entries for text in entry.wordings]
    guard, inbox = guard_of(kb, collection), Inbox(kb)

    def answered(text: str) -> bool:
        return bool(entries) and kb.ask(text, collections=searched).decision == "answer"

    messages = without_names(history, wordings, progress)
    corpus = build_corpus(messages, wordings + [entry.answer for entry in entries], kb.tokeniser, progress)
    if history.has_senders:
        encoder_of(kb)  # A download is better shown, and interrupted, on this thread.
    # Word2Vec and the sentence model each keep one core busy, and neither needs the other.
    with SideWork(progress) as side:
        asking = side.start(lambda: find_questions(history, messages, kb.tokeniser, side.progress))
        drafting = side.start(
            lambda: Drafter(kb, asking.result() if history.has_senders else [], guard, options.drafts, side.progress)
        )
        synonyms, vectors, stored = [], None, 0
        if trained := train(corpus.sentences, options, progress):
            vectors = trained.for_sentences()
            if trained.counts.sum() >= MIN_TEXT:
                # Stored first, since they bear on what the FAQ answers: a second run must give the same drafts.
                with kb.store.write() as db:
                    vectors.save(db, collection)
                stored = len(vectors)
            faq_terms = {term for text in wordings for term in kb.tokeniser.analyse(text).terms}
            synonyms = find_synonyms(corpus, trained, faq_terms, guard, nickname_test(history), options, progress)
            synonyms = inbox.propose(collection, "synonym", synonyms)
        del corpus  # the largest thing in memory
        questions = side.wait_for(asking)
        topics = find_topics(questions, vectors, answered, options, progress)
        drafts = side.wait_for(drafting).drafts(answered)
    if history.has_senders:
        drafts = inbox.propose(collection, "draft", drafts)
    return Learnt(
        messages=len(messages),
        left_out=history.left_out,
        has_senders=history.has_senders,
        questions=len(questions),
        terms=stored,
        drafts=drafts,
        synonyms=synonyms,
        topics=topics,
    )
