"""Which blocks could be a question or a heading, and how much each reads like a question."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from askonce.entry import MAX_QUESTION
from askonce.files.documents.blocks import HEADINGS, Block, Box, Page
from askonce.files.documents.stock_titles import JUST_FAQ, MENTIONS_FAQ, PART, PLATFORM, name_of
from askonce.files.labels import ANSWER_LABEL, NUMBER, PROBLEM_LABEL, QUESTION_LABEL, without_label

Kind = Literal["heading", "labelled", "fold", "term", "bold", "cell", "item", "plain"]

# How much a title reads like a question.
ASKS, COMPLAINS, TELLS, NAMES = 1.0, 0.6, 0.3, 0.0

_LONGEST_LINE = 300  # characters of a title that only its wording or its weight sets apart
_MARK = re.compile(r"？|\?(?![\w.=])")
_ENDS_ASKING = re.compile(r"(?:[?？][\W_]{0,4}|[?？] ?[(（][^()（）]{1,60}[)）]|吗|嗎|怎么办|怎麼辦)$")
_INTERROGATIVE = re.compile(
    r"^\W*(?:when )?(?:how|why|what|where|which|who|can|could|do(?! not)|does|did|is|are|should|will|would)\b"
    r"\S* \S+ \S|^when to\b|, how\b"
    r"|如何|怎[么麼样樣]|[为為][何啥]|什[么麼]|是否|能否|可否|能不能|有没有|哪[里裡些个個儿]|在哪|多[久少]|[吗嗎呢]$",
    re.IGNORECASE,
)
_COMPLAINT = re.compile(
    r"^\W*(?:i|my)\b|n['’]t\b|\b(?:not|no|cannot|unable|fail(?:s|ed)|crashes|hangs|stuck|missing|denied|slow|broken)\b"
    r"|error\b.|. error$|^我"
    r"|[无無][法效响]|失[败敗效]|[报出]错|[错錯][误誤]."
    r"|不[了到上开能显生动工支]|打不|没有|闪退|崩溃|异常|卡[住顿死]",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\u3400-\u9fff]+")
_SIGNS = "+−-–▼▶▸►▾›»•·¶§🔗 "  # an accordion's arrow, a typed bullet


@dataclass(slots=True, eq=False)
class Title:
    block: Block
    kind: Kind
    text: str  # without its label and number
    weight: float
    style: tuple[object, ...]  # equal for titles that look alike
    number: int = 0
    is_part: bool = False  # "Step 2", "Solution": it heads a part of an answer
    is_repeated: bool = False
    answer: range | None = None  # the blocks of its answer, where a table fixes them
    category: str = ""  # from a table's column

    @property
    def index(self) -> int:
        return self.block.index

    @property
    def asks(self) -> bool:
        return self.weight == ASKS

    @property
    def level(self) -> int:
        """Whatever is not a heading ranks below them all."""
        return int(str(self.block.box.element.tag)[1]) if self.kind == "heading" else 9

    def make_part(self) -> None:
        self.kind, self.weight, self.is_part = "plain", NAMES, True

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return pattern.fullmatch(name_of(self.text)) is not None

    @property
    def is_generic(self) -> bool:
        """Whether it tells too little to stand without the title above it."""
        return self.is_part or self.is_repeated or self.is_named(PLATFORM)

    @property
    def names_faq(self) -> bool:
        return not self.asks and self.is_named(MENTIONS_FAQ)

    @property
    def is_just_faq(self) -> bool:
        return self.names_faq and self.is_named(JUST_FAQ)

    @property
    def has_mark(self) -> bool:
        return _MARK.search(self.text) is not None


def comparable(text: str) -> str:
    return "".join(_WORD.findall(bare(text).casefold()))


def bare(text: str) -> str:
    """Without label, number and ornaments."""
    text = without_label(text.lstrip("▼▶▸►▾›»•· "))
    if number := NUMBER.match(text):
        text = without_label(text[number.end() :])
    return text.rstrip(_SIGNS) if _MARK.search(text) and _ENDS_ASKING.search(text) else text.rstrip("▼▶▸►▾›»¶🔗 ")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def weight_of(text: str) -> float:
    if _MARK.search(text) or _INTERROGATIVE.search(text):
        return ASKS
    if _COMPLAINT.search(text):
        return COMPLAINS
    return TELLS if count_words(text) >= 4 else NAMES


def scope_of(block: Block) -> Box:
    """The smallest element that holds the block and more after it. A paragraph does not count."""
    box = block.box
    while box.parent and (box.end <= block.index + 1 or box.element.tag == "p"):
        box = box.parent
    return box


def item_of(block: Block) -> Box | None:
    """The list item that the block starts."""
    box: Box | None = block.box
    while box and box.first == block.index and box.element.tag != "li":
        box = box.parent
    return box if box and box.first == block.index else None


def setting_of(block: Block) -> Literal["quotation", "italics", ""]:
    """What sets the block off from the text around it, short of being bold."""
    box = block.box.parent if block.box.element.tag == "p" else block.box
    if box is not None and box.element.tag == "blockquote" and box.end == box.first + 1:
        return "quotation"
    return "italics" if block.is_italic else ""


def find_titles(page: Page, declared: set[str]) -> list[Title]:
    """`declared` holds the questions that the page names in its metadata, as `comparable` gives them."""
    titles, folded_until = [], 0
    numbers = _item_numbers(page)
    for block in page.blocks:
        title = _title(block, page, declared, numbers)
        if not title:
            continue
        if title.kind == "fold" and title.weight > NAMES and (scope := scope_of(block)).first == block.index:
            folded_until = max(folded_until, scope.end)
        elif title.kind == "heading" and not title.asks and block.index < folded_until:
            continue  # It is a heading within a fold's answer.
        titles.append(title)
    counts = Counter((title.kind, title.text) for title in titles)
    for title in titles:
        title.is_repeated = counts[title.kind, title.text] > 1
    _demote_descriptions(page, titles)
    return titles


def _demote_descriptions(page: Page, titles: list[Title]) -> None:
    """A "Problem:" only describes the title above it, unless such lines are bold, numbered or several under one."""
    has_other_questions = sum(title.has_mark and title.kind != "labelled" for title in titles) > 1
    doubtful: list[Title] = []
    are_questions = is_in_answer = False
    first_label = ""  # under the current title
    for title in titles:
        if title.kind in ("heading", "fold", "bold") and not title.is_part:
            first_label, is_in_answer = "", title.has_mark and has_other_questions
        label = PROBLEM_LABEL.match(title.block.text) if title.kind == "labelled" else None
        if not label or title.block.box.element.tag == "summary" or _is_answered(page, title.block):
            continue
        word = label["word"].casefold()
        if is_in_answer or first_label not in ("", word):  # such as "Symptom:" after "Problem:"
            title.make_part()
        else:
            are_questions |= bool(first_label or label["number"] or (title.block.is_bold and title.text))
            first_label = word
            doubtful.append(title)
    if not are_questions:
        for title in doubtful:
            title.make_part()


def _is_answered(page: Page, block: Block) -> bool:
    return block.index + 1 < len(page.blocks) and ANSWER_LABEL.match(page.blocks[block.index + 1].text) is not None


def find_pointers(page: Page, titles: list[Title]) -> set[int]:
    """The blocks of tables of contents: two or more in a row that are links, or that a later title repeats."""
    last = {comparable(title.text): title.index for title in titles if title.weight > NAMES or title.kind == "heading"}
    marked = {title.index for title in titles if title.kind in ("heading", "fold")}

    def points(block: Block) -> bool:
        if block.index in marked or not 0 < len(block.text) <= _LONGEST_LINE:
            return False
        return block.is_link or last.get(comparable(block.text), 0) > block.index

    runs = (list(run) for is_pointer, run in groupby(page.blocks, points) if is_pointer)
    return {block.index for run in runs if len(run) > 1 for block in run}


def _title(block: Block, page: Page, declared: set[str], numbers: dict[Box, int]) -> Title | None:
    element = block.box.element
    if not block.text or element.tag == "pre" or ANSWER_LABEL.match(block.text):
        return None
    if len(block.text) > MAX_QUESTION and element.tag not in HEADINGS and not QUESTION_LABEL.match(block.text):
        return None
    text, item, typed_number = bare(block.text), item_of(block), NUMBER.match(block.text)
    is_labelled = bool(QUESTION_LABEL.match(block.text) or (declared and comparable(text) in declared))
    is_answered = _is_answered(page, block) and not text.endswith(tuple(":："))
    kind = _kind(block, is_labelled, item is not None)
    if not text and kind != "labelled":
        return None
    if kind in ("item", "plain"):
        is_set_off = bool(item or typed_number or setting_of(block))
        if len(text) > _LONGEST_LINE or not (is_set_off or is_answered or _ENDS_ASKING.search(text)):
            return None
        weight = weight_of(text)
        if weight == ASKS and not _MARK.search(text) and text.endswith(tuple(".。:：;；")):
            weight = TELLS  # "When it has started, log in."
    else:
        weight = weight_of(text)
    is_part = PART.fullmatch(name_of(text)) is not None and not is_labelled
    weight = NAMES if is_part else ASKS if is_labelled or is_answered else weight
    if typed_number:
        number = int(typed_number["plain"] or typed_number["bracketed"] or 0)
        shape = re.sub(r"\d+|([一二三四五六七八九十]+)", lambda part: "一" if part[1] else "1", typed_number[0].strip())
    else:
        number = numbers.get(item, 0) if item else 0
        shape = "1." if number else "•" if item else ""
    style = (element.tag,) if kind == "heading" else (kind, block.box.depth, shape, block.runs_on)
    return Title(block, kind, text, weight, style, number, is_part)


def _kind(block: Block, is_labelled: bool, starts_item: bool) -> Kind:
    tag = block.box.element.tag
    if tag in HEADINGS:
        return "heading"
    if is_labelled:
        return "labelled"
    if tag in ("summary", "dt"):
        return "fold" if tag == "summary" else "term"
    return "bold" if block.is_bold else "item" if starts_item else "plain"


def _item_numbers(page: Page) -> dict[Box, int]:
    numbers: dict[Box, int] = {}
    for element in page.boxes:
        if element.tag == "ol":
            start = element.get("start", "")
            items = [page.boxes[item] for item in element.iterchildren("li") if item in page.boxes]
            numbers |= {item: at for at, item in enumerate(items, int(start[:9]) if start.isdecimal() else 1)}
    return numbers
