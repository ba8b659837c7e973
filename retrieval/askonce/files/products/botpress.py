"""The export of Botpress 12's Q&A module, or one file of a bot's `qna` folder."""

from collections.abc import Iterable
from typing import Any

from askonce.files.columns import is_off
from askonce.files.products.intents import Intent, Option, add_intents
from askonce.files.products.shapes import Fields, fields_in, objects_in, text_in, texts_in
from askonce.files.report import Place
from askonce.files.rows import Collector

_ELEMENT = "#!"  # starts an answer that is the id of a content element
_WHOLLY_READ = ("builtin_text", "builtin_image", "builtin_single-choice")


def is_botpress(value: Any) -> bool:
    data = fields_in(next(iter(_items(value)), {}).get("data"))
    return "questions" in data and ("action" in data or isinstance(data["questions"], dict))


def read_botpress(values: Iterable[tuple[int, Any]], out: Collector) -> None:
    intents: list[Intent] = []
    for _, value in values:
        elements = {text_in(each.get("id")): each for each in objects_in(fields_in(value).get("contentElements"))}
        for item in _items(value):
            intents.append(_intent(item, Place(len(intents) + 1, "item"), elements))
    add_intents(intents, out)


def _items(value: Any) -> list[Fields]:
    return objects_in(value.get("qnas", [value]) if isinstance(value, dict) else value)


def _by_language(value: Any) -> dict[str, list[str]]:
    """Early versions knew only one."""
    return {language: texts_in(texts) for language, texts in (fields_in(value) or {"": value}).items()}


def _intent(item: Fields, place: Place, elements: dict[str, Fields]) -> Intent:
    data = fields_in(item.get("data"))
    wordings = [text for texts in _by_language(data.get("questions")).values() for text in texts]
    contexts = texts_in(data.get("contexts") or data.get("category")) or ["global"]
    intent = Intent(text_in(item.get("id")), place, wordings, category=next((c for c in contexts if c != "global"), ""))
    for language, answers in _by_language(data.get("answers") or data.get("answer")).items():
        fixed = [answer for answer in answers if "{{" not in answer] or answers
        if fixed and fixed[0].startswith(_ELEMENT):
            _read_element(intent, elements.get(fixed[0].removeprefix(_ELEMENT), {}), language)
            intent.losses += ["turns_lost"] if fixed[1:] else []
        else:
            intent.say(language, *fixed)
    action = text_in(data.get("action"))
    if is_off(data.get("enabled")):
        intent.left_out = "disabled"
    elif action == "redirect" or any("{{" in text for texts in intent.messages.values() for text in texts):
        intent.left_out = "computed"
    if action == "text_redirect" or "global" not in contexts:
        intent.losses.append("logic_lost")
    return intent


def _read_element(intent: Intent, element: Fields, language: str) -> None:
    form = fields_in(element.get("formData"))

    def given(name: str) -> Any:
        return form.get(f"{name}${language}", form.get(name))

    if not intent.messages and not intent.pictures:
        intent.pictures += texts_in(given("image"))
        intent.options += [
            Option(text_in(each.get("title")), text_in(each.get("value"))) for each in objects_in(given("choices"))
        ]
    intent.say(language, *texts_in(given("text") or given("title")), *texts_in(given("variations")))
    if element.get("contentType") not in _WHOLLY_READ:
        intent.losses.append("payload_lost")
