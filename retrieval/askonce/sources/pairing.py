"""Decides which of a source's entries is which of those that it had before.

An entry's id carries its taught phrasings. Given to another question, they would get a wrong answer, so in doubt an
entry counts as removed and another as added.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz import fuzz

from askonce.conflicts import Guard
from askonce.conflicts.names import clash
from askonce.entry import Entry
from askonce.files.screening import Wordings
from askonce.inbox.meaning import SAME, Meanings, encoder_of, guard_of
from askonce.knowledge_base import KnowledgeBase
from askonce.text.tokeniser import Analysis, Tokeniser, function_terms

Pairs = dict[int, int]  # for the position of an entry in the source, the id that it had
Marks = Callable[[Entry], Iterable[Hashable]]

_NUMBER = re.compile(
    r"^[\s(（]*(?:"
    r"(?:Q|问题?) ?\d+[\s.:：、)）]"  # Q3:
    r"|\d{1,2}(?:\.\d{1,2})+[\s.、]"  # 2.3
    r"|\d+ ?(?:\.(?!\d)|[．、)）])"  # 3., but not 3.5mm or 404:
    r"|[一二三四五六七八九十]+[、)）])",
    re.IGNORECASE,
)
_READ = 2_000  # characters of an answer that are compared
_COMMON = 20  # entries; a term that more have suggests no candidate, which keeps the work linear
_CANDIDATES = 3  # for each entry
_RELATED = 0.4  # in meaning: nearly every rewording reaches it, and hardly any other question of the same FAQ
_EDITED = 60  # the least likeness, in percent, of an answer and an edit of it
_TELLING, _UNMISTAKABLE = 16, 100  # sizes of an answer in letters. "Contact support." could answer anything.


def question_key(question: str, wordings: Wordings) -> str:
    """Equal for questions that are the same word for word, but for their numbers in a list."""
    return wordings[_unnumbered(question)].key or wordings[question].key


class Pairing:
    """Each step pairs what the earlier ones left over, so the surest evidence goes first."""

    def __init__(self, given: Sequence[Entry], wordings: Wordings) -> None:
        self.pairs: Pairs = {}
        self._given = given
        self._wordings = wordings

    def by_question(self, known: Iterable[Entry]) -> None:
        """A source may ask one question twice, so the answer and then the category are tried with it first."""
        known = list(known)

        def key(entry: Entry) -> tuple[str, bool]:
            return question_key(entry.question, self._wordings), entry.follow_up_only

        self._by_marks(known, lambda entry: [(key(entry), entry.answer)])
        self._by_marks(known, lambda entry: [(key(entry), entry.category)])
        self._by_marks(known, lambda entry: [key(entry)])

    def by_wording(self, known: Iterable[Entry]) -> None:
        self._by_marks(known, lambda entry: [self._wordings[text].key for text in entry.wordings])

    def by_likeness(self, known: Iterable[Entry], kb: KnowledgeBase, collection: str) -> None:
        """For a question that was reworded, whether or not its answer was changed too."""
        old = {entry.id: _Texts(entry, kb.tokeniser) for entry in self._free(known)}
        new = {at: _Texts(entry, kb.tokeniser) for at, entry in self._unpaired()}
        if not old or not new:
            return
        judge = _Judge(kb, guard_of(kb, collection))
        for at, entry_id in _candidates(old, new):
            if at not in self.pairs and entry_id in old and judge.are_the_same(old[entry_id], new[at]):
                self.pairs[at] = entry_id
                del old[entry_id]

    def _by_marks(self, known: Iterable[Entry], marks: Marks) -> None:
        free, unpaired = self._free(known), self._unpaired()
        if not free or not unpaired:
            return
        holders: dict[Hashable, deque[int]] = defaultdict(deque)
        for entry in free:
            for mark in marks(entry):
                holders[mark].append(entry.id)
        taken = set()
        for at, entry in unpaired:
            for mark in marks(entry):
                while at not in self.pairs and holders.get(mark):
                    if (entry_id := holders[mark].popleft()) not in taken:
                        self.pairs[at] = entry_id
                        taken.add(entry_id)

    def _free(self, known: Iterable[Entry]) -> list[Entry]:
        taken = set(self.pairs.values())
        return [entry for entry in known if entry.id not in taken]

    def _unpaired(self) -> list[tuple[int, Entry]]:
        return [(at, entry) for at, entry in enumerate(self._given) if at not in self.pairs]


class _Texts:
    def __init__(self, entry: Entry, tokeniser: Tokeniser) -> None:
        self.question = _unnumbered(entry.question)
        self.answer = entry.answer[:_READ]
        self._tokeniser = tokeniser

    @cached_property
    def analysis(self) -> Analysis:
        return self._tokeniser.analyse(self.question)

    @cached_property
    def asked(self) -> set[str]:
        """The question's terms that name its subject."""
        return {token.term for token in self.analysis.tokens} - function_terms()

    @cached_property
    def answered(self) -> set[str]:
        return {token.term for token in self._tokeniser.analyse(self.answer).tokens}

    def asked_beyond(self, other: "_Texts") -> set[str]:
        return self.asked - other.asked - other.answered


def _candidates(old: Mapping[int, _Texts], new: Mapping[int, _Texts]) -> list[tuple[int, int]]:
    """Pairs of a position and an id, those that share the most rare terms first. A whole answer counts as one too."""

    def weighted(texts: _Texts) -> dict[Hashable, float]:
        return {**dict.fromkeys(texts.answered, 1), **dict.fromkeys(texts.asked, 3), (texts.answer,): 10}

    holders = defaultdict(list)
    for entry_id, texts in old.items():
        for term in weighted(texts):
            holders[term].append(entry_id)
    scored = []
    for at, texts in new.items():
        shared: dict[int, float] = defaultdict(float)
        for term, weight in weighted(texts).items():
            if len(ids := holders.get(term, [])) <= _COMMON:
                for entry_id in ids:
                    shared[entry_id] += weight / len(ids)
        scored += sorted((-round(score, 6), at, entry_id) for entry_id, score in shared.items())[:_CANDIDATES]
    return [(at, entry_id) for _, at, entry_id in sorted(scored)]


class _Judge:
    def __init__(self, kb: KnowledgeBase, guard: Guard) -> None:
        self._kb = kb
        self._guard = guard

    def are_the_same(self, old: _Texts, new: _Texts) -> bool:
        return self._are_alike(old, new) and not self._conflict(old, new)

    def _are_alike(self, old: _Texts, new: _Texts) -> bool:
        size = sum(2.5 if letter >= "\u3400" else 1 for letter in new.answer if letter.isalnum())
        lost, gained = old.asked_beyond(new), new.asked_beyond(old)
        if old.answer == new.answer and size >= _TELLING:
            # Without a model, nothing shows that "cost" and "price" are related. The answer has to do.
            return size >= _UNMISTAKABLE or encoder_of(self._kb) is None or self._meaning(old, new) >= _RELATED
        is_edited = size >= _TELLING and fuzz.ratio(old.answer, new.answer) >= _EDITED
        # To a model, "export invoices" is as near "export contacts" as a rewording is. The answers tell them apart.
        answer_follows = bool(lost & old.answered or gained & new.answered)
        if lost and gained:
            return is_edited and not answer_follows and self._meaning(old, new) >= _RELATED
        if is_edited:
            return self._meaning(old, new) >= _RELATED
        return not answer_follows and self._meaning(old, new) >= SAME

    def _meaning(self, old: _Texts, new: _Texts) -> float:
        analyses, encoder = [old.analysis, new.analysis], encoder_of(self._kb)
        vectors = encoder.encode([analysis.text for analysis in analyses]) if encoder else None
        first, second = Meanings(analyses, encoder, vectors).points
        return float(first @ second)

    def _conflict(self, old: _Texts, new: _Texts) -> bool:
        """The opposite, or another name or code."""
        other_name = clash(new.analysis, old.question, [old.question], old.answer, self._kb.tokeniser.analyse)
        return bool(other_name or self._guard.conflict(new.analysis, old.analysis))


def _unnumbered(question: str) -> str:
    return _NUMBER.sub("", question).strip() or question
