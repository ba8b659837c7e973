"""Cards for the entries that were changed both by staff and in their source. Callers hold the transaction."""

import json
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Self

from askonce.entry import Entry
from askonce.store import entries


@dataclass(frozen=True, slots=True)
class SourceChange:
    """What such a card holds in place of a proposed answer."""

    entry_id: int
    version: Entry | None  # None if the source has removed the entry
    known: tuple[str, ...] = ()  # the stored entry's phrasings when the card was made

    def to_json(self) -> str:
        return json.dumps([self.entry_id, self.version and entries.to_json(self.version), self.known])

    @classmethod
    def from_json(cls, text: str) -> Self:
        entry_id, version, known = json.loads(text)
        return cls(entry_id, version and entries.from_json(version), tuple(known))

    @property
    def content(self) -> str:
        """The same for as long as the source is, whatever the entry is taught meanwhile."""
        return SourceChange(
            self.entry_id, self.version and replace(self.version, phrasings=(), collection="")
        ).to_json()


def open_for(db: Connection, collection_id: int, entry_id: int) -> dict[int, SourceChange]:
    """By the id of the card."""
    query = "SELECT id, proposal FROM open_cards WHERE collection_id = ? AND kind = 'changed' AND sent = ?"
    return {card_id: SourceChange.from_json(text) for card_id, text in db.execute(query, [collection_id, entry_id])}


def on_card(db: Connection, card_id: int) -> SourceChange:
    return SourceChange.from_json(db.execute("SELECT proposal FROM inbox_groups WHERE id = ?", [card_id]).fetchone()[0])
