"""Decides whether a message asks for the opposite of a phrasing."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from askonce.conflicts import cwe
from askonce.conflicts.comparison import Comparison, antonyms, compare, share_a_subject, supports
from askonce.conflicts.lexicon import Kind, Lexicon, built_in
from askonce.conflicts.mention import Mention, Mentions, Pair
from askonce.conflicts.parsing import read
from askonce.conflicts.roles import swapped
from askonce.conflicts.undoing import turned, undone
from askonce.conflicts.words import term_of
from askonce.result import Conflict
from askonce.text.tokeniser import Analysis, Tokeniser, stem

Pairs = Iterable[tuple[str, str]]


class Guard:
    """`pairs` are opposites for every collection. Any number of threads may use one guard."""

    def __init__(self, tokeniser: Tokeniser, pairs: Pairs = ()) -> None:
        self._tokeniser = tokeniser
        self._pairs = tuple(map(tuple, pairs))
        self._read = lru_cache(maxsize=1024)(partial(read, leaning=lru_cache(maxsize=4096)(self._leaning)))
        self._lexicon_of = lru_cache(maxsize=256)(self._build_lexicon)

    def conflict(
        self, message: Analysis, phrasing: Analysis, pairs: Pairs = (), others: Sequence[Analysis] = ()
    ) -> Conflict | None:
        """`pairs` are the collection's own opposites.

        `others` are the entry's further phrasings. One that asks what the message asks
        lifts it, since an entry may cover both directions.
        """
        own = self._pairs + tuple(map(tuple, pairs))
        for lexicon in [self._lexicon_of(own), built_in()] if own else [built_in()]:
            ours, theirs = self._read(message, lexicon), self._read(phrasing, lexicon)
            for asked, stored in self._opposed(ours, theirs, lexicon):
                if not any(
                    supports(other, asked, [*ours, *theirs]) and not self._opposed(ours, other, lexicon)
                    for other in (self._read(text, lexicon) for text in others)
                ):
                    return Conflict(asked.label, stored.label)
        return None

    def mirrors(self, first: Analysis, second: Analysis, pairs: Pairs = ()) -> bool:
        """Whether two texts ask for the two directions of one thing. "Enable 2FA" does not mirror "stop emails"."""
        subjects = (self._read(text, built_in()) for text in (first, second))
        return share_a_subject(*subjects) and self.conflict(first, second, pairs) is not None

    def subject(self, text: Analysis) -> dict[str, str]:
        """A text's content words by their stems, without the general ones such as "stop" and "raise"."""
        mentions = self._read(text, built_in())
        return {stem(each.word): each.word for each in mentions if not each.is_general}

    def opposed(self, first: str, second: str, pairs: Pairs = ()) -> bool:
        """Whether two words or short phrases are opposites."""
        # Read as two requests, so that tense does not matter: "locked" opposes "unlock".
        ours, theirs = (self._tokeniser.analyse(f"please {word}") for word in (first, second))
        return self.conflict(ours, theirs, pairs) is not None

    def _opposed(self, message: Mentions, phrasing: Mentions, lexicon: Lexicon) -> Sequence[Pair]:
        if lexicon is not built_in():
            return antonyms(message, phrasing)  # The other rules go wrong without the full lists.
        comparison = compare(message, phrasing)
        return (
            comparison.opposed
            or swapped(message, phrasing)
            or turned(message, phrasing)
            or self._by_model(comparison)
            or undone(comparison.asked, message, comparison.stored, phrasing)
            or [(ours, theirs) for theirs, ours in undone(comparison.stored, phrasing, comparison.asked, message)]
        )

    def _leaning(self, word: str) -> float | None:
        return cwe.shipped().leaning(word)

    def _by_model(self, comparison: Comparison) -> list[Pair]:
        """Asks CWE about the words that the lists left over."""
        asked, stored = ({mention.word: mention for mention in side} for side in (comparison.asked, comparison.stored))
        model = cwe.shipped()
        verdict = model.judge([word for word in asked if word not in stored], [w for w in stored if w not in asked])
        if not verdict or verdict.lead < model.threshold:
            return []
        ours, theirs = asked[verdict.left], stored[verdict.right]
        return [(ours, theirs)] if _is_credible(ours, theirs) else []

    def _build_lexicon(self, pairs: tuple[tuple[str, ...], ...]) -> Lexicon:
        analyse = self._tokeniser.analyse
        return Lexicon.of_pairs((term_of(analyse(first)), term_of(analyse(second))) for first, second in pairs)


def _is_credible(ours: Mention, theirs: Mention) -> bool:
    """CWE reads two words alone. What the lists and the sentences say of them can overrule it."""
    is_fragment = any(len(mention.word) == 1 and not mention.listed for mention in (ours, theirs))
    is_part = ours.word in theirs.word or theirs.word in ours.word
    same_side = any(ours.is_on(Kind.SWITCH, side) and theirs.is_on(Kind.SWITCH, side) for side in (1, -1))
    # "Not friendly" agrees with "hostile".
    return ours.mood.accord(theirs.mood) > 0 and not (is_fragment or is_part or same_side)
