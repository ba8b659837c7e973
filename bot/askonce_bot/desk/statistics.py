"""Members' questions and votes, and the statistics that come of them."""

import time
from dataclasses import dataclass, replace

from askonce.entry import SHARED
from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.throttling import DAY, HOUR, Expiring

_TEXT_KEPT = 2 * DAY
_LISTED = 5

_TALLY = f"""SELECT t.entry_id, text, times FROM (
    SELECT entry_id, count(*) AS times FROM {{source}} WHERE entry_id IS NOT NULL AND {{scope}} GROUP BY 1
) t CROSS JOIN phrasings p ON p.entry_id = t.entry_id AND position = 0 ORDER BY 3 DESC, 1 LIMIT {_LISTED}"""
_SENT_HERE = f"collection_id = {BY_NAME}"
# The shared FAQ's entries are also sent in groups, and its owners need to see how they do there.
_SENT_ANYWHERE = f"entry_id IN (SELECT id FROM entries WHERE collection_id = {BY_NAME})"


@dataclass(frozen=True, slots=True)
class Asked:
    key: int
    collection: str
    time: float
    entry_id: int | None = None  # the entry that was sent
    text: str = ""
    asker: str = ""  # who may pick from the offer; empty for anyone
    reply_to: str | None = None  # the inbox's token, for a question that was asked in private
    link: str | None = None  # to the message, for one that was asked in a group
    browsed: bool = False  # The entry was chosen by a button, and not matched to `text`.


@dataclass(frozen=True, slots=True)
class Tally:
    entry_id: int
    question: str
    times: int


@dataclass(frozen=True, slots=True)
class Usage:
    asked: int
    answered: int
    helpful: int
    unhelpful: int
    top: list[Tally]
    voted_down: list[Tally]
    unused: list[Tally]
    unused_count: int


class Statistics:
    def __init__(self, store: Store, batch: Batch) -> None:
        self._store, self._batch = store, batch
        # What the batch may not have written yet.
        self._asked: Expiring[int, Asked] = Expiring(2_500, HOUR)
        self._votes: Expiring[tuple[int, str], bool] = Expiring(10_000, HOUR)

    def note(self, asked: Asked) -> None:
        """Returns at once."""
        if asked.text:
            self._asked.put(asked.key, asked)
        self._batch.add(self._save, asked)

    def forget(self, key: int) -> None:
        """Returns at once."""
        self._asked.drop(key)
        self._batch.add(self._delete, key)

    def get(self, key: int) -> Asked | None:
        query = """SELECT key, name, time, entry_id, text, asker, reply_to, link, browsed
                   FROM asked JOIN collections c ON c.id = collection_id WHERE key = ?"""
        with self._store.read() as db:
            if recent := self._asked.get(key):
                return replace(recent, collection=collections.current_name(db, recent.collection))
            row = db.execute(query, [key]).fetchone()
        return Asked(*row) if row else None

    def vote(self, key: int, voter: str, helpful: bool) -> bool:
        """False if this person has voted already."""
        query = "SELECT 1 FROM asked JOIN votes ON asked_id = id WHERE key = ? AND voter = ?"
        with self._store.read() as db:
            if self._votes.get((key, voter)) or db.execute(query, [key, voter]).fetchone():
                return False
        self._votes.put((key, voter), True)
        self._batch.add(self._save_vote, key, voter, helpful)
        return True

    def figures(self, collection: str) -> Usage:
        self._batch.flush()
        with self._store.read() as db:

            def tallies(source: str) -> list[Tally]:
                query = _TALLY.format(source=source, scope=_SENT_ANYWHERE if collection == SHARED else _SENT_HERE)
                return [Tally(*row) for row in db.execute(query, [collection])]

            asked, answered = db.execute(
                f"SELECT count(*), count(entry_id) FROM asked WHERE collection_id = {BY_NAME}", [collection]
            ).fetchone()
            votes, helpful = db.execute(
                f"""SELECT count(*), coalesce(sum(helpful), 0) FROM votes CROSS JOIN asked ON id = asked_id
                    WHERE collection_id = {BY_NAME}""",
                [collection],
            ).fetchone()
            unused = db.execute(
                f"""SELECT e.id, text, count(*) OVER () FROM entries e
                    JOIN phrasings ON entry_id = e.id AND position = 0
                    WHERE collection_id = {BY_NAME} AND NOT EXISTS (SELECT 1 FROM asked a WHERE a.entry_id = e.id)
                    ORDER BY e.id LIMIT ?""",
                [collection, _LISTED],
            ).fetchall()
            return Usage(
                asked=asked,
                answered=answered,
                helpful=helpful,
                unhelpful=votes - helpful,
                top=tallies("asked"),
                voted_down=tallies("votes CROSS JOIN asked ON id = asked_id AND NOT helpful"),
                unused=[Tally(entry_id, question, 0) for entry_id, question, _ in unused],
                unused_count=unused[0][2] if unused else 0,
            )

    def expire(self, before: float) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM asked WHERE time < ?", [before])
            forget = """UPDATE asked SET text = '', asker = '', reply_to = NULL, link = NULL
                        WHERE time < ? AND text != ''"""
            db.execute(forget, [time.time() - _TEXT_KEPT])

    def _save(self, asked: Asked) -> None:
        rest = asked.time, asked.entry_id, asked.text, asked.asker, asked.reply_to, asked.link, asked.browsed
        with self._store.write() as db:
            db.execute(
                """INSERT INTO asked (key, collection_id, time, entry_id, text, asker, reply_to, link, browsed)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET
                   entry_id = excluded.entry_id, text = excluded.text, reply_to = excluded.reply_to""",
                [asked.key, collections.ensure(db, asked.collection), *rest],
            )

    def _delete(self, key: int) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM asked WHERE key = ?", [key])

    def _save_vote(self, key: int, voter: str, helpful: bool) -> None:
        with self._store.write() as db:
            db.execute("INSERT OR IGNORE INTO votes SELECT id, ?, ? FROM asked WHERE key = ?", [voter, helpful, key])
