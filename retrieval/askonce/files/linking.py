"""Leads the follow-ups of a file, which name its own ids or questions, to entries of the collection."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from askonce.entry import Entry, FollowUp
from askonce.files.matching import Stored
from askonce.files.rows import Row
from askonce.files.screening import Wordings

# Until they are stored, follow-ups know a plan's new entries by this id and the next ones. No real id is as high.
FIRST_PROVISIONAL = 2**60


class Linker:
    """`placed` has each row of the file with the id of its entry."""

    def __init__(self, placed: Iterable[tuple[Row, int]], stored: Stored, wordings: Wordings) -> None:
        self._stored, self._wordings = stored, wordings
        self._by_id: dict[tuple[str, int], int] = {}
        self._by_key: dict[str, int] = {}
        # A row that was copied in a spreadsheet has the id of its original.
        for row, entry_id in sorted(placed, key=lambda pair: not pair[0].is_own):
            self._by_id.setdefault(_scoped(row, row.entry.id), entry_id)
            for text in row.entry.wordings:
                self._by_key.setdefault(wordings[text].key, entry_id)

    def follow_ups(self, row: Row, old: Entry | None) -> list[FollowUp | None]:
        """None for one that leads nowhere."""
        questions, linked = iter(row.targets), []
        for given in row.entry.markup.follow_ups:
            target = self._with_id(given, row, old) if given.entry_id else self._with_question(next(questions, ""))
            linked.append(FollowUp(given.text, target) if target and given.text.strip() else None)
        return linked

    def _with_id(self, given: FollowUp, row: Row, old: Entry | None) -> int:
        """An id that no row has means something here only if the row came from here."""
        if found := self._by_id.get(_scoped(row, given.entry_id)):
            return found
        is_known = old is not None and given in old.markup.follow_ups
        return given.entry_id if is_known or (row.is_own and given.entry_id in self._stored.entries) else 0

    def _with_question(self, question: str) -> int:
        key = self._wordings[question].key
        return self._by_key.get(key) or next((old.id for old in self._stored.owners.get(key, ())), 0)


def _scoped(row: Row, id_in_file: int) -> tuple[str, int]:
    """Each file of a folder has its own ids. Those that a reader has made up are negative, and hold throughout."""
    return row.place.file if id_in_file > 0 else "", id_in_file


def with_final_ids(entry: Entry, ids: Mapping[int, int]) -> Entry:
    """`ids` gives the real id for a provisional one. A follow-up is dropped if its entry is not to be stored."""
    if not entry.markup.follow_ups:
        return entry
    final = (FollowUp(each.text, ids.get(each.entry_id, each.entry_id)) for each in entry.markup.follow_ups)
    kept = tuple(each for each in final if each.entry_id < FIRST_PROVISIONAL)
    return replace(entry, markup=replace(entry.markup, follow_ups=kept))
