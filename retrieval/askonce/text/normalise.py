"""Makes the different ways of typing the same text equal."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex

HAN = regex.compile(r"\p{Han}+")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cs}\x00]")
_APOSTROPHES = str.maketrans("‘’ʼ`´", "'''''")


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def normalise(text: str) -> str:
    """One Unicode form, one width, one case, Simplified characters and single spaces."""
    # By default `regex` gives up the interpreter lock, and the bot's event loop then queues to get it back.
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text, concurrent=False).translate(_APOSTROPHES)).casefold()
    if not text.isascii() and HAN.search(text, concurrent=False):
        text = _to_simplified()(text)
    return " ".join(text.split())
