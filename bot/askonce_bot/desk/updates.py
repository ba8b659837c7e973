"""Updates that have arrived and are not yet handled, and marks for what has been, so that each takes effect once."""

from collections.abc import Collection

from askonce.store.database import Store
from askonce_bot.desk.throttling import DAY, Expiring

_MARKS_KEPT = 20_000
_STARTS = 5  # An update that is still here after so many restarts may be what keeps ending the process.


class Updates:
    """A mark is a digest of what was acted on, since Telegram may deliver an update again after a restart."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._marks: Expiring[int, bool] = Expiring(_MARKS_KEPT, DAY)  # Telegram keeps an update for a day.

    def resume(self) -> list[str]:
        """Those that the last run left unhandled, in the order of their arrival."""
        with self._store.read() as db:
            for (mark,) in db.execute("SELECT key FROM handled ORDER BY id"):
                self.mark(mark)
            return [row[0] for row in db.execute("SELECT payload FROM updates WHERE starts < ? ORDER BY id", [_STARTS])]

    def count_start(self) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM updates WHERE starts >= ?", [_STARTS])
            db.execute("UPDATE updates SET starts = starts + 1")

    def is_marked(self, mark: int) -> bool:
        return bool(self._marks.get(mark))

    def mark(self, mark: int) -> None:
        """In memory. `finish` writes it down."""
        self._marks.put(mark, True)

    def keep(self, key: int, payload: str, marks: Collection[int] = ()) -> None:
        """Stores an update, inside the caller's write. With the `marks` that `finish` was given, it reverses that."""
        db = self._store.open_write()
        db.execute("INSERT OR IGNORE INTO updates (key, payload) VALUES (?, ?)", [key, payload])
        for mark in marks:
            db.execute("DELETE FROM handled WHERE key = ?", [mark])

    def finish(self, key: int, marks: Collection[int]) -> None:
        """Call it inside the write that has the update's effect. It may be called again."""
        db = self._store.open_write()
        db.execute("DELETE FROM updates WHERE key = ?", [key])
        for mark in marks:
            db.execute("INSERT INTO handled (key) SELECT ?1 EXCEPT SELECT key FROM handled WHERE key = ?1", [mark])
            db.execute("DELETE FROM handled WHERE id <= (SELECT max(id) FROM handled) - ?", [_MARKS_KEPT])
