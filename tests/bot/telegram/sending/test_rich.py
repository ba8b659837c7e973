import random

import pytest

from askonce import Span
from askonce_bot.telegram.sending.rich import Rich
from fake_telegram import units
from fake_telegram.checks import check_text


def styled_letters(text):
    """Each visible character, with the styles that cover it."""
    found, at = [], 0
    for letter in text.text:
        if not letter.isspace():
            found.append((letter, {span.type for span in text.spans if span.offset <= at < span.offset + span.length}))
        at += units(letter)
    return found


@pytest.mark.parametrize("seed", range(8))
def test_parts_fit_and_lose_neither_text_nor_formatting(seed):
    rng = random.Random(seed)
    alphabet = rng.choice(["😀", "字😀。", "ab \n😀"])
    text = "".join(rng.choices(alphabet, k=rng.randint(3000, 7000)))
    spans = []
    for _ in range(rng.choice([3, 130])):
        start = rng.randrange(len(text))
        piece = text[start : start + rng.choice([2, 30, 30, 5000])]
        spans.append(Span(rng.choice(["bold", "italic", "spoiler"]), units(text[:start]), units(piece)))
    whole = Rich(text, tuple(spans))
    parts = list(whole.parts())
    for part in parts:
        check_text(part.text, [entity.to_dict() for entity in part.entities()])
    assert [letter for part in parts for letter in styled_letters(part)] == styled_letters(whole)


def test_a_cut_falls_between_paragraphs():
    assert [part.text for part in Rich("a " * 1500 + "\n\n" + "b " * 1500).parts()] == [
        " ".join("a" * 1500),
        " ".join("b" * 1500),
    ]


def test_a_name_is_not_searched_for_further_placeholders():
    text = Rich("{first} {last}!", (Span("placeholder", 0, 7), Span("placeholder", 8, 6), Span("bold", 14, 1)))
    assert text.filled({"{first}": "{last}😀", "{last}": ""}) == Rich("{last}😀 !", (Span("bold", 9, 1),))
