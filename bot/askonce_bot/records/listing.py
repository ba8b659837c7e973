"""The entries that a chat can browse, page by page."""

from collections.abc import Sequence

from askonce.entry import Entry
from askonce.store import entries
from askonce.store.collections import BY_NAME
from askonce.store.database import Store

PAGE = 8  # entries

# A question that the first collection has too is answered from there, so the second's entry is left out.
_LISTED = f"""SELECT 0 AS part, id FROM entries WHERE collection_id = {BY_NAME}
    UNION ALL SELECT 1, id FROM entries WHERE collection_id = {BY_NAME} AND id NOT IN (
        SELECT theirs.entry_id FROM entries e CROSS JOIN phrasings own ON own.entry_id = e.id
        CROSS JOIN phrasings theirs ON theirs.key = own.key AND theirs.position = 0
        WHERE e.collection_id = {BY_NAME})"""


def page_of(store: Store, collections: Sequence[str], page: int) -> tuple[list[Entry], int, int]:
    """The entries, the page's number and the number of pages. A page past the end becomes the last."""
    first, second = (*collections, None)[:2]
    names = [first, second, first]
    with store.read() as db:
        (count,) = db.execute(f"SELECT count(*) FROM ({_LISTED})", names).fetchone()
        pages = max(1, -(-count // PAGE))
        page = min(page, pages - 1)
        rows = db.execute(f"{_LISTED} ORDER BY 1, 2 LIMIT ? OFFSET ?", [*names, PAGE, page * PAGE]).fetchall()
        found = entries.fetch(db, (entry_id for _, entry_id in rows))
    return [found[entry_id] for _, entry_id in rows], page, pages
