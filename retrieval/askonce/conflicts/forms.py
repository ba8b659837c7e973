"""Word forms. A stemmer joins too much for this job: "positive" with "position", "active" with "activity"."""

from functools import lru_cache

from askonce.text.tokeniser import WORDS_KEPT

_IRREGULAR_PAST = {
    "began": "begin", "begun": "begin", "bought": "buy", "bound": "bind", "brought": "bring", "built": "build",
    "fell": "fall", "fallen": "fall", "forbidden": "forbid", "froze": "freeze", "frozen": "freeze", "gave": "give",
    "given": "give", "gone": "go", "went": "go", "got": "get", "grew": "grow", "grown": "grow", "hid": "hide",
    "hidden": "hide", "hung": "hang", "kept": "keep", "lent": "lend", "paid": "pay", "repaid": "repay",
    "risen": "rise", "sent": "send", "shown": "show", "shrank": "shrink", "shrunk": "shrink", "sold": "sell",
    "spent": "spend", "taken": "take", "took": "take", "thrown": "throw", "unbound": "unbind", "undone": "undo",
    "unfrozen": "unfreeze", "withdrawn": "withdraw", "withdrew": "withdraw", "woke": "wake", "won": "win",
    "written": "write", "wrote": "write", "made": "make",
}  # fmt: skip
_ENDINGS = {
    "ies": ("y",),
    "ied": ("y",),
    "es": ("e", ""),
    "s": ("",),
    "ed": ("e", ""),
    "ing": ("e", ""),
    "ation": ("ate", "e", ""),
    "ion": ("e", ""),
    "ment": ("",),
    "al": ("e",),
}
_SHORTEST_BASE = 3  # letters; a shorter one is an accident, as "on" is in "ones"
_UNINFLECTED = frozenset([
    "news", "need", "embed", "shred", "speed", "feed", "proceed", "succeed", "exceed", "mission", "station",
])  # fmt: skip


@lru_cache(maxsize=WORDS_KEPT)
def base_forms(word: str) -> tuple[str, ...]:
    """The word, then each dictionary form that it may have. Most are no words, and match nothing."""
    if word in _IRREGULAR_PAST:
        return word, _IRREGULAR_PAST[word]
    forms = [word]
    if word.isascii() and word not in _UNINFLECTED:
        singular = word[:-1] if word.endswith(("ions", "ments", "als", "ings")) else word
        for ending, replacements in _ENDINGS.items():
            if singular.endswith(ending):
                root = singular.removesuffix(ending)
                forms += [singular, *(root + replacement for replacement in replacements)]
                if ending in ("ed", "ing") and root[-2:-1] == root[-1:]:
                    forms.append(root[:-1])
    return tuple(dict.fromkeys(form for form in forms if form in (word, "go") or len(form) >= _SHORTEST_BASE))


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and len(word) > 4 and word not in _UNINFLECTED)


def is_thwarted(word: str) -> bool:
    """A Chinese verb that cannot reach its result: 打不开, 收不到."""
    return len(word) == 3 and word[1] == "不" and word[2] in "开上下到掉了出起进见动住回"
