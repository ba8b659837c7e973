"""The questions that a page declares for search engines, as JSON-LD or as microdata."""

import json
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml.html import HtmlElement

from askonce.files.html_text import one_line


def declared_questions(root: HtmlElement) -> dict[str, str]:
    """Each with its answer in HTML. That is empty for microdata, whose answers stand on the page."""
    declared = {}
    for scope in root.xpath("//*[contains(@itemtype, 'schema.org/Question')]"):
        if (name := scope.find(".//*[@itemprop='name']")) is not None:
            declared[one_line(name.get("content") or name.text_content())] = ""
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        try:
            declared.update(_questions(json.loads(script.text or "", strict=False)))
        except (ValueError, RecursionError):  # Sites get this wrong unnoticed, since no visitor sees it.
            continue
    return {question: answer for question, answer in declared.items() if question}


def _questions(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and isinstance(value.get("name"), str) and "acceptedAnswer" in value:
        answer = value["acceptedAnswer"]
        answer = answer[0] if isinstance(answer, list) and answer else answer
        text = answer.get("text") if isinstance(answer, dict) else answer
        if isinstance(text, str):
            is_escaped_twice = "&lt;" in text and "<" not in text
            yield _storable(one_line(unescape(value["name"]))), _storable(unescape(text) if is_escaped_twice else text)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _questions(item)


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair."""
    return text.encode(errors="replace").decode()
