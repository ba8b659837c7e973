"""Small talk, which needs no reply whatever the FAQ holds.

Each line of a pattern is one alternative, matched against normalised text.
"""

import re
from functools import cache

from askonce.text.normalise import normalise

_READ = 1_000  # characters

_EN_END = r"\b ?(?:[?,.!]+|$)"
_ZH_END = r"[啊呀呢]?(?:[?,。! ]+|$)"

# Pleasantries. They are cut out first.
_PLEASANTRIES = rf"""
https?://\S+|(?<![a-z0-9])@[a-z0-9_]+
\bhow(?: are| r|'re) (?:you|u|ya|things)(?: all| guys)?(?: doing)?(?: today)?{_EN_END}
\bhow(?:'?s| is| was) (?:it going|every(?:one|body)(?: doing)?|life|your (?:day|weekend))(?: today)?{_EN_END}
\b(?:(?:what|how) about (?:you|u)|what'?s up|any(?:one|body) (?:here|there|around|online)){_EN_END}
\b(?:are )?(?:you|u) (?:still )?(?:there|here){_EN_END}
(?:[你您]们?好吗|在[吗么]|在不在|有人在?[吗么]|吃[饭过]?了[吗么没]|睡了[吗么没]|在?干[嘛吗啥]|真的[吗么]|真的假的){_ZH_END}
(?:^|(?<=\W))(?:是[吗么]|不[是会]吧|你呢){_ZH_END}
不客气|不好意思|对不起|没事|没问题|麻烦[你您]?了
"""

_THANKS = r"""
\b(?:thanks?|thx|thnx|thanx|tnx|ty|tyvm|cheers|much appreciated)\b|\b(?:that|it|this) (?:worked|works|did it|fixed it)\b
谢|辛苦|(?:解决|搞定|可以|好|成功|明白|懂)了|[🙏👍❤]
"""

# A message of nothing but these asks nothing, even with a question mark.
_FILLER = r"""
\b(?:hi+|hello+|hey+|yo|good|morning|afternoon|evening|night|gm|bye|goodbye|see|later|all|every(?:one|body)|guys|there)\b
\b(?:thanks?|thx|thnx|thanx|tnx|ty|tyvm|cheers|you|u|so|very|much|many|a lot|again|bot|admins?|bro|sir|man|welcome|np)\b
\b(?:ok+|okay|k+|yes|yeah|yep|yup|no|nope|sure|right|alright|fine|cool|nice|great|perfect|awesome|got it|i see|sorry)\b
\b(?:(?:that|it) (?:worked|works|helped)|lol|lmao|(?:ha|he){2,}h?|oh+|ah+|wow|hm+|huh|eh|really|seriously|what|and)\b
[你您]们?|大家|各位|大佬|早上|中午|下午|晚上|[早晚午]安|再见|拜拜|谢|感谢|多谢|非常|辛苦|收到|明白|知道|了解|可以|不错|厉害
[早好的了啦啊呀哈嘿呵嘻嗯恩哦噢喔咦额哇嗨喽行对是吧滴懂]|666+
"""


@cache
def _pattern(table: str) -> re.Pattern[str]:
    return re.compile("|".join(table.strip().splitlines()))


def is_small_talk(text: str) -> bool:
    """Nothing but greetings, thanks, assent, laughter or emoji. A bare keyword such as "refund" is not small talk."""
    rest = _pattern(_PLEASANTRIES).sub("", normalise(text[:_READ]))
    return not any(map(str.isalnum, _pattern(_FILLER).sub("", rest)))


def has_thanks(text: str) -> bool:
    """Thanks, or word that the advice worked."""
    return _pattern(_THANKS).search(normalise(text[:_READ])) is not None
