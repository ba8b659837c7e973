"""Tells a request for help from the rest of a group's talk, by its form alone.

It is a gate in front of the ranker, which still has to find an entry. So it lets a doubtful question through.
"""

import re
from functools import cache

from askonce.text.normalise import normalise

_READ = 1_000  # characters; what is asked after that many is not an FAQ

_AUX = r"(?:is|are|am|was|were|do|does|did|can|could|will|would|should|shall|may|must|has|have)"
_NOT = rf"(?:{_AUX}n'?t|can'?t|cannot|won'?t|{_AUX} not)"
_WH = r"(?:how|what|where|when|why|which|who|wat|wht|hw)"
_CLAUSE = r"(?:^|[,.;:!\-] )(?:(?:hi|hello|hey|guys|all|admins?|so|and|but|ok|okay|also|sorry|sir|team|then),? )*"

# Cut out first, since they have the form of a question or a complaint and ask for nothing.
_NOISE = r"""
https?://\S+ | (?<!\w)@\w+
| \b(?:how(?:\ are|\ r|'re)\ (?:you|u|ya|things)(?:\ all|\ guys)?(?:\ doing)?(?:\ today)?
  | how(?:'?s|\ is|\ was)\ (?:it\ going|everyone|life|your\ (?:day|weekend)) | (?:what|how)\ about\ (?:you|u)
  | what'?s\ up | any(?:one|body)\ (?:here|there|around|online) | (?:are\ )?(?:you|u)\ there)\b\ ?(?:[?,.!]+|$)
| \b(?:no|not\ a|without(?:\ any|\ a)?)\ (?:problems?|issues?|errors?|worries)\b
| \b(?:can'?t|cannot)\ (?:wait|believe|agree|complain|thank)\b | \b(?:what\ a|how\ (?:nice|cool|funny|sad))\b
| \bi\ (?:do\ not|don'?t)\ (?:think|mind|care|agree)\b | \b(?:thanks?|thx|thank\ you)\ for\b[^,.?!]*
| (?:[你您]好吗|在吗|在不在|在么|有人[吗么]|有人在[吗么]|吃[饭过]?了[吗么没]|睡了[吗么没]|在?干[嘛吗啥]呢?|真的[吗么假]的?|是[吗么]$)\?*
| 没有?(?:什么|啥)?(?:问题|事|关系) | 不客气 | 不好意思 | 对不起 | 不错 | 了不起 | 怪不得 | 没什么 | 不怎么
| (?:什么|怎么|哪里|哪儿|谁|啥)[都也] | [那这多要]么 | 几乎 | [好十]几 | 哪怕
"""

_ENGLISH = rf"""
{_CLAUSE.replace(" ", "[ ]")}(?:{_WH}(?:'?s)?\b(?!\ (?:i|you|we|they|he|she)\b)
  | (?:{_AUX}|{_NOT.replace(" ", "[ ]")})\ (?:i|you|u|we|it|there|this|that|the|my|your|they|any\w*|some\w+|an?)\b
  | (?:is|are|does)\ (?!not\b)\w+\ \w | any\ \w | (?:need|want|looking\ for)\b)
| \b{_WH}\ (?:to|{_AUX}|much|many|long|come)\b | \b(?:can|could|do|should|may)\ i\b | \bis\ there\b
| \b(?:any|some)(?:one|body|1)\ (?:knows?|here|else|got|have|has|tried|using)\b | \bany\ (?:ideas?|way|updates?|news)\b
| \b(?:please|pls|plz|kindly|help|wondering|tell\ me|show\ me|explain)\b
| \bi(?:\ would|'d)\ like\b | \b(?:i|we)(?:\ \w+)?\ (?:need|want|wanna)\b | \b(?:trying\ to|looking\ for)\b
| \b(?:can'?t|can\ ?not|couldn'?t|unable|won'?t|doesn'?t|isn'?t|hasn'?t|haven'?t|didn'?t|wasn'?t|aren'?t)\b
| \b(?:not|never|no\ longer|stopped|don'?t)\ (?:\w+\ )?(?:\w+ing|\w+ed|able|work|load|open|show|see|get|got|find|want)s?\b
| \b(?:errors?|fail(?:s|ed|ing|ure)?|crash\w*|broken?|stuck|freez\w+|frozen|problems?|issues?|trouble|bug|wrong
  | forgot(?:ten)?|lost|stolen|missing|declined|denied|rejected|blocked|locked|expired|pending|charged|invalid)\b
"""

_CHINESE = r"""
怎么|怎样|咋|如何|为什么|为啥|为何|什么|啥|哪|多少|多久|多长|多大|几[点天个号时次]|谁|吗|是否|能否|可否|么\W*$
| (\w)[不没]\1 | 请问|请教|求助|求教|求解|帮[我忙帮]|麻烦|告诉我|咨询|想问|问一?下|我(?:想|要|需要)|^请
| 不了|不上|不开|不进|不到|不出|不动|不起|不成功|不能|不显示|不见了|无法|没法|没办法
| 没有?(?:收到|到账|反应|声音|显示|发货|生效) | 未(?:收到|到账|发货|生效)
| 失败|错误|报错|出错|异常|闪退|崩溃|卡住|卡在|死机|黑屏|白屏|超时|过期|失效|忘记|忘了|丢了|丢失|被[封盗锁扣冻]|坏了
"""

# A question mark after words that ask nothing: "really?", "啊?".
_BARE = r"\W*(?:(?:really|seriously|right|ok|okay|huh|eh|hm+|lol|what|so|and|yes|no|oh|hi|hello|hey|you|u)\b\W*|[啊哈嗯哦呵嘿咦额]+\W*)*"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    return (
        re.compile(_NOISE, re.VERBOSE),
        re.compile(_BARE),
        re.compile(rf"[?¿؟❓❔] | {_ENGLISH} | {_CHINESE}", re.VERBOSE),
    )


def is_request(text: str) -> bool:
    """Questions, with or without a question mark, and reports of a problem. Not statements, thanks or greetings."""
    noise, bare, cue = _patterns()
    rest = noise.sub("", normalise(text[:_READ])).strip()
    return not bare.fullmatch(rest) and cue.search(rest) is not None
