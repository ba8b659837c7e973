"""What the bot remembers only for a while, and never writes down. Every map is bounded."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from askonce_bot.config import Config
from askonce_bot.records.places import Place
from askonce_bot.records.questions import Asked
from askonce_bot.records.traffic import HANDLED_KEPT
from askonce_bot.runtime.expiring import Expiring, Limit

if TYPE_CHECKING:
    from askonce_bot.turn import Turn

_HOUR = 3600  # seconds
_PRIVATE_REPLIES = 20  # a minute; there a member troubles nobody else

Member = tuple[int, int]  # a chat's id and a sender's


@dataclass(frozen=True, slots=True)
class Pending:
    """The rest of an admin's action, which waits for a tap or a message."""

    collection: str
    resume: Callable[["Turn"], Awaitable[None]]


@dataclass(slots=True)
class Cooldown:
    asker: int
    pointed: bool = False  # Someone else has been told where the answer is.


class Memory:
    def __init__(self, config: Config) -> None:
        self.places: Expiring[str, Place] = Expiring(20_000, _HOUR)
        self.seen: Expiring[int, bool] = Expiring(HANDLED_KEPT, 24 * _HOUR)  # Telegram keeps an update for a day.
        self.handled: Expiring[int, bool] = Expiring(HANDLED_KEPT, 24 * _HOUR)
        self.asked: Expiring[int, Asked] = Expiring(2_500, _HOUR)
        self.votes: Expiring[tuple[int, int], bool] = Expiring(10_000, _HOUR)
        self.cooldowns: Expiring[tuple[int, int, int], Cooldown] = Expiring(20_000, config.cooldown)
        self.originals: Expiring[tuple[int, int], str] = Expiring(10_000, 24 * _HOUR)  # what a reply replied to
        self.prompts: Expiring[tuple[int, str], Pending] = Expiring(1_000, _HOUR / 4)
        self.offers: Expiring[int, Pending] = Expiring(1_000, _HOUR)
        self.positions: Expiring[tuple[int, str], int] = Expiring(1_000, _HOUR)  # in the inbox
        self.upgraded: Expiring[int, bool] = Expiring(1_000, 60)
        self.requests: Limit[Member] = Limit(max(40, 2 * config.member_limit))
        self.refusals: Limit[Member] = Limit(max(_PRIVATE_REPLIES, config.member_limit))
        self.complaints: Limit[str] = Limit(1)  # in the log
        self._group_replies: Limit[Member] = Limit(config.member_limit)
        self._private_replies: Limit[Member] = Limit(max(_PRIVATE_REPLIES, config.member_limit))

    def may_reply(self, member: Member) -> bool:
        """Counts the reply, if the member has not had too many."""
        return (self._group_replies if member[0] < 0 else self._private_replies).allow(member)

    def prune(self) -> None:
        for held in vars(self).values():
            if isinstance(held, Expiring):
                held.prune()
