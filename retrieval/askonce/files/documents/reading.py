"""Makes entries of a document's questions."""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import quote, unquote

from askonce.entry import MAX_ANSWER, Entry
from askonce.files.documents.blocks import Block, Page, page_of
from askonce.files.documents.converting import tree_of
from askonce.files.documents.finding import Findings, Found, find_questions
from askonce.files.documents.schema_org import declared_questions
from askonce.files.documents.tidying import tidy_page
from askonce.files.documents.titles import comparable, item_of
from askonce.files.formatting import read_answer, read_question
from askonce.files.html_text import Formatted, Renderer
from askonce.files.labels import ANSWER_LABEL, LOOSE_ANSWER_LABEL
from askonce.files.problems import FileError
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, Row, tidy
from askonce.files.spans import units
from askonce.files.surroundings import Surroundings

_GAPS_REPORTED = 20
_RUN_IN = re.compile(r"[:：—–-]+")  # between a bold question and an answer on the same line


def read_document(data: bytes, kind: str, out: Collector) -> None:
    root, surroundings = tree_of(data, kind), out.surroundings
    if (base := root.find("head/base[@href]")) is not None:
        surroundings = replace(surroundings, address=surroundings.absolute(base.get("href", "")))
    declared = {read_question(question): answer for question, answer in declared_questions(root).items()}
    page = page_of(tidy_page(root, is_site=kind == "html"))
    findings = find_questions(page, set(map(comparable, declared)), out.choice)
    found = [each for each in findings.found if each.answer or not declared]
    shown = {comparable(text) for each in found for text in each.wordings}
    unshown = {
        question: answer for question, answer in declared.items() if answer and comparable(question) not in shown
    }
    if not any(each.answer for each in found) and not unshown:
        raise FileError("empty")
    _tell_apart(found)
    has_lost_links = False
    for number, each in enumerate(found, 1):
        place = _place(each.title.block, number)
        address = _address(page, each.title.block, out.surroundings.address)
        answer = _rendered(page, each, surroundings)
        if len(answer.text) > MAX_ANSWER and address:
            answer = _opening(answer)
        losses = [*answer.losses]
        if each.holds_questions:
            losses.append("holds_questions")
        if each.may_be_part:
            losses.append("may_be_part")
        if answer.has_relative_links and not has_lost_links:
            has_lost_links = True
            losses.append("links_lost")
        question, phrasings = tidy(each.wordings)
        category = each.category or (findings.name if out.is_one_of_many and len(found) > 1 else "")
        entry = Entry(question, answer.text, phrasings, replace(answer.markup, page=address), category=category)
        out.add(Row(entry, place), losses)
    for number, (question, source) in enumerate(unshown.items(), len(found) + 1):
        answer = read_answer(source, Place(number, "item"), surroundings)
        entry = Entry(question, answer.text, markup=replace(answer.markup, page=out.surroundings.address))
        out.add(Row(entry, Place(number, "item")), answer.losses)
    out.notes += _doubts(findings)


def _place(block: Block, number: int = 0) -> Place:
    return Place(block.line, "line") if block.line else Place(number, "item")


def _doubts(findings: Findings) -> list[Note]:
    notes = [Note("text_left_out", _place(block), block.text[:60]) for block in findings.left_out[:_GAPS_REPORTED]]
    if findings.is_doubtful:
        first = findings.found[0]
        notes.append(Note("few_questions", _place(first.title.block, 1), first.wordings[0]))
    return notes


def _tell_apart(found: list[Found]) -> None:
    """A question that stands in several categories, such as Android and iOS, names its own."""
    counts = Counter(question for question, _ in {(each.wordings[0], each.category) for each in found})
    for each in found:
        if counts[each.wordings[0]] > 1 and each.category:
            each.wordings[0] += f" ({each.category})"


def _rendered(page: Page, found: Found, surroundings: Surroundings) -> Formatted:
    blocks, answer = page.blocks, found.answer
    start = found.after.end
    end = blocks[answer.stop].start if answer.stop < len(blocks) else len(page.events)
    unwanted = 0  # characters of the answer's label, spaces aside
    if answer:
        first = blocks[answer.start]
        label = ANSWER_LABEL.match(first.text) if first.box.element.tag != "pre" else None
        label = label or (LOOSE_ANSWER_LABEL.match(first.text) if found.title.kind == "labelled" else None)
        label = label or (_RUN_IN.match(first.text) if found.after.runs_on else None)
        unwanted = len("".join(label[0].split())) if label else 0
        if label or found.title.kind == "cell" or (len(answer) == 1 and item_of(first)):
            start = first.start  # This leaves out the bullet, and the other cells.
    elif found.title.kind == "cell":
        return Formatted("")
    renderer = Renderer(surroundings, is_page=True)
    text = ""
    for event in page.events[start:end]:
        if event[0] == "text":
            text += event[1]
            continue
        if text:
            text, unwanted = _less(text, unwanted)
            renderer.handle_data(text)
            text = ""
        if event[0] == "start":
            renderer.handle_starttag(str(event[1].tag), list(event[1].items()))
        else:
            renderer.handle_endtag(str(event[1].tag))
    renderer.handle_data(_less(text, unwanted)[0])
    return renderer.result()


def _less(text: str, count: int) -> tuple[str, int]:
    """The text without its first characters, and how many are still to be removed. Spaces do not count."""
    while count and text:
        text, count = text[1:], count - (not text[0].isspace())
    return text, count


def _opening(answer: Formatted) -> Formatted:
    text = answer.text[: MAX_ANSWER - 1].rstrip()
    size = units(text)
    spans = tuple(span for span in answer.spans if span.offset + span.length <= size)
    return replace(answer, text=f"{text}…", spans=spans, losses=(*answer.losses, "shortened"))


def _address(page: Page, question: Block, address: str) -> str:
    if not address:
        return ""
    anchor = _anchor(page, question)
    address = address.partition("#")[0]
    return f"{address}#{quote(unquote(anchor))}" if anchor else address


def _anchor(page: Page, question: Block) -> str:
    """That of the question's element, of one inside it or just before it, or of one that it starts."""
    box = question.box
    if anchor := box.element.get("data-anchor") or box.element.get("id"):
        return anchor
    # It may follow the last word.
    for event in page.events[question.start : question.end + 2]:
        if event[0] == "start" and (anchor := event[1].get("id") or event[1].get("name")):
            return anchor
    while box.parent and box.parent.first == question.index:
        box = box.parent
        if anchor := box.element.get("id"):
            return anchor
    for event in reversed(page.events[page.blocks[question.index - 1].end if question.index else 0 : question.start]):
        if event[0] == "start" and event[1].tag == "a" and (anchor := event[1].get("id") or event[1].get("name")):
            return anchor
    return ""
