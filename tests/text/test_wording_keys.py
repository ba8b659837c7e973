import random

import pytest

from askonce.text.tokeniser import Tokeniser


@pytest.mark.parametrize("custom_words", [("v2",), ("a,b", "A股")])
def test_a_key_by_itself_is_that_of_the_analysis(custom_words):
    tokeniser = Tokeniser(custom_words)
    generator = random.Random(1)
    pieces = ["Can't", "cannot", "it's", "v2", "10", "小红书", "怎麼", *"abx股   '.,?!-/:()？。“+#_$✅é"]
    for _ in range(1000):
        text = "".join(generator.choices(pieces, k=generator.randint(0, 6)))
        assert tokeniser.key(text) == tokeniser.analyse(text).key
