"""Staff put right an answer that the bot has sent."""

from contextlib import suppress
from dataclasses import replace

from askonce.entry import Entry, Markup, Translation
from askonce.errors import DuplicateError
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.desk.authoring import Author, with_answer, with_translation
from askonce_bot.desk.browsing import Browsing
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.statistics import Asked, Statistics

_OFFERED = 3
_ASKER = "corrected"  # The member is not known by now.


class Corrections:
    def __init__(self, kb: KnowledgeBase, browsing: Browsing, inbox: StaffInbox, statistics: Statistics) -> None:
        self._kb, self._browsing, self._inbox, self._statistics = kb, browsing, inbox, statistics

    def withdraw(self, by: Author, asked: Asked) -> None:
        """The question never gets that entry again, and waits in the inbox until it has the right one."""
        self._kb.lessons.block(asked.text, asked.entry_id or 0, collection=by.collection, author=by.name)
        reply_to = None if asked.reply_to is None else ""  # A private question stays one.
        self._inbox.record(by.collection, asked.text, asker=_ASKER, reply_to=reply_to, link=asked.link)
        self._statistics.note(replace(asked, entry_id=None))

    def alternatives(self, collection: Collection, asked: Asked) -> list[Entry]:
        """Call it after `withdraw`."""
        candidates = self._kb.ask(asked.text, collections=collection.searched).candidates
        return [candidate.entry for candidate in candidates if candidate.entry.id != asked.entry_id][:_OFFERED]

    def settle(self, by: Author, collection: Collection, asked: Asked, entry_id: int) -> Entry:
        """Makes the question a phrasing of the right entry, unless it is another's, word for word."""
        entry = self._browsing.visible(collection, entry_id)
        if card_id := self._inbox.set_apart(by.collection, asked.text):
            with suppress(DuplicateError):
                resolution = self._inbox.attach(by.collection, card_id, entry_id, author=by.name)
                entry = (resolution and resolution.entry) or entry
        self._statistics.note(replace(asked, entry_id=entry.id))
        return entry

    def rewrite(
        self, by: Author, collection: Collection, entry_id: int, language: str, answer: str, markup: Markup
    ) -> Entry:
        """Changes the version that was sent. In place of a shared entry, a group gets one of its own."""
        with self._kb.changing(by.collection, by.name) as writer:
            entry = self._browsing.visible(collection, entry_id)
            if entry.collection != writer.collection:
                own = writer.holders(entry.question)
                entry = writer.get(min(own)) if own else writer.copy_of(entry)
            if any(each.language == language for each in entry.translations):
                return writer.save(with_translation(entry, Translation(language, answer, markup.spans)))
            return writer.save(with_answer(entry, answer, markup))
