"""Everything that the pages and the API work with."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from starlette.requests import Request

from askonce.store.attachments import Attachment
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Roster
from askonce_bot.desk.console_cards import CardBoard
from askonce_bot.desk.console_enquiries import Enquiries
from askonce_bot.desk.console_files import AnswerFiles
from askonce_bot.desk.console_history import ChangeLog
from askonce_bot.desk.console_public import PublicFaqs
from askonce_bot.desk.console_rights import NoRoster, Rights
from askonce_bot.desk.console_trends import Trends
from askonce_bot.desk.keys import ApiKeys
from askonce_bot.desk.throttling import Limit
from askonce_bot.web.address import Address
from askonce_bot.web.jobs import Jobs

T = TypeVar("T")

_PUBLIC_SEARCHES, _PUBLIC_READS = 30, 600  # a minute, from one address
_ALL_PUBLIC_SEARCHES = 600  # a minute


@dataclass(frozen=True, slots=True)
class TelegramLine:
    """All that the console asks of Telegram. The token stays with whoever made this."""

    roster: Roster
    download: Callable[[str], Awaitable[Attachment | None]]  # by file id


class Console:
    def __init__(self, desk: Desk, address: Address, key_limit: int, telegram: TelegramLine | None = None) -> None:
        store = desk.kb.store
        self.desk, self.address, self.telegram = desk, address, telegram
        self.keys = ApiKeys(store)
        self.rights = Rights(desk.access, telegram.roster if telegram else NoRoster())
        self.board = CardBoard(desk)
        self.changes = ChangeLog(desk.kb)
        self.enquiries = Enquiries(desk)
        self.files = AnswerFiles(store)
        self.public = PublicFaqs(desk)
        self.trends = Trends(store)
        self.jobs = Jobs(desk.kb)
        # However many ask through the API and the public pages, they leave the bot a core.
        self._ranking = ThreadPoolExecutor(1, "askonce-web-rank")
        self.key_requests: Limit[int] = Limit(key_limit)
        self.public_searches: Limit[str] = Limit(_PUBLIC_SEARCHES)
        self.all_public_searches: Limit[str] = Limit(_ALL_PUBLIC_SEARCHES)
        self.public_reads: Limit[str] = Limit(_PUBLIC_READS)

    def ranked(self, work: Callable[[], T]) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._ranking, work)

    def expire(self) -> None:
        self.jobs.expire()
        self.desk.expire()

    def close(self) -> None:
        self.jobs.close()
        self._ranking.shutdown(cancel_futures=True)
        self.desk.batch.flush()


def console_of(request: Request) -> Console:
    console: Console = request.app.state.console
    return console
