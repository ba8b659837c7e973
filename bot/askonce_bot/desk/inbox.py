"""The inbox as staff work on it: one card at a time."""

import threading
import time
from dataclasses import dataclass
from typing import Literal

from askonce.inbox import Card, Inbox, StaffReply
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.deliveries import Deliveries
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection, Collections
from askonce_bot.desk.statistics import Asked

_SEARCHED = 10  # cards, for the next one that a group may see


@dataclass(frozen=True, slots=True)
class InboxPage:
    card: Card | None
    position: int
    count: int


class StaffInbox(Inbox):
    """Whatever answers a card also stores the deliveries to those who asked in private."""

    def __init__(self, kb: KnowledgeBase, batch: Batch, deliveries: Deliveries, settings: Collections) -> None:
        super().__init__(kb, deliveries.add)
        self._batch, self._settings = batch, settings
        self._settling = threading.Lock()

    def file(
        self,
        asked: Asked,
        asker: str,
        kind: Literal["unanswered", "unhelpful"] = "unanswered",
        reply: StaffReply | None = None,
    ) -> None:
        """Returns at once. The entry of `asked` is the one that was picked, or that did not help."""
        self._batch.add(
            self.record,
            asked.collection,
            asked.text,
            asker=asker,
            kind=kind,
            entry_id=asked.entry_id,
            reply_to=asked.reply_to,
            link=asked.link,
            reply=reply,
            now=time.time(),
        )

    def unfile(self, collection: str, text: str, asker: str) -> None:
        """Returns at once."""
        self._batch.add(self.retract, collection, text, asker=asker)

    def settle_answered(self) -> None:
        """Closes what was answered without the inbox: by a command, an import or another process."""
        with self._settling:
            if self.is_behind():
                self._batch.flush()
                self.catch_up(lambda name: self._settings.get(name).searched)

    def page(self, collection: Collection, position: int, *, in_private: bool) -> InboxPage:
        """The first card from this position on that may be shown. Past the end, it starts again."""
        self._batch.flush()
        self.settle_answered()
        card_ids = self.card_ids(collection.name)
        start = position if position < len(card_ids) else 0
        for at, card_id in enumerate(card_ids[start : start + _SEARCHED], start):
            card = self.get(collection.name, card_id, shared=collection.shared)
            if card and _may_show(card, in_private):
                return InboxPage(card, at, len(card_ids))
        return InboxPage(None, 0, len(card_ids))

    def listed(self, collection: Collection, offset: int, limit: int, *, in_private: bool) -> tuple[list[Card], int]:
        """Those of a stretch of cards that may be shown, without their entries, and the count of all cards."""
        self._batch.flush()
        self.settle_answered()
        card_ids = self.card_ids(collection.name)
        cards = self.outlines(collection.name, card_ids[offset : offset + limit])
        return [card for card in cards if _may_show(card, in_private)], len(card_ids)

    def position(self, collection: Collection, card_id: int) -> int:
        """Where the next card will stand once this one is settled."""
        card_ids = self.card_ids(collection.name)
        return card_ids.index(card_id) if card_id in card_ids else 0

    def shown(self, collection: Collection, card_id: int, *, in_private: bool) -> Card:
        card = self.get(collection.name, card_id, shared=collection.shared)
        if card is None or not _may_show(card, in_private):
            raise Refusal("inbox.gone")
        return card


def _may_show(card: Card, in_private: bool) -> bool:
    """A group is shown only what was asked there: no private question, and no proposal."""
    return in_private or (card.is_questions and not card.private)
