"""Tells a request for help from the rest of a group's talk, by its form alone.

It is a gate in front of the ranker, which still has to find an entry. So it lets a doubtful question through.
Each line of a pattern is one alternative, matched against normalised text.
"""

import re
from functools import cache

from askonce.text.normalise import normalise

_READ = 1_000  # characters; what is asked after that many is not an FAQ

_AUX = r"(?:is|are|am|was|were|do|does|did|can|could|will|would|should|shall|may|must|has|have)"
_WH = r"(?:how|what|where|when|why|which|who|wat|wht|hw)"
_START = r"(?:^|[,.;:!-] ?)(?:(?:hi|hello|hey|guys|all|admins?|so|and|but|ok|okay|also|sorry|sir|team|then),? )*"
_EN_END = r"\b ?(?:[?,.!]+|$)"
_ZH_END = r"[啊呀呢]?(?:[?,。! ]+|$)"

# These have the form of a question or a complaint, and ask for no help. They are cut out first.
_PLEASANTRIES = rf"""
https?://\S+|(?<![a-z0-9])@[a-z0-9_]+
\bhow(?: are| r|'re) (?:you|u|ya|things)(?: all| guys)?(?: doing)?(?: today)?{_EN_END}
\bhow(?:'?s| is| was) (?:it going|every(?:one|body)(?: doing)?|life|your (?:day|weekend))(?: today)?{_EN_END}
\b(?:(?:what|how) about (?:you|u)|what'?s up|any(?:one|body) (?:here|there|around|online)){_EN_END}
\b(?:are )?(?:you|u) (?:still )?(?:there|here){_EN_END}
\b(?:no|not an?|without(?: any| an?)?) (?:problems?|issues?|errors?|trouble|worries)(?: at all)?\b
\b(?:can'?t|cannot) (?:wait|believe|agree|complain|thank)\b|\b(?:what an?|how (?:nice|cool|funny|sad))\b
\b(?:thanks?|thx|thank you)(?: a lot| so much| all| everyone)? for(?: (?!but\b|{_WH}\b)[\w']+)+
(?:[你您]们?好吗|在[吗么]|在不在|有人在?[吗么]|吃[饭过]?了[吗么没]|睡了[吗么没]|在?干[嘛吗啥]|真的[吗么]|真的假的){_ZH_END}
(?:^|(?<=\W))(?:是[吗么]|不[是会]吧|你呢){_ZH_END}
(?<!有)没有?(?:什么|啥)?(?:问题|事|关系)|不客气|不好意思|对不起|了不起|怪不得|没什么|别忘[了记]
(?:谢谢|感谢|多谢)\w{{0,4}}帮[忙助]|麻烦[你您]?了
"""

# Without a question mark, these make a clause into advice, good news or a general remark.
_REMARKS = rf"""
{_START}(?:you|u|you'(?:ll|re)|just|try|make sure|maybe you|that'?s|here'?s|this is how)\b[^,.;!]*
\b(?:i|we) (?:now |finally |already |just )?(?:know|knew|learn\w+|figured out|found out|see|understand) {_WH}\b[^,.;!]*
(?<![^,.;!])[^,.;!]*(?<!not )(?<!n't )(?<!nt )(?<!be )(?<!never )\b(?:fixed|solved|resolved|sorted)\b[^,.;!]*
^(?!.*\b(?:but|not)\b).*\b(?:works (?:fine |again )?now|(?:it'?s|is) working (?:now|again)|never ?mind|nvm)\W*$
(?<!为)(?:什么|哪里|哪儿|谁|啥)[都也]|不怎么|几乎|[好十]几|哪怕|(?:无论|不管)[^,。!]*|(?<!不)知道(?:怎么|如何)[^,。!]*了
^(?!.*(?:但|可是|不过|还是|[吗么没])).*(?:解决|搞定|修好|弄好|可以)了\W*$
"""

_QUESTIONS = rf"""
{_START}{_WH}(?:'?s)?\b(?! (?:i|you|we|they|he|she)\b)|{_START}(?:how|where|why) i\b
{_START}(?:{_AUX}(?:n'?t)?|won'?t) (?:i|you|u|we|it|there|this|that|the|my|your|they|any\w*|some\w+|an?)\b
{_START}(?:(?:is|are|does|can) (?!not\b|be\b)\w+ \w|any \w|(?:price|cost)s?\b)
\b{_WH} (?:to|{_AUX}|much|many|long|come)\b|\b(?:can|could|do|should|may|will) i\b|\bis there\b
\b(?:any|some)(?:one|body|1) (?:knows?|here|else|got|have|has|tried|using)\b|\bany (?:ideas?|way|updates?|news)\b
怎么|怎样|咋|如何|为何|什么|啥|哪|多少|多久|多长|多大|几[点天个号时次年元]|谁|吗|是否|能否|可否
(?<![那这多要])么(?:\W|$)|[了有]没有?\W*$|有没有|还是\w+呢|(?P<verb>\w\w?)不(?P=verb)
"""

_WISHES = rf"""
\b(?:please|pls|plz|kindly|help|wonder(?:ing)?|(?:tell|show|give|send|suggest) me|let me know|explain)\b
\bi(?: would|'d) like\b|\b(?:i|we)(?: \w+)? (?:need|want|wanted|wanna|have to)\b|\b(?:trying to|looking (?:for|to))\b
(?:{_START}|\band )(?:need|want)\b|{_START}(?:cancel|change|reset|delete|refund|renew|track|unblock|unlock) \w
请问|请教|求助|求教|求解|求个|帮[我忙帮]|麻烦|告诉我|给我|咨询|想问|问一?下|查一?下|查询|想知道|我(?:想|要|需要)|^请
"""

_PROBLEMS = r"""
\b(?:can'?t|can ?not|unable|won'?t|(?:could|does|is|has|have|did|was|are)(?:n'?t| not))\b
\b(?:not|never|no longer|stopped|don'?t) (?:\w+ )?(?:\w+ing|\w+ed|able|work|load|open|show|see|get|got|find|want)s?\b
\b(?:don'?t|do not) (?:know|remember|recogni[sz]e|understand|have)\b|\b(?:it'?s|i'?m|am) not\b|\bno idea\b
\bstill (?:waiting|no|not)\b|\bno (?:sound|audio|signal|internet|access|response|reply|connection)\b
\b(?:errors?|fail(?:s|ed|ing|ure)?|crash\w*|broken?|stuck|freez\w+|frozen|problems?|issues?|trouble|bug|keeps \w+ing)\b
\b(?:wrong|incorrect|invalid|unauthori[sz]ed|forg[eo]t(?:ten)?|lost|stolen|hacked|missing|disappeared|timed? ?out)\b
\b(?:declined|denied|rejected|blocked|banned|suspended|locked|expired|pending|charged|(?:is|are) down)\b
不[了上开进到出动起能]|不(?:成功|显示|见了|工作|生效|好使|对|知道)|无法|没法|没办法|连接?不|一直[转卡]|[很太好]卡|[很太]慢
(?:没有?|未)(?:收到|到账|反应|响应|声音|显示|发货|生效|到货)|还没到|有问题|出问题|多扣|重复扣|扣了两
失败|错误|报错|出错|异常|闪退|崩溃|卡住|卡在|死机|黑屏|白屏|掉线|超时|过期|失效|忘记|忘了|丢了|丢失|被[封盗锁扣冻]|坏了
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
def _pattern(*tables: str) -> re.Pattern[str]:
    return re.compile("|".join(line for table in tables for line in table.strip().splitlines()))


def _essence(text: str) -> str:
    """The text without its pleasantries; empty if nothing else is there."""
    rest = _pattern(_PLEASANTRIES).sub("", normalise(text[:_READ])).strip()
    return rest if any(map(str.isalnum, _pattern(_FILLER).sub("", rest))) else ""


def is_request(text: str) -> bool:
    """Questions, with or without a question mark, and reports of a problem. Not statements, thanks or greetings."""
    rest = _essence(text)
    if any(mark in rest for mark in "?¿؟❓❔"):
        return True
    return _pattern(_QUESTIONS, _WISHES, _PROBLEMS).search(_pattern(_REMARKS).sub("", rest)) is not None


def is_small_talk(text: str) -> bool:
    """Nothing but greetings, thanks, assent, laughter or emoji. A bare keyword such as "refund" is not small talk."""
    return not _essence(text)


def is_thanks(text: str) -> bool:
    """Thanks, or word that the advice worked, with no further complaint."""
    return _pattern(_THANKS).search(normalise(text[:_READ])) is not None and not is_request(text)
