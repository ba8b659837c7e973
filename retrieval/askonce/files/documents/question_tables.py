"""Tables within a document that have a question in each row."""

from collections.abc import Iterator

from askonce.entry import MAX_QUESTION
from askonce.files.columns import Choice, Columns, find_columns, is_clear_name
from askonce.files.documents.blocks import Box, Page
from askonce.files.documents.titles import ASKS, COMPLAINS, Title, bare, weight_of
from askonce.files.html_text import one_line
from askonce.files.labels import ANSWER_LABEL
from askonce.files.problems import FileError
from askonce.files.report import Place


def with_table_rows(page: Page, titles: list[Title], choice: Choice) -> tuple[list[Title], set[int]]:
    """The titles, with a row's question in place of whatever else its table held. Also the blocks of such tables."""
    found: list[Title] = []
    taken: set[int] = set()
    for element, table in page.boxes.items():
        if element.tag == "table" and element.find(".//table") is None:
            rows = [
                [page.boxes[cell] for cell in row.iterchildren("td", "th") if cell in page.boxes]
                for row in element.iter("tr")
            ]
            if questions := list(_questions(page, [row for row in rows if row], choice)):
                found += questions
                taken.update(range(table.first, table.end))
    # A table's header is bold, but is no title.
    kept = [title for title in titles if title.index not in taken and title.block.box.element.tag != "th"]
    return sorted(kept + found, key=lambda title: title.index), taken


def _questions(page: Page, rows: list[list[Box]], choice: Choice) -> Iterator[Title]:
    def text(cell: Box) -> str:
        return one_line("\n".join(block.text for block in page.blocks[cell.first : cell.end]))

    texts = [[text(cell) for cell in row] for row in rows]
    wide = [cells for cells in texts if len(cells) > 1]
    if not wide:
        return
    named = _header(wide[0], choice)
    column = named.questions[0] if named else _asking_column(wide)
    if column is None:
        return
    is_headed = bool(named) or all(cell.element.tag == "th" for cell in rows[texts.index(wide[0])])
    is_sure = bool(named and (choice or any(map(is_clear_name, wide[0]))))  # unlike Input and Output
    category, width = "", len(wide[0])
    for row, cells in zip(rows, texts, strict=True):
        if len(cells) == 1:  # a cell across the whole table
            category = bare(cells[0])
        if len(cells) == 1 or (is_headed and cells == wide[0] and (named or weight_of(cells[column]) < ASKS)):
            continue
        shift = max(0, width - len(cells)) if column else 0  # The first cells are merged with those above.
        if named and named.category is not None and shift <= named.category < len(cells) + shift:
            category = cells[named.category - shift] or category
        asked, told = column - shift, (named.answer if named else column + 1) - shift
        if min(asked, told) >= 0 and max(asked, told) < len(row) and cells[asked]:
            answer = range(row[told].first, row[told if named else -1].end)
            question, block = bare(cells[asked]), page.blocks[row[asked].first]
            weight = ASKS if is_sure else weight_of(question)
            yield Title(block, "cell", question, weight, ("cell",), answer=answer, category=category)


def _header(cells: list[str], choice: Choice) -> Columns | None:
    if any(ANSWER_LABEL.match(cell) and not ANSWER_LABEL.fullmatch(cell) for cell in cells):
        return None
    try:
        return find_columns(cells, Place(), choice, loosely=True)
    except FileError:  # It has several answers in a row, which then go together.
        return None


def _asking_column(rows: list[list[str]]) -> int | None:
    for column in range(len(rows[0]) - 1):
        cells = [row[column] for row in rows if column < len(row) - 1]
        asking = sum(len(cell) <= MAX_QUESTION and weight_of(bare(cell)) >= COMPLAINS for cell in cells)
        if 2 * asking >= len(rows):
            return column
    return None
