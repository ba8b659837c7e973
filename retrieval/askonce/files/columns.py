"""What people call the parts of an entry, in a table's header or as keys."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from askonce.files.language_names import split_language
from askonce.files.problems import FileError
from askonce.files.report import Place

# For each part, the clear names and then those that count only where no clear one is present.
_NAMES = {
    "question": (
        "question questions query queries questiontext standardquestion mainquestion faqquestion userquestion "
        "问题 标准问 标准问题 标准问法 常见问题 用户问题 客户问题 提问 主问题 问题标题 问题名称 知识标题 "
        "問題 標準問 標準問題 常見問題 提問 frage pregunta pergunta domanda вопрос",
        "q post faq prompt title input instruction trigger keyword keywords issue problem "
        "问 問 标题 標題 问题描述 问题内容 问句 题目 关键词 关键字 關鍵字",
    ),
    "answer": (
        "answer answers answertext standardanswer faqanswer response responses reply replies "
        "答案 回答 回复 答复 解答 标准答案 标准回答 标准回复 答案内容 回复内容 默认答案 机器人回答 问题答案 "
        "回覆 答覆 標準答案 antwort respuesta resposta risposta réponse ответ",
        "a solution resolution output completion content sectioncontent text body "
        "答 内容 內容 分段内容 分段內容 解决方案 解决办法 解决方法 话术",
    ),
    "phrasings": (
        "phrasing phrasings similar similarquestion similarquestions alternative alternatives alternatequestions "
        "alternativequestion alternativequestions alternativephrasings otherphrasings paraphrase paraphrases "
        "variant variants variation variations aliases utterances patterns "
        "相似问 相似问题 相似问法 扩展问 扩展问题 扩展问法 其他问法 问法 同义问 相似問 相似問題 相似問法 擴展問",
        "",
    ),
    "category": ("", "category categories section group 分类 类别 类目 分组 所属分类 问题分类 问题类型 分類 類別"),
    "follow_ups": ("", "followups followupquestions followupprompts 后续问题 追问 後續問題 追問"),
    "follow_up_only": ("", "followuponly iscontextonly 仅用于追问 僅用於追問"),
    "files": ("", "files"),
    "page": ("", "page"),
    "id": ("id", "qnaid"),
    "fingerprint": ("fingerprint", ""),
    "enabled": ("enabled active 启用 是否启用 啟用 是否啟用", ""),
}
_ROLES = {name: (role, rank) for role, ranks in _NAMES.items() for rank in (0, 1) for name in ranks[rank].split()}
_DECORATION = re.compile(r"[(\[【].*[)\]】]|[\W_]|\d+$")
_NOTE = re.compile(r"[(\[【].*[)\]】]")
_TWO_LANGUAGES = re.compile(r"([^\x00-\x7f]+)([a-z]+)|([a-z]+)([^\x00-\x7f]+)")
# A name's last word says what it is: "Customer question", 建議回答.
_QUALIFIED = re.compile(r"(?:[a-z]+[ _-]){1,2}([a-z]+)|[\u3400-\u9fff]{1,4}?([\u3400-\u9fff]{2})")
_LONGEST_WITH_LANGUAGE = 60  # characters
_TITLES = ("title", "标题", "標題")
_OFF = {"false", "no", "n", "off", "0", "disabled", "否", "禁用", "停用"}
_ON = {"true", "yes", "y", "on", "1", "x", "✓", "是"}
_SINGLE = ("id", "fingerprint", "enabled", "category", "follow_ups", "follow_up_only", "files", "page")


@dataclass(frozen=True, slots=True)
class Columns:
    """Positions among the names."""

    questions: tuple[int, ...]
    phrasings: tuple[int, ...]
    answer: int
    id: int | None = None
    fingerprint: int | None = None
    enabled: int | None = None
    category: int | None = None
    follow_ups: int | None = None
    follow_up_only: int | None = None
    files: int | None = None
    page: int | None = None
    translations: tuple[tuple[str, int], ...] = ()  # each after its language
    other_answers: tuple[int, ...] = ()  # answer2, answer3
    title: int | None = None  # stands in where a row has no question


@dataclass(frozen=True, slots=True)
class Choice:
    """The names of the columns that the user has chosen. One that is empty is left to be recognised."""

    question: str = ""
    answer: str = ""

    def __bool__(self) -> bool:
        return bool(self.question or self.answer)


NO_CHOICE = Choice()


@lru_cache(maxsize=1024)
def role_of(name: str) -> tuple[str, int] | None:
    """The part that a name stands for, and 0 if it is a clear name."""
    plain = _DECORATION.sub("", unicodedata.normalize("NFKC", name[:200]).casefold().strip())
    if both := _TWO_LANGUAGES.fullmatch(plain):  # 问题 / Question, but not 问题ID
        first, second = (_ROLES.get(half) for half in both.groups() if half)
        return min(first, second) if first and second and first[0] == second[0] else None
    return _ROLES.get(plain)


def _last_word(name: str) -> str:
    plain = _NOTE.sub("", unicodedata.normalize("NFKC", name[:200]).casefold()).strip(" *:")
    qualified = _QUALIFIED.fullmatch(plain)
    word = qualified[1] or qualified[2] if qualified else plain
    return word if len(word) > 1 else ""


def is_known_name(name: str) -> bool:
    return role_of(name) is not None or _last_word(name) in _ROLES


def is_clear_name(name: str) -> bool:
    role = role_of(name)
    return role is not None and role[1] == 0


def find_columns(
    names: Iterable[str], place: Place, choice: Choice = NO_CHOICE, *, loosely: bool = False
) -> Columns | None:
    """None unless the names include a question and an answer. `loosely` is for a row that is likely to be a header."""
    names = list(names)
    found: dict[tuple[str, int], list[int]] = {}
    chosen = {role: _bare(name) for role, name in (("question", choice.question), ("answer", choice.answer)) if name}
    translations = []
    for position, name in enumerate(names):
        role, language = _role_and_language(name)
        if picked := [role for role in chosen if chosen[role] == _bare(name)]:
            found.setdefault((picked[0], 0), [position])
        elif role and language and role[0] == "answer":
            translations.append((language, position))
        elif role and role[0] not in chosen:
            found.setdefault(role, []).append(position)
        elif loosely and (role := _ROLES.get(_last_word(name))) and role[0] in {"question", "answer"} - chosen.keys():
            found.setdefault((role[0], 2 + role[1]), []).append(position)

    def best(role: str) -> list[int]:
        exact = [position for position in found.get((role, 0), []) if names[position] == role]
        ranked = (found[role, rank] for rank in range(4) if (role, rank) in found)
        return exact if exact and role == "answer" else next(ranked, [])

    if translations and "answer" not in chosen and ("answer", 0) not in found:
        first = translations[0][1]  # Where each answer names its language, the first is the entry's own.
        if not best("answer") or _role_and_language(names[first])[0] == ("answer", 0):
            found["answer", 0] = [translations.pop(0)[1]]
    if not best("question") or not best("answer"):
        return None
    answer, *others = best("answer")
    is_numbered = len({_bare(names[at]) for at in best("answer")}) > len(others) and (
        len({_bare(names[at]).rstrip("0123456789") for at in best("answer")}) == 1
    )
    if others and not is_numbered:
        rivals = ", ".join(names[position] for position in best("answer"))
        raise FileError("repeated_column", place, detail=rivals, columns=names)
    single = {role: next(iter(best(role)), None) for role in _SINGLE}
    title = next((at for at, name in enumerate(names) if at != answer and _last_word(name) in _TITLES), None)
    questions, phrasings = tuple(best("question")), tuple(best("phrasings"))
    return Columns(
        questions,
        phrasings,
        answer,
        **single,
        translations=tuple(translations),
        other_answers=tuple(others),
        title=title,
    )


def _role_and_language(name: str) -> tuple[tuple[str, int] | None, str]:
    if len(name) <= _LONGEST_WITH_LANGUAGE:
        rest, language = split_language(name)
        if language and (role := role_of(rest)) and role[0] in ("question", "phrasings", "answer"):
            return role, language
    return role_of(name), ""


def _bare(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_off(value: object) -> bool:
    return str(value).strip().casefold() in _OFF


def is_on(value: object) -> bool:
    return str(value).strip().casefold() in _ON
