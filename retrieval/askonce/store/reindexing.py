"""Brings postings and sketches into line with the tokeniser. Callers hold the transaction."""

import json
import re
from collections.abc import Collection, Set
from sqlite3 import Connection

from askonce.progress import Progress
from askonce.store import entries, postings
from askonce.store.database import Store
from askonce.store.entries import SKETCH, Indexed
from askonce.store.units import PASSAGES, PHRASINGS, Unit
from askonce.text.normalise import normalise
from askonce.text.tokeniser import Tokeniser, is_spelt_word


def reindex(store: Store, tokeniser: Tokeniser, progress: Progress) -> None:
    """If only the custom words and synonyms have changed, only the texts that have those words are indexed again."""
    db = store.open_write()
    former = Tokeniser(*json.loads(store.meta("vocabulary") or "[]"))
    if former.signature == store.meta("tokeniser"):
        phrasing_ids, entry_ids = _concerned(db, former, former.read_otherwise_by(tokeniser))
    else:
        db.execute("DELETE FROM postings")
        phrasing_ids, entry_ids = _ids(db, "SELECT id FROM phrasings"), _ids(db, "SELECT id FROM entries")
    _index_phrasings(db, phrasing_ids, tokeniser, progress)
    _index_answers(db, entry_ids, tokeniser, progress)
    store.set_meta("tokeniser", tokeniser.signature)
    store.set_meta("vocabulary", tokeniser.vocabulary)


def _concerned(db: Connection, former: Tokeniser, words: Set[str]) -> tuple[set[int], set[int]]:
    """The phrasings that may have one of the words, and the entries whose passages may."""
    spelt = set(filter(is_spelt_word, words))
    terms = [token.term for word in spelt for token in former.analyse(word).tokens]
    phrasing_ids, entry_ids = _with_terms(db, PHRASINGS, "id", terms), _with_terms(db, PASSAGES, "entry_id", terms)
    if words - spelt:  # Chinese words and phrases may lie across the former terms, so the postings cannot find them.
        has_one = re.compile("|".join(map(re.escape, words - spelt))).search
        for phrasing_id, entry_id, position, text in db.execute("SELECT id, entry_id, position, text FROM phrasings"):
            if has_one(normalise(text)):
                phrasing_ids.add(phrasing_id)
                if position == 0:  # The question opens the first passage.
                    entry_ids.add(entry_id)
        entry_ids |= {id_ for id_, answer in db.execute("SELECT id, answer FROM entries") if has_one(normalise(answer))}
    return phrasing_ids, entry_ids


def _with_terms(db: Connection, unit: Unit, column: str, terms: list[str]) -> set[int]:
    query = f"""SELECT t.{column} FROM {unit.postings} CROSS JOIN {unit.texts} t ON t.id = {unit.key}
                WHERE collection_id IN (SELECT id FROM collections) AND term IN (SELECT value FROM json_each(?))"""
    return _ids(db, query, json.dumps(terms))


def _ids(db: Connection, query: str, *parameters: object) -> set[int]:
    return {id_ for (id_,) in db.execute(query, parameters)}


def _index_phrasings(db: Connection, ids: Collection[int], tokeniser: Tokeniser, progress: Progress) -> None:
    select = "SELECT collection_id, text FROM phrasings p JOIN entries e ON e.id = entry_id WHERE p.id = ?"
    update = f"UPDATE phrasings SET (key, {SKETCH}) = (?, ?, ?, ?, ?) WHERE id = ?"
    for done, phrasing_id in enumerate(sorted(ids), 1):
        collection_id, text = db.execute(select, [phrasing_id]).fetchone()
        analysis = Indexed.of(tokeniser.analyse(text))
        db.execute(update, [analysis.key, *analysis.sketch, phrasing_id])
        db.execute("DELETE FROM postings WHERE phrasing_id = ?", [phrasing_id])
        postings.add(db, PHRASINGS, collection_id, phrasing_id, analysis.terms)
        progress("Re-indexing", done, len(ids))


def _index_answers(db: Connection, ids: Collection[int], tokeniser: Tokeniser, progress: Progress) -> None:
    select = """SELECT collection_id, text, answer FROM entries e JOIN phrasings ON e.id = entry_id AND position = 0
                WHERE e.id = ?"""
    for done, entry_id in enumerate(sorted(ids), 1):
        collection_id, question, answer = db.execute(select, [entry_id]).fetchone()
        entries.put_passages(db, collection_id, entry_id, entries.analysed_passages(question, answer, tokeniser))
        progress("Re-indexing the answers", done, len(ids))
