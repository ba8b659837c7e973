"""Entries, their phrasings, their passages and their postings, as rows. Callers hold the transaction."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from sqlite3 import Connection
from typing import Any, NamedTuple, Self

from askonce.entry import PLAIN, Button, Entry, FollowUp, Markup, Media, Span, Translation
from askonce.lexical.sketch import Sketch
from askonce.store import postings
from askonce.store.collections import BY_NAME
from askonce.store.units import PASSAGES, PHRASINGS
from askonce.text.passages import passages_of
from askonce.text.tokeniser import Analysis, Tokeniser

LARGEST_ID = 2**63 - 1
SKETCH = ", ".join(Sketch._fields)  # columns of phrasings
_CONTENT = "answer, markup, extra, category, translations, follow_up_only"  # columns of entries


class Indexed(NamedTuple):
    """What is stored of a wording's analysis. A large import holds one for each row, so it is kept small."""

    key: str
    terms: tuple[str, ...]  # with repeats
    sketch: Sketch

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis.key, tuple(analysis.terms), Sketch.of(analysis))


Passages = Mapping[str, Sequence[str]]  # each passage's terms, by its text


def analysed_passages(question: str, answer: str, tokeniser: Tokeniser) -> Passages:
    analysed = {text: tokeniser.analyse(text).terms for text in passages_of(question, answer)}
    return {text: terms for text, terms in analysed.items() if terms}


def fetch(db: Connection, ids: Iterable[int]) -> dict[int, Entry]:
    wanted = json.dumps([id_ for id_ in ids if 0 < id_ <= LARGEST_ID])
    return {entry.id: entry for entry in _select(db, "e.id IN (SELECT value FROM json_each(?))", [wanted])}


def page(db: Connection, collection: str, offset: int, limit: int | None) -> list[Entry]:
    where = f"e.collection_id = {BY_NAME} ORDER BY e.id LIMIT ? OFFSET ?"
    return _select(db, where, [collection, -1 if limit is None else limit, min(offset, LARGEST_ID)])


def count(db: Connection, collection: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM entries WHERE collection_id = {BY_NAME}", [collection]).fetchone()[0])


def last_id(db: Connection) -> int:
    """The highest id that has been given out, in any collection, or 0."""
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'entries'").fetchone()[0])


def with_key(db: Connection, collection: str, key: str) -> dict[int, str]:
    """The entries that have a phrasing with this key, each with that phrasing."""
    return dict(
        db.execute(
            f"""SELECT e.id, p.text FROM phrasings p CROSS JOIN entries e ON e.id = p.entry_id
                WHERE p.key = ? AND e.collection_id = {BY_NAME}""",
            [key, collection],
        )
    )


def sketched(db: Connection, phrasing_ids: list[int]) -> dict[int, tuple[str, str, Sketch]]:
    """The text, the key and the sketch of each."""
    query = f"SELECT p.id, text, p.key, {SKETCH} FROM json_each(?) CROSS JOIN phrasings p ON p.id = value"
    return {row[0]: (row[1], row[2], Sketch._make(row[3:])) for row in db.execute(query, [json.dumps(phrasing_ids)])}


def one_of_each_language(db: Connection) -> list[tuple[str, str]]:
    """A phrasing in Chinese and one that is not, where there are any, each after the name of its collection."""
    query = """SELECT name, text FROM phrasings CROSS JOIN entries e ON e.id = entry_id
               CROSS JOIN collections c ON c.id = collection_id WHERE chinese = ? LIMIT 1"""
    return [row for chinese in (False, True) for row in db.execute(query, [chinese])]


def keys(db: Connection, collection: str) -> Iterable[tuple[int, str, str]]:
    """The entry's id, the text and the key of each of a collection's phrasings."""
    return db.execute(
        f"""SELECT e.id, p.text, p.key FROM entries e JOIN phrasings p ON p.entry_id = e.id
            WHERE e.collection_id = {BY_NAME} ORDER BY e.id""",
        [collection],
    )


def put(db: Connection, collection_id: int, entry: Entry, analyses: Mapping[str, Indexed], passages: Passages) -> Entry:
    """Adds or replaces an entry. Phrasings and passages that stay keep their rows, and so their vectors."""
    markup = None if entry.markup == PLAIN else json.dumps(asdict(entry.markup))
    extra = json.dumps(dict(entry.extra)) if entry.extra else None
    translations = json.dumps([asdict(each) for each in entry.translations]) if entry.translations else None
    content = [entry.answer, markup, extra, entry.category, translations, entry.follow_up_only]
    written = db.execute(
        f"""INSERT INTO entries (id, collection_id, {_CONTENT}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
            ON CONFLICT (id) DO UPDATE SET ({_CONTENT}) = (?3, ?4, ?5, ?6, ?7, ?8)""",
        [entry.id or None, collection_id, *content],
    )
    entry_id = entry.id or written.lastrowid or 0
    old = dict(db.execute("SELECT text, id FROM phrasings WHERE entry_id = ?", [entry_id])) if entry.id else {}
    for position, text in enumerate(entry.wordings):
        if text in old:
            db.execute("UPDATE phrasings SET position = ? WHERE id = ?", [position, old.pop(text)])
            continue
        added = db.execute(
            f"INSERT INTO phrasings (entry_id, position, text, key, {SKETCH}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [entry_id, position, text, analyses[text].key, *analyses[text].sketch],
        )
        postings.add(db, PHRASINGS, collection_id, added.lastrowid, analyses[text].terms)
    db.executemany("DELETE FROM phrasings WHERE id = ?", [[id_] for id_ in old.values()])
    put_passages(db, collection_id, entry_id, passages)
    return replace(entry, id=entry_id)


def delete(db: Connection, entry_id: int) -> None:
    db.execute("DELETE FROM entries WHERE id = ?", [entry_id])


def to_json(entry: Entry) -> str:
    return json.dumps(asdict(replace(entry, extra=dict(entry.extra))))


def from_json(text: str) -> Entry:
    fields = json.loads(text)
    fields["phrasings"] = tuple(fields["phrasings"])
    fields["markup"] = markup_from(fields["markup"])
    fields["translations"] = _translations_from(fields.get("translations", ()))
    return Entry(**fields)


def put_passages(db: Connection, collection_id: int, entry_id: int, passages: Passages) -> None:
    """An entry's passages are kept or replaced together, so their ids are always in their order."""
    stored = dict(db.execute("SELECT text, id FROM passages WHERE entry_id = ? ORDER BY id", [entry_id]))
    if list(stored) != list(passages):
        db.execute("DELETE FROM passages WHERE entry_id = ?", [entry_id])
        insert = "INSERT INTO passages (entry_id, text) VALUES (?, ?)"
        stored = {text: db.execute(insert, [entry_id, text]).lastrowid for text in passages}
    for text, terms in passages.items():
        db.execute("DELETE FROM passage_postings WHERE passage_id = ?", [stored[text]])
        postings.add(db, PASSAGES, collection_id, stored[text], terms)


def markup_from(fields: dict[str, Any]) -> Markup:
    return Markup(
        spans=tuple(Span(**span) for span in fields["spans"]),
        media=Media(**fields["media"]) if fields["media"] else None,
        buttons=tuple(Button(**button) for button in fields["buttons"]),
        album=tuple(Media(**media) for media in fields.get("album", ())),
        follow_ups=tuple(FollowUp(**follow_up) for follow_up in fields.get("follow_ups", ())),
        page=fields.get("page", ""),
    )


def _translations_from(items: Iterable[dict[str, Any]]) -> tuple[Translation, ...]:
    return tuple(
        Translation(item["language"], item["answer"], tuple(Span(**span) for span in item["spans"])) for item in items
    )


def _select(db: Connection, where: str, parameters: Sequence[object]) -> list[Entry]:
    rows = db.execute(
        f"""SELECT e.id, c.name, {_CONTENT}
            FROM entries e JOIN collections c ON c.id = e.collection_id WHERE {where}""",
        parameters,
    ).fetchall()
    wordings: dict[int, list[str]] = {row[0]: [] for row in rows}
    for entry_id, text in db.execute(
        """SELECT entry_id, text FROM phrasings
           WHERE entry_id IN (SELECT value FROM json_each(?)) ORDER BY entry_id, position""",
        [json.dumps(list(wordings))],
    ):
        wordings[entry_id].append(text)
    return [
        Entry(
            question=wordings[id_][0],
            answer=answer,
            phrasings=tuple(wordings[id_][1:]),
            markup=markup_from(json.loads(markup)) if markup else PLAIN,
            extra=json.loads(extra) if extra else {},
            id=id_,
            collection=collection,
            category=category,
            translations=_translations_from(json.loads(translations)) if translations else (),
            follow_up_only=bool(follow_up_only),
        )
        for id_, collection, answer, markup, extra, category, translations, follow_up_only in rows
    ]
