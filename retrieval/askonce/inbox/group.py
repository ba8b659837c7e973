"""What goes into the inbox and comes out of it."""

from dataclasses import dataclass
from typing import Literal

from askonce.entry import Entry

Kind = Literal["unanswered", "unhelpful", "draft", "synonym"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A draft's wordings and its answer, or a synonym's one word and the word that it stands for."""

    wordings: tuple[str, ...]
    answer: str
    people: int = 0  # how many asked it


@dataclass(frozen=True, slots=True)
class Group:
    """Questions that mean the same. The id holds until the group is resolved, and is never used again."""

    id: int
    collection: str
    kind: Kind
    examples: tuple[str, ...]  # the wordings that become phrasings; for a synonym, the one word
    people: int  # how many different people asked
    proposal: str = ""  # a draft's answer, or the word that a synonym stands for
    sent: Entry | None = None  # the entry that was voted down
    suggested: Entry | None = None  # an entry that may answer it
    private: bool = False  # someone asked it in private, so it must not be shown in the group

    @property
    def question(self) -> str:
        return self.examples[0]


@dataclass(frozen=True, slots=True)
class Resolution:
    entry: Entry | None = None  # the entry that now answers the group
    reply_to: tuple[str, ...] = ()  # a token for each person who is waiting for that answer
