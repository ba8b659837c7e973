"""A group's copy of a shared entry follows that entry, until the group gives it an answer of its own."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict
from sqlite3 import Connection

from askonce.entry import SHARED, Entry
from askonce.knowledge_base import KnowledgeBase
from askonce.store import entries


def note(db: Connection, copy: Entry, source_id: int) -> None:
    db.execute("INSERT OR REPLACE INTO inbox_copies VALUES (?, ?, ?)", [copy.id, source_id, _digest(copy)])


def follow(kb: KnowledgeBase, changed: Collection[int]) -> None:
    """Brings the copies of these shared entries up to date. Each is a change that its group can undo."""
    query = "SELECT entry_id, source_id, digest FROM inbox_copies WHERE source_id IN (SELECT value FROM json_each(?))"
    with kb.store.write() as db:
        for entry_id, source_id, digest in db.execute(query, [json.dumps(list(changed))]).fetchall():
            found = entries.fetch(db, [entry_id, source_id])
            copy, source = found.get(entry_id), found.get(source_id)
            if copy is None or _digest(copy) != digest:
                continue
            if source is None:
                kb.remove(entry_id, collection=copy.collection, author=SHARED)
            else:
                answer, markup = source.answer, source.markup
                copy = kb.edit(entry_id, answer=answer, markup=markup, collection=copy.collection, author=SHARED)
                note(db, copy, source_id)


def _digest(entry: Entry) -> bytes:
    return hashlib.blake2b(json.dumps([entry.answer, asdict(entry.markup)]).encode(), digest_size=12).digest()
