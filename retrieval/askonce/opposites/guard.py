"""Decides whether a message asks for the opposite of a phrasing."""

from collections.abc import Iterable
from functools import lru_cache

from askonce.opposites.comparison import compare
from askonce.opposites.lexicon import Lexicon, built_in
from askonce.opposites.reading import read
from askonce.opposites.words import term_of
from askonce.result import Conflict
from askonce.text.tokeniser import Analysis, Tokeniser

Pairs = Iterable[tuple[str, str]]


class Guard:
    """`pairs` are opposites for every collection. Any number of threads may use one guard."""

    def __init__(self, tokeniser: Tokeniser, pairs: Pairs = ()) -> None:
        self._tokeniser = tokeniser
        self._pairs = tuple(map(tuple, pairs))
        self._read = lru_cache(maxsize=2048)(read)
        self._lexicon_of = lru_cache(maxsize=256)(self._build_lexicon)

    def conflict(self, message: Analysis, phrasing: Analysis, pairs: Pairs = ()) -> Conflict | None:
        """`pairs` are the collection's own opposites."""
        own = self._pairs + tuple(map(tuple, pairs))
        for lexicon in [self._lexicon_of(own), built_in()] if own else [built_in()]:
            for asked, stored in compare(self._read(message, lexicon), self._read(phrasing, lexicon)).opposed:
                return Conflict(asked.label, stored.label)
        return None

    def opposed(self, first: str, second: str, pairs: Pairs = ()) -> bool:
        """Whether two words or short phrases are opposites."""
        return self.conflict(self._tokeniser.analyse(first), self._tokeniser.analyse(second), pairs) is not None

    def _build_lexicon(self, pairs: tuple[tuple[str, ...], ...]) -> Lexicon:
        analyse = self._tokeniser.analyse
        return Lexicon.of_pairs((term_of(analyse(first)), term_of(analyse(second))) for first, second in pairs)
