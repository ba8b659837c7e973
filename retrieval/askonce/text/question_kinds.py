"""What sort of thing a question wants to be told. Two questions on one subject often differ only in this."""

import re
from functools import cache

KINDS = {
    "why": r"\bwhy\b|how come|\breasons?\b|\bcaus(?:es?|ing)\b|为什么|为啥|为何|原因|怎么回事|咋回事|怎么会",
    "when": r"\bwhen (?:do|does|will|can|is|are|should|did|was)\b|how (?:long|soon|fast|often)|what time"
    r"|多久|多长时间|什么时候|啥时候|何时|几点|几天",
    "where": r"\bwhere\b|哪里|哪儿|在哪|去哪|什么地方",
    "amount": r"how (?:much|many)|多少",
    "who": r"\bwho\b|谁",
    "how": r"how (?:do|can|to|should|does|would)\b|what (?:should|do|can) i do|\bway to\b|\bsteps\b"
    r"|怎么(?!回事|会|样)|怎样|如何|咋办|方法|步骤",
    "whether": r"(?:^|[.,!?] )(?:can|could|is|are|do|does|did|will|would|should|may)\b"
    r"|吗|是不是|能不能|会不会|是否|能否",
    "what": r"\b(?:what|which)\b|(?<!为)什么|哪些|哪个|哪种",
}


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in KINDS.values()]


def kinds_of(normalised: str) -> int:
    """A bit for each."""
    return sum([1 << bit for bit, pattern in enumerate(_patterns()) if pattern.search(normalised)])


def is_bare(words: str) -> bool:
    """A question word and nothing else, as in "where?". It leans on the message before it."""
    return any(pattern.fullmatch(words) for pattern in _patterns())
