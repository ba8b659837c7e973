"""A chat's history, as the later stages see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    sender: int  # a number of our own. In plain text, each line has its own.
    id: int | None = None
    reply_to: int | None = None  # the id of an earlier message
    liked: bool = False  # it has an approving reaction


@dataclass(frozen=True, slots=True)
class History:
    messages: list[Message]  # oldest first
    title: str = ""
    names: Mapping[str, int] = field(default_factory=dict)  # each display name, and its sender's number
    admins: frozenset[int] = frozenset()
    left_out: int = 0  # older messages, past the limit
    has_senders: bool = True  # plain text has none
