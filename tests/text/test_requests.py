import math
from statistics import mean

import pytest

from askonce.text.requests import asking_odds, is_request, may_ask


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
OTHER_LANGUAGES = cases("""
синхронизация очень медленная | la sincronización va muy lenta | wie ändere ich mein passwort | ログインできない
nie mogę się zalogować | ลืมรหัสผ่าน | לא מצליח להתחבר
""")


def test_the_first_step_lets_nearly_every_request_through_in_any_language():
    assert len([text for text in REQUESTS if not may_ask(text)]) <= 1
    assert all(map(may_ask, OTHER_LANGUAGES))


def test_requests_score_above_statements():
    assert mean(map(is_request, REQUESTS)) >= 0.9
    assert mean(asking_odds(request) > asking_odds(remark) for request in REQUESTS for remark in STATEMENTS) >= 0.85


@pytest.mark.parametrize(
    "text", ["thanks, that fixed it", "lol same", "good morning all", "哈哈哈哈", "你重启一下试试"]
)
def test_plain_talk_ends_at_the_first_step(text):
    assert not may_ask(text)


@pytest.mark.parametrize("text", ["", "\ud800", "a" * 100_000])
def test_any_text_has_finite_odds(text):
    assert math.isfinite(asking_odds(text))
