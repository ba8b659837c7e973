"""Makes the different ways of typing the same text equal."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import regex

# The path of a message uses `re`, or passes concurrent=False. By default `regex` gives up the interpreter lock at
# each call, and then queues to get it back.
HAN_RANGES = "\u2e80-\u2fdf\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufad9\U00020000-\U000323af"
HAN = re.compile(f"[{HAN_RANGES}]+")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cs}\x00]")
_APOSTROPHES = str.maketrans("‘’ʼ`´", "'''''")


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def normalise(text: str) -> str:
    """One Unicode form, one width, one case, Simplified characters and single spaces."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text, concurrent=False).translate(_APOSTROPHES)).casefold()
    if not text.isascii() and HAN.search(text):
        text = _to_simplified()(text)
    return " ".join(text.split())
