"""Members' questions and votes, and the statistics that come of them."""

from dataclasses import dataclass

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store

TEXT_KEPT = 2 * 86_400  # seconds
_LISTED = 5

# The shared FAQ's entries are also sent in groups, and its owners need to see how they do there.
_SENT = f"(a.collection_id = {BY_NAME} OR a.entry_id IN (SELECT id FROM entries WHERE collection_id = {BY_NAME}))"
_NAMED = "asked a JOIN phrasings p ON p.entry_id = a.entry_id AND position = 0"


@dataclass(frozen=True, slots=True)
class Asked:
    key: int
    collection: str
    time: float
    entry_id: int | None = None  # the entry that was sent
    text: str = ""
    asker: str = ""  # who may pick a suggestion; empty for anyone
    reply_to: str | None = None  # the inbox's token, for a question that was asked in private


@dataclass(frozen=True, slots=True)
class Tally:
    entry_id: int
    question: str
    times: int


@dataclass(frozen=True, slots=True)
class Statistics:
    asked: int
    answered: int
    helpful: int
    unhelpful: int
    top: list[Tally]
    voted_down: list[Tally]
    unused: list[Tally]
    unused_count: int


class Questions:
    """Every method blocks."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, asked: Asked) -> None:
        rest = asked.time, asked.entry_id, asked.text, asked.asker, asked.reply_to
        with self._store.write() as db:
            db.execute(
                """INSERT INTO asked (key, collection_id, time, entry_id, text, asker, reply_to)
                   VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET
                   entry_id = excluded.entry_id, text = excluded.text, reply_to = excluded.reply_to""",
                [asked.key, collections.ensure(db, asked.collection), *rest],
            )

    def get(self, key: int) -> Asked | None:
        with self._store.read() as db:
            row = db.execute(
                """SELECT key, name, time, entry_id, text, asker, reply_to
                   FROM asked JOIN collections c ON c.id = collection_id WHERE key = ?""",
                [key],
            ).fetchone()
        return Asked(*row) if row else None

    def vote(self, key: int, voter: str, helpful: bool) -> bool:
        """False if this person has voted already."""
        with self._store.write() as db:
            insert = "INSERT OR IGNORE INTO votes SELECT id, ?, ? FROM asked WHERE key = ?"
            return db.execute(insert, [voter, helpful, key]).rowcount > 0

    def statistics(self, collection: str) -> Statistics:
        with self._store.read() as db:

            def tallies(source: str) -> list[Tally]:
                query = f"SELECT a.entry_id, p.text, count(*) FROM {source} GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT ?"
                return [Tally(*row) for row in db.execute(query, [collection, collection, _LISTED])]

            asked, answered = db.execute(
                f"SELECT count(*), count(entry_id) FROM asked WHERE collection_id = {BY_NAME}", [collection]
            ).fetchone()
            votes, helpful = db.execute(
                f"""SELECT count(*), coalesce(sum(helpful), 0) FROM votes JOIN asked ON id = asked_id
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
            return Statistics(
                asked=asked,
                answered=answered,
                helpful=helpful,
                unhelpful=votes - helpful,
                top=tallies(f"{_NAMED} WHERE {_SENT}"),
                voted_down=tallies(f"{_NAMED} JOIN votes ON asked_id = a.id WHERE NOT helpful AND {_SENT}"),
                unused=[Tally(entry_id, question, 0) for entry_id, question, _ in unused],
                unused_count=unused[0][2] if unused else 0,
            )

    def expire(self, before: float, now: float) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM asked WHERE time < ?", [before])
            forget = "UPDATE asked SET text = '', asker = '', reply_to = NULL WHERE time < ? AND text != ''"
            db.execute(forget, [now - TEXT_KEPT])
