"""Takes people's names out of messages, before anything is learnt from them.

A member may be called "Will" or "VPN fan", so a name that the chat uses as an ordinary word has to stay.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import regex
from anyascii import anyascii

from askonce.greetings import HELLO
from askonce.history.messages import History, Message
from askonce.particulars import GAP
from askonce.progress import Progress, no_progress
from askonce.text.normalise import normalise
from askonce.text.small_talk import is_small_talk
from askonce.text.tokeniser import function_terms, is_han, stem

_UNIT = regex.compile(r"\p{Han}|[\w--\p{Han}]+", regex.V1)  # Names are matched by whole words, and by Han characters.
_RUN = regex.compile(r"\p{Han}+|[\w--\p{Han}]+", regex.V1)
_HANDLE = regex.compile(r"(?<![a-z0-9_./])@[a-z0-9_]{3,}+(?<!bot)|tg://user\S+", regex.IGNORECASE)
_GREETED = regex.compile(rf"(?:(?<![a-z])(?:{HELLO})|\b(?:thanks?|thx|thank you|ask|ping|cc)\b|谢谢|感谢|多谢|@)\W*$")
_NICK = r"[a-z_][a-z0-9_-]{2,}+"
_OPENER = regex.compile(rf"[<@]? ?({_NICK})(?:(?P<mark> ?,?[:>^]+ | {{2}})|(?P<comma> ?[,.] )|\s\S)", regex.IGNORECASE)
_CLOSER = regex.compile(rf"[,|>] ({_NICK})[ ?.!]*$", regex.IGNORECASE)
_EDGES = regex.compile(rf"^(?:\W{{0,2}}{GAP}(?:\. )?[\s:：,，>^|-]*)+|(?:[\s,，|>]*{GAP})+ ?(?=[.!?。！？]*$)")
_LATIN = regex.compile(r"[\p{Latin}\p{Mn}\d_]+")
_ENDEARMENT = regex.compile(r"(\w)\1?(?:y|ie)$")  # Sammy, Robbie

_IN_ADDRESS = 0.15  # the share of a word's uses from which it may be a name
_MANY_PEOPLE = 5  # fewer cannot show that a name is an ordinary word
_NEAR = 30  # messages
_ONE_VISIT = 1_000  # messages
_COMMON_HABIT = 100  # different words before a colon that show a chat to address people by nickname

Key = tuple[str, ...]


@dataclass
class _Uses:
    owners: set[int] = field(default_factory=set)  # the people whose whole name it is
    users: set[int] = field(default_factory=set)
    count: int = 0
    as_name: int = 0  # capitalised inside a sentence, after a greeting, or before a colon or comma at the start
    near_owner: int = 0

    @property
    def ordinary(self) -> bool:
        return len(self.users) >= _MANY_PEOPLE and max(self.as_name, self.near_owner) < self.count / 2


class _Finder:
    def __init__(self, keys: Iterable[Key]) -> None:
        self._keys = set(keys)
        lengths = defaultdict(set)
        for key in self._keys:
            lengths[key[0]].add(len(key))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}
        self._folded: dict[str, str] = {}

    def find(self, text: str) -> Iterator[tuple[Key, int, int]]:
        """Each name with its place, the longest first where they overlap."""
        units = [self._folded.get(u) or self._folded.setdefault(u, _fold(u)) for u in _UNIT.findall(text)]
        if self._lengths.keys().isdisjoint(units):
            return
        spans, free = [match.span() for match in _UNIT.finditer(text)], 0
        for at, first in enumerate(units):
            for length in self._lengths.get(first, ()):
                if at >= free and (key := tuple(units[at : at + length])) in self._keys:
                    free = at + len(key)
                    yield key, spans[at][0], spans[free - 1][1]


def without_names(history: History, known: Iterable[str], progress: Progress = no_progress) -> list[Message]:
    """`known` holds the FAQ's questions. Their words, like those of the chat's title, are never taken for names."""
    messages = history.messages
    uses = _candidates(history)
    nicknames = _nicknames(messages)
    finder = _Finder([*uses, *nicknames])
    harmless = {key for text in (history.title, *known) for key, _, _ in finder.find(text)}
    spoke = defaultdict(list)
    for at, message in enumerate(messages):
        spoke[message.sender].append(at)
    found = []
    for at, message in enumerate(messages):
        found.append(tuple(finder.find(message.text)))
        for key, start, end in found[-1]:
            if use := uses.get(key):
                use.count += 1
                use.users.add(message.sender)
                use.as_name += _reads_as_name(message.text, start, end)
                use.near_owner += any(_near(spoke[owner], at) for owner in use.owners)
        progress("Removing names", at + 1, len(messages))
    names = (nicknames | {key for key, use in uses.items() if not use.ordinary}) - harmless
    cleaned = []
    for message, places in zip(messages, found, strict=True):
        text = message.text
        for key, start, end in reversed(places):
            if key in names or (key in uses and _is_addressed(text, start, end)):
                text = text[: start - text.endswith("@", 0, start)] + GAP + text[end:]
        if "@" in text or GAP in text or "tg:" in text:
            text = _EDGES.sub("", _HANDLE.sub(GAP, text)).strip()
        cleaned.append(message if text == message.text else replace(message, text=text))
    return cleaned


def nickname_test(history: History) -> Callable[[str], bool]:
    """Says whether a word may be what someone is called: short for a sender's name, or often used in address."""
    parts = {part for key in _candidates(history) for part in key if part.isascii()}
    starts = {part[:length] for part in parts for length in range(3, len(part) + 1)}
    fold = cache(_fold)
    texts: dict[str, list[str]] = defaultdict(list)  # for each word, the messages that have it
    for message in history.messages:
        for word in set(map(fold, _RUN.findall(message.text))):
            texts[word].append(message.text)

    @cache
    def may_be_nickname(word: str) -> bool:
        word = fold(word)
        if word in starts or _ENDEARMENT.sub(r"\1", word) in starts:
            return True
        uses = [(text, *run.span()) for text in texts[word] for run in _RUN.finditer(text) if fold(run[0]) == word]
        return sum(_opens(*use) or _is_addressed(*use) for use in uses) > _IN_ADDRESS * len(uses)

    return may_be_nickname


def _fold(word: str) -> str:
    """People write Jose for José."""
    word = normalise(word)
    return anyascii(word) if _LATIN.fullmatch(word) else word


def _key(name: str) -> Key:
    return tuple(map(_fold, _UNIT.findall(name)))


def _could_be_name(key: Key) -> bool:
    word = "".join(key)
    long_enough = len(word) >= (3 if word.isascii() else 2) and not word.isdigit()
    return long_enough and stem(word) not in function_terms() and not is_small_talk(word)


def _candidates(history: History) -> dict[Key, _Uses]:
    """Each display name and the words in it. For a Chinese one, the given name and the usual forms of address."""
    uses: dict[Key, _Uses] = defaultdict(_Uses)
    for name, sender in history.names.items():
        runs = _RUN.findall(name)
        for whole in (name, "".join(runs), "".join(reversed(runs))):
            uses[_key(whole)].owners.add(sender)
        for part in (*runs, *(run[-2:] for run in runs if len(run) > 2 and is_han(run))):
            uses.setdefault(_key(part), _Uses())
        for surname in (run[0] for run in runs if 2 <= len(run) <= 3 and is_han(run)):
            for familiar in ("老{}", "小{}", "{}哥", "{}姐", "{}总", "{}老师"):
                uses.setdefault(_key(familiar.format(surname)), _Uses())
    return {key: use for key, use in uses.items() if _could_be_name(key)}


def _nicknames(messages: Sequence[Message]) -> set[Key]:
    """Where people write "bob: try this", a word that mostly stands there is a name, though no sender shows it.

    The same goes for a pasted log, in which nearly every line starts with its sender.
    """
    edges: Counter[str] = Counter()  # first in a message, or last after a comma
    marked: Counter[str] = Counter()  # before a colon, or the like
    hinted = set()  # beside a comma, or with a digit in it
    for message in messages:
        if opener := _OPENER.match(message.text):
            edges[word := opener[1].lower()] += 1
            if opener["mark"]:
                marked[word] += 1
            elif opener["comma"] or any(map(str.isdigit, word)):
                hinted.add(word)
        if closer := _CLOSER.search(message.text):
            edges[closer[1].lower()] += 1
            hinted.add(closer[1].lower())
    if len(marked) < _COMMON_HABIT and marked.total() < 0.8 * len(messages) + _MANY_PEOPLE:
        return set()
    places = defaultdict(list)
    for at, message in enumerate(messages):
        for word in edges.keys() & regex.findall(_NICK, message.text.lower()):
            places[word].append(at)

    def is_nickname(word: str) -> bool:
        count, share = len(places[word]), edges[word] / max(1, len(places[word]))
        if marked[word] and marked[word] >= count / 50:
            return share >= 0.3
        if word in hinted and count and places[word][-1] - places[word][0] < _ONE_VISIT:
            return share >= 0.2
        return 3 <= count < 50 and share >= 0.6  # A more frequent one would have had its colon by now.

    return set(filter(_could_be_name, map(_key, filter(is_nickname, edges))))


def _is_addressed(text: str, start: int, end: int) -> bool:
    greeted = _GREETED.search(text[max(0, start - 12) : start].lower()) is not None
    return greeted and not text[end : end + 2].strip().isalnum()


def _opens(text: str, start: int, end: int) -> bool:
    return start == 0 and text[end : end + 1] in (":", "：", ",", "，")


def _reads_as_name(text: str, start: int, end: int) -> bool:
    if start == 0:
        return text[end : end + 1] in ":：,，"
    return text[start:end].istitle() or _is_addressed(text, start, end)


def _near(places: Sequence[int], at: int) -> bool:
    return bisect_left(places, at + _NEAR) > bisect_left(places, at - _NEAR)
