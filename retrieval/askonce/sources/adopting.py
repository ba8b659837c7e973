"""For entries that were there before their source: what it may be assumed to have given last time."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from sqlite3 import Connection

from askonce.entry import Entry, Markup
from askonce.sources.parts import TEXT, empty_parts, taking
from askonce.store import entries
from askonce.store.collections import BY_NAME


def imported_earlier(
    db: Connection, collection: str, free: Mapping[int, Entry], is_given: Callable[[Entry], bool]
) -> dict[int, Entry]:
    """Those of the `free` entries that a plain import of the same file made, as it left them.

    The journal does not name the file. An import counts as this file's if the file still has most of its questions.
    """
    query = f"""SELECT id, action = 'import' AND NOT undone, entry_id, before
                FROM changes JOIN changed_entries ON change_id = id WHERE collection_id = {BY_NAME} ORDER BY id DESC"""
    after = dict(free)
    answered: dict[int, list[Entry]] = defaultdict(list)  # by import, the entries whose answers it gave
    for change_id, is_import, entry_id, text in db.execute(query, [collection]) if free else ():
        if entry_id in free:
            before = entries.from_json(text) if text else None
            if is_import and (before is None or before.answer != after[entry_id].answer):
                answered[change_id].append(after[entry_id])
            after[entry_id] = before or after[entry_id]
    found: dict[int, Entry] = {}
    for versions in reversed(answered.values()):
        if 2 * sum(map(is_given, versions)) >= len(versions):
            found |= {version.id: version for version in versions}
    return found


def assumed_base(given: Entry, stored: Entry, imported: Entry | None) -> Entry:
    """A base by which the merge takes nothing from the stored entry that staff could have put there."""
    if imported is None and stored.answer != given.answer:
        return replace(given, answer="", phrasings=())  # The answer is disputed, and all that goes with it is left.
    plain = Entry(stored.question, stored.answer, markup=Markup(stored.markup.spans), id=stored.id)
    known = replace(imported or plain, phrasings=(), extra={})
    return taking(known, [part for part in empty_parts(given) if part != TEXT], given)
