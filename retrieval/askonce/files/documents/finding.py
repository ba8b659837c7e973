"""Finds a page's questions, the blocks that answer each, and what is left over."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from askonce.files.columns import Choice
from askonce.files.documents.blocks import Block, Box, Page
from askonce.files.documents.outline import Role, roles_of
from askonce.files.documents.question_tables import with_table_rows
from askonce.files.documents.stock_titles import CONTENTS, GROUP, TROUBLESHOOTING
from askonce.files.documents.titles import (
    COMPLAINS,
    NAMES,
    Title,
    bare,
    comparable,
    count_words,
    find_pointers,
    find_titles,
    scope_of,
)
from askonce.files.html_text import one_line
from askonce.files.labels import ANSWER_LABEL, LOOSE_ANSWER_LABEL, LOOSE_NUMBER

_CLOSED = ("details", "section", "article")  # What follows one of these is never part of it.
_LONG_GAP = 500  # characters left out in one place that are worth a note
_FOOTER = 300  # characters after a page's last rule that are not taken for part of the last answer
_RAW_HEADING = re.compile(r"(?:^| )#{2,6} [^#]{3,200}?[?？]")
_EMOJI = re.compile(r"(?:[\u2600-\u27bf\u2b50\U0001f300-\U0001faff][\ufe0f\u200d]*)+ *(?=\S)")
_CHAPTER = re.compile(r"[一二三四五六七八九十]{1,3}、")


@dataclass(slots=True)
class Found:
    title: Title
    wordings: list[str]
    category: str
    answer: range  # blocks
    after: Block  # the question's last block
    holds_questions: bool = False  # Something in the answer looks like another question.
    may_be_part: bool = False  # The heading that was taken for its category reads like a question too.


@dataclass(slots=True)
class Findings:
    found: list[Found] = field(default_factory=list)
    left_out: list[Block] = field(default_factory=list)  # the first block of each stretch that someone might miss
    name: str = ""  # the page's title
    is_doubtful: bool = False  # Little suggests that the page is an FAQ.


def find_questions(page: Page, declared: set[str], choice: Choice) -> Findings:
    titles, in_tables = with_table_rows(page, find_titles(page, declared), choice)
    pointers = find_pointers(page, titles) - in_tables
    titles = [title for title in titles if title.index not in pointers]
    roles = roles_of(page, titles, pointers)
    if declared:
        _keep_to_declared(roles, declared)
    _add_captions(page, titles, roles)
    marked = sorted(roles, key=lambda title: title.index)
    findings = Findings(_gather(page, marked, roles))
    findings.name = next((title.text for title in marked if roles[title] == "top" and not title.is_just_faq), "")
    _trim(page, findings.found)
    _strip_emoji(findings.found)
    _strip_numbers(findings.found)
    _flag_buried_questions(page, findings.found, [title for title in titles if title not in roles])
    findings.left_out = _left_out(page, findings.found, titles, roles, pointers | in_tables)
    asking = sum(each.title.weight >= COMPLAINS for each in findings.found)
    is_named = any(title.names_faq or title.is_named(TROUBLESHOOTING) for title in marked)
    findings.is_doubtful = 3 * asking < len(findings.found) and not is_named
    return findings


def _keep_to_declared(roles: dict[Title, Role], declared: set[str]) -> None:
    """A page that names its questions has no others, except those that look just like them."""
    named = {title for title in roles if comparable(title.text) in declared}
    looks = {_look(title) for title in named}
    for title, role in roles.items():
        if role == "question" and title not in named and _look(title) not in looks:
            roles[title] = "other"


def _look(title: Title) -> tuple[object, ...]:
    element = title.block.box.element
    return element.tag, element.get("class"), title.block.is_bold


def _add_captions(page: Page, titles: list[Title], roles: dict[Title, Role]) -> None:
    """A few words that are set off just above a question are its category, and not the end of the answer before."""
    at = {title.index: title for title in titles}
    for question in [title for title, role in roles.items() if role == "question"]:
        index = question.index - 1
        while (title := at.get(index)) and _is_caption(title, question, roles):
            before = at.get(index - 1)
            if before and roles.get(before) == "question":
                break  # It is the whole answer.
            roles[title] = "top" if index == 0 and (title.names_faq or question.index > 1) else "category"
            index -= 1


def _is_caption(title: Title, question: Title, roles: dict[Title, Role]) -> bool:
    if title.asks or title.is_part or title.block.runs_on or count_words(title.text) > 6:
        return False
    if title in roles and (roles[title] != "question" or title.weight >= COMPLAINS):
        return False
    if title.text.endswith(tuple(".!。！")) or title.kind == "cell":
        return False
    if title.kind in ("item", "plain"):
        return bool(_CHAPTER.match(title.block.text)) or (
            title.weight == NAMES
            and scope_of(title.block).first == title.index < question.index < scope_of(title.block).end
            and title.block.box.depth < question.block.box.depth
        )
    return question.kind != "heading" or title.kind in ("heading", "fold")


def _gather(page: Page, marked: list[Title], roles: dict[Title, Role]) -> list[Found]:
    """Each answer runs up to the next title that has a role."""
    found: list[Found] = []
    categories: list[tuple[float, Title]] = []
    shared: list[str] = []  # terms that stand above the next one, and share its definition
    for title, following in zip(marked, [*marked[1:], None][: len(marked)], strict=True):
        end = following.index if following else len(page.blocks)
        last = _last_of_question(page, title, end)
        is_bare = title.answer is None and last.index + 1 == end
        role = roles[title]
        if role == "question" and is_bare and following and following.level > title.level:
            role = "category"
        # A category may be written at the level of its questions.
        is_flat = role == "category" and following is not None and following.level == title.level
        rank = title.level - 0.5 if is_flat else title.level
        while categories and categories[-1][0] >= rank:
            categories.pop()
        if role == "category" and not title.is_just_faq and not title.is_named(CONTENTS):
            categories.append((rank, title))
        if role != "question":
            continue
        question = one_line("\n".join([title.text, *(b.text for b in page.blocks[title.index + 1 : last.index + 1])]))
        if is_bare and title.kind == "term" and following and following.kind == "term":
            shared.append(question)
            continue
        above = categories[-1][1] if categories else None
        category = title.category or (above.text.rstrip(":：") if above else "")
        answer = range(last.index + 1, end) if title.answer is None else title.answer
        found.append(Found(title, [*shared, question.rstrip(":：")], category, answer, last))
        if above and above.weight >= COMPLAINS and not above.is_named(GROUP):
            found[-1].may_be_part = len(found) == 1 or found[-2].category != category
        shared = []
    return found


def _last_of_question(page: Page, title: Title, end: int) -> Block:
    """A labelled question goes on, within its paragraph, up to the answer's label."""
    if title.kind == "labelled":
        for block in page.blocks[title.index + 1 : min(end, title.index + 8)]:
            is_new_paragraph = block.box is not title.block.box
            if ANSWER_LABEL.match(block.text) or (is_new_paragraph and LOOSE_ANSWER_LABEL.match(block.text)):
                return page.blocks[block.index - 1]
            if is_new_paragraph and (title.text or block.index > title.index + 1):
                break
        if not title.text and title.index + 1 < end:  # The label stands alone.
            return page.blocks[title.index + 1]
    return title.block


def _trim(page: Page, found: list[Found]) -> None:
    """Ends an answer with the element that holds it, so that the last does not take in the rest of the page."""
    prose = [each for each in found if each.title.answer is None and each.answer]
    scopes = [scope_of(each.after) for each in prose]
    # People often forget to indent the rest of a list item. That shows between two questions.
    spills = {
        each.title.style
        for (each, scope), (following, _) in pairwise(zip(prose, scopes, strict=True))
        if scope.end < each.answer.stop == following.title.index
        and following.title.style == each.title.style
        and scope.element.tag not in _CLOSED
    }
    for each, scope in zip(prose, scopes, strict=True):
        if each.title.style in spills:
            scope = _around_its_like(scope)
        each.answer = range(each.answer.start, max(each.answer.start, min(each.answer.stop, scope.end)))
    rules = [box.first for element, box in page.boxes.items() if element.tag == "hr"]
    if prose and rules and prose[-1].answer.start < rules[-1] < prose[-1].answer.stop:
        answer = prose[-1].answer
        if sum(len(block.text) for block in page.blocks[rules[-1] : answer.stop]) <= _FOOTER:
            prose[-1].answer = range(answer.start, rules[-1])


def _around_its_like(scope: Box) -> Box:
    """The element that holds a run of such scopes, and whatever stands between them."""
    if scope.element.tag in _CLOSED:
        return scope
    outer = scope.parent or scope
    while outer.parent and outer.element.tag in ("ul", "ol", "dl", "table", "tbody"):
        outer = outer.parent
    return outer


def _strip_emoji(found: list[Found]) -> None:
    """An emoji before most questions is an ornament, unless it is what tells them apart."""
    questions = [each.wordings[0] for each in found]
    plain = [text[emoji.end() :] if (emoji := _EMOJI.match(text)) else text for text in questions]
    if 2 * len(set(plain) - set(questions)) > len(found) > 1 and len(set(plain)) == len(set(questions)):
        for each, text in zip(found, plain, strict=True):
            each.wordings[0] = bare(text) or text


def _strip_numbers(found: list[Found]) -> None:
    numbers = [LOOSE_NUMBER.match(each.wordings[0]) for each in found]
    if len({number[0] for number in numbers if number}) > max(1, len(found) / 2):
        for each, number in zip(found, numbers, strict=True):
            each.wordings[0] = each.wordings[0][number.end() if number else 0 :]
            if chapter := LOOSE_NUMBER.match(each.category):
                each.category = each.category[chapter.end() :]


def _flag_buried_questions(page: Page, found: list[Found], unused: list[Title]) -> None:
    indexes = [title.index for title in unused]
    styles = {each.title.style for each in found}
    for each in found:
        answer = each.answer
        within = unused[bisect_left(indexes, answer.start) : bisect_left(indexes, answer.stop - 1)]
        signs = sum(_sign_of_question(title, each.title, styles) for title in within)
        # The next question may have its number and lack its markup. A step has the one before it too.
        numbered = {title.number: title for title in within}
        if each.title.number and each.title.number not in numbered and (after := numbered.get(each.title.number + 1)):
            signs += after.weight >= COMPLAINS
        # A block of code that is never closed swallows the headings after it.
        signs += 0.5 * sum(len(_RAW_HEADING.findall(block.text)) for block in page.blocks[answer.start : answer.stop])
        each.holds_questions = signs >= 1


def _sign_of_question(title: Title, question: Title, styles: set[tuple[object, ...]]) -> float:
    """For a title within the answer to `question`. One whole sign, or two halves, are worth a note."""
    ends_asking = title.asks and title.text.endswith(tuple("?？")) and count_words(title.text) > 1
    is_like_questions = title.style in styles
    if title.is_generic:  # A lone "Examples" at the level of the questions may be one.
        return title.kind == "heading" and title.style == question.style and not title.is_repeated
    if title.kind in ("item", "plain"):
        has_text_below = scope_of(title.block).first == title.index
        return 0.5 * (ends_asking or (has_text_below and title.weight >= COMPLAINS and question.weight == NAMES))
    if title.kind != "heading" and not is_like_questions:
        return ends_asking
    if title.weight >= COMPLAINS and count_words(title.text) > 1:
        return 1
    if title.kind == "heading":  # If the question only names a subject, it may be their category.
        return 0.5 * (not question.asks and not title.number)
    return not title.text.endswith(tuple(".!:。！："))


def _left_out(
    page: Page, found: list[Found], titles: list[Title], roles: dict[Title, Role], expected: set[int]
) -> list[Block]:
    """A short preamble is not missed. A section, a long stretch, a question or a large share of the page is."""
    used = set(expected)
    for each in found:
        used.update(each.answer, range(each.title.index, each.after.index + 1))
    marked = sorted(roles, key=lambda title: title.index)
    for title, end in zip(marked, [*(title.index for title in marked[1:]), len(page.blocks)], strict=False):
        if roles[title] != "other":
            used.update(range(title.index, end if roles[title] == "contents" else title.index + 1))
    telling = {
        title.index
        for title in titles
        if roles.get(title) == "other" or title.kind == "fold" or (title.asks and title.kind != "plain")
    }
    gaps = [list(run) for is_used, run in groupby(page.blocks, lambda block: block.index in used) if not is_used]
    sizes = Counter({gap[0]: sum(len(block.text) for block in gap) for gap in gaps})
    whole = sum(len(block.text) for block in page.blocks if block.index not in expected)
    is_much = sizes.total() > max(whole / 3, _FOOTER)
    largest = max(sizes.values(), default=0)
    return [
        next(block for block in gap if block.text)
        for gap in gaps
        if sizes[gap[0]] > _LONG_GAP
        or (is_much and sizes[gap[0]] == largest)
        or any(block.index in telling for block in gap)
    ]
