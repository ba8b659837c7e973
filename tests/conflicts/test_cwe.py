import pytest

from askonce.conflicts import cwe
from askonce.conflicts.lexicon import built_in


def test_the_weights_are_small():
    assert cwe.WEIGHTS.stat().st_size < 5_000_000


@pytest.mark.parametrize(
    ("word", "antonym", "synonym"),
    [("rich", "poor", "wealthy"), ("smooth", "rough", "sleek"), ("富有", "贫穷", "富裕")],
)
def test_it_knows_opposites_that_the_lists_lack(conflict, word, antonym, synonym):
    assert not {(word,), tuple(word)} & built_in().senses.keys()
    assert conflict(f"{word} style", f"{antonym} style") == (word, antonym)
    assert conflict(f"{word} style", f"{synonym} style") is None


def test_a_denied_antonym_is_no_conflict(conflict):
    assert conflict("the driver was hostile", "the driver was friendly")
    assert conflict("the driver was hostile", "the driver was not friendly") is None


def test_it_tells_an_unlisted_verb_that_ends_something(conflict):
    assert tuple("舍弃") not in built_in().senses
    assert conflict("怎么舍弃角色", "怎么创建角色")
    assert conflict("怎么舍弃角色", "怎么删除角色") is None


def test_it_gives_no_verdict_on_unknown_words_or_long_phrases():
    model = cwe.shipped()
    assert model.judge(["zzzzqq", "x" * 100], ["open"]) is None
    assert model.judge(["open", "door", "window", "gate"], ["close"]) is None
    assert model.judge(["door", "opening"], ["closes"])[1:] == ("opening", "closes")
