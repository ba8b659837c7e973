"""The language in a column's name, as in `answer (zh)`, `answer_en`, `English answer` or 英文答案."""

import re
import unicodedata

# Indonesian and Norwegian are known only by name: `answer_id` and `answer_no` mean something else.
_LANGUAGES = {
    "zh": "zh cn chinese 中文 汉语 漢語 简体 简体中文 繁体 繁體 繁体中文 繁體中文",
    "en": "en eng english 英文 英语 英語",
    "ar": "ar arabic 阿拉伯语",
    "de": "de german deutsch 德文 德语",
    "es": "es spanish español 西班牙语 西班牙文",
    "fa": "fa persian farsi 波斯语",
    "fr": "fr french français 法文 法语",
    "hi": "hi hindi 印地语",
    "id": "indonesian 印尼语",
    "it": "it italian italiano 意大利语",
    "ja": "ja jp japanese 日文 日语 日本語",
    "ko": "ko kr korean 韩文 韩语 한국어",
    "nl": "nl dutch 荷兰语",
    "no": "norwegian 挪威语",
    "pl": "pl polish 波兰语",
    "pt": "pt portuguese português 葡萄牙语",
    "ru": "ru russian русский 俄文 俄语",
    "th": "th thai 泰文 泰语",
    "tr": "tr turkish türkçe 土耳其语",
    "uk": "ukrainian 乌克兰语",
    "vi": "vi vietnamese 越南语",
}
_CODES = {name: code for code, names in _LANGUAGES.items() for name in names.split()}
_NAME = "|".join(sorted(_CODES, key=len, reverse=True))
_LANGUAGE = re.compile(rf"(?<![a-z])(?:simplified |traditional )?({_NAME})(?:[-_](?:[a-z]{{2}}|han[st]))?(?![a-z])")
_BRACKETED = re.compile(r"\(([a-z]{2})\)$")
_TAG = re.compile(r"([a-z]{2})(?:[-_]\w{2,4})?")


def split_language(name: str) -> tuple[str, str]:
    """The name without its language, and that language's code, which is empty if there is none."""
    plain = unicodedata.normalize("NFKC", name[:200]).casefold().strip()
    if found := _LANGUAGE.search(plain) or _BRACKETED.search(plain):
        return plain[: found.start()] + plain[found.end() :], _CODES.get(found[1], found[1])
    return name, ""


def language_code(tag: str) -> str:
    """Of a tag such as `zh-CN`, or of a name. Empty for anything else."""
    plain = tag.strip().casefold()
    return found[1] if (found := _TAG.fullmatch(plain)) else _CODES.get(plain, "")
