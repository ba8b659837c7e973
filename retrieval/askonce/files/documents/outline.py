"""Decides for each heading whether it is a question, a category, a part of an answer, or something else."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Literal

from askonce.files.documents.blocks import Page
from askonce.files.documents.inner_questions import Section, find_inner_questions
from askonce.files.documents.stock_titles import ABOUT_THE_PAGE, CONTENTS, GROUP, PLATFORM, TROUBLESHOOTING
from askonce.files.documents.titles import ASKS, COMPLAINS, NAMES, Title, count_words

# A title that has no role is a part of the answer above it. What stands under `contents` is not missed.
Role = Literal["question", "category", "top", "contents", "other"]

_SUBTITLE = 100  # characters under a title or a category that do not make it a question
_NEARLY_ALL = 0.75


def roles_of(page: Page, titles: list[Title], pointers: set[int]) -> dict[Title, Role]:
    sections = _sections(page, titles)
    find_inner_questions(sections)
    outline = _Outline(page, sections, pointers)
    root, wanted = sections[0], outline.faq_within()
    outline.roles |= dict.fromkeys(root.questions if not wanted else (), "question")
    if wanted:
        inside = {each for section in wanted for each in _with_descendants(section)}
        outline.roles |= {section.heading: "other" for section in sections if section.heading and section not in inside}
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


def _topics(section: Section) -> list[Section]:
    """The sections under it that could be entries. Beside "Cause" and "Fix", a heading is one more such part."""
    is_platform = section.heading is not None and section.heading.is_named(PLATFORM)

    def is_topic(child: Section) -> bool:
        if child.heading and child.heading.is_repeated and not child.heading.is_part:  # as under Android and iOS
            return is_platform or (child.asks and section.weight == NAMES) or not _is_generic(child)
        return not _is_generic(child)

    topics = list(filter(is_topic, section.children))
    parts = sum(child.heading is not None and child.heading.is_part for child in section.children)
    if parts >= len(topics) and not any(child.asks or child.questions for child in topics):
        return []
    return topics


def _is_generic(section: Section) -> bool:
    """A heading such as "Tips" or "Windows" starts a part of an answer, unless there are questions under it."""
    assert section.heading
    if not section.heading.is_generic or section.questions:
        return False
    if section.heading.is_part:
        return not any(child.asks for child in section.children)
    return all(map(_is_generic, section.children))


class _Outline:
    def __init__(self, page: Page, sections: list[Section], pointers: set[int]) -> None:
        self.roles: dict[Title, Role] = {}
        self._page, self._sections, self._pointers = page, sections, pointers
        self._topics = {section: _topics(section) for section in sections}
        weights, nests = defaultdict(list), defaultdict(list)
        for section in sections:
            if section.heading and not section.is_top:
                weights[section.heading.level].append(self._weight(section))
                if not section.heading.is_named(ABOUT_THE_PAGE) and not section.heading.is_named(CONTENTS):
                    nests[section.heading.level].append(bool(self._topics[section] or section.questions))
        # For each level, the share of its headings that have others under them. One heading alone shows no habit.
        self._nesting = defaultdict(float, {level: sum(each) / max(2, len(each)) for level, each in nests.items()})
        self._usual = defaultdict(float, {level: fmean(each) for level, each in weights.items()})
        self._has_begun = bool(sections[0].questions)

    def faq_within(self) -> list[Section]:
        """Where a page about other things has sections that are called FAQ, those and any on troubleshooting."""
        sections = self._sections[1:]
        if not sections or (sections[0].heading and sections[0].heading.names_faq):
            return []
        wanted: list[Section] = []
        inside: set[Section] = set()
        named: list[Title] = []
        for before, section, after in zip(self._sections, sections, [*sections[1:], None], strict=False):
            heading = section.heading
            assert heading
            has_entries = section.children or section.questions or (heading.is_just_faq and after and after.asks)
            is_named = has_entries and (heading.names_faq or heading.is_named(TROUBLESHOOTING))
            goes_on = before in inside and section.asks and before.heading and before.heading.level <= heading.level
            if section not in inside and (is_named or goes_on):
                wanted.append(section)
                inside.update(_with_descendants(section))
                named += [heading] if heading.names_faq else []
        outside = [
            title.weight >= COMPLAINS
            for section in self._sections
            if section not in inside and not section.is_top and not section.children
            for title in section.questions or filter(None, [section.heading])
        ]
        # A README has headings such as "Why another parser?" too. "Billing FAQ" may be one category of several.
        most_asking = 2 / 3 if any(heading.is_just_faq for heading in named) else 1 / 3
        return wanted if named and outside and fmean(outside) <= most_asking else []

    def settle(self, siblings: list[Section], *, within_answer: bool) -> None:
        beside_categories = 2 * sum(map(self._is_category, siblings)) > len(siblings)
        follows_question = False
        for section in siblings:
            heading = section.heading
            assert heading
            if within_answer:
                is_part = not self._stands_apart(section, follows_question)
            else:
                is_part = heading.is_part and _is_generic(section)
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
        size = self._own_text(section)
        is_category = self._is_category(section)
        if section.is_top:
            is_article = heading.weight >= COMPLAINS and not is_category and not heading.names_faq
            return "question" if is_article or (heading.asks and size > _SUBTITLE) else "top"
        if is_category:
            return "question" if self._has_own_answer(heading, size) else "category"
        if heading.asks:
            return "question"
        if heading.is_named(CONTENTS) or (not size and section.start in self._pointers):
            return "contents"
        if heading.is_just_faq or (not size and not section.children and heading.weight == NAMES):
            return "category"
        is_preamble = not self._has_begun and self._usual[heading.level] > COMPLAINS and count_words(heading.text) < 3
        is_at_edge = beside_categories and (not self._has_begun or section is self._sections[-1])
        if heading.is_named(ABOUT_THE_PAGE) or (heading.weight == NAMES and (is_preamble or is_at_edge)):
            return "other"
        return "question"

    def _has_own_answer(self, heading: Title, size: int) -> bool:
        """For a heading with questions under it, and `size` characters before the first of them."""
        if heading.has_mark:
            return True
        if not size or heading.names_faq or heading.is_named(GROUP):
            return False
        if self._usual[heading.level] >= COMPLAINS:  # It stands among questions.
            return size > _SUBTITLE or heading.weight >= COMPLAINS
        return (heading.asks and size > _SUBTITLE) or (bool(heading.number) and self._nesting[heading.level] < 0.5)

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
        if section.is_whole_faq:
            return any(child.heading and not child.heading.is_part for child in section.children)
        heading, topics = section.heading, self._topics[section]
        if not heading or not topics:
            return False
        if heading.is_named(GROUP) and not heading.asks and len(topics) > (heading.weight > NAMES):
            return True
        if heading.weight == NAMES and any(topic.asks for topic in topics):
            return True
        is_bare, nesting = not self._own_text(section), self._nesting[heading.level]
        if is_bare and not heading.has_mark and nesting >= _NEARLY_ALL:
            return True
        if min(heading.weight, self._usual[heading.level]) >= COMPLAINS and not any(topic.asks for topic in topics):
            return False  # It stands among questions, and those below it are its causes.
        lead = fmean(map(self._pull, topics)) - self._score(section)
        return lead > (-0.2 if is_bare and heading.weight == NAMES and len(topics) > 1 and nesting >= 0.5 else 0.05)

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
