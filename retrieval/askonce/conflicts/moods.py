"""What a text says about each of its words: that it is wanted, refused, so, or not so."""

import re
from bisect import bisect_right
from enum import Enum
from functools import cache
from typing import NamedTuple

from askonce.conflicts.forms import is_past, is_thwarted
from askonce.text.tokeniser import Analysis


class Mood(Enum):
    """Whether the writer wants the thing, and whether it is so: 1 for yes, -1 for no, 0 for unsaid."""

    WANTED = (1, 0)  # how do I enable it
    REFUSED = (-1, 0)  # I don't want it enabled
    UNABLE = (1, -1)  # I can't enable it
    STATED = (0, 1)  # it was enabled
    DENIED = (0, -1)  # it was not enabled
    EXCESSIVE = (-1, 1)  # it is too loud

    def __init__(self, wish: int, fact: int) -> None:
        self.wish, self.fact = wish, fact

    def accord(self, other: "Mood") -> int:
        """1 if both say the same of their words, -1 if they say the reverse.

        A wish says nothing against a fact, which gives 0: "my card is locked" wants "how do I unlock my card".
        """
        return self.wish * other.wish or self.fact * other.fact


_NOT = r"(?:\s+not|n'?t)"
_DO_NOT = rf"(?:do|does|did|would){_NOT}"
_WANT = r"(?:want|wanna|need|wish|like|care for)"
_ADVERB = r"(?:(?:really|actually|even|ever|longer)\s+)?"
_ENGLISH_CUES = {
    "pause": r"but|because|since|although|though|however|and(?=\s+(?:i|it|now|then|my|the|how|want|need)\b)|or not",
    "asks": rf"why\s+not|whether|if\s+you\s+do{_NOT}\s+mind|not\s+sure|do{_NOT}\s+(?:know|understand|remember)"
    r"|how(?!\s+come)(?:\s+(?:do|can|could|would|should|to)\b)?(?!\s+(?:\w+\s+){0,2}not\b)",
    "refuses": rf"(?:{_DO_NOT}|no\s+longer|never|not)\s+{_ADVERB}{_WANT}s?"
    rf"|no\s+more|no\s+need|(?:should|to)\s+no\s+longer|(?<!\bi\s)should{_NOT}|(?:rather|prefer)\s+not"
    rf"|not\s+to|to\s+not|not\s+(?:interested|needed|necessary|wanted)"
    rf"|(?:won'?t|will{_NOT})\s+(?:need|be\s+needing)"
    r"|fed\s+up\s+(?:with|of)|had\s+enough\s+of|no\s+use\s+for|(?:do|go|live)\s+without|instead\s+of|rather\s+than"
    rf"|(?:sick|tired)\s+of|keep(?=(?:\s+\w+){{1,3}}\s+from\s+\w+ing)|how\s+(?!come)(?:\w+\s+){{0,2}}not"
    rf"|(?:^|(?<=[,.;!?]\s)|(?<=please\s))(?:do{_NOT}|never)(?!\s+(?:you|have|see|get|got|receive|think|recogni|i\b))",
    "unable": rf"can\s?not|can'?t|won'?t|(?:could|will|would|does){_NOT}|unable|not\s+(?:been\s+|be\s+)?able"
    r"|not\s+(?:let|allow)(?:s|ing)?|(?:fail(?:s|ed|ing)?|refus(?:es|ed|ing))\s+to|(?:trouble|problems?|issues?)(?=\s+\w+ing)",
    "denies": rf"(?:do|did|is|are|was|were|has|have|had|ai){_NOT}|not|never|no|nobody|nothing|without|yet\s+to",
    "excess": r"too(?=\s+\w)|overly",
    "purpose": r"so\s+that|so(?=\s+(?:they|people|others|no|nobody)\b)|make\s+sure|ensure|make\s+it|as(?=\s+not)"
    r"|make(?=(?:\s+\w+){1,3}\s+not\b)",
    "wants": rf"{_WANT}|can|could|should|please|to|let|possible|will|would",
    "states": r"if|when(?=\s+(?:i|you|we|it|my)\b)|after|once|already|why|keeps(?=\s+\w+ing)",
    "is": r"is|are|was|were|am|i'm|it's|been|got|seems?",
}
_CHINESE_CUES = {
    "pause": r"[,.;!?。]|但是|可是|不过|因为|然后|了(?!解)|我(?=[想要])",
    "none": r"不好意思|不错|不同|不少|不管|不断|不仅|差不多|没关系|别人|别的|别名|未来|未成年|太阳|太太|能量|能力|要求",
    "asks": r"(?P<twice>\w)[不没](?P=twice)|不知道|不清楚|不懂|(?:不需要|不用|无需)(?=[^,.;!?。]{0,12}吗)"
    r"|(?:怎么|怎样|如何|咋)(?![办回样了不没就]|才?能不|才?可以不|还)|怎么样(?=\w)",
    "refuses": r"不(?:太|再|是很)?(?:想要?|要|需要|用(?!了?的)|希望|愿意?|打算|喜欢|让|必|准备)|不再|别|无需|请勿"
    r"|(?:怎样|如何|怎么才?能|怎么才?可以|可以|能)不(?![了到上])",
    "unable": r"不能|无法|没法|没办法|不可以|不会|不够",
    "denies": r"没有?|未|不",
    "excess": r"太|过于|这么|那么|有点儿?",
    "purpose": r"让|使(?!用)|设置?成|设置?为",
    "wants": r"想|要|请|帮|可以|能|把|哪里?",
    "states": r"已经?|被|为什么|为啥|怎么就|怎么还?(?=[不没])|如果|突然|总是|老是|一直|不小心|误",
}
# Chinese also marks these after the word.
_CHINESE_AFTER = (
    (r"[^,.;!?。]{0,4}?(?:不了|不上|不掉|不开|不出|不进|不到|不起|不成功|失败)", Mood.UNABLE),
    (r"[^,.;!?。]{0,4}?(?:不想要|不要|不需要|不想用|不用)了", Mood.REFUSED),
    (
        r"(?:[^,.;!?。]{0,4}?(?:了?怎么办|之后|以后|了?后(?![台面果])|了,?(?:怎么|如何|还能|想))|过|着|的|了(?![吧它]))",
        Mood.STATED,
    ),
)
_BEFORE_A_FACT = re.compile(r"\b(?:an?|the|my|(?:i|we|you|they)(?:'ve| have| had| just| accidentally)?) $")
_REQUESTS = frozenset(["asks", "wants", "purpose"])
_SCOPE = 45  # characters that a cue reaches in English, about eight words


class _Cue(NamedTuple):
    start: int
    end: int
    role: str


@cache
def _cue_pattern() -> re.Pattern[str]:
    english = "|".join(f"(?P<{role}>{cue})" for role, cue in _ENGLISH_CUES.items())
    chinese = "|".join(f"(?P<{role}_>{cue})" for role, cue in _CHINESE_CUES.items())
    return re.compile(rf"(?<![a-z'])(?=[a-z])(?:{english})(?![a-z'])|(?![a-z ])(?:{chinese})")


@cache
def _after_patterns() -> list[tuple[re.Pattern[str], Mood]]:
    return [(re.compile(pattern), mood) for pattern, mood in _CHINESE_AFTER]


class Moods:
    """The cues of one normalised text."""

    def __init__(self, analysis: Analysis) -> None:
        self._text = text = analysis.text
        # 请 in 申请 and 别 in 识别 are no cues, but a negation is one wherever it stands.
        inside = {
            at for token in analysis.tokens if not token.word.isascii() for at in range(token.start + 1, token.end)
        }
        self._cues = [
            _Cue(*cue.span(), str(cue.lastgroup).rstrip("_"))
            for cue in _cue_pattern().finditer(text)
            if cue.lastgroup != "none_" and (cue.start() not in inside or cue[0][0] in "不没")
        ]
        self._ends = [cue.end for cue in self._cues]

    def is_cue(self, start: int, end: int) -> bool:
        after = bisect_right(self._ends, start)
        return after < len(self._cues) and self._cues[after].start <= start and end <= self._cues[after].end

    def clause(self, start: int) -> int:
        """The same number for words of the same clause."""
        return sum(cue.role == "pause" for cue in self._cues[: bisect_right(self._ends, start)])

    def follows_request(self, start: int) -> bool:
        """Whether this is the verb of "how do I …" or "我想…"."""
        before = bisect_right(self._ends, start)
        if not before or self._cues[before - 1].role not in ("asks", "wants") or self._text[start - 1] == "把":
            return False
        return self._text[self._cues[before - 1].end : start].strip() in ("", "i", "we", "you", "我", "才")

    def refusal(self, start: int) -> str:
        """The words that refuse or deny the word at `start`, with what stands between."""
        cue = next((cue for cue in self._governing(start) if cue.role in ("refuses", "denies", "excess")), None)
        return self._text[cue.start : start] if cue else ""

    def mood(self, start: int, end: int) -> Mood:
        word = self._text[start:end]
        cues = self._governing(start)
        roles = [cue.role for cue in cues]
        if roles[:1] == ["excess"] and start - cues[0].end < 2:
            return Mood.REFUSED if "refuses" in roles else Mood.EXCESSIVE
        for place, role in enumerate(roles):
            if role == "refuses":
                return Mood.UNABLE if "unable" in roles[:place] else Mood.REFUSED
            if role in ("unable", "denies"):
                if "purpose" in roles[place:] and "states" not in roles:
                    return Mood.REFUSED
                lacking = role == "unable" or self._text.startswith(" enough", end)
                return Mood.UNABLE if lacking else Mood.DENIED
            if role == "asks":
                break
        if not word.isascii():
            return self._chinese_mood(word, end, roles)
        past = is_past(word.split()[0])
        if roles[:1] == ["states"] or (past and _BEFORE_A_FACT.search(self._text, max(start - 20, 0), start)):
            return Mood.STATED
        describes = past or (roles[:1] == ["is"] and not word.endswith("ing"))
        return Mood.STATED if describes and _REQUESTS.isdisjoint(roles) else Mood.WANTED

    def _chinese_mood(self, word: str, end: int, roles: list[str]) -> Mood:
        marked = next((mood for pattern, mood in _after_patterns() if pattern.match(self._text, end)), None)
        if marked is Mood.UNABLE or is_thwarted(word):
            return Mood.REFUSED if {"purpose", "asks"} <= {*roles} else Mood.UNABLE  # 怎么让别人看不到
        if marked is Mood.REFUSED:
            return marked
        if roles[:1] in (["asks"], ["wants"]):
            return Mood.WANTED
        return Mood.STATED if marked or roles[:1] == ["states"] else Mood.WANTED

    def _governing(self, start: int) -> list[_Cue]:
        """The cues before a word in its clause, nearest first."""
        found = []
        for cue in reversed(self._cues[: bisect_right(self._ends, start)]):
            if cue.role == "pause" or start - cue.end > _SCOPE:
                break
            found.append(cue)
        return found
