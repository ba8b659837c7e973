"""What `KnowledgeBase.ask` returns: a decision, and the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from askonce.entry import Entry

Decision = Literal["answer", "suggest", "silent"]


@dataclass(frozen=True, slots=True)
class Conflict:
    """The words that make a message the opposite of a phrasing, or a question about something else."""

    asked: str
    stored: str


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    confidence: float  # the estimated chance that this entry is the right answer
    phrasing: str  # the entry's closest phrasing
    suggested: bool = False  # good enough for "did you mean"
    conflict: Conflict | None = None
    evidence: Mapping[str, float] = field(default_factory=dict)  # each signal's value
    terms: Mapping[str, float] = field(default_factory=dict)  # what each shared term added to the word similarity


@dataclass(frozen=True, slots=True)
class Result:
    decision: Decision
    candidates: tuple[Candidate, ...] = ()  # best first, one for each entry, whatever the decision
    ranker: str = "tfidf"  # the one that ran: hybrid serves as tfidf while its model is missing
    terms: tuple[str, ...] = ()
    repairs: Mapping[str, str] = field(default_factory=dict)  # a word as typed, and the word it was read as
    stages: Mapping[str, int] = field(default_factory=dict)  # how many phrasings were left after each stage
    asking: float = 1.0  # the chance that the message asks for help
    on_subject: bool = False  # whether it is about the FAQ's subject, even if no entry answers it

    @property
    def confidence(self) -> float:
        return self.candidates[0].confidence if self.candidates else 0.0
