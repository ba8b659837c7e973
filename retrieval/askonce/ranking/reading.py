"""How a message is read before it is matched: in the FAQ's own words, and without the talk around the question."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from sqlite3 import Connection

import regex

from askonce.lexical import spelling
from askonce.opposites import Guard
from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Reader
from askonce.store import postings
from askonce.text.normalise import HAN_RANGES
from askonce.text.requests import is_request, is_small_talk
from askonce.text.tokeniser import Analysis, Tokeniser, whole_phrase

_CLAUSE_END = re.compile(r"(?:(?<=[,;!?。~])|(?<=\.)(?!\w))(?![,;!?。~.])")
# Chinese runs its sentences together with commas.
_SENTENCE_END = re.compile(rf"(?:(?<=[;!?。])|(?<=\.)(?!\w)|(?<=[{HAN_RANGES}],))(?![;!?。.])")
_STORY = 14  # A message of fewer words than this is taken whole.


def without_greetings(text: str) -> str:
    clauses = list(filter(None, _CLAUSE_END.split(text)))
    if len(clauses) < 2:
        return text
    clauses = list(dropwhile(is_small_talk, clauses))
    while clauses and is_small_talk(clauses[-1]):
        clauses.pop()
    return "".join(clauses).strip() or text


def question_in(message: Analysis) -> str | None:
    """The sentences of a long message that ask, if there are others that do not."""
    if len(message.tokens) < _STORY:
        return None
    sentences = [sentence for sentence in _SENTENCE_END.split(message.text) if sentence.strip()]
    asking = [sentence for sentence in sentences if len(sentences) > 1 and is_request(sentence)]
    return "".join(asking) if 0 < len(asking) < len(sentences) else None


def with_synonyms(
    message: Analysis, pairs: Sequence[tuple[str, str]], snapshots: Sequence[Snapshot], tokeniser: Tokeniser
) -> tuple[str, dict[str, str]]:
    """The text with each word that the FAQ lacks replaced by its synonym, and the replacements."""

    def is_known(phrase: str) -> bool:
        terms = [token.term for token in tokeniser.analyse(phrase).tokens]
        return all(any(snapshot.words.frequency(term) for snapshot in snapshots) for term in terms)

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
    found = spelling.slips(message, [snapshot.words for snapshot in snapshots], tokeniser.han_words)
    for slip in sorted(found, reverse=True):
        typed, meant = text[slip.start : slip.end], next(_as_written(db, slip.term, snapshots, reader), slip.term)
        if not guard.opposed(typed, meant):
            text = text[: slip.start] + meant + text[slip.end :]
            repairs[typed] = meant
    return text, repairs


def _as_written(db: Connection, term: str, snapshots: Sequence[Snapshot], reader: Reader) -> Iterator[str]:
    """The index has stems, and the encoder wants words."""
    ids = [id_ for snapshot in snapshots for id_ in snapshot.phrasing_ids[snapshot.words.rows_with(term)[:1]].tolist()]
    for text in postings.texts(db, ids).values():
        yield from (token.word for token in reader.stored(text).analysis.tokens if token.term == term)
