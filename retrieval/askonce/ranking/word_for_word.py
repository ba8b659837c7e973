"""A message that is a stored phrasing needs no ranking."""

from collections.abc import Sequence, Set
from sqlite3 import Connection

from askonce.ranking.wording import Wording
from askonce.result import Candidate
from askonce.store import entries
from askonce.text.normalise import normalise

_LISTED = 5


def find(db: Connection, collections: Sequence[str], message: Wording, blocked: Set[int]) -> list[Candidate]:
    """From the first collection that has it. If its entries answer it differently, they share the confidence."""
    for collection in collections if message.key else ():
        found = {id_: text for id_, text in entries.with_key(db, collection, message.key).items() if id_ not in blocked}
        stored = entries.fetch(db, found) if found else {}
        if found := {id_: text for id_, text in found.items() if not stored[id_].follow_up_only}:
            # Two phrasings may differ in their punctuation alone.
            found = {id_: text for id_, text in found.items() if normalise(text) == message.analysis.text} or found
            newest_first = sorted(found, reverse=True)
            replies = {(entry.answer, entry.markup): entry for entry in map(stored.__getitem__, newest_first)}
            listed = sorted(replies.values(), key=lambda entry: entry.id)[:_LISTED]
            return [Candidate(entry, 1 / len(listed), found[entry.id]) for entry in listed]
    return []
