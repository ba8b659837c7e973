from importlib.resources import files

from askonce.conflicts.lexicon import Kind, scales
from askonce.text.normalise import normalise

# Two count only beside certain words, and "recover" is also a way of keeping something.
EXCEPTIONS = {"去", "掉", "recover", "还原"}


def test_the_two_sides_of_each_scale_alternate():
    for kind in set(Kind) - {Kind.WORD}:
        text = (files("askonce.conflicts") / "words" / f"{kind.value}.txt").read_text("utf-8")
        signs = "".join(line.split()[0] for line in text.splitlines() if line and not line.startswith("#"))
        assert signs == "+-" * (len(signs) // 2)


def test_words_are_written_as_messages_are_read():
    words = [word for _, _, plus, minus in scales() for word in plus + minus]
    assert [word for word in words if normalise(word) != word] == []


def test_every_word_opposes_the_other_side_and_not_its_own(guard):
    failures = set()
    for _, _, *sides in scales():
        plus, minus = ([word.replace("_", " ") for word in side] for side in sides)
        for own, other in ((plus, minus), (minus, plus)):
            failures |= {word for word in own if not guard.opposed(word, other[0]) or guard.opposed(word, own[0])}
    assert failures == EXCEPTIONS
