"""The inbox as rows. Callers hold the transaction."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict
from sqlite3 import Connection

from askonce.inbox.card import Card, Kind, StaffReply
from askonce.particulars import without_particulars
from askonce.store.collections import BY_NAME
from askonce.store.entries import LARGEST_ID, markup_from

EXAMPLES = 5
MOST_FROM_ONE = 50  # questions of one person in one collection
PARTED = 2  # a value of `placed`: an admin has split the card that this one was in

_SPARE = 200  # A full inbox gives up one question in this many at a time.
_ASKS = "inbox_wordings w JOIN inbox_asks a ON a.wording_id = w.id"
_REPLIES = "inbox_wordings w JOIN inbox_replies r ON r.wording_id = w.id"
_PEOPLE = f"g.people + (SELECT count(DISTINCT asker) FROM {_ASKS} WHERE w.group_id = g.id)"


def new_card(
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


def new_wording(db: Connection, card_id: int, text: str, key: str, vector: tuple[str, bytes] | None = None) -> int:
    """`vector` comes with the identity of its model."""
    insert = "INSERT INTO inbox_wordings (group_id, text, key, model, vector) VALUES (?, ?, ?, ?, ?)"
    return db.execute(insert, [card_id, text, key, *(vector or (None, None))]).lastrowid or 0


def find_wording(db: Connection, collection_id: int, kind: Kind, sent: int | None, key: str) -> int | None:
    row = db.execute(
        """SELECT w.id FROM inbox_wordings w CROSS JOIN open_cards g ON g.id = w.group_id
           WHERE key = ? AND collection_id = ? AND kind = ? AND sent IS ?""",
        [key, collection_id, kind, sent],
    ).fetchone()
    return row[0] if row else None


def add_ask(
    db: Connection, wording_id: int, asker: str, reply_to: str | None, picked: int | None, now: float, link: str | None
) -> None:
    db.execute(
        """INSERT INTO inbox_asks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (wording_id, asker) DO UPDATE SET
           reply_to = coalesce(excluded.reply_to, reply_to), link = coalesce(excluded.link, link),
           picked = excluded.picked, time = excluded.time""",
        [wording_id, asker, reply_to, picked, now, link],
    )
    db.execute(
        "UPDATE inbox_groups SET time = ? WHERE id = (SELECT group_id FROM inbox_wordings WHERE id = ?)",
        [now, wording_id],
    )


def remove_ask(db: Connection, wording_id: int, asker: str) -> None:
    db.execute("DELETE FROM inbox_asks WHERE wording_id = ? AND asker = ?", [wording_id, asker])
    _sweep(db, [wording_id])


def put_reply(db: Connection, wording_id: int, reply: StaffReply) -> None:
    insert = "INSERT OR REPLACE INTO inbox_replies (wording_id, answer, markup, entry_id) VALUES (?, ?, ?, ?)"
    db.execute(insert, [wording_id, reply.answer, json.dumps(asdict(reply.markup)), reply.entry_id])


def replies(db: Connection, card_id: int) -> list[StaffReply]:
    """The latest first."""
    public = "SELECT w.text FROM inbox_asks WHERE wording_id = w.id AND reply_to IS NULL"
    query = f"""SELECT answer, markup, entry_id, r.id, coalesce(({public}), '')
                FROM {_REPLIES} WHERE group_id = ? ORDER BY r.id DESC"""
    return [
        StaffReply(answer, markup_from(json.loads(markup)), entry_id, reply_id, without_particulars(text))
        for answer, markup, entry_id, reply_id, text in db.execute(query, [card_id])
    ]


def in_order(db: Connection, collection: str) -> list[int]:
    """First those that staff have replied to, which take one tap. What `learn` proposed would bury all others."""
    query = f"""SELECT id FROM open_cards g WHERE collection_id = {BY_NAME} AND placed
                ORDER BY kind = 'synonym', kind = 'draft', kind = 'changed',
                NOT EXISTS (SELECT 1 FROM {_REPLIES} WHERE group_id = g.id), {_PEOPLE} DESC, time DESC, id"""
    return [card_id for (card_id,) in db.execute(query, [collection])]


def fetch(db: Connection, collection: str, card_id: int) -> tuple[Card, int | None] | None:
    """The card without its entries, and the id of the entry that was sent."""
    row = db.execute(
        f"SELECT kind, {_PEOPLE}, proposal, sent FROM open_cards g WHERE id = ? AND collection_id = {BY_NAME}",
        [card_id if 0 < card_id <= LARGEST_ID else 0, collection],
    ).fetchone()
    if row is None:
        return None
    kind, people, proposal, sent = row
    examples = tuple(wordings(db, card_id)[:EXAMPLES])
    asks = db.execute(f"SELECT reply_to, link FROM {_ASKS} WHERE group_id = ? ORDER BY time DESC", [card_id]).fetchall()
    private = any(reply_to is not None for reply_to, _ in asks)
    links = tuple(dict.fromkeys(link for _, link in asks if link))[:EXAMPLES]
    reply = next(iter(replies(db, card_id)), None)
    return Card(card_id, collection, kind, examples, people, proposal, private=private, reply=reply, links=links), sent


def wordings(db: Connection, card_id: int) -> list[str]:
    """Oldest first, so that later questions do not change the examples that an admin is looking at."""
    return [text for (text,) in db.execute("SELECT text FROM inbox_wordings WHERE group_id = ? ORDER BY id", [card_id])]


def picks(db: Connection, card_id: int) -> list[int]:
    query = (
        f"SELECT picked FROM {_ASKS} WHERE group_id = ? AND picked GROUP BY picked ORDER BY count(DISTINCT asker) DESC"
    )
    return [picked for (picked,) in db.execute(query, [card_id])]


def waiting(db: Connection, card_id: int, entry_id: int) -> tuple[str, ...]:
    """The latest token of each person, except those who picked this very entry and so have its answer."""
    return _tokens(db, "group_id = ?", card_id, entry_id)


def tokens_of(db: Connection, wording_ids: Collection[int], entry_id: int) -> tuple[str, ...]:
    """As `waiting`, for those who asked these wordings."""
    return _tokens(db, "w.id IN (SELECT value FROM json_each(?))", json.dumps(list(wording_ids)), entry_id)


def set_apart(db: Connection, wording_id: int, closed: float | None = None) -> int | None:
    """Moves a wording to a card of its own, and returns that. None if it has been settled meanwhile."""
    query = "SELECT g.id FROM inbox_wordings w JOIN open_cards g ON g.id = group_id WHERE w.id = ?"
    for (card_id,) in db.execute(query, [wording_id]).fetchall():
        single = _empty_twin(db, card_id, placed=1, closed=closed)
        db.execute("UPDATE inbox_wordings SET group_id = ? WHERE id = ?", [single, wording_id])
        if not wordings(db, card_id):
            delete(db, card_id)
        return single
    return None


def split(db: Connection, card_id: int) -> list[int]:
    """Makes a card for each wording, and returns them. The old card stays whole, for `undo`."""
    singles = []
    for (wording_id,) in db.execute("SELECT id FROM inbox_wordings WHERE group_id = ?", [card_id]).fetchall():
        singles.append(_empty_twin(db, card_id, placed=PARTED))
        copy = db.execute(
            """INSERT INTO inbox_wordings (group_id, text, key, model, vector)
               SELECT ?, text, key, model, vector FROM inbox_wordings WHERE id = ?""",
            [singles[-1], wording_id],
        )
        db.execute(
            """INSERT INTO inbox_replies (wording_id, answer, markup, entry_id)
               SELECT ?, answer, markup, entry_id FROM inbox_replies WHERE wording_id = ?""",
            [copy.lastrowid, wording_id],
        )
        db.execute(
            "INSERT INTO inbox_asks SELECT ?, asker, reply_to, picked, time, link FROM inbox_asks WHERE wording_id = ?",
            [copy.lastrowid, wording_id],
        )
    return singles


def merge(db: Connection, card_id: int, into: int) -> None:
    """Does nothing if another process has placed the one card meanwhile, or resolved the other."""
    merged = db.execute(
        """UPDATE inbox_groups AS g SET time = max(g.time, new.time) FROM inbox_groups AS new
           WHERE g.id = ? AND new.id = ? AND NOT new.placed AND g.closed IS NULL""",
        [into, card_id],
    )
    if merged.rowcount:
        db.execute("UPDATE inbox_wordings SET group_id = ? WHERE group_id = ?", [into, card_id])
        delete(db, card_id)


def delete(db: Connection, card_id: int) -> None:
    db.execute("DELETE FROM inbox_groups WHERE id = ?", [card_id])


def settle(db: Connection, collection: str, question: str, proposal: str) -> None:
    insert = f"INSERT OR IGNORE INTO inbox_settled VALUES ({BY_NAME}, ?)"
    db.execute(insert, [collection, _digest(question, proposal)])


def is_settled(db: Connection, collection_id: int, question: str, proposal: str) -> bool:
    query = "SELECT 1 FROM inbox_settled WHERE collection_id = ? AND digest = ?"
    return db.execute(query, [collection_id, _digest(question, proposal)]).fetchone() is not None


def delete_kind(db: Connection, collection_id: int, kind: Kind) -> None:
    db.execute("DELETE FROM inbox_groups WHERE collection_id = ? AND kind = ?", [collection_id, kind])


def expire(db: Connection, before: float, closed_before: float) -> int:
    gone = db.execute("DELETE FROM inbox_asks WHERE time < ?", [before]).rowcount
    gone += db.execute("DELETE FROM inbox_groups WHERE time < ? AND proposal != ''", [before]).rowcount
    db.execute("DELETE FROM inbox_groups WHERE closed < ?", [closed_before])
    _sweep(db, [wording_id for (wording_id,) in db.execute("SELECT id FROM inbox_wordings")])
    return gone


def trim(db: Connection, collection_id: int, asker: str, limit: int) -> None:
    """Makes room after someone has asked. Their own oldest question goes first, so a flood displaces only itself."""
    asks = f"open_cards g JOIN {_ASKS} WHERE w.group_id = g.id AND g.collection_id = ?"
    (held,) = db.execute(f"SELECT count(*) FROM {asks}", [collection_id]).fetchone()
    query = """SELECT wording_id, asker FROM inbox_asks a CROSS JOIN inbox_wordings w ON w.id = wording_id
               CROSS JOIN open_cards g ON g.id = group_id WHERE collection_id = ? AND asker = ? ORDER BY a.time"""
    own = db.execute(query, [collection_id, asker]).fetchall()
    if len(own) > MOST_FROM_ONE or (held > limit and len(own) > 1):
        surplus = own[:1]
    elif held > limit:  # A newcomer displaces whoever has asked the most, and of theirs what the fewest asked.
        query = f"""SELECT wording_id, asker FROM {asks} ORDER BY count(*) OVER (PARTITION BY asker) DESC,
                    count(*) OVER (PARTITION BY g.id), a.time LIMIT ?"""
        # Sorting them all is slow, so it makes room for the next few too.
        surplus = db.execute(query, [collection_id, held - limit + limit // _SPARE]).fetchall()
    else:
        return
    db.executemany("DELETE FROM inbox_asks WHERE wording_id = ? AND asker = ?", surplus)
    _sweep(db, [wording_id for wording_id, _ in surplus])


def _empty_twin(db: Connection, card_id: int, *, placed: int, closed: float | None = None) -> int:
    insert = """INSERT INTO inbox_groups (collection_id, kind, sent, time, placed, closed)
                SELECT collection_id, kind, sent, time, ?, ? FROM inbox_groups WHERE id = ?"""
    return db.execute(insert, [placed, closed, card_id]).lastrowid or 0


def _tokens(db: Connection, condition: str, value: object, entry_id: int) -> tuple[str, ...]:
    query = f"""SELECT asker, reply_to FROM {_ASKS}
                WHERE {condition} AND reply_to != '' AND picked IS NOT ? ORDER BY a.time"""
    return tuple(dict.fromkeys(dict(db.execute(query, [value, entry_id])).values()))


def _sweep(db: Connection, wording_ids: list[int]) -> None:
    """Deletes those of the wordings that nobody asks any more, and the cards that this leaves empty."""
    unasked = """SELECT w.id, g.id FROM json_each(?) CROSS JOIN inbox_wordings w ON w.id = value
                 CROSS JOIN inbox_groups g ON g.id = group_id
                 WHERE proposal = '' AND NOT EXISTS (SELECT 1 FROM inbox_asks WHERE wording_id = w.id)"""
    for wording_id, card_id in db.execute(unasked, [json.dumps(wording_ids)]).fetchall():
        db.execute("DELETE FROM inbox_wordings WHERE id = ?", [wording_id])
        if not db.execute("SELECT 1 FROM inbox_wordings WHERE group_id = ?", [card_id]).fetchone():
            delete(db, card_id)


def _digest(question: str, proposal: str) -> bytes:
    return hashlib.blake2b(json.dumps([question, proposal]).encode(), digest_size=12).digest()
