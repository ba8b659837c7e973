"""Questions that are not headings: labelled lines, folds, terms, bold lines, table rows, list items, plain lines.

Any of these also occurs within answers. So under each heading one kind is chosen, by how the whole page uses it.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from askonce.files.documents.blocks import Box
from askonce.files.documents.titles import COMPLAINS, NAMES, TELLS, Kind, Title, item_of, setting_of

# How sure a sign of a question each kind is.
_STRENGTH: dict[Kind, float] = {"labelled": 8, "fold": 4, "term": 3, "bold": 3, "cell": 3, "item": 1.5, "plain": 1}
_UNMARKED = ("item", "plain")
_MOSTLY, _OFTEN = 0.6, 0.4
_OWN_STORY = re.compile(r"(?:I|My)\b|我")


@dataclass(slots=True, eq=False)
class Section:
    """A heading with the blocks up to the next one. The first of a page may have no heading."""

    heading: Title | None
    start: int
    end: int = 0
    titles: list[Title] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    questions: list[Title] = field(default_factory=list)  # those of `titles` that are
    is_top: bool = False  # the page's title, or what comes before it

    @property
    def weight(self) -> float:
        return self.heading.weight if self.heading else NAMES

    @property
    def asks(self) -> bool:
        return self.heading is not None and self.heading.asks

    @property
    def is_whole_faq(self) -> bool:
        return not self.asks and (self.is_top or (self.heading is not None and self.heading.names_faq))


def find_inner_questions(sections: list[Section]) -> None:
    """Fills in each section's `questions`."""
    answered = {section: _answered(section) for section in sections}
    undecided = [section for section in sections if not section.asks and section.end > section.start]
    usage = Counter(title.kind for section in undecided for title in _telling(section, answered[section]))
    headings = [section for section in sections if not section.is_top and not section.children]
    asking_headings = sum(section.asks for section in sections)
    telling_headings = sum(section.weight >= COMPLAINS for section in sections)
    labels_make_series = any(sum(title.kind == "labelled" for title in each.titles) > 1 for each in undecided)
    headings_ask = 2 * sum(section.asks for section in headings) >= len(headings) > 0
    for section in sections:
        by_kind: dict[Kind, list[Title]] = defaultdict(list)
        for title in answered[section]:
            by_kind[title.kind].append(title)
        asking = {kind: sum(title.asks for title in titles) for kind, titles in by_kind.items()}
        for kind in sorted(by_kind, key=lambda kind: -_STRENGTH[kind] * (usage[kind] + asking[kind] + 0.1)):
            count, is_marked = asking[kind], kind not in _UNMARKED
            is_usual = usage[kind] >= max(2, len(undecided) / 2) and usage[kind] > telling_headings
            if kind == "labelled":
                # Under a heading that tells the problem, one labelled line only describes it.
                holds = count > 1 or section.is_whole_faq or section.weight == NAMES or labels_make_series
            elif section.asks:  # "Need more?" or "How can we help?" may head a list of questions.
                follows_directly = by_kind[kind][0].index == section.start
                holds = is_marked and count > 1 and (follows_directly or count >= 3 * asking_headings)
            elif section.is_whole_faq:
                is_preamble = bool(section.children) or (section.heading is None and len(sections) > 2)
                holds = count > (is_preamble and not is_usual) or (
                    not is_preamble and _is_series(by_kind[kind], section)
                )
            elif section.weight >= COMPLAINS and not is_usual:
                holds = is_marked and count > 2
            elif not is_marked and not headings_ask and section.weight == NAMES and _mostly_complain(by_kind[kind]):
                holds = True
            elif count:
                holds = is_usual or (count > 1 and (is_marked or (section.weight == NAMES and not headings_ask)))
            else:
                tells_more = fmean(title.weight for title in by_kind[kind]) >= section.weight + TELLS
                is_series = not headings_ask and tells_more and len(by_kind[kind]) > 1
                holds = is_usual or is_series if is_marked else is_usual and _makes_up(section, by_kind[kind])
            if holds and (questions := _of_kind(section, kind, set(answered[section]))):
                section.questions = questions
                break
        if section.questions and section.questions[0].kind != "labelled":
            labelled = by_kind.get("labelled", [])
            section.questions = sorted(section.questions + labelled, key=lambda title: title.index)


def _telling(section: Section, answered: list[Title]) -> list[Title]:
    """Steps are full of "not" and "error". So an unmarked line has to ask, or be one of a list that is the section."""
    is_list = _makes_up(section, [title for title in answered if title.kind == "item"])
    return [
        title
        for title in answered
        if title.asks or (title.weight == COMPLAINS and (title.kind not in _UNMARKED or is_list))
    ]


def _makes_up(section: Section, answered: list[Title]) -> bool:
    """Whether the section starts with a bulleted list, nearly each of whose items has text under it."""
    if not answered or answered[0].index != section.start or answered[0].number:
        return False
    return _list_of(answered[0]) in _lists_of_questions(section.titles, set(answered))


def _answered(section: Section) -> list[Title]:
    """The titles that are followed by something other than a title like themselves."""
    at = {title.index: title for title in section.titles}

    def has_answer(title: Title) -> bool:
        after = at.get(title.index + 1)
        if title.kind in ("labelled", "cell"):
            return True
        if after is None or after.style != title.style or after.is_part:
            return title.index + 1 < section.end
        starts_answer = after.number == 1 if title.kind in _UNMARKED else title.asks  # with a step, or a bold "No."
        return starts_answer and not after.asks

    return [title for title in section.titles if not title.is_part and has_answer(title)]


def _mostly_complain(titles: list[Title]) -> bool:
    return sum(title.weight >= COMPLAINS for title in titles) >= max(2, _MOSTLY * len(titles))


def _is_series(answered: list[Title], section: Section) -> bool:
    """Whether titles that do not ask still make up the section: all alike, and nearly each with text under it."""
    style, count = Counter(title.style for title in answered).most_common(1)[0]
    return count > 1 and count >= _MOSTLY * sum(title.style == style for title in section.titles)


def _of_kind(section: Section, kind: Kind, answered: set[Title]) -> list[Title]:
    """Those that ask, and those that do not but stand in the same series."""
    # A number may be typed in one place and part of a list in the next.
    kinds = _UNMARKED if kind in _UNMARKED else (kind,)
    titles = [title for title in section.titles if title.kind in kinds and not title.is_part]
    models = [title for title in titles if title.kind == kind and title in answered]
    models = [title for title in models if title.asks] or models
    styles = Counter(title.style for title in models)
    style = max(styles, key=styles.__getitem__)
    if kind == "labelled":
        return _labelled_and_alike(section, answered)
    if kind == "cell":
        return titles
    peers = [title for title in titles if title.style == style]
    model = next(title for title in models if title.style == style)
    asking = sum(title.asks for title in peers) / sum(title in answered for title in peers)
    lists = _lists_of_questions(peers, answered)
    questions: list[Title] = []
    steps = 0  # the last number within the current answer
    for title, next_number in zip(titles, _next_numbers(titles), strict=True):
        last = questions[-1] if questions else None
        is_near = title.block.box.depth <= model.block.box.depth
        if title.asks and kind in _UNMARKED:
            is_question = title in answered and (
                title.style == style or bool(title.number and model.number and is_near)
            )
        elif title.asks:
            is_question = is_near or kind == "fold"
        elif title not in answered or (last and last.index + 1 == title.index):
            is_question = False
        elif setting := setting_of(model.block) if kind in _UNMARKED else "":
            is_alike = title.style == style and setting_of(title.block) == setting
            is_question = is_alike and _stands_alone(title, model, asking)
        elif kind in _UNMARKED:
            number = (last.number if last else 0) + 1
            is_next = title.number == number != steps + 1 and next_number != number if last else title.number == 1
            is_question = is_near and ((is_next and bool(model.number)) or _list_of(title) in lists)
        else:
            is_question = title.style == style and (kind != "bold" or _stands_alone(title, model, asking))
        if is_question:
            questions.append(title)
        steps = -1 if is_question else title.number or steps
    return questions


def _labelled_and_alike(section: Section, answered: set[Title]) -> list[Title]:
    """Where the labelled questions are bold or folded, a label may have been forgotten."""
    labelled = [title for title in section.titles if title.kind == "labelled"]
    looks = {(title.block.is_bold, title.block.box.element.tag) for title in labelled}
    depths = {title.block.box.depth for title in labelled}
    ends = {title.index + 1 for title in labelled}

    def is_alike(title: Title) -> bool:
        look = (title.block.is_bold, title.block.box.element.tag)
        is_question = title.asks or (title.kind == "fold" and title.block.box.depth in depths)
        return title.kind not in _UNMARKED and look in looks and title.index not in ends and is_question

    return [title for title in section.titles if title.kind == "labelled" or (title in answered and is_alike(title))]


def _stands_alone(title: Title, model: Title, asking: float) -> bool:
    """Whether a line that is set off but does not ask is a question, and not a warning or a caption in an answer.

    `asking` is the share of such lines that do ask, as the `model` may.
    """
    if title.number:
        return True
    if title.is_generic or (title.text.endswith(tuple(":：")) and asking >= _OFTEN):
        return False
    if asking < _OFTEN or _OWN_STORY.match(title.text) or (_heads_paragraph(title) and _heads_paragraph(model)):
        return True
    return not title.text.endswith(tuple(".!。！")) and (title.weight >= TELLS or asking < _MOSTLY)


def _heads_paragraph(title: Title) -> bool:
    """Whether it has a line to itself, with more of its paragraph below."""
    box = title.block.box
    return box.element.tag == "p" and box.first == title.index < box.end - 1 and not title.block.runs_on


def _next_numbers(titles: list[Title]) -> list[int]:
    """For each title, the number of the next one that asks."""
    numbers, number = [], 0
    for title in reversed(titles):
        numbers.append(number)
        number = title.number if title.asks else number
    return numbers[::-1]


def _list_of(title: Title) -> Box | None:
    item = item_of(title.block)
    return item.parent if item else None


def _lists_of_questions(peers: list[Title], answered: set[Title]) -> set[Box]:
    """The lists in which most items have an answer. A list of steps has text under its last item only."""
    members = defaultdict(list)
    for title in peers:
        if box := _list_of(title):
            members[box].append(title in answered)
    return {box for box, has_answers in members.items() if fmean(has_answers) >= _MOSTLY}
