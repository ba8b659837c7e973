"""The inbox as a screen shows it: many cards at once, each with the entries that may answer it."""

import threading
from dataclasses import dataclass, replace

from askonce.entry import Entry
from askonce.inbox import Card, card_rows, source_changes
from askonce.store import entries, journal
from askonce.store.collections import BY_NAME
from askonce_bot.desk import Desk
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.throttling import HOUR, Expiring

LARGE = 200  # cards. Placing one new question reads them all, which from here on takes too long for a page.

_LIKELY = 3  # entries


@dataclass(frozen=True, slots=True)
class Likely:
    entry: Entry
    confidence: float | None  # None for an entry that staff sent, or that a member picked from an offer


class CardBoard:
    """Ranking a card costs as much as answering a question, so it is done apart from listing, and remembered."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.kb.store
        self._ranked: Expiring[object, list[Likely]] = Expiring(200, HOUR)
        self._placing = threading.Lock()  # Pages that are opened together would each do the same work.

    def count(self, collection: str) -> int:
        """Quick. New questions count singly until the next listing has put them on their cards."""
        with self._store.read() as db:
            query = f"SELECT count(*) FROM open_cards WHERE collection_id = {BY_NAME}"
            return int(db.execute(query, [collection]).fetchone()[0])

    def ids(self, collection: str) -> list[int]:
        """Those that staff have replied to, and then the most asked. New questions are first put on their cards."""
        self._desk.batch.flush()
        with self._placing:
            self._desk.inbox.settle_answered()
            return self._desk.inbox.card_ids(collection)

    def ids_at_once(self, collection: str) -> list[int]:
        """As `ids`, but in a large inbox the new questions are left out until `ids` has been called."""
        self._desk.batch.flush()
        with self._store.read() as db:
            placed = card_rows.in_order(db, collection)
        return placed if len(placed) > LARGE else self.ids(collection)

    def most_asked(self, collection: str, limit: int) -> list[Card]:
        """Of members' questions. In a large inbox, a new one counts by itself."""
        self._desk.batch.flush()
        if self.count(collection) <= LARGE:
            self.ids(collection)
        query = f"""SELECT g.id FROM open_cards g JOIN inbox_wordings w ON w.group_id = g.id
                    JOIN inbox_asks ON wording_id = w.id WHERE collection_id = {BY_NAME}
                    GROUP BY g.id ORDER BY count(DISTINCT asker) DESC, g.time DESC LIMIT ?"""
        with self._store.read() as db:
            return self.cards(collection, [card_id for (card_id,) in db.execute(query, [collection, limit])])

    def cards(self, collection: str, card_ids: list[int]) -> list[Card]:
        """Those that are still open, without their suggestions."""
        with self._store.read() as db:
            found = [each for card_id in card_ids if (each := card_rows.fetch(db, collection, card_id))]
            sent = entries.fetch(db, (entry_id or 0 for _, entry_id in found))
        cards = (replace(card, sent=sent.get(entry_id or 0)) for card, entry_id in found)
        return [source_changes.filled(card) if card.kind == "changed" else card for card in cards]

    def card(self, collection: str, card_id: int) -> Card:
        for card in self.cards(collection, [card_id]):
            return card
        raise Refusal("inbox.gone")

    def likely(self, collection: Collection, card: Card, *, may_rank: bool = True) -> list[Likely] | None:
        """Best first. None if it would take ranking, and there is no time for that."""
        if not card.is_questions and card.kind != "draft":
            return []
        with self._store.read() as db:
            key = card.question, *(journal.revision(db, name) for name in collection.searched)
            named = [(card.reply and card.reply.entry_id) or 0, *card_rows.picks(db, card.id)]
            found = entries.fetch(db, named)
        picked = [found[entry_id] for entry_id in dict.fromkeys(named) if entry_id in found]
        if (ranked := self._ranked.get(key)) is None:
            if not may_rank:
                return None
            result = self._desk.kb.ask(card.question, collections=collection.searched, strictness="balanced")
            ranked = [Likely(c.entry, c.confidence) for c in result.candidates if c.suggested and not c.conflict]
            if result.ranker == self._desk.kb.settings.ranker:  # Otherwise the model will soon do better.
                self._ranked.put(key, ranked)
        chosen = [Likely(entry, None) for entry in picked if entry.collection in collection.searched]
        others = [each for each in ranked if each.entry not in picked]
        return [each for each in chosen + others if each.entry != card.sent][:_LIKELY]
