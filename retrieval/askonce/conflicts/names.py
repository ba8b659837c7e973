"""Finds the one name, code or symbol that makes a message another question: error 403 and 404, C++ and C#, $ and €."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from askonce.conflicts.codes import Codes, is_code, look_alike
from askonce.conflicts.families import exclude_each_other, members_in
from askonce.lexical.spelling import english_stems
from askonce.result import Conflict
from askonce.text.normalise import HAN, normalise
from askonce.text.tokeniser import Analysis, Token, function_terms, is_han

_LONG_CODE = 3  # characters; a shorter number is mostly a count, a step or a price
_CAPITALISED = re.compile(r"(?<![A-Za-z])[a-z]?[A-Z][A-Za-z]*")
_SYMBOL_KINDS = {"Sc": "currency", "Sm": "sign"}  # Any other symbol is an emoji.
_IDENTIFIER = re.compile(r"(?<![a-z0-9_])(([a-z]+)(?:(?:_[a-z]+)+|-[a-z]))(?![a-z0-9_])")  # all of it, and its stem
_EDITIONS_AFTER = frozenset(["pro", "plus", "max", "ultra", "mini", "lite", "air", "se", "xl", "ti", "+"])
_EDITIONS_BEFORE = frozenset(["超级", "高级", "豪华", "至尊"])
_MOST_WORDS = 64  # that one text has and the other lacks; each is compared with each
_ANSWER_READ = 4_096  # characters


def clash(
    message: Analysis, closest: str, wordings: Sequence[str], answer: str, analyse: Callable[[str], Analysis]
) -> Conflict | None:
    """The message has one of a kind that the entry never mentions, in place of one that the entry's question has.

    `wordings` are the entry's, with its question first, and `closest` is the one that is most like the message.
    """
    entry = _Entry(wordings, answer, analyse)
    pair = _Pair(message, analyse(closest), closest, entry)
    for find in (pair.codes, pair.members, pair.symbols, pair.marks, pair.identifiers, pair.editions, pair.names):
        if found := next(find(), None):
            return found
    # A code in the question holds even where the message is closer to a phrasing that leaves it out.
    return next(_Pair(message, entry.question, wordings[0], entry).codes(), None)


class _Entry:
    """Most messages differ from an entry in no name, and then its other texts are never tokenised."""

    def __init__(self, wordings: Sequence[str], answer: str, analyse: Callable[[str], Analysis]) -> None:
        self._wordings, self._answer, self._analyse = wordings, answer, analyse
        self.question = analyse(wordings[0])

    @cached_property
    def phrasings(self) -> list[Analysis]:
        return [self._analyse(text) for text in self._wordings]

    @cached_property
    def texts(self) -> list[Analysis]:
        return [*self.phrasings, self._analyse(self._answer[:_ANSWER_READ])]

    def mentions(self, token: Token) -> bool:
        return any(token.term in text.terms for text in self.texts)


class _Pair:
    """A message and one phrasing. Each public method finds the conflicts of one kind."""

    def __init__(self, message: Analysis, phrasing: Analysis, as_written: str, entry: _Entry) -> None:
        self._message, self._phrasing, self._as_written, self._entry = message, phrasing, as_written, entry
        self._asked = _lacking(message, phrasing)
        in_question = {token.term for token in entry.question.tokens}
        self._stored = {at: token for at, token in _lacking(phrasing, message).items() if token.term in in_question}

    def codes(self) -> Iterator[Conflict]:
        if not (pairs := self._both(is_code)):
            return
        in_message, in_phrasings, anywhere = map(Codes, ([self._message], self._entry.phrasings, self._entry.texts))
        for at, asked, stored_at, stored in pairs:
            is_long = len(asked.word) >= _LONG_CODE
            is_covered = (anywhere if is_long else in_phrasings).has(self._message, at)
            if is_covered or in_message.has(self._phrasing, stored_at):
                continue
            if (is_long and look_alike(asked.word, stored.word)) or self._neighbours_shared(at, stored_at):
                yield Conflict(asked.word, stored.word)

    def identifiers(self) -> Iterator[Conflict]:
        """ERR_CONNECTION_RESET and ERR_CONNECTION_REFUSED; USB-C and USB-A."""
        ours, theirs = (set(_IDENTIFIER.findall(text.text)) for text in (self._message, self._phrasing))
        for asked, stem in sorted(ours - theirs)[:_MOST_WORDS]:
            for stored, stored_stem in sorted(theirs - ours):
                is_other = stem == stored_stem and stored in self._entry.question.text
                if is_other and not any(asked in text.text for text in self._entry.texts):
                    yield Conflict(asked, stored)

    def editions(self) -> Iterator[Conflict]:
        """A word that makes another model or plan of the one that the entry names: Pixel 8 and Pixel 8 Pro."""
        tokens, words = self._message.tokens, {token.word for token in self._phrasing.tokens}
        for at, asked in self._asked.items():
            if asked.word in _EDITIONS_AFTER and at:
                named = tokens[at - 1]
                is_name = is_code(named) or named.word in self._capitalised or asked.word == "+"
            elif asked.word in _EDITIONS_BEFORE and at + 1 < len(tokens):
                named, is_name = tokens[at + 1], True
            else:
                continue
            if is_name and named.word in words and not self._entry.mentions(asked):
                yield Conflict(asked.word, named.word)

    def members(self) -> Iterator[Conflict]:
        ours = members_in(self._message)
        theirs = members_in(self._phrasing) if ours else {}
        for asked, asked_members in ours.items():
            for stored, stored_members in theirs.items():
                if (
                    exclude_each_other(asked_members, stored_members)
                    and not _names_any(self._message, stored_members)
                    and _names_any(self._entry.question, stored_members)
                    and not any(_names_any(text, asked_members) for text in self._entry.texts)
                ):
                    yield Conflict(asked, stored)

    def symbols(self) -> Iterator[Conflict]:
        """An emoji that opens or closes a question with a subject of its own is only decoration."""
        for at, asked, stored_at, stored in self._both(_is_symbol):
            kind, stored_kind = (_SYMBOL_KINDS.get(unicodedata.category(token.word[0])) for token in (asked, stored))
            is_inside = 0 < stored_at < len(self._phrasing.tokens) - 1
            matters = kind or is_inside or len(_content(self._phrasing)) <= 2 or self._neighbours_shared(at, stored_at)
            if kind == stored_kind and matters and not self._entry.mentions(asked):
                yield Conflict(asked.word, stored.word)

    def marks(self) -> Iterator[Conflict]:
        """C, C++ and C#; Pro and Pro+."""
        for asked in self._asked.values():
            for stored in self._stored.values():
                if asked.word != stored.word and asked.word.rstrip("+#") == stored.word.rstrip("+#"):
                    is_missing = not _has_word(self._message, stored) and _has_word(self._entry.question, stored)
                    if is_missing and not any(_has_word(text, asked) for text in self._entry.texts):
                        yield Conflict(asked.word, stored.word)

    def names(self) -> Iterator[Conflict]:
        """Another name, as vless is to vmess; or any word that takes the very place of a capitalised one."""
        content = _content(self._phrasing)
        missing = content - set(self._message.terms)
        for at, asked, stored_at, stored in self._both(_is_latin_content):
            shared = self._neighbours_shared(at, stored_at)
            is_only_change = len(content) > 1 and missing == {stored.term}
            if not (shared or is_only_change) or _may_be_one_word(asked.word, stored.word):
                continue
            capitalised = stored.word in self._capitalised
            if _is_name(asked, self._message):
                differs = (capitalised or _is_name(stored, self._phrasing)) and (is_only_change or shared == 2)
            else:
                differs = capitalised and (shared == 2 or (shared == 1 and is_only_change))
            if differs and not self._are_listed(asked, stored) and not self._entry.mentions(asked):
                yield Conflict(asked.word, stored.word)

    @cached_property
    def _capitalised(self) -> set[str]:
        """The words that the phrasing writes as names. A sentence's first capital, or Title Case, shows nothing."""
        text = self._as_written
        found = [match[0] for match in _CAPITALISED.finditer(text) if match.start() or not match[0].istitle()]
        has_plain_word = any(word.islower() and normalise(word) not in _SMALL_WORDS for word in text.split())
        return {normalise(word) for word in found if has_plain_word or HAN.search(text) or not word.istitle()}

    def _both(self, is_of_kind: Callable[[Token], bool]) -> list[tuple[int, Token, int, Token]]:
        """Each token of the kind that only the message has, with each that only the phrasing has, and their places."""
        theirs = [(at, token) for at, token in self._stored.items() if is_of_kind(token)]
        return [(at, token, *other) for at, token in self._asked.items() if is_of_kind(token) for other in theirs]

    def _neighbours_shared(self, at: int, stored_at: int) -> int:
        """On how many sides the two stand beside the same word. An end of both texts counts beside such a side."""
        sides = [(_term_at(self._message, at + step), _term_at(self._phrasing, stored_at + step)) for step in (-1, 1)]
        same = [ours for ours, theirs in sides if ours == theirs]
        return len(same) if any(same) else 0

    def _are_listed(self, asked: Token, stored: Token) -> bool:
        """Then `members` has judged them already."""
        return asked.word in members_in(self._message) and stored.word in members_in(self._phrasing)


_SMALL_WORDS = frozenset(["a", "an", "the", "to", "of", "in", "on", "for", "and", "or", "with"])  # as in Title Case


def _lacking(text: Analysis, other: Analysis) -> dict[int, Token]:
    """The first few tokens of the text that the other lacks, by place."""
    terms = {token.term for token in other.tokens}
    return dict(islice(((at, token) for at, token in enumerate(text.tokens) if token.term not in terms), _MOST_WORDS))


def _term_at(text: Analysis, at: int) -> str | None:
    return text.tokens[at].term if 0 <= at < len(text.tokens) else None


def _content(text: Analysis) -> set[str]:
    return {token.term for token in text.tokens} - function_terms()


def _is_symbol(token: Token) -> bool:
    return not any(map(str.isalnum, token.word))


def _is_latin_content(token: Token) -> bool:
    return token.word.isascii() and token.word.isalpha() and token.term not in function_terms()


def _is_name(token: Token, text: Analysis) -> bool:
    """A single letter, a word that no dictionary has, or a Latin word among Chinese ones."""
    return len(token.word) == 1 or token.term not in english_stems() or any(is_han(other.word) for other in text.tokens)


def _may_be_one_word(first: str, second: str) -> bool:
    """Shortened, or with its letters mistyped in another order."""
    return first in second or second in first or sorted(first) == sorted(second)


def _has_word(text: Analysis, token: Token) -> bool:
    return any(other.word == token.word for other in text.tokens)


def _names_any(text: Analysis, members: set[tuple[int, int]]) -> bool:
    return any(named & members for named in members_in(text).values())
