import pytest

from askonce.text.requests import is_request, is_small_talk, is_thanks


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split("|")]


REQUESTS = cases("""
price? | how to renwe | cant log in | hi guys how do i export | is there a student discount | do you ship to Canada
I forgot my password | payment failed | the app keeps crashing | my order hasn't arrived
anyone know where the invoice is
I do not want auto-renew enabled | need a refund | cancel my order | thanks for the reply but it still does not work
thanks, how do I renew | the bug is not fixed | if I cancel do I get a refund | still waiting on my refund
ＰＲＩＣＥ？
登录不了 | 忘记密码了 | 怎么续费 | 请问vpn怎么连 | 如何設定兩步驟驗證 | 無法登入 | 能不能开发票 | 支持支付宝吗
一直闪退
没收到验证码 | 有没有问题反馈入口 | 多少钱 | 谢谢，那发票在哪里开 | 为什么都连不上 | 🙏🙏 @faq_bot 怎么续费
在吗？我想退款
""")
STATEMENTS = cases("""
I renewed yesterday | I reset my password this morning | the invoice is in settings | you can't change it later
I finally fixed the login problem | I know how to renew now | no problem | what a great update | can't wait for v2
see https://example.com/faq?id=3 | thanks for the help with my login problem | that's how to renew
我昨天续费了 | 发票在设置里 | 没问题 | 登录不了的问题已经解决了 | 什么都可以 | 这么快 | 谢谢你的帮忙 | refund | 发票
""")
SMALL_TALK = cases("""
hi | ok thx | thank you so much! | good morning everyone | how are you? | anyone here? | lol | really? | ??? | 👍
hahaha
嘿嘿 | 早上好 | 謝謝 | 好的，谢谢！ | 大家好 | 在吗 | 你好吗？ | 啊？ | 收到
""")


@pytest.mark.parametrize("text", REQUESTS)
def test_a_question_or_a_problem_is_a_request(text):
    assert is_request(text)
    assert not is_small_talk(text)


@pytest.mark.parametrize("text", STATEMENTS)
def test_a_statement_is_no_request(text):
    assert not is_request(text)


@pytest.mark.parametrize("text", [*SMALL_TALK, ""])
def test_small_talk_is_no_request(text):
    assert is_small_talk(text)
    assert not is_request(text)


@pytest.mark.parametrize("text", ["refund", "发票", "404", "hi, invoice", "цена"])
def test_a_keyword_is_not_small_talk(text):
    assert not is_small_talk(text)


def test_thanks_with_a_further_complaint_is_not_thanks():
    assert all(map(is_thanks, ["thanks!", "that worked", "可以了，谢谢", "🙏"]))
    assert not any(map(is_thanks, ["thanks but it still fails", "谢谢，还是登录不了", "ok"]))
