"""What has to outlast a restart: which updates were handled, and which messages are still to be deleted."""

from collections import defaultdict

from askonce.store.database import Store

HANDLED_KEPT = 20_000


class Traffic:
    """Every method blocks."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def handled(self) -> list[int]:
        with self._store.read() as db:
            return [key for (key,) in db.execute("SELECT key FROM handled ORDER BY id")]

    def mark_handled(self, key: int) -> None:
        with self._store.write() as db:
            latest = db.execute("INSERT INTO handled (key) VALUES (?)", [key]).lastrowid or 0
            db.execute("DELETE FROM handled WHERE id <= ?", [latest - HANDLED_KEPT])

    def delete_later(self, chat_id: int, message_id: int, due: float) -> None:
        with self._store.write() as db:
            db.execute("INSERT OR REPLACE INTO deletions VALUES (?, ?, ?)", [chat_id, message_id, due])

    def due_deletions(self, now: float) -> dict[int, list[int]]:
        """By chat. There are at most 100, which is what Telegram takes in one call."""
        due = defaultdict(list)
        with self._store.read() as db:
            query = "SELECT chat_id, message_id FROM deletions WHERE due <= ? ORDER BY due LIMIT 100"
            for chat_id, message_id in db.execute(query, [now]):
                due[chat_id].append(message_id)
        return due

    def deleted(self, chat_id: int, message_ids: list[int]) -> None:
        with self._store.write() as db:
            rows = [(chat_id, message_id) for message_id in message_ids]
            db.executemany("DELETE FROM deletions WHERE chat_id = ? AND message_id = ?", rows)
