"""The entries that members can browse and search."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from askonce.entry import Entry
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries
from askonce.store.collections import BY_NAME
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection

_PAGE = 8  # entries

# A question that the first collection has too is answered from there, so the second's entry is left out.
_LISTED = f"""SELECT 0 AS part, id FROM entries WHERE collection_id = {BY_NAME}
    UNION ALL SELECT 1, id FROM entries WHERE collection_id = {BY_NAME} AND id NOT IN (
        SELECT theirs.entry_id FROM entries e CROSS JOIN phrasings own ON own.entry_id = e.id
        CROSS JOIN phrasings theirs ON theirs.key = own.key AND theirs.position = 0
        WHERE e.collection_id = {BY_NAME})"""


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    number: int  # from 0
    count: int  # of pages


class Browsing:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def page(self, collections: Sequence[str], number: int) -> Page:
        """Of one collection, or of a group's and then the shared one. A page past the end becomes the last."""
        own, shared = collections[0], collections[1] if len(collections) > 1 else None
        names = [own, shared, own]
        with self._kb.store.read() as db:
            (listed,) = db.execute(f"SELECT count(*) FROM ({_LISTED})", names).fetchone()
            count = max(1, ceil(listed / _PAGE))
            number = min(number, count - 1)
            rows = db.execute(f"{_LISTED} ORDER BY 1, 2 LIMIT ? OFFSET ?", [*names, _PAGE, number * _PAGE]).fetchall()
            found = entries.fetch(db, (entry_id for _, entry_id in rows))
        return Page([found[entry_id] for _, entry_id in rows], number, count)

    def visible(self, collection: Collection, entry_id: int) -> Entry:
        """The entry, if it is in a collection that this one searches."""
        with self._kb.store.read() as db:
            entry = entries.fetch(db, [entry_id]).get(entry_id)
        if entry is None or entry.collection not in collection.searched:
            raise Refusal("errors.entry_gone")
        return entry

    def search_shared(self, text: str) -> list[Entry]:
        """For a list to choose from, so sharing a word is enough."""
        return [c.entry for c in self._kb.ask(text, strictness="eager").candidates if c.suggested or c.terms]
