"""QnABot on AWS: the JSON of its Content Designer, and the workbook that it imports."""

import re
from collections.abc import Iterable
from typing import Any

from askonce.files.products.intents import Intent, Option, add_intents
from askonce.files.products.shapes import Fields, fields_in, objects_in, text_in, texts_in
from askonce.files.report import Place
from askonce.files.rows import Collector

_UNSEEN = re.compile(r"\{\{(?:!--.{0,2000}?--|![^{}]*|\s*setSessionAttr[^{}]*)\}\}", re.DOTALL)
_BLOCK_START = re.compile(r"\{\{#(?:ifLang\s+['\"]([\w-]+)['\"]|defaultLang)\s*\}\}")
_BLOCK_END = re.compile(r"\{\{/(?:ifLang|defaultLang)\s*\}\}")


def is_qnabot(value: Any) -> bool:
    first = next(iter(objects_in(fields_in(value).get("qna"))), fields_in(value))
    return "qid" in first and (isinstance(first.get("q"), list) or first.get("type") in ("quiz", "slottype", "text"))


def read_qnabot(values: Iterable[tuple[int, Any]], out: Collector) -> None:
    """An export has its items under `qna`, or one on each line."""
    items = [item for _, value in values for item in objects_in(fields_in(value).get("qna", [value]))]
    add_intents([_intent(item, Place(number, "item")) for number, item in enumerate(items, 1)], out)


def intent_of_row(row: dict[str, str], place: Place) -> Intent:
    """`row` has the cells by their columns' names, in lower case."""
    asked = [name for name in row if re.fullmatch(r"question\d*", name)]
    numbers = [name.removeprefix("displaytext") for name in row if name.startswith("displaytext") and row[name]]
    buttons = [{"text": row[f"displaytext{n}"], "value": row.get(f"buttonvalue{n}")} for n in numbers]
    item = {
        **row,
        "q": [row[name] for name in sorted(asked, key=lambda name: (len(name), name))],
        "a": row.get("answer"),
        "alt": {"markdown": row.get("markdown")},
        "t": row.get("topic"),
        "r": {"imageUrl": row.get("cardimageurl"), "buttons": buttons},
    }
    return _intent(item, place)


def _intent(item: Fields, place: Place) -> Intent:
    card = fields_in(item.get("r"))
    intent = Intent(text_in(item.get("qid")), place, texts_in(item.get("q")), category=text_in(item.get("t")))
    sources = texts_in([fields_in(item.get("alt")).get("markdown"), item.get("a")])
    versions = next(filter(None, map(_by_language, sources)), {})
    for language, text in versions.items():
        intent.say(language, text)
    intent.pictures = texts_in(card.get("imageUrl"))
    for button in objects_in(card.get("buttons")):
        label, value = text_in(button.get("text")), text_in(button.get("value"))
        is_item = value.upper().startswith("QID::")
        intent.options.append(Option(label, intent=value[5:]) if is_item else Option(label, value))
    # A workbook has a column such as `elicitResponse.response_hook` for a nested key.
    used = {key.casefold().partition(".")[0] for key, value in item.items() if _is_filled(value)}
    is_routed = used & {"l", "kendraredirectquerytext", "botrouting", "slots"} or item.get("type") == "quiz"
    if "clientfiltervalues" in used or "no_hits" in intent.wordings:
        intent.left_out = "disabled"
    elif is_routed or (sources and not versions):
        intent.left_out = "computed"
    if used & {"elicitresponse", "conditionalchaining", "next"}:
        intent.losses.append("logic_lost")
    return intent


def _is_filled(value: Any) -> bool:
    """The designer exports a form that was never touched as an object of empty texts."""
    if isinstance(value, list):
        return any(any(item.values()) if isinstance(item, dict) else item for item in value)
    return any(value.values()) if isinstance(value, dict) else bool(value)


def _by_language(template: str) -> dict[str, str]:
    """The answer, then its `ifLang` versions. Empty if it has other Handlebars, which only QnABot can fill in."""
    before, *blocks = _BLOCK_START.split(_UNSEEN.sub("", template))
    versions, after = {"": ""}, ""
    for language, block in zip(blocks[::2], blocks[1::2], strict=True):
        inside, *outside = _BLOCK_END.split(block)
        versions[language or ""] = inside.strip()
        after += "".join(outside).strip()
    if not blocks:
        return {} if "{{" in before else {"": before.strip()}
    whole = {language: "\n".join(filter(None, (before.strip(), text, after))) for language, text in versions.items()}
    return {} if any("{{" in text for text in whole.values()) else whole
