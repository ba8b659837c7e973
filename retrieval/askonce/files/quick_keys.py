"""A wording's key without its analysis. A preview needs nothing else, and so does not segment or stem."""

import json
import re
from functools import lru_cache

from askonce.text.normalise import normalise
from askonce.text.tokeniser import WORDS_KEPT, Tokeniser, is_han, is_spelt_word

# Words, common Chinese characters, and punctuation that only ever separates them.
_ORDINARY = re.compile(r"(?:[a-z0-9'\u4e00-\u9fff ,?!;:()\"/。、“”]++|\.(?![a-z0-9])|-(?![0-9]))*+")
_PIECE = re.compile(r"[a-z0-9']+|[\u4e00-\u9fff]")


class QuickKeys:
    def __init__(self, tokeniser: Tokeniser) -> None:
        self._tokeniser = tokeniser
        custom_words, _ = json.loads(tokeniser.vocabulary)
        self._has_phrases = not all(is_han(word) or is_spelt_word(word) for word in custom_words)
        self._of_piece = lru_cache(maxsize=4 * WORDS_KEPT)(self._analysed)

    def of(self, text: str) -> str:
        """The same as `Analysis.key`. That of an ordinary text is made of those of its words."""
        normalised = normalise(text)
        if self._has_phrases or not _ORDINARY.fullmatch(normalised):
            return self._tokeniser.analyse(text).key
        return " ".join(filter(None, map(self._of_piece, _PIECE.findall(normalised))))

    def _analysed(self, piece: str) -> str:
        return piece if piece.isdigit() or not piece.isascii() else self._tokeniser.analyse(piece).key
