"""Opposites that show in a word's shape: unpin and pin, upstream and downstream, 上架 and 下架."""

from collections.abc import Iterator
from functools import cache, lru_cache

from askonce.conflicts.lexicon import Kind, Sense
from askonce.text.tokeniser import WORDS_KEPT, is_han, stem

_REVERSING = ("un", "de", "dis", "non", "anti", "in", "im", "ir", "il")
# These four mostly mean "into", and reverse only adjectives.
_ADJECTIVE_ONLY = ("in", "im", "ir", "il")
_ADJECTIVE_ENDINGS = ("ble", "ent", "ant", "al", "ive", "ate", "ect", "ar", "id", "ite", "ure", "ly", "ete")
_OPPOSED_PREFIXES = (
    ("up", "down"), ("in", "out"), ("on", "off"), ("over", "under"), ("pre", "post"), ("in", "ex"), ("im", "ex"),
    ("in", "de"), ("en", "de"), ("en", "dis"), ("hyper", "hypo"), ("max", "min"), ("micro", "macro"),
)  # fmt: skip
_SHORTEST_ROOT = 3

_REVERSING_HAN = "解退撤反非免无拆停禁销脱"
# Verbs of one character, before the same object: 立案 and 撤案, 服药 and 停药.
_DOING_HAN, _UNDOING_HAN = "开入进加建组立挂绑授用服供签订报参投接续装", "退撤停解销拒脱卸断弃"
_OPPOSED_HAN = """
上下 开关 开闭 开停 入出 进出 进退 入退 入离 增减 加减 升降 涨跌 涨降 买卖 购售 高低 大小 多少 长短
快慢 前后 内外 左右 早晚 冷热 收发 收付 存取 借还 新旧 正负 正反 强弱 深浅 明暗 亮暗 有无 男女 首尾
胜负 输赢 装卸 接送 顺逆 公私 加解 主被 入走 来去 上销 开销 建删 增删 加删 起止 明密
"""


def particle_sense(verb: str, particle: str) -> Sense | None:
    """Sets "badge in" against "badge out", whatever the verb. The other particles are in the lists."""
    side = {"in": 1, "out": -1}.get(particle)
    return Sense(Kind.CHOICE, f"{stem(verb)} in", side) if side else None


@lru_cache(maxsize=WORDS_KEPT)
def shape_senses(word: str) -> tuple[Sense, ...]:
    """Each scale is named by the rest of the word, so a chance prefix finds nothing to oppose."""
    return tuple(_han_senses(word) if is_han(word) else _english_senses(word))


def _english_senses(word: str) -> Iterator[Sense]:
    for prefix in _REVERSING:
        if (root := _root(word, prefix)) and (prefix not in _ADJECTIVE_ONLY or word.endswith(_ADJECTIVE_ENDINGS)):
            yield Sense(Kind.WORD, root, -1)
    for pair in _OPPOSED_PREFIXES:
        for prefix, side in zip(pair, (1, -1), strict=True):
            if root := _root(word, prefix):
                yield Sense(Kind.CHOICE, f"{pair} {root}", side)
    if word.endswith("less") and len(root := word.removesuffix("less")) >= _SHORTEST_ROOT:
        yield Sense(Kind.CHOICE, f"{root}ful", -1)
    elif word.endswith("ful"):
        yield Sense(Kind.CHOICE, word, 1)


def _root(word: str, prefix: str) -> str | None:
    root = word.removeprefix(prefix).lstrip("-") if word.startswith(prefix) else ""
    return stem(root) if len(root) >= _SHORTEST_ROOT else None


def _han_senses(word: str) -> Iterator[Sense]:
    if len(word) > 2:  # mostly a verb and its object: 开发票, 退押金
        yield Sense(Kind.WORD, word[1:], -1 if word[0] in _REVERSING_HAN else 1)
    elif word[0] in _UNDOING_HAN + _DOING_HAN and len(word) == 2:
        yield Sense(Kind.CHOICE, f"[do]{word[1]}", 1 if word[0] in _DOING_HAN else -1)
    if len(word) > 1:
        for place, character in enumerate(word):
            for pair in _pairs_with().get(character, ()):
                scale = f"{word[:place]}[{pair}]{word[place + 1 :]}"
                yield Sense(Kind.CHOICE, scale, 1 if character == pair[0] else -1)


@cache
def _pairs_with() -> dict[str, list[str]]:
    pairs = _OPPOSED_HAN.split()
    return {character: [pair for pair in pairs if character in pair] for character in "".join(pairs)}
