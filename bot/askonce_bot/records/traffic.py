"""What has to outlast a restart: which updates were handled, and which messages are still to be deleted."""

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

    def due_deletions(self, now: float) -> list[tuple[int, int]]:
        """The chat's id and the message's, for the hundred that have waited longest."""
        with self._store.read() as db:
            query = "SELECT chat_id, message_id FROM deletions WHERE due <= ? ORDER BY due LIMIT 100"
            return db.execute(query, [now]).fetchall()

    def deleted(self, chat_id: int, message_id: int) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM deletions WHERE chat_id = ? AND message_id = ?", [chat_id, message_id])
