"""Stage 1, read: puts a message into the FAQ's own words."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection

import regex

from askonce.conflicts import Guard
from askonce.lexical import spelling
from askonce.ranking.memory import Shelf, Snapshot
from askonce.ranking.wording import Reader
from askonce.store import postings
from askonce.text.tokeniser import Analysis, Tokeniser, whole_phrase


def with_synonyms(
    message: Analysis, pairs: Sequence[tuple[str, str]], snapshots: Sequence[Snapshot], tokeniser: Tokeniser
) -> tuple[str, dict[str, str]]:
    """The text with each word that the FAQ lacks replaced by its synonym, and the replacements."""

    def is_known(phrase: str) -> bool:
        terms = [token.term for token in tokeniser.analyse(phrase).tokens]
        return all(any(shelf.words.frequency(term) for shelf in _shelves(snapshots)) for term in terms)

    text, replaced = message.text, {}
    for pair in pairs:
        for typed, meant in (pair, pair[::-1]):
            if typed in text and not is_known(typed) and (meant == pair[1] or is_known(meant)):
                text, times = regex.subn(whole_phrase(typed), meant.replace("\\", r"\\"), text, flags=regex.V1)
                if times:
                    replaced[typed] = meant
                    break
    return text, replaced


def with_repairs(
    db: Connection,
    message: Analysis,
    snapshots: Sequence[Snapshot],
    tokeniser: Tokeniser,
    guard: Guard,
    reader: Reader,
) -> tuple[str, dict[str, str]]:
    """The text with its slips mended, and the repairs."""
    text, repairs = message.text, {}
    found = spelling.slips(message, [shelf.words for shelf in _shelves(snapshots)], tokeniser.han_words)
    for slip in sorted(found, reverse=True):
        typed, meant = text[slip.start : slip.end], next(_as_written(db, slip.term, snapshots, reader), slip.term)
        if not guard.opposed(typed, meant):
            text = text[: slip.start] + meant + text[slip.end :]
            repairs[typed] = meant
    return text, repairs


def _as_written(db: Connection, term: str, snapshots: Sequence[Snapshot], reader: Reader) -> Iterator[str]:
    """The index has stems, and the encoder wants words."""
    for shelf in _shelves(snapshots):
        for text in postings.texts(db, shelf.unit, shelf.ids[shelf.words.rows_with(term)[:1]].tolist()).values():
            yield from (token.word for token in reader.stored(text).analysis.tokens if token.term == term)


def _shelves(snapshots: Sequence[Snapshot]) -> list[Shelf]:
    return [shelf for snapshot in snapshots for shelf in (snapshot.phrasings, snapshot.passages)]
