"""What a change does besides changing entries: it closes or opens cards of the inbox, and adds or lifts rules."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from sqlite3 import Connection

# A kind of pair and its two words; or "block", an entry's id and the text that it must not answer.
Rule = tuple[str, str | int, str]


@dataclass(frozen=True, slots=True)
class Effects:
    closed: Sequence[int] = ()
    opened: Sequence[int] = ()
    taught: Sequence[Rule] = ()
    lifted: Sequence[Rule] = ()

    def __bool__(self) -> bool:
        return bool(self.closed or self.opened or self.taught or self.lifted)

    def reversed(self) -> "Effects":
        return Effects(closed=self.opened, opened=self.closed, taught=self.lifted, lifted=self.taught)

    def sparing_asked(self, db: Connection, since: float) -> "Effects":
        """Leaves open each card that someone has asked in since then, who would otherwise never be answered."""
        query = "SELECT 1 FROM inbox_groups WHERE id = ? AND time > ?"
        return replace(self, closed=[id_ for id_ in self.closed if not db.execute(query, [id_, since]).fetchone()])

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Effects":
        return cls(**json.loads(text))

    def apply(self, db: Connection, collection_id: int) -> "Effects":
        """Returns those that changed anything: to undo a rule that was taught twice must not lift it."""
        db.executemany("UPDATE inbox_groups SET closed = ? WHERE id = ?", [(time.time(), id_) for id_ in self.closed])
        db.executemany("UPDATE inbox_groups SET closed = NULL WHERE id = ?", [(id_,) for id_ in self.opened])
        taught = [rule for rule in self.taught if _teach(db, collection_id, rule)]
        lifted = [rule for rule in self.lifted if _lift(db, collection_id, rule)]
        return Effects(self.closed, self.opened, taught, lifted)


NO_EFFECTS = Effects()


def _teach(db: Connection, collection_id: int, rule: Rule) -> bool:
    if rule[0] == "block":
        return db.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?)", [collection_id, *rule[1:]]).rowcount > 0
    return db.execute("INSERT OR IGNORE INTO word_pairs VALUES (?, ?, ?, ?)", [collection_id, *rule]).rowcount > 0


def _lift(db: Connection, collection_id: int, rule: Rule) -> bool:
    if rule[0] == "block":
        delete = "DELETE FROM blocks WHERE (collection_id, entry_id, text) = (?, ?, ?)"
        return db.execute(delete, [collection_id, *rule[1:]]).rowcount > 0
    delete = "DELETE FROM word_pairs WHERE (collection_id, kind, first, second) = (?, ?, ?, ?)"
    return db.execute(delete, [collection_id, *rule]).rowcount > 0
