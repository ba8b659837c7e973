"""A grid of cells, wherever it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from askonce.entry import Media
from askonce.files.report import Place

Line = tuple[int, list[str]]  # a row's number, as a spreadsheet shows it, and its cells


@dataclass(frozen=True, slots=True)
class Table:
    lines: Sequence[Line]  # none of them empty
    sheet: str = ""
    delimiter: str = ""  # of a text file
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row number and column; empty if unreadable
    pictures: Mapping[int, Sequence[Media | None]] = field(default_factory=dict)  # by row number; None if unreadable

    def place(self, number: int) -> Place:
        return Place(number, "row", self.sheet)
