import pytest

from askonce.text.requests import is_request, is_thanks
from askonce.text.small_talk import is_small_talk

SMALL_TALK = [
    *("hi", "ok thx", "thank you so much!", "good morning everyone", "how are you?", "anyone here?", "lol", "really?"),
    *(
        "???",
        "👍",
        "hahaha",
        "",
        "嘿嘿",
        "早上好",
        "謝謝",
        "好的，谢谢！",
        "大家好",
        "在吗",
        "你好吗？",
        "啊？",
        "收到",
    ),
]


@pytest.mark.parametrize("text", SMALL_TALK)
def test_greetings_thanks_and_assent_are_small_talk(text):
    assert is_small_talk(text)
    assert not is_request(text)


@pytest.mark.parametrize(
    "text", ["refund", "发票", "404", "hi, invoice", "цена", "在吗？我想退款", "thanks, how do I renew"]
)
def test_a_keyword_is_not_small_talk(text):
    assert not is_small_talk(text)


def test_thanks_with_a_further_complaint_is_not_thanks():
    assert all(map(is_thanks, ["thanks!", "that worked", "可以了，谢谢", "🙏"]))
    assert not any(map(is_thanks, ["thanks but it still fails", "谢谢，还是登录不了", "ok"]))
