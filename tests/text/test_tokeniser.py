import random

import pytest

from askonce.text.tokeniser import Tokeniser


def terms(text, **settings):
    return [token.term for token in Tokeniser(**settings).analyse(text).tokens]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("如何設定兩步驟驗證", "如何设定两步骤验证"),
        ("ＶＩＰ　会员", "vip会员"),
        ("Cafe\u0301 STRASSE", "café straße"),
        ("pass\u200bword", "password"),
        ("I can’t pay", "i can not pay"),
        ("dont", "do not"),
        ("renewing subscriptions", "renew subscription"),
        ("refund.How", "refund how"),
    ],
)
def test_ways_of_typing_one_text_give_the_same_terms(typed, plain):
    assert terms(typed) == terms(plain) != []


@pytest.mark.parametrize("word", ["err_403", "v2.1", "c++", "c#", "café", "пароли", "not", "never", "不"])
def test_a_word_stays_whole(word):
    assert terms(f"about {word.upper()}, then") == ["about", word, "then"]


def test_a_code_is_also_found_by_its_pieces():
    assert Tokeniser().analyse("ERR_403").terms == ["err_403", "err", "403"]


def test_a_custom_word_does_not_cut_longer_words():
    found = terms("vip会员 zip包 请问vpn怎么连 ＶＩＰ", custom_words=["ip"])
    assert [term for term in found if term.isascii()] == ["vip", "zip", "vpn", "vip"]


def test_custom_phrases_are_one_term():
    assert terms("Pro Max怎么续费", custom_words=["Pro Max"])[0] == "pro max"
    assert "pro max" not in terms("gopro maximum", custom_words=["Pro Max"])
    assert terms("星云盘", custom_words=["星云盘"]) == ["星云盘"] != terms("星云盘")


def test_synonyms_are_indexed_as_the_first_of_their_group():
    synonyms = [["refund", "money back", "reimburse"], ["续费", "续订"]]
    assert terms("money back reimbursed 续订", synonyms=synonyms) == terms("refund refund 续费", synonyms=synonyms)


def test_the_signature_follows_the_settings():
    assert Tokeniser(["a b"]).signature == Tokeniser(["A  B"]).signature != Tokeniser().signature


def test_any_text_gives_tokens_that_lie_in_order_inside_it():
    chooser, tokeniser = random.Random(0), Tokeniser(["pro max", "云盘"])
    ranges = [(0, 0x250), (0x2000, 0x2100), (0x3000, 0x3100), (0x4E00, 0x5000), (0xD7F0, 0xD810), (0x1F600, 0x1F650)]
    for _ in range(300):
        analysis = tokeniser.analyse("".join(chr(chooser.randrange(*chooser.choice(ranges))) for _ in range(30)))
        starts = [token.start for token in analysis.tokens]
        assert starts == sorted(starts)
        assert all(token.term and token.start < token.end <= len(analysis.text) for token in analysis.tokens)
