"""What can be chosen about learning. The command line imports this, so it stays light."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from askonce.errors import AskonceError

Architecture = Literal["skip-gram", "cbow"]
Objective = Literal["negative-sampling", "hierarchical-softmax"]

HOW_TO_EXPORT = "In Telegram Desktop, open the group's menu and choose Export chat history."


class HistoryError(AskonceError):
    """A history cannot be read, or learnt from."""


@dataclass(frozen=True, kw_only=True)
class LearnOptions:
    chat: str | None = None  # a name or an id, to choose from a whole-account export
    admins: Sequence[str] = ()  # names or user ids
    architecture: Architecture = "skip-gram"
    objective: Objective = "negative-sampling"
    drafts: int = 50  # at most
    topics: int = 12  # at most
    seed: int = 1
