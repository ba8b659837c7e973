"""Finds what belongs to one asker, and has no place in an FAQ: addresses, numbers and keys."""

import regex

GAP = "…"  # stands where something was taken out

_LETTER = r"\p{Latin}\p{Cyrillic}\p{Greek}0-9"  # of an email address; Chinese runs up to one with no space
_BETWEEN = r"[\p{Zs}\p{Pd}()（）]"  # the digits of a number; one copied from a phone has no-break spaces and hyphens
_STREET = "street|st|road|rd|avenue|ave|lane|boulevard|blvd|terrace|crescent"
_STREET_IF_CAPITALISED = "drive|dr|way|court|ct|place|square|close|ln"  # "2 hard drive" is no address.
_FLAT = r"(?:,? (?:apt|apartment|flat|unit|suite)\.? ?#?\w+)?"
_HAN_PLACE = r"[\p{Han}--[我你他的是在到寄送往至住址给从改成为了吗能]]"  # without the words that lead up to an address
_HAN_DOOR = r"(?:[院楼]|\d+ ?(?:号楼|栋|幢|单元|层|楼|室|号)?)*"
_SECRET = r"pass(?:word|code|phrase)|pwd|pin|otp|token|key(?= is|:)|secret|(?:verification|login) code|密码|验证码"
_OWNED = r"order|invoice|account|ticket|card|tracking|user|uid|id|qq|wechat|订单|单|账|帐|卡|微信|工单"
_IS = r"(?: ?(?:number|no\.?|id|号码?))? ?(?:is|was|[:：=#]|是|为)? ?#?"

_PATTERNS = (
    r"(?:https?://|www\.|tg://)[!-~]+",
    r"(?=[^\s@＠]{1,64}+[@＠])"  # An email address. Looking for the @ first is several times quicker.
    rf"[{_LETTER}._%+'-]{{0,63}}[{_LETTER}._%+-][@＠][{_LETTER}-]+(?:\.[{_LETTER}-]+)*",
    r"(?<![a-z0-9_])@[a-z0-9_]{3,}+(?<!bot)",
    r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?(?!\.?\d)",  # an IP address
    # Keys, wallets and serial numbers. An error code such as 0x80070005 is shorter.
    r"(?<![a-z0-9_-])(?=[a-z_:-]*\d)(?=[a-z0-9_:-]*[a-z0-9]{12})[a-z0-9][a-z0-9_:-]{14,}[a-z0-9=]",
    r"(?-i:(?<![A-Za-z0-9-])(?=[A-Z-]*\d)[A-Z0-9]{4,}(?:-[A-Z0-9]{4,}){2,})",
    rf"(?<![a-z])(?:{_SECRET}){_IS}\K(?<![a-z0-9])(?=[a-z!@#$%&*_-]*\d)[a-z0-9!@#$%&*_-]{{4,}}",
    rf"(?<![a-z])(?:{_OWNED}){_IS}\K(?<![a-z0-9])[a-z_-]{{0,10}}\d{{4}}[a-z0-9-]*(?: \d{{4}})*",
    r"\b(?:19|20)\d\d(?:[ \p{Pd}](?:19|20)\d\d)+\b(?![ \p{Pd}]?\d)(*SKIP)(*FAIL)",  # Years are no phone number.
    # Phone, card and order numbers.
    r"(?<![\d.])(?:(?:\+?1\.)?\d{3}\.\d{3,4}\.\d{4}|0\d(?:\.\d\d){4})(?!\.?\d)",  # with dots, and yet no version
    r"(?<!(?:error|code|错误码?|代码)[ :：]*|\d|0x[\da-f]*)"
    rf"(?:[+＋]\d{{1,3}}{_BETWEEN}?)?[(（]?\d(?:{_BETWEEN}{{0,2}}\d){{6,}}x?",
    rf"\b\d{{1,5}}[a-z]?,? (?:[\p{{L}}'.]+ ){{1,3}}(?:{_STREET})\b{_FLAT}",
    rf"\b\d{{1,5}}[a-z]?,? (?-i:(?:\p{{Lu}}[\p{{L}}'.]* ){{1,3}})(?:{_STREET_IF_CAPITALISED})\b{_FLAT}",
    r"\b\p{L}+(?:stra(?:ß|ss)e|str\.|weg|gasse) \d{1,4}[a-z]?\b",
    r"(?-i:\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2},? \d{5}(?:-\d{4})?\b(?<=, .{8,14}))",  # UK and US postcodes
    rf"{_HAN_PLACE}{{1,20}}(?:路|街|大道|巷|弄|胡同|小区|花园|村) ?\d+ ?[号號栋幢]{_HAN_DOOR}",
)
PARTICULARS = regex.compile("|".join(_PATTERNS), regex.IGNORECASE | regex.V1)


def without_particulars(text: str) -> str:
    return PARTICULARS.sub(GAP, text)
