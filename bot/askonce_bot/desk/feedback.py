"""Members' taps and votes. They are evidence for the inbox, and never change the FAQ."""

import time
from dataclasses import dataclass, replace

from askonce.entry import Entry
from askonce.inbox import StaffReply
from askonce_bot.desk.browsing import Browsing
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.statistics import Asked, Statistics
from askonce_bot.desk.throttling import Member


@dataclass(frozen=True, slots=True)
class Ballot:
    """A member's tap under the reply that has this token, which is of no use in any other chat."""

    collection: Collection
    member: Member
    token: int


class Feedback:
    def __init__(self, browsing: Browsing, inbox: StaffInbox, statistics: Statistics, digests: Digests) -> None:
        self._browsing, self._inbox, self._statistics, self._digests = browsing, inbox, statistics, digests

    def vote(self, ballot: Ballot, helpful: bool) -> None:
        asked, voter = self.asked(ballot), self._voter(ballot)
        if asked.entry_id is None:
            raise Refusal("errors.expired")
        if not self._statistics.vote(asked.key, voter, helpful):
            raise Refusal("answer.voted_already")
        if not helpful and asked.text:
            self._inbox.file(asked, voter, "unhelpful")

    def offered(self, ballot: Ballot) -> Asked:
        """The question behind an offer, if this member may still choose."""
        asked = self.asked(ballot)
        if asked.entry_id is not None or not asked.text:
            raise Refusal("errors.expired")
        if asked.asker not in ("", self._voter(ballot)):
            raise Refusal("answer.not_yours")
        return asked

    def pick(self, ballot: Ballot, entry_id: int, *, by_staff: bool = False) -> Entry:
        asked = replace(self.offered(ballot), entry_id=entry_id)
        entry = self._browsing.visible(ballot.collection, entry_id)
        self._statistics.note(asked)
        self._inbox.file(asked, self._voter(ballot), reply=StaffReply(entry_id=entry_id) if by_staff else None)
        return entry

    def pick_none(self, ballot: Ballot) -> None:
        self._inbox.file(self.offered(ballot), self._voter(ballot))

    def open_vote(self, ballot: Ballot, entry: Entry, reply_to: str | None = None) -> int:
        """For an entry that is browsed to, or delivered later. Returns the token for its votes."""
        chat_id, token = ballot.member[0], ballot.token
        earlier = self._statistics.get(self._digests.of(chat_id, token))
        if reply_to and earlier and earlier.entry_id:  # The earlier answer keeps its votes, and this one gets its own.
            token = self._digests.of(token, entry.id, entry.answer)
        text = earlier.text if earlier and earlier.text else entry.question
        key = self._digests.of(chat_id, token)
        asked = Asked(key, ballot.collection.name, time.time(), entry.id, text, reply_to=reply_to)
        self._statistics.note(replace(asked, browsed=reply_to is None))
        return token

    def asked(self, ballot: Ballot) -> Asked:
        asked = self._statistics.get(self._digests.of(ballot.member[0], ballot.token))
        if asked is None or asked.collection != ballot.collection.name:
            raise Refusal("errors.expired")
        return asked

    def _voter(self, ballot: Ballot) -> str:
        return self._digests.pseudonym(ballot.member[1])
