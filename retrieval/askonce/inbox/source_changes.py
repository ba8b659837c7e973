"""Cards for the entries that were changed both by staff and in their source. Callers hold the transaction."""

import json
import time
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Self

from askonce.editing import Writer
from askonce.entry import Entry
from askonce.errors import NoSuchEntryError
from askonce.inbox import card_rows
from askonce.inbox.card import Card, Resolution
from askonce.store import collections, entries
from askonce.store.effects import Effects
from askonce.validation import check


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


def propose(db: Connection, collection: str, entry: Entry, version: Entry | None) -> bool:
    collection_id, stored = collections.ensure(db, collection), entries.fetch(db, [entry.id]).get(entry.id)
    if not entry.id or (stored and stored.collection != collections.current_name(db, collection)):
        raise NoSuchEntryError(entry.id)
    change = SourceChange(entry.id, version, stored.phrasings if stored else ())
    if [_on_card(db, card_id).content for card_id in _open(db, collection_id, entry.id)] == [change.content]:
        return False
    withdraw(db, collection_id, entry.id)  # A button under the old version must not store the new one.
    if card_rows.is_settled(db, collection_id, "", change.content):
        return False
    card_id = card_rows.new_card(db, collection_id, "changed", time.time(), entry.id, change.to_json())
    card_rows.new_wording(db, card_id, entry.question, "")
    return True


def withdraw(db: Connection, collection_id: int, entry_id: int) -> None:
    for card_id in _open(db, collection_id, entry_id):
        card_rows.delete(db, card_id)


def filled(card: Card) -> Card:
    """With the source's version in place of the JSON that its row holds."""
    version = SourceChange.from_json(card.proposal).version
    return replace(card, proposal=version.answer if version else "", version=version)


def settle(db: Connection, card: Card) -> None:
    card_rows.settle(db, card.collection, "", _on_card(db, card.id).content)


def accept(writer: Writer, card_id: int) -> Resolution:
    """The entry keeps the phrasings that it was taught while the card waited."""
    change, effects = _on_card(writer.db, card_id), Effects(closed=[card_id])
    stored = entries.fetch(writer.db, [change.entry_id]).get(change.entry_id)
    if change.version is None:
        writer.commit("remove", remove=[stored.id] if stored else [], effects=effects)
        return Resolution()
    taught = tuple(text for text in stored.phrasings if text not in change.known) if stored else ()
    entry = replace(change.version, phrasings=change.version.phrasings + taught)
    if stored:
        return Resolution(writer.save(entry, effects=effects))
    return Resolution(writer.commit("add", put=[check(entry, writer.tokeniser)], effects=effects)[0])


def _open(db: Connection, collection_id: int, entry_id: int) -> list[int]:
    query = "SELECT id FROM open_cards WHERE collection_id = ? AND kind = 'changed' AND sent = ?"
    return [card_id for (card_id,) in db.execute(query, [collection_id, entry_id])]


def _on_card(db: Connection, card_id: int) -> SourceChange:
    return SourceChange.from_json(db.execute("SELECT proposal FROM inbox_groups WHERE id = ?", [card_id]).fetchone()[0])
