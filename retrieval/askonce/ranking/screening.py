"""Messages that need not be ranked."""

from collections.abc import Sequence

import numpy as np

from askonce.ranking.memory import Snapshot
from askonce.ranking.wording import Wording
from askonce.semantic.views import Views
from askonce.text.question_kinds import is_bare
from askonce.text.requests import is_small_talk

_FAR = 0.4  # a cosine, as a share of the confidence that is needed
_NEAR = 0.25  # a tf-idf cosine


def is_idle(message: Wording, snapshots: Sequence[Snapshot]) -> bool:
    """A bare question word, or small talk to an FAQ that has none of its words. It need not reach the encoder."""
    if len(message.analysis.tokens) == 1 and is_bare(message.analysis.tokens[0].word):
        return True
    shares = any(snapshot.words.frequency(term) for term in message.counts for snapshot in snapshots)
    return not shares and is_small_talk(message.analysis.text)


def is_far(message: Wording, snapshots: Sequence[Snapshot], views: Views, needed: float) -> bool:
    """Whether no phrasing is near enough, by the main view or by words, for a confidence as high as `needed`."""
    vector = views.main_view(message.analysis.text)
    dots = [dot for each in snapshots if each.vectors for dot in each.vectors.nearest(vector, 1).values()]
    length = np.square(vector, dtype=np.float32).sum()  # squared; every row's is about the same
    return max(dots) < _FAR * needed * length and not is_near_by_words(message, snapshots)


def is_near_by_words(message: Wording, snapshots: Sequence[Snapshot]) -> bool:
    return any(score >= _NEAR for each in snapshots for score in each.words.top(message.counts, 1).values())
