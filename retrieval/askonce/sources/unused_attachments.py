"""Frees the space of pictures that nothing can send any more."""

import json
import re

from askonce.entry import ATTACHMENT
from askonce.store.database import Store

_FILE_ID = re.compile(rf"{ATTACHMENT}[0-9a-f]{{64}}")
# Entries, what an undo would bring back, what a card proposes, and an action that is half done.
_HOLDERS = {"entries": "markup", "changed_entries": "before", "inbox_groups": "proposal", "dialogs": "arguments"}


def delete_unused_attachments(store: Store, before: float) -> int:
    """Deletes and counts those that were stored before that time, and that nothing names."""
    with store.write() as db:
        unused = {file_id for (file_id,) in db.execute("SELECT file_id FROM attachments WHERE time < ?", [before])}
        for table, column in _HOLDERS.items():
            if unused:
                for (text,) in db.execute(f"SELECT {column} FROM {table} WHERE instr({column}, ?)", [ATTACHMENT]):
                    unused.difference_update(_FILE_ID.findall(text))
        delete = "DELETE FROM attachments WHERE file_id IN (SELECT value FROM json_each(?))"
        return db.execute(delete, [json.dumps(list(unused))]).rowcount
