"""Staff's "never with this entry"."""

from functools import lru_cache

import numpy as np

from askonce.ranking.likeness import by_characters
from askonce.ranking.wording import Reader, Wording
from askonce.result import Candidate
from askonce.semantic.embedding import Embedder, Packed, cosines
from askonce.store.lessons import Taught
from askonce.text.normalise import normalise

# From these likenesses a message is a rewording of a blocked text.
_BY_CHARACTERS = 0.6
_BY_MEANING = 0.45
_ROUNDING = 1e-4


def of_these_words(message: Wording, lessons: Taught, reader: Reader) -> set[int]:
    """The entries that are blocked for this message, word for word."""
    return {entry_id for entry_id, text in lessons.blocks if reader.stored(text).key == message.key}


def covers(message: Wording, candidate: Candidate, lessons: Taught, reader: Reader, embedder: Embedder | None) -> bool:
    """A block covers the rewordings of its text that are at least as like that text as like the entry."""
    if not (texts := [text for entry_id, text in lessons.blocks if entry_id == candidate.entry.id]):
        return False
    wordings = [message, *map(reader.stored, [candidate.phrasing, *texts])]
    if embedder:
        vectors = np.array([_vector(embedder, wording.text) for wording in wordings])
        likeness, least = cosines(vectors[0], vectors), _BY_MEANING
    else:
        likeness, least = by_characters(wordings)[0], _BY_CHARACTERS
    _, like_entry, *like_blocks = likeness.tolist()
    return bool(max(like_blocks) >= max(least, like_entry) - _ROUNDING)


@lru_cache(maxsize=8192)  # The encoder's own cache is too small for an entry with hundreds of blocks.
def _vector(embedder: Embedder, text: str) -> Packed:
    return embedder.embed(normalise(text)).vector
