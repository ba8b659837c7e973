"""Decides which stored entry, if any, each row of a file stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from askonce.entry import Entry
from askonce.files.rows import Row
from askonce.files.screening import Wordings
from askonce.store import entries

# An answer identifies an entry from this many letters and digits, a Chinese character counting as two and a half.
_IDENTIFYING = 12


class Stored:
    """A collection as it is now."""

    def __init__(self, db: Connection, collection: str, wordings: Wordings) -> None:
        self.entries = {entry.id: entry for entry in entries.page(db, collection, 0, None)}
        self.keys: dict[str, str] = {}
        self.owners: dict[str, list[Entry]] = defaultdict(list)
        for entry_id, text, key in entries.keys(db, collection):
            # A stored key may date from other custom words.
            self.keys[text] = wordings[text].key if text in wordings else key
            self.owners[self.keys[text]].append(self.entries[entry_id])


@dataclass(slots=True, eq=False)
class Match:
    """The rows that make one entry. The first gives the answer."""

    old: Entry | None
    rows: list[Row] = field(default_factory=list)
    renames: bool = True  # false when the rows only add wordings to the stored question


def match(rows: Sequence[Row], stored: Stored, wordings: Wordings) -> list[Match]:
    """In the order of the file."""
    matches = _claim(rows, stored, wordings)
    claimed = {found.old.id: found for found in matches.values() if found.old}
    by_answer: dict[object, Match] = {}
    for index in sorted(matches):
        by_answer.setdefault(_identity(rows[index], wordings), matches[index])

    # A row joins the stored entry that has one of its wordings, provided that the answers agree.
    for index, row in enumerate(rows):
        if index in matches:
            continue
        for old in (old for text in row.entry.wordings for old in stored.owners.get(wordings[text].key, ())):
            found = claimed.get(old.id)
            if found is None and same_answer(row, old):
                found = claimed[old.id] = Match(old, renames=row.distinct)
            elif found is None or row.distinct or found.rows[0].entry.answer != row.entry.answer:
                continue
            found.rows.append(row)
            matches[index] = found
            by_answer.setdefault(_identity(row, wordings), found)
            break

    for index, row in enumerate(rows):
        if index not in matches:
            found = by_answer.setdefault(_identity(row, wordings), new := Match(None))
            matches[index] = new if row.distinct else found
            matches[index].rows.append(row)
    return list(dict.fromkeys(matches[index] for index in range(len(rows))))


def same_answer(row: Row, old: Entry) -> bool:
    return old.answer in (row.entry.answer, row.typed)


def _claim(rows: Sequence[Row], stored: Stored, wordings: Wordings) -> dict[int, Match]:
    """Pairs rows, by index, with entries. The surest evidence goes first, and an id alone is none."""

    def with_question(row: Row) -> list[Entry]:
        key = wordings[row.entry.question].key
        return [old for old in stored.owners.get(key, ()) if stored.keys[old.question] == key]

    def with_id(row: Row) -> list[Entry]:
        return [stored.entries[row.entry.id]] if row.entry.id in stored.entries else []

    def same_but_reworded(row: Row, old: Entry) -> bool:
        """A fingerprint that is not this entry's shows that the id is another database's."""
        return row.distinct and not row.fingerprint and same_answer(row, old) and _identifies(old.answer)

    spoken_for = _follow_ups_of_others(rows, stored, wordings)
    rules: list[tuple[Callable[[Row], Iterable[Entry]], Callable[[Row, Entry], bool]]] = [
        (with_id, lambda row, old: row.is_own),
        (with_id, lambda row, old: row.entry.question == old.question and same_answer(row, old)),
        (with_question, same_answer),
        (with_id, lambda row, old: row.entry.question == old.question and old.id not in spoken_for),
        (with_question, lambda row, old: row.entry.follow_up_only == old.follow_up_only and old.id not in spoken_for),
        (with_question, lambda row, old: not row.entry.follow_up_only and old.id not in spoken_for),
        (with_id, same_but_reworded),
    ]
    matches: dict[int, Match] = {}
    free = set(stored.entries)
    for candidates, accepts in rules:
        for index, row in enumerate(rows if free else ()):
            if index in matches:
                continue
            for old in candidates(row):
                if old.id in free and accepts(row, old):
                    free.remove(old.id)
                    matches[index] = Match(old, [row])
                    break
    return matches


def _follow_ups_of_others(rows: Sequence[Row], stored: Stored, wordings: Wordings) -> set[int]:
    """Entries that are only follow-ups, of entries that the file does not mention. Its "Android" is another one."""
    parents = [old for old in stored.entries.values() if old.markup.follow_ups]
    in_file = {wordings[text].key for row in rows for text in row.entry.wordings} if parents else set()
    led_to = {
        each.entry_id for old in parents if stored.keys[old.question] not in in_file for each in old.markup.follow_ups
    }
    return {id_ for id_ in led_to & stored.entries.keys() if stored.entries[id_].follow_up_only}


def _identity(row: Row, wordings: Wordings) -> object:
    """Equal for rows that are one entry."""
    entry = row.entry
    key = "" if _identifies(entry.answer) else wordings[entry.question].key
    return entry.answer, entry.markup, row.targets, entry.follow_up_only, key


def _identifies(answer: str) -> bool:
    size = 0.0
    for character in answer:
        if character.isalnum():
            size += 2.5 if character >= "\u3400" else 1
            if size >= _IDENTIFYING:
                return True
    return False
