import pytest


@pytest.mark.parametrize(
    ("stored", "typed", "repairs"),
    [
        ("How do I reset my password?", "reset my pasword", {"pasword": "password"}),
        ("how to renew", "how to renwe it", {"renwe": "renew"}),
        ("I did not receive the code", "didnt recieve a code", {"recieve": "receive"}),
        ("my card is lost", "lost my crad", {"crad": "card"}),
        ("install on Android", "andriod install", {"andriod": "android"}),
        ("忘记密码怎么办", "秘码忘记了", {"秘码": "密码"}),
        ("充值没有到账", "冲值没到账", {"冲值": "充值"}),
        ("how do I change my plan", "how do I charge my plan", {}),
        ("my card is empty", "my cart is empty", {}),
        ("deposit usdt", "deposit usdc", {}),
        ("set up vmess", "set up vless", {}),
        ("error 4031", "error 4032", {}),
        ("如何使用会员", "如何试用会员", {}),
        ("买家怎么投诉", "卖家怎么投诉", {}),
    ],
)
def test_slips_are_mended_and_real_words_and_names_are_not(kb, stored, typed, repairs):
    kb.add(stored, "the answer")
    assert kb.ask(typed).repairs == repairs
