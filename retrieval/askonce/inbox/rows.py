"""The inbox as rows. Callers hold the transaction."""

import hashlib
import json
from collections.abc import Collection
from sqlite3 import Connection

from askonce.inbox.group import Group, Kind
from askonce.store.collections import BY_NAME
from askonce.store.entries import LARGEST_ID

EXAMPLES = 5
PARTED = 2  # a value of `placed`: an admin has split the group that this one was in

_ASKS = "inbox_wordings w JOIN inbox_asks a ON a.wording_id = w.id"
_PEOPLE = f"g.people + (SELECT count(DISTINCT asker) FROM {_ASKS} WHERE w.group_id = g.id)"
_OF_KINDS = f"g.collection_id = {BY_NAME} AND g.kind IN (SELECT value FROM json_each(?))"


def new_group(
    db: Connection,
    collection_id: int,
    kind: Kind,
    now: float,
    sent: int | None = None,
    proposal: str = "",
    people: int = 0,
) -> int:
    row = [collection_id, kind, now, sent, proposal, people, bool(proposal)]
    insert = """INSERT INTO inbox_groups (collection_id, kind, time, sent, proposal, people, placed)
                VALUES (?, ?, ?, ?, ?, ?, ?)"""
    return db.execute(insert, row).lastrowid or 0


def new_wording(db: Connection, group_id: int, text: str, key: str, vector: tuple[str, bytes] | None = None) -> int:
    """`vector` comes with the identity of its model."""
    insert = "INSERT INTO inbox_wordings (group_id, text, key, model, vector) VALUES (?, ?, ?, ?, ?)"
    return db.execute(insert, [group_id, text, key, *(vector or (None, None))]).lastrowid or 0


def find_wording(db: Connection, collection_id: int, kind: Kind, sent: int | None, key: str) -> int | None:
    row = db.execute(
        """SELECT w.id FROM inbox_wordings w CROSS JOIN inbox_groups g ON g.id = w.group_id
           WHERE key = ? AND collection_id = ? AND kind = ? AND sent IS ?""",
        [key, collection_id, kind, sent],
    ).fetchone()
    return row[0] if row else None


def add_ask(db: Connection, wording_id: int, asker: str, reply_to: str | None, picked: int | None, now: float) -> None:
    db.execute(
        """INSERT INTO inbox_asks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
           reply_to = coalesce(excluded.reply_to, reply_to),
           picked = excluded.picked, time = excluded.time""",
        [wording_id, asker, reply_to, picked, now],
    )
    db.execute(
        "UPDATE inbox_groups SET time = ? WHERE id = (SELECT group_id FROM inbox_wordings WHERE id = ?)",
        [now, wording_id],
    )


def count(db: Connection, collection: str, kinds: Collection[Kind]) -> int:
    query = f"SELECT count(*) FROM inbox_groups g WHERE {_OF_KINDS} AND placed"
    return int(db.execute(query, [collection, json.dumps(list(kinds))]).fetchone()[0])


def page(db: Connection, collection: str, kinds: Collection[Kind], offset: int, limit: int) -> list[int]:
    """Members' questions come before what `learn` proposed, which would otherwise bury them."""
    rows = db.execute(
        f"""SELECT id FROM inbox_groups g WHERE {_OF_KINDS} AND placed
            ORDER BY kind = 'synonym', kind = 'draft', {_PEOPLE} DESC, time DESC, id LIMIT ? OFFSET ?""",
        [collection, json.dumps(list(kinds)), limit, min(offset, LARGEST_ID)],
    )
    return [id_ for (id_,) in rows]


def fetch(db: Connection, collection: str, group_id: int) -> tuple[Group, int | None] | None:
    """The group without its entries, and the id of the entry that was sent."""
    row = db.execute(
        f"SELECT kind, {_PEOPLE}, proposal, sent FROM inbox_groups g WHERE id = ? AND collection_id = {BY_NAME}",
        [group_id if 0 < group_id <= LARGEST_ID else 0, collection],
    ).fetchone()
    if row is None:
        return None
    kind, people, proposal, sent = row
    examples = tuple(wordings(db, group_id)[:EXAMPLES])
    return Group(group_id, collection, kind, examples, people, proposal, private=bool(waiting(db, group_id))), sent


def wordings(db: Connection, group_id: int) -> list[str]:
    """Oldest first, so that later questions do not change the examples that an admin is looking at."""
    return [
        text for (text,) in db.execute("SELECT text FROM inbox_wordings WHERE group_id = ? ORDER BY id", [group_id])
    ]


def picks(db: Connection, group_id: int) -> list[int]:
    query = (
        f"SELECT picked FROM {_ASKS} WHERE group_id = ? AND picked GROUP BY picked ORDER BY count(DISTINCT asker) DESC"
    )
    return [picked for (picked,) in db.execute(query, [group_id])]


def waiting(db: Connection, group_id: int, entry_id: int = 0) -> tuple[str, ...]:
    """The latest token of each person, except those who picked this very entry and so have its answer."""
    return _tokens(db, "group_id = ?", group_id, entry_id)


def close_wordings(db: Connection, wording_ids: Collection[int], entry_id: int) -> tuple[str, ...]:
    """Deletes wordings that the entry answers, and gives the tokens as `waiting` does."""
    chosen, ids = "id IN (SELECT value FROM json_each(?))", json.dumps(list(wording_ids))
    tokens = _tokens(db, f"w.{chosen}", ids, entry_id)
    for (group_id,) in db.execute(f"DELETE FROM inbox_wordings WHERE {chosen} RETURNING group_id", [ids]).fetchall():
        if not wordings(db, group_id):
            delete(db, group_id)
    return tokens


def split(db: Connection, group_id: int) -> None:
    """Each wording gets a group of its own."""
    for (wording_id,) in db.execute("SELECT id FROM inbox_wordings WHERE group_id = ?", [group_id]).fetchall():
        single = db.execute(
            """INSERT INTO inbox_groups (collection_id, kind, sent, time, placed)
               SELECT collection_id, kind, sent, time, ? FROM inbox_groups WHERE id = ?""",
            [PARTED, group_id],
        )
        db.execute("UPDATE inbox_wordings SET group_id = ? WHERE id = ?", [single.lastrowid, wording_id])
    delete(db, group_id)


def merge(db: Connection, group_id: int, into: int) -> None:
    """Does nothing if another process has placed the one group meanwhile, or resolved the other."""
    merged = db.execute(
        """UPDATE inbox_groups AS g SET time = max(g.time, new.time) FROM inbox_groups AS new
           WHERE g.id = ? AND new.id = ? AND NOT new.placed""",
        [into, group_id],
    )
    if merged.rowcount:
        db.execute("UPDATE inbox_wordings SET group_id = ? WHERE group_id = ?", [into, group_id])
        delete(db, group_id)


def delete(db: Connection, group_id: int) -> None:
    db.execute("DELETE FROM inbox_groups WHERE id = ?", [group_id])


def settle(db: Connection, group: Group) -> None:
    insert = f"INSERT OR IGNORE INTO inbox_settled VALUES ({BY_NAME}, ?)"
    db.execute(insert, [group.collection, _digest(group.question, group.proposal)])


def is_settled(db: Connection, collection_id: int, question: str, proposal: str) -> bool:
    query = "SELECT 1 FROM inbox_settled WHERE collection_id = ? AND digest = ?"
    return db.execute(query, [collection_id, _digest(question, proposal)]).fetchone() is not None


def delete_kind(db: Connection, collection_id: int, kind: Kind) -> None:
    db.execute("DELETE FROM inbox_groups WHERE collection_id = ? AND kind = ?", [collection_id, kind])


def expire(db: Connection, before: float) -> int:
    gone = db.execute("DELETE FROM inbox_asks WHERE time < ?", [before]).rowcount
    gone += db.execute("DELETE FROM inbox_groups WHERE time < ? AND proposal != ''", [before]).rowcount
    _sweep(db)
    return gone


def trim(db: Connection, collection_id: int, limit: int) -> None:
    """Past the limit, a tenth goes at once: what the fewest people asked, and of that the oldest."""
    asks = f"inbox_groups g JOIN {_ASKS} WHERE w.group_id = g.id AND g.collection_id = ?"
    (held,) = db.execute(f"SELECT count(*) FROM {asks}", [collection_id]).fetchone()
    if held > limit:
        db.execute(
            f"""DELETE FROM inbox_asks WHERE (wording_id, asker) IN
                (SELECT wording_id, asker FROM {asks} ORDER BY count(*) OVER (PARTITION BY g.id), a.time LIMIT ?)""",
            [collection_id, held - limit + limit // 10],
        )
        _sweep(db)


def _tokens(db: Connection, condition: str, value: object, entry_id: int) -> tuple[str, ...]:
    query = f"""SELECT asker, reply_to FROM {_ASKS}
                WHERE {condition} AND reply_to IS NOT NULL AND picked IS NOT ? ORDER BY a.time"""
    return tuple(dict.fromkeys(dict(db.execute(query, [value, entry_id])).values()))


def _sweep(db: Connection) -> None:
    db.execute(
        """DELETE FROM inbox_wordings WHERE id NOT IN (SELECT wording_id FROM inbox_asks)
           AND group_id IN (SELECT id FROM inbox_groups WHERE proposal = '')"""
    )
    db.execute("DELETE FROM inbox_groups WHERE id NOT IN (SELECT group_id FROM inbox_wordings)")


def _digest(question: str, proposal: str) -> bytes:
    return hashlib.blake2b(json.dumps([question, proposal]).encode(), digest_size=12).digest()
