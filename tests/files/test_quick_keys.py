import random

import pytest

from askonce.files.quick_keys import QuickKeys
from askonce.text.tokeniser import Tokeniser


@pytest.mark.parametrize("custom_words", [("v2",), ("a,b", "A股")])
def test_a_quick_key_is_the_tokenisers(custom_words):
    tokeniser = Tokeniser(custom_words)
    keys, generator = QuickKeys(tokeniser), random.Random(1)
    pieces = ["Can't", "cannot", "it's", "v2", "10", "小红书", "怎麼", *"abx股   '.,?!-/:()？。“+#_$✅é"]
    for _ in range(1000):
        text = "".join(generator.choices(pieces, k=generator.randint(0, 6)))
        assert keys.of(text) == tokeniser.analyse(text).key
