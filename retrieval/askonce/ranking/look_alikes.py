"""Finds the one name or number that makes a message another question: error 403 and error 404, Android and iOS."""

import re
from collections.abc import Sequence
from functools import cache

from askonce.ranking.wording import Wording
from askonce.result import Conflict
from askonce.text.tokeniser import stem

# Model-written. Each line is a family whose members exclude one another. An indented line goes on with it.
# A slash joins the names of one member.
_FAMILIES = """
android/安卓 ios/iphone/ipad/ipados/苹果/apple mac/macos/macbook/osx/苹果/apple
    windows/win7/win10/win11 linux/ubuntu/debian 鸿蒙/harmonyos
chrome firefox/火狐 safari
paypal/贝宝 alipay/支付宝 wechat/微信 bitcoin/btc/比特币 ethereum/eth/以太坊 usdt/tether usdc
    solana dogecoin/doge/狗狗币
mastercard/万事达 visa amex unionpay/银联
trc20 erc20 bep20
facebook/脸书 instagram twitter/推特 youtube/油管 tiktok/抖音
    whatsapp discord wechat/微信 qq 微博/weibo
playstation/ps4/ps5 xbox nintendo/任天堂
usd/dollar/美元/美金 eur/euro/欧元 gbp/sterling/英镑 cny/rmb/yuan/人民币
    jpy/yen/日元 hkd/港币/港元
english/英文/英语 chinese/中文/汉语 japanese/日文/日语 korean/韩文/韩语
    spanish/西班牙语 french/法语 german/德语 russian/俄语
monday/周一/星期一 tuesday/周二/星期二 wednesday/周三/星期三 thursday/周四/星期四
    friday/周五/星期五 saturday/周六/星期六/weekend/周末 sunday/周日/星期天/星期日/weekend/周末
"""

_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_NUMBERS = -1  # their family

_Member = tuple[int, int | str]  # a family, and a place in it or a number


@cache
def _members() -> dict[str, list[_Member]]:
    """What each name stands for."""
    members: dict[str, list[_Member]] = {}
    for family, line in enumerate(_FAMILIES.strip().replace("\n ", " ").splitlines()):
        for place, names in enumerate(line.split()):
            for name in names.split("/"):
                members.setdefault(stem(name), []).append((family, place))
    return members


@cache
def _chinese_names() -> re.Pattern[str]:
    """These are looked for in the text, because jieba's dictionary is older than most of them."""
    return re.compile("|".join(name for name in _members() if not name.isascii()))


def clash(message: Wording, wordings: Sequence[Wording], answer: Wording | None = None) -> Conflict | None:
    """The message has one of a kind that the entry never mentions, in place of one that all its phrasings have."""
    asked = _specifics(message)
    if not asked:
        return None
    stored = [_specifics(wording) for wording in wordings]
    # An answer may name other members. Its numbers are prices and steps, and say nothing of the question's.
    covered = {member for member in (_specifics(answer) if answer else ()) if member[0] != _NUMBERS}.union(*stored)
    for member, word in asked.items():
        for other, other_word in stored[0].items() if member not in covered else ():
            if other[0] == member[0] and other not in asked and all(other in specifics for specifics in stored):
                return Conflict(word, other_word)
    return None


def _specifics(wording: Wording) -> dict[_Member, str]:
    """Names and numbers, each with the word that it stands in."""
    found: dict[_Member, str] = {}
    for name in _chinese_names().findall(wording.analysis.text) if wording.chinese else ():
        found |= dict.fromkeys(_members()[name], name)
    for token in wording.analysis.tokens:
        for term in (token.term, *token.parts[:1]) if token.word.isascii() else ():  # The first part of ios17.
            found |= dict.fromkeys(_members().get(term, ()), token.word)
        if not token.word.isalpha():
            found |= {(_NUMBERS, number): token.word for number in _NUMBER.findall(token.word)}
    return found
