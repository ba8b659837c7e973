"""An exported agent of Dialogflow ES: intents/NAME.json, each with NAME_usersays_LANGUAGE.json beside it."""

import re
from collections import defaultdict
from typing import Any

from askonce.files.products.intents import Intent, Option, add_intents, is_reply
from askonce.files.products.shapes import Fields, Project, fields_in, objects_in, text_in, texts_in
from askonce.files.report import Note, Place
from askonce.files.rows import Collector
from askonce.validation import MAX_FOLLOW_UPS

INTENT_FILE = re.compile(r"intents/([^/]+?)(?:_usersays_([\w-]+))?\.json")

_OF_CONTEXT = re.compile(r"(?<!\S)#[A-Za-z][\w-]*\.[A-Za-z]")  # #context.parameter
_PARAMETER = re.compile(r"\$([A-Za-z_][\w-]*)", re.ASCII)


def read_dialogflow_es(project: Project, out: Collector) -> None:
    own_language = text_in(fields_in(project.json("agent.json")).get("language")).casefold()
    definitions: dict[str, Fields] = {}
    phrases: dict[str, dict[str, Any]] = defaultdict(dict)
    for found in filter(None, map(INTENT_FILE.fullmatch, project.files)):
        if found[2]:
            phrases[found[1]][found[2].casefold()] = project.json(found[0])
        else:
            definitions[found[1]] = fields_in(project.json(found[0]))
    intents = {}
    for name, definition in definitions.items():
        intent = intents[name] = Intent(name, Place(file=f"{project.prefix}intents/{name}.json"))
        by_language = {own_language: definition.get("userSays")} | phrases[name]  # Old exports have them inline.
        intent.wordings = [text for said in by_language.values() for text in phrases_in(said, "data")]
        _respond(intent, definition, own_language)
    _follow_contexts(intents, definitions)
    if any(name.startswith("entities/") for name in project.files):
        out.notes.append(Note("entities_lost", Place(file=f"{project.prefix}entities")))
    add_intents(list(intents.values()), out)


def phrases_in(phrases: Any, key: str) -> list[str]:
    """Each is in parts, which are split where its entities are."""
    examples = (each for each in objects_in(phrases) if not each.get("isTemplate"))
    joined = ("".join(str(part.get("text") or "") for part in objects_in(each.get(key))) for each in examples)
    return [text.strip() for text in joined if text.strip()]


def _response_of(definition: Fields) -> Fields:
    return next(iter(objects_in(definition.get("responses"))), {})


def _respond(intent: Intent, definition: Fields, own_language: str) -> None:
    response = _response_of(definition)
    by_language: dict[str, list[Fields]] = {own_language: []}
    for message in objects_in(response.get("messages")):
        by_language.setdefault(text_in(message.get("lang")).casefold() or own_language, []).append(message)
    for language, messages in by_language.items():
        is_own = not intent.messages
        for message in _for_telegram(messages, response):
            _read_message(intent, message, language, is_own=is_own)
    parameters = objects_in(response.get("parameters"))
    names = {text_in(parameter.get("name")) for parameter in parameters}
    said = "\n".join(text for messages in intent.messages.values() for text in messages)
    has_variables = _OF_CONTEXT.search(said) or names.intersection(_PARAMETER.findall(said))
    if definition.get("fallbackIntent"):  # Its phrases are those that must not be answered.
        intent.wordings, intent.left_out = [], "no_question"
    elif definition.get("priority") == -1:
        intent.left_out = "disabled"
    elif definition.get("webhookUsed") or has_variables or any(parameter.get("required") for parameter in parameters):
        intent.left_out = "computed"


def _for_telegram(messages: list[Fields], response: Fields) -> list[Fields]:
    by_platform: dict[str, list[Fields]] = defaultdict(list)
    for message in messages:
        if any(message.get(key) for key in message.keys() - {"type", "lang", "platform", "condition"}):
            by_platform[text_in(message.get("platform"))].append(message)
    default, telegram = by_platform.get("", []), by_platform.get("telegram", [])
    if fields_in(response.get("defaultResponsePlatforms")).get("telegram"):
        return default + telegram
    return telegram or default or next(iter(by_platform.values()), [])


def _read_message(intent: Intent, message: Fields, language: str, *, is_own: bool) -> None:
    """A text, a card, quick replies, an image or a payload. Only the entry's own language gives buttons."""
    payload = fields_in(message.get("payload"))
    telegram = fields_in(payload.get("telegram"))
    card = texts_in([message.get(key) for key in ("title", "subtitle", "formattedText")])
    spoken = texts_in(message.get("displayText") or message.get("textToSpeech") or telegram.get("text"))
    intent.say(language, *(texts_in(message.get("speech")) or spoken or ["\n".join(card)]))
    if not is_own:
        return
    intent.pictures += texts_in(message.get("imageUrl"))
    keyboard = fields_in(telegram.get("reply_markup")).get("inline_keyboard")
    keys = [key for row in keyboard for key in objects_in(row)] if isinstance(keyboard, list) else []
    for button in (*objects_in(message.get("buttons")), *keys):
        value = button.get("postback") or button.get("url") or button.get("callback_data")
        intent.options.append(Option(text_in(button.get("text")), text_in(value)))
    intent.options += [Option(reply, reply) for reply in texts_in(message.get("replies"))]
    if (payload and "text" not in telegram) or message.keys() & {"items", "suggestions", "tableCard", "mediaObjects"}:
        intent.losses.append("payload_lost")


def _follow_contexts(intents: dict[str, Intent], definitions: dict[str, Fields]) -> None:
    """An intent that needs contexts is a follow-up of each intent that sets them all."""
    needing: dict[str, list[tuple[Intent, set[str]]]] = defaultdict(list)  # by one of its contexts
    for name, intent in intents.items():
        if needed := {context.casefold() for context in texts_in(definitions[name].get("contexts"))}:
            intent.follow_up_only = True
            needing[min(needed)].append((intent, needed))
    for name, parent in intents.items():
        affected = objects_in(_response_of(definitions[name]).get("affectedContexts"))
        given = {text_in(context.get("name")).casefold() for context in affected if context.get("lifespan") != 0}
        is_welcome = any(event.get("name") == "WELCOME" for event in objects_in(definitions[name].get("events")))
        most = None if is_welcome else MAX_FOLLOW_UPS + 1
        candidates = (pair for context in sorted(given) for pair in needing[context][:most])
        children = [child for child, needed in candidates if needed <= given and child is not parent]
        offer_children(parent, children, is_welcome=is_welcome)


def offer_children(parent: Intent, children: list[Intent], *, is_welcome: bool) -> None:
    """Each gets a button, unless one of the parent's asks for it. What may follow a greeting can be asked outright."""
    for child in children:
        if is_welcome and not is_reply(child.wordings):
            child.follow_up_only = False
    by_wording = {text.casefold(): child.name for child in reversed(children) for text in child.wordings}
    parent.options = [
        Option(option.label, intent=name) if (name := by_wording.get(option.value.casefold())) else option
        for option in parent.options
    ]
    offered = {option.intent for option in parent.options}
    for child in children:
        if child.follow_up_only and child.wordings and not child.left_out and child.name not in offered:
            parent.options.append(Option(child.wordings[0], intent=child.name))
