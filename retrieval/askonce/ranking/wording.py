"""A message or a phrasing, with all that ranking works out from its text alone."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache

from askonce.lexical.sketch import PART, Sketch
from askonce.text.tokeniser import Analysis, Tokeniser


class Wording:
    """Most phrasings in a pool are needed only for their sketches, so the rest is worked out on demand."""

    def __init__(self, text: str, analyse: Callable[[str], Analysis], sketch: Sketch | None = None) -> None:
        self.text, self._analyse = text, analyse
        if sketch:
            self.sketch = sketch

    @cached_property
    def analysis(self) -> Analysis:
        return self._analyse(self.text)

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch.of(self.analysis)

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(Counter(self.analysis.terms))

    @cached_property
    def key(self) -> str:
        return self.analysis.key

    @cached_property
    def ids(self) -> set[int]:
        """Of all its terms."""
        return {code & ~PART for code in self.sketch.codes}

    @property
    def chinese(self) -> bool:
        return self.sketch.chinese


class Reader:
    """Makes wordings, and remembers the texts that it last had to tokenise."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self._analyse_message = lru_cache(maxsize=128)(tokeniser.analyse)  # The bot screens one, and then asks it.
        self.analyse_stored = lru_cache(maxsize=1024)(tokeniser.analyse)

    def message(self, text: str) -> Wording:
        return Wording(text, self._analyse_message)

    def stored(self, text: str, sketch: Sketch | None = None) -> Wording:
        return Wording(text, self.analyse_stored, sketch)
