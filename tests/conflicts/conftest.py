import pytest

from askonce.conflicts import Guard
from askonce.text.tokeniser import Tokeniser


@pytest.fixture(scope="module")
def guard():
    return Guard(Tokeniser())


@pytest.fixture(scope="module")
def conflict(guard):
    """The words in conflict between a message and an entry's phrasings, closest first, or None."""
    analyse = Tokeniser().analyse

    def find(message, phrasing, *others, pairs=()):
        found = guard.conflict(analyse(message), analyse(phrasing), pairs, [analyse(other) for other in others])
        return found and (found.asked, found.stored)

    return find
