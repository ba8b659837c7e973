"""What goes into the inbox and comes out of it."""

from dataclasses import dataclass
from typing import Literal

from askonce.entry import PLAIN, Entry, Markup
from askonce.particulars import without_particulars

Kind = Literal["unanswered", "unhelpful", "draft", "synonym", "changed"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A draft's wordings and its answer, or a synonym's one word and the word that it stands for."""

    wordings: tuple[str, ...]
    answer: str
    people: int = 0  # how many asked it


@dataclass(frozen=True, slots=True)
class StaffReply:
    """How staff answered a question in the group: in their own words, or by sending an entry."""

    answer: str = ""
    markup: Markup = PLAIN
    entry_id: int | None = None  # the entry that they sent, or that says the same
    id: int = 0  # These two are set once it is on a card.
    title: str = ""  # the question that it replied to, fit to be an entry's; empty if that was asked in private

    @property
    def is_written(self) -> bool:
        return bool(self.answer or self.markup.files)


@dataclass(frozen=True, slots=True)
class Card:
    """Questions that mean the same, or a proposal. Its id is never used for another card."""

    id: int
    collection: str
    kind: Kind
    examples: tuple[str, ...]  # the wordings that become phrasings; for a synonym, the one word
    people: int  # how many different people asked
    proposal: str = ""  # a draft's answer, or the word that a synonym stands for
    sent: Entry | None = None  # the entry that was voted down, or that was changed on both sides
    suggested: Entry | None = None  # an entry that may answer it
    private: bool = False  # someone asked it in private, so it must not be shown in the group
    version: Entry | None = None  # of a changed entry, as its source has it; None if the source has removed it
    reply: StaffReply | None = None  # the latest
    links: tuple[str, ...] = ()  # to the latest messages in which it was asked

    @property
    def is_questions(self) -> bool:
        """Whether members asked it, and it was not proposed by `learn` or a source."""
        return self.kind in ("unanswered", "unhelpful")

    @property
    def question(self) -> str:
        return self.examples[0]

    @property
    def title(self) -> str | None:
        """What to propose to staff as the question of a new entry. Nothing that was asked in private will do."""
        return None if self.private else without_particulars(self.question)


@dataclass(frozen=True, slots=True)
class Resolution:
    entry: Entry | None = None  # the entry that now answers the card
    reply_to: tuple[str, ...] = ()  # a token for each person who is waiting for that answer
