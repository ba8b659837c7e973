"""Which entries are a group's copies of shared ones. A copy follows its original until its answer is changed."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from sqlite3 import Connection

from askonce.entry import Entry

_ALWAYS_DIGESTED = ("spans", "media", "buttons")


@dataclass(frozen=True, slots=True)
class Copy:
    entry_id: int
    original_id: int
    digest: bytes  # of the answer as it was last copied

    def follows(self, entry: Entry) -> bool:
        return _digest(entry) == self.digest


def note(db: Connection, copy: Entry, original_id: int) -> None:
    db.execute("INSERT OR REPLACE INTO inbox_copies VALUES (?, ?, ?)", [copy.id, original_id, _digest(copy)])


def of(db: Connection, original_ids: Collection[int]) -> list[Copy]:
    query = "SELECT entry_id, source_id, digest FROM inbox_copies WHERE source_id IN (SELECT value FROM json_each(?))"
    return [Copy(*row) for row in db.execute(query, [json.dumps(list(original_ids))])]


def _digest(entry: Entry) -> bytes:
    """Files of format 2 hold digests of the first three parts of the markup, so the rest count only if they are set."""
    markup = {name: part for name, part in asdict(entry.markup).items() if part or name in _ALWAYS_DIGESTED}
    content = [entry.answer, markup, *map(asdict, entry.translations)]
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=12).digest()
