"""Names, codes and symbols."""

import pytest

from askonce import Entry


@pytest.mark.parametrize(
    ("stored", "message", "words"),
    [
        ("What does error 403 mean?", "what does error 404 mean", ("404", "403")),
        ("ERR_403 是什么意思", "err_404是什么意思", ("err_404", "err_403")),
        ("Is v2.1 still supported?", "is v2.2 still supported", ("v2.2", "v2.1")),
        ("How do I install the app on Android?", "how do I install the app on iOS", ("ios", "android")),
        ("How much is the Basic plan?", "how much is the Pro plan", ("pro", "basic")),
        ("Is 1 > 2?", "Is 1 < 2?", ("<", ">")),
        ("Do you ship to Canada?", "do you ship to Mexico", ("mexico", "canada")),
        ("会员多少钱一个月", "会员多少钱一年", ("一年", "一个月")),
        ("how do I set up vmess", "how do I set up vless", ("vless", "vmess")),
        ("what does plan B include", "what does plan C include", ("c", "b")),
        ("安卓怎么下载客户端", "iPhone怎么下载客户端", ("iphone", "安卓")),
        ("可以用微信付款吗", "可以用支付宝付款吗", ("支付宝", "微信")),
        ("How do I fix error 0x80070005?", "how do I fix error 0x80070057?", ("0x80070057", "0x80070005")),
        ("XR-200怎么升级固件", "XR-200S怎么升级固件", ("200s", "200")),
        ("XR-200怎么升级固件", "XT-200怎么升级固件", ("xt", "xr")),
        ("Does it run on an A100?", "does it run on an h100", ("h100", "a100")),
        ("Is there a C++ SDK?", "Is there a C# SDK?", ("c#", "c++")),
        ("What does the Pro plan cost?", "What does the Pro+ plan cost?", ("pro+", "pro")),
        ("Can I pay in $?", "Can I pay in €?", ("€", "$")),
        ("Can I pay in $?", "can I pay in euros", ("euros", "$")),
        ("What does ✅ mean?", "What does ❌ mean?", ("❌", "✅")),
        ("🔒是什么意思", "🔔是什么意思", ("🔔", "🔒")),
        ("GPU 异常占用高", "CPU占用异常高怎么办", ("cpu", "gpu")),
        ("Why does it use so much CPU?", "why does it use so much RAM?", ("ram", "cpu")),
        ("Does it run on the Pixel 8?", "does it run on the pixel 8 pro", ("pro", "8")),
        ("What does the Team plan cost?", "what does the team plus plan cost", ("plus", "team")),
        ("会员多少钱一个月", "超级会员多少钱一个月", ("超级", "会员")),
        ("会员多少钱", "会员+多少钱", ("+", "会员")),
        ("Is the Galaxy S24 supported?", "is the galaxy s24+ supported", ("s24+", "s24")),
        ("What does ✓ mean?", "what does ✗ mean", ("✗", "✓")),
        ("What does the ↑ icon mean?", "what does the ↓ icon mean", ("↓", "↑")),
        ("Can I charge it by USB-C?", "can i charge it by usb-a", ("usb-a", "usb-c")),
        ("ERR_CONNECTION_RESET", "err_connection_refused", ("err_connection_refused", "err_connection_reset")),
        ("Can I pay with Stripe?", "can i pay with square", ("square", "stripe")),
    ],
)
def test_a_look_alike_is_never_sent(either_kb, stored, message, words):
    either_kb.add(stored, "See the guide.")
    result = either_kb.ask(message, strictness="eager")
    assert result.decision != "answer"
    assert (result.candidates[0].conflict.asked, result.candidates[0].conflict.stored) == words


@pytest.mark.parametrize(
    ("stored", "answer", "message"),
    [
        ("How do I install the app on iOS?", "Use the store.", "how do I install the app on my iphone"),
        ("Are you open on Saturday?", "Yes.", "are you open on the weekend"),
        ("Are you open on the weekend?", "Yes.", "are you open on Sunday"),
        ("Can I pay with PayPal?", "Yes, and with Alipay.", "can I pay with alipay"),
        ("What does error 403 mean?", "No access.", "what does error 403 mean on windows 11"),
        ("What does ERR_403 mean?", "No access.", "what does error 403 mean"),
        ("Update fails with 0x80070070", "Free some space.", "update fails with 80070070"),
        ("XR-200怎么升级固件", "用U盘。", "xr200怎么升级固件"),
        ("What does error 403 mean?", "No access. So does 401.", "what does error 401 mean"),
        ("❓ How do I reset my account password?", "In Settings.", "how do I reset my account password 🙏"),
        ("Can I pay in $?", "Yes.", "can I pay in dollars"),
    ],
)
def test_another_name_for_the_same_thing_is_no_conflict(either_kb, stored, answer, message):
    either_kb.add(stored, answer)
    assert either_kb.ask(message).candidates[0].conflict is None


def test_entries_that_differ_in_an_emoji_are_both_kept_and_told_apart(either_kb, tmp_path):
    (file := tmp_path / "faq.csv").write_text(
        "question,answer\nWhat does ✅ mean?,Sent.\nWhat does ❌ mean?,Failed.\n", "utf-8"
    )
    assert either_kb.import_file(file).added == 2
    for message, answer in (("what does ✅ mean", "Sent."), ("so what does the ❌ mean", "Failed.")):
        assert either_kb.ask(message).candidates[0].entry.answer == answer


def test_a_code_still_counts_after_a_phrasing_without_it_has_been_taught(either_kb):
    either_kb.put([Entry("What does error 403 mean?", "No access.", ("the page says that I am forbidden",))])
    assert either_kb.ask("the page says that I am forbidden, 451", strictness="eager").candidates[0].conflict
