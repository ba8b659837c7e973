"""The statistics day by day, and the topics that `learn` found."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import TYPE_CHECKING

from askonce.entry import Entry
from askonce.store import collections, entries
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.throttling import DAY

if TYPE_CHECKING:
    from askonce.history.topics import Topic

_MOST_PERIODS = 45
_OWN = f"collection_id = {BY_NAME}"
_VOTES = "votes CROSS JOIN asked ON asked.id = asked_id"


@dataclass(frozen=True, slots=True)
class Period:
    start: date
    asked: int
    answered: int
    helpful: int = 0  # votes
    unhelpful: int = 0


@dataclass(frozen=True, slots=True)
class Theme:
    """A topic without its examples, which are members' own words."""

    words: list[str]
    questions: int
    share: float
    covered: float


class Trends:
    def __init__(self, store: Store) -> None:
        self._store = store

    def periods(self, collection: str, days: int) -> list[Period]:
        """A day each by the server's clock, or several days if there would be too many. The last includes today."""
        length = ceil(days / _MOST_PERIODS)
        count = ceil(days / length)
        first = date.today() - timedelta(count * length - 1)
        origin, span = datetime.combine(first, time()).timestamp(), length * DAY
        questions = f"SELECT count(*), count(entry_id) FROM asked WHERE {_OWN} AND time >= ? AND time < ?"
        votes = f"""SELECT CAST((time - ?1) / ?2 AS INTEGER), sum(helpful), sum(NOT helpful)
                    FROM {_VOTES} WHERE time >= ?1 AND {_OWN} GROUP BY 1"""
        periods = []
        with self._store.read() as db:
            voted = {number: counts for number, *counts in db.execute(votes, [origin, span, collection])}
            for number in range(count):
                asked = db.execute(questions, [collection, origin + number * span, origin + (number + 1) * span])
                periods.append(Period(first + timedelta(number * length), *asked.fetchone(), *voted.get(number, ())))
        return periods

    def voted_down(self, collection: str, limit: int) -> list[tuple[Entry, int]]:
        """The collection's entries with the most such votes, wherever they were sent."""
        query = f"""SELECT e.id, count(*) FROM {_VOTES} CROSS JOIN entries e ON e.id = entry_id
                    WHERE NOT helpful AND e.{_OWN} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"""
        with self._store.read() as db:
            counts = dict(db.execute(query, [collection, limit]))
            found = entries.fetch(db, counts)
        return [(found[entry_id], count) for entry_id, count in counts.items()]

    def themes(self, collection: str) -> list[Theme]:
        query = f"SELECT words, questions, share, covered FROM topics WHERE {_OWN} ORDER BY 2 DESC"
        with self._store.read() as db:
            return [Theme(json.loads(words), *rest) for words, *rest in db.execute(query, [collection])]

    def keep_topics(self, collection: str, topics: Iterable["Topic"]) -> None:
        """They take the place of those of the last run."""
        with self._store.write() as db:
            collection_id = collections.ensure(db, collection)
            db.execute("DELETE FROM topics WHERE collection_id = ?", [collection_id])
            rows = [
                (collection_id, json.dumps(each.words), each.questions, each.share, each.covered) for each in topics
            ]
            db.executemany("INSERT INTO topics VALUES (?, ?, ?, ?, ?)", rows)
