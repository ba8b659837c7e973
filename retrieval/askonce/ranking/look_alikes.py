"""Finds the one name or number that makes a message another question: error 403 and error 404, Android and iOS."""

from collections.abc import Sequence
from functools import cache

import regex

from askonce.ranking.wording import Wording
from askonce.result import Conflict
from askonce.text.tokeniser import stem

# Model-written. Each line is a family whose members exclude one another. A slash joins the names of one member.
_FAMILIES = """
android/安卓 ios/iphone/ipad/ipados/苹果/apple mac/macos/macbook/osx/苹果/apple windows/win7/win10/win11 linux/ubuntu/debian 鸿蒙/harmonyos
chrome firefox/火狐 safari
paypal/贝宝 alipay/支付宝 wechat/微信 bitcoin/btc/比特币 ethereum/eth/以太坊 usdt/tether usdc solana dogecoin/doge/狗狗币
mastercard/万事达 visa amex unionpay/银联
trc20 erc20 bep20
facebook/脸书 instagram twitter/推特 youtube/油管 tiktok/抖音 whatsapp discord wechat/微信 qq 微博/weibo
playstation/ps4/ps5 xbox nintendo/任天堂
usd/dollar/美元/美金 eur/euro/欧元 gbp/sterling/英镑 cny/rmb/yuan/人民币 jpy/yen/日元 hkd/港币/港元
english/英文/英语 chinese/中文/汉语 japanese/日文/日语 korean/韩文/韩语 spanish/西班牙语 french/法语 german/德语 russian/俄语
monday/周一/星期一 tuesday/周二/星期二 wednesday/周三/星期三 thursday/周四/星期四 friday/周五/星期五 saturday/周六/星期六/weekend/周末 sunday/周日/星期天/星期日/weekend/周末
"""

_NUMBER = regex.compile(r"\d+(?:\.\d+)*")


@cache
def _members() -> dict[str, list[tuple[int, int]]]:
    """For each name, the families that it is in and its place there."""
    members: dict[str, list[tuple[int, int]]] = {}
    for family, line in enumerate(_FAMILIES.strip().splitlines()):
        for place, names in enumerate(line.split()):
            for name in names.split("/"):
                members.setdefault(stem(name), []).append((family, place))
    return members


def clash(message: Wording, wordings: Sequence[Wording], answer: frozenset[str]) -> Conflict | None:
    """The message has one of a kind that the entry never mentions, in place of one that all its phrasings have."""
    asked = _specifics(message)
    if not asked:
        return None
    stored = [_specifics(wording) for wording in wordings]
    in_answer = {member for term in answer for member in _members().get(term, ())}
    for (family, member), word in asked.items():
        if (family, member) in in_answer or any((family, member) in specifics for specifics in stored):
            continue
        for other, other_word in stored[0].items():
            if other[0] == family and other not in asked and all(other in specifics for specifics in stored):
                return Conflict(word, other_word)
    return None


def _specifics(wording: Wording) -> dict[tuple[int, int | str], str]:
    """Names and numbers, by family and member, each with the word that it stands in. Numbers are family -1."""
    found: dict[tuple[int, int | str], str] = {}
    for token in wording.analysis.tokens:
        found |= dict.fromkeys(_members().get(token.term, ()), token.word)
        if not token.word.isalpha():
            found |= {(-1, number): token.word for number in _NUMBER.findall(token.word)}
    return found
