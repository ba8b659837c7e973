"""CSV and TSV."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice

from askonce.files.limits import MAX_BYTES, MAX_CELLS
from askonce.files.problems import FileError
from askonce.files.report import Place
from askonce.files.rows import Collector, check_rows
from askonce.files.tables import HEADER_WITHIN, Line, Table, filled, find_header, read_tables

# Where several fit equally well, the one that is rarest in ordinary text is meant.
_DELIMITERS = "\t;,|"
_SAMPLE = 1_000_000  # characters


def read_delimited(text: str, out: Collector) -> None:
    read_tables([split_table(text, lambda table: find_header(table, out.choice))], out)


def split_table(text: str, has_header: Callable[[Table], object]) -> Table:
    # The limit is global, so it is only ever raised. Each cell that is used has its own.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    delimiter = _delimiter(text[:_SAMPLE], has_header)
    if text.count(delimiter) > MAX_CELLS:
        raise FileError("too_many_cells", limit=MAX_CELLS)
    try:
        lines = list(_lines(text, delimiter))
    except FileError as error:
        if delimiter != "\t" or error.problem != "bad_quotes":
            raise
        lines = list(_lines(text, delimiter, quoted=False))  # Many programs write TSV with no quoting at all.
    if lines and lines[0][1][0].startswith("sep="):  # Excel's hint, which is no row.
        del lines[0]
    return Table(lines, delimiter=delimiter)


def _delimiter(sample: str, has_header: Callable[[Table], object]) -> str:
    """The one that reveals a header, or else the one that splits most rows in two, or else into most cells."""
    pairs = {}
    for delimiter in _DELIMITERS:
        lines = list(islice(_lines(sample, delimiter, strict=False), HEADER_WITHIN))
        if has_header(Table(lines)):
            return delimiter
        widths = [len(filled(cells)) for _, cells in lines]
        # Tabs are never punctuation, so three columns of them are not to be read as two columns of commas.
        pairs[delimiter] = (sum(width == 2 or (width > 2 and delimiter == "\t") for width in widths), sum(widths))
    return max(pairs, key=pairs.__getitem__)


def _lines(text: str, delimiter: str, *, strict: bool = True, quoted: bool = True) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    number = count = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                count += 1
                check_rows(count - HEADER_WITHIN)
                yield number, cells
    except csv.Error as error:
        raise FileError("bad_quotes", Place(number + 1)) from error
