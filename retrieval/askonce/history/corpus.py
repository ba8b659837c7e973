"""A history as terms, with what is known of each term."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from askonce.history.messages import Message
from askonce.particulars import PARTICULARS
from askonce.progress import Progress, no_progress
from askonce.text.tokeniser import Tokeniser

MIN_USERS = 2  # What only one person writes is not the group's vocabulary, and may be their own details.
_ENOUGH_USERS = 5  # counted no further
# Every address, number and key has one of these. Most messages have none, and are spared the full search.
_MAY_BE_PARTICULAR = regex.compile(r"[\d@＠]|://|www\.", regex.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Corpus:
    sentences: list[tuple[str, ...]]
    spellings: dict[str, str]  # each term that is a whole word, and how it is most often written
    users: dict[str, int]  # how many people wrote each term, up to _ENOUGH_USERS


def build_corpus(
    messages: Sequence[Message], faq: Sequence[str], tokeniser: Tokeniser, progress: Progress = no_progress
) -> Corpus:
    """`faq` holds the entries' wordings and answers."""
    sentences = []
    written: Counter[tuple[str, str]] = Counter()
    users: dict[str, set[int]] = defaultdict(set)
    for done, message in enumerate([*(Message(text, -1) for text in faq), *messages], 1):
        text = message.text
        analysis = tokeniser.analyse(PARTICULARS.sub(" ", text) if _MAY_BE_PARTICULAR.search(text) else text)
        sentences.append(tuple(map(sys.intern, analysis.terms)))
        written.update((token.term, token.word) for token in analysis.tokens)
        for term in sentences[-1]:
            if len(users[term]) < _ENOUGH_USERS:
                users[term].add(message.sender)
        progress("Splitting into words", done, len(faq) + len(messages))
    kept = {term for term, senders in users.items() if len(senders) >= MIN_USERS or -1 in senders}
    return Corpus(
        [terms for sentence in sentences if (terms := tuple(term for term in sentence if term in kept))],
        {term: word for (term, word), _ in reversed(written.most_common())},
        {term: len(senders) for term, senders in users.items()},
    )
