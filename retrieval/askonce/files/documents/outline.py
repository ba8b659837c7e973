"""Decides for each heading whether it is a question, a category, a part of an answer, or something else."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import Literal

from askonce.files.documents.blocks import Page
from askonce.files.documents.inner_questions import Section, find_inner_questions
from askonce.files.documents.titles import ASKS, COMPLAINS, NAMES, Title, count_words

# A title that has no role is a part of the answer above it. What stands under `contents` is not missed.
Role = Literal["question", "category", "top", "contents", "other"]

_CONTENTS = re.compile(
    r"(?:table of )?contents?|toc|index|on this page|in this article|(?:文章|本页|问题)?目[录錄]|索引"
)
_ABOUT_THE_PAGE = re.compile(
    r"intro(?:duction)?|preface|overview|licen[sc]e|copyright|contribut(?:ing|ors)|credits|acknowledge?ments|see also"
    r"|references|footnotes|related (?:articles|links|pages)|前言|简介|概述|致谢|参考(?:资料|链接)?|相关(?:文章|链接)"
)
_SUBTITLE = 100  # characters under a title or a category that do not make it a question


def roles_of(page: Page, titles: list[Title], pointers: set[int]) -> dict[Title, Role]:
    sections = _sections(page, titles)
    find_inner_questions(sections)
    outline = _Outline(page, sections, pointers)
    root, wanted = sections[0], outline.faq_within()
    outline.roles |= dict.fromkeys(root.questions if not wanted else (), "question")
    if wanted:
        outline.roles |= {section.heading: "other" for section in sections if section.heading}
    outline.settle(wanted or root.children, within_answer=False)
    return outline.roles


def _sections(page: Page, titles: list[Title]) -> list[Section]:
    sections = [Section(None, 0, is_top=True)]
    stack = [(0, sections[0])]
    for title in titles:
        if title.kind != "heading":
            sections[-1].titles.append(title)
            continue
        sections[-1].end = title.index
        sections.append(Section(title, title.index + 1))
        while stack[-1][0] >= title.level:
            stack.pop()
        stack[-1][1].children.append(sections[-1])
        stack.append((title.level, sections[-1]))
    sections[-1].end = len(page.blocks)
    tops = sections[0].children
    if tops and (first := tops[0].heading):
        is_only = sum(top.heading is not None and top.heading.level <= first.level for top in tops) == 1
        tops[0].is_top = is_only or (first.names_faq and not tops[0].children)
    return sections


def _with_descendants(section: Section) -> Iterator[Section]:
    yield section
    for child in section.children:
        yield from _with_descendants(child)


class _Outline:
    def __init__(self, page: Page, sections: list[Section], pointers: set[int]) -> None:
        self.roles: dict[Title, Role] = {}
        self._page, self._sections, self._pointers = page, sections, pointers
        weights = defaultdict(list)
        for section in sections:
            if section.heading and not section.is_top:
                weights[section.heading.level].append(self._weight(section))
        self._usual = defaultdict(float, {level: fmean(each) for level, each in weights.items()})
        self._has_begun = bool(sections[0].questions)

    def faq_within(self) -> list[Section]:
        """Where a page about other things has sections that are called FAQ, those sections."""
        if any(section.is_top and section.heading and section.heading.names_faq for section in self._sections):
            return []
        wanted: list[Section] = []
        inside: set[Section] = set()
        for before, section in pairwise(self._sections):
            is_named = section.heading is not None and section.heading.names_faq
            goes_on = before in inside and section.asks  # at the wrong level
            if section not in inside and (goes_on or (is_named and (section.children or section.questions))):
                wanted.append(section)
                inside.update(_with_descendants(section))
        outside = [
            title.weight
            for section in self._sections
            if section not in inside and not section.is_top and not section.children
            for title in section.questions or filter(None, [section.heading])
        ]
        return wanted if outside and 3 * sum(weight >= COMPLAINS for weight in outside) <= len(outside) else []

    def settle(self, siblings: list[Section], *, within_answer: bool) -> None:
        beside_categories = 2 * sum(map(self._is_category, siblings)) > len(siblings)
        follows_question = False
        for section in siblings:
            heading = section.heading
            assert heading
            is_part = not self._stands_apart(section, follows_question) if within_answer else heading.is_part
            if is_part and (within_answer or follows_question):
                continue  # with all that is under it, since the answer may go on after that
            role = self.roles[heading] = self._role(section, heading, beside_categories)
            self.roles |= dict.fromkeys(section.questions, "question")
            self._has_begun |= role == "question" or bool(section.questions)
            follows_question |= role == "question"
            holds_parts = role in ("question", "other") and not self._is_category(section)
            if section.questions and not section.is_whole_faq:  # The last of them may have headings in its answer.
                holds_parts = all(child.weight < COMPLAINS for child in section.children)
            self.settle(section.children, within_answer=holds_parts)

    def _role(self, section: Section, heading: Title, beside_categories: bool) -> Role:
        name = heading.text.casefold().strip(":： ")
        size = self._own_text(section)
        is_category = self._is_category(section)
        if section.is_top:
            is_article = heading.weight >= COMPLAINS and not is_category and not heading.names_faq
            return "question" if is_article or (heading.asks and size > _SUBTITLE) else "top"
        if is_category:  # What stands under it before its first question may be an answer too.
            among_questions = self._usual[heading.level] >= COMPLAINS
            is_answered = size > _SUBTITLE or (size > 0 and heading.weight >= COMPLAINS and among_questions)
            is_question = heading.has_mark or (is_answered and (heading.asks or among_questions))
            return "question" if is_question and not heading.names_faq else "category"
        if heading.asks:
            return "question"
        if _CONTENTS.fullmatch(name) or (not size and section.start in self._pointers):
            return "contents"
        if heading.is_just_faq or (not size and not section.children and heading.weight == NAMES):
            return "category"
        is_preamble = not self._has_begun and self._usual[heading.level] > COMPLAINS and count_words(name) < 3
        if _ABOUT_THE_PAGE.fullmatch(name) or (heading.weight == NAMES and (is_preamble or beside_categories)):
            return "other"
        return "question"

    def _stands_apart(self, section: Section, follows_question: bool) -> bool:
        """Whether a heading under a question starts an entry of its own."""
        heading = section.heading
        assert heading
        if heading.is_part or heading.is_repeated:
            return False
        if heading.asks:
            return count_words(heading.text) > 2 or self._usual[heading.level] > COMPLAINS
        holds_questions = bool(section.questions) or sum(child.asks for child in section.children) > 1
        return holds_questions or (follows_question and heading.weight >= COMPLAINS)

    def _is_category(self, section: Section) -> bool:
        """Whether what stands under the heading reads more like questions than the heading does."""
        if section.questions:
            return True
        children = [child for child in section.children if child.heading and not child.heading.is_part]
        if not children:
            return False
        if section.is_whole_faq:
            return True
        if section.weight > NAMES and all(child.heading and child.heading.is_repeated for child in children):
            return False
        below, own = fmean(map(self._pull, children)), self._score(section)
        if section.weight == NAMES and any(child.asks for child in children):
            return True
        is_bare = section.weight == NAMES and len(children) > 1 and not self._own_text(section)
        return below > own + 0.05 or (is_bare and below > own - 0.2)

    def _pull(self, section: Section) -> float:
        """The score of the section, or of what it holds if that is higher."""
        if section.questions:
            return 2 * ASKS
        return max(self._score(section), fmean(map(self._pull, section.children)) if section.children else 0)

    def _score(self, section: Section) -> float:
        """A heading is judged by its own words and, as much, by those of all the headings at its level."""
        assert section.heading
        weight = self._weight(section)
        return weight + (weight if section.is_top else self._usual[section.heading.level])

    def _weight(self, section: Section) -> float:
        is_boilerplate = section.heading is not None and section.heading.is_repeated and not section.asks
        return NAMES if is_boilerplate else section.weight

    def _own_text(self, section: Section) -> int:
        """Characters before the first question or heading under it. A picture counts as one."""
        end = section.questions[0].index if section.questions else section.end
        blocks = self._page.blocks[section.start : end]
        return sum(len(block.text) or 1 for block in blocks if block.index not in self._pointers)
