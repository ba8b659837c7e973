"""Questions that a program asks for its own users. They count in the statistics and the inbox like any other."""

import secrets
from dataclasses import dataclass, replace

from askonce_bot.desk import Desk
from askonce_bot.desk.answering import Occasion, Question, Verdict
from askonce_bot.desk.feedback import Ballot
from askonce_bot.desk.keys import ApiKey
from askonce_bot.desk.settings import Collection

_TOKEN_BITS = 52  # JavaScript holds such a number exactly.


@dataclass(frozen=True, slots=True)
class Enquirer:
    key: ApiKey
    collection: Collection
    user: str = ""  # the program's own name for the person; without one, all its users count as one


class Enquiries:
    """Each key is like a private chat of its own, in which no cooldown applies and no member's limit is reached."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def ask(self, enquirer: Enquirer, text: str, *, overheard: bool = False) -> tuple[Verdict, list[int]]:
        """The verdict, and a token for feedback on each question of the message."""
        answering, collection = self._desk.answering, enquirer.collection
        question = Question(text, "overheard" if overheard else "direct", private=True)
        first = answering.judge(collection, question)
        tokens = []
        for verdict in (first, *first.further):
            token = secrets.randbits(_TOKEN_BITS)
            tokens.append(token)
            chat_id, asker_id = self.ballot(enquirer, token).member
            # With an empty way back it is a private question, whose answer is sent to nobody.
            occasion = Occasion((chat_id, token), token, asker_id, reply_to="", may_offer=True)
            # Staff could not reply to a call, so it waits in the inbox, and the program is told.
            noted = replace(verdict, calls_staff=False, wants_help=True) if verdict.calls_staff else verdict
            answering.respond(collection, question, noted, occasion)
        return first, tokens

    def ballot(self, enquirer: Enquirer, token: int) -> Ballot:
        digests, key_id = self._desk.digests, enquirer.key.id
        return Ballot(enquirer.collection, (digests.of("key", key_id), digests.of(key_id, enquirer.user)), token)
