"""The YAML of Rasa 2 and 3: intents with examples, joined to responses by their names, by rules or by stories."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from askonce.files.formatting import unix_lines
from askonce.files.language_names import language_code
from askonce.files.problems import FileError, within_file
from askonce.files.products.intents import Intent, Option, add_intents, is_reply
from askonce.files.products.shapes import Fields, Project, fields_in, objects_in, text_in
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, check_rows
from askonce.files.trees import Located, yaml_documents

_SECTION = re.compile(r"^(nlu|responses|rules|stories) *:", re.MULTILINE)
_SIGNS = {"nlu": "examples", "responses": "text", "rules": "steps", "stories": "steps"}  # what each must hold
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\{[^\[\]]*\}\])")
_VARIABLE = re.compile(r"(?<!\{)\{\w+\}")


@dataclass(slots=True)
class _Turn:
    """What the bot does after an intent, in one rule or story."""

    is_rule: bool
    is_first: bool
    is_conditional: bool
    after: str  # the bot's last action before it
    actions: list[str] = field(default_factory=list)


def sections_of(text: str) -> set[str]:
    """Rasa's keys at the top of a YAML file, which need not be parsed to tell."""
    return {name for name in set(_SECTION.findall(unix_lines(text))) if _SIGNS[name] in text}


def is_rasa(value: Any) -> bool:
    responses = fields_in(fields_in(value).get("responses"))
    examples = any("examples" in item for item in objects_in(fields_in(value).get("nlu")))
    return examples or any(name.startswith("utter_") for name in responses)


def read_rasa_project(project: Project, out: Collector) -> None:
    documents = []
    for name in project.files:
        is_test = name.startswith("tests/") or name.rpartition("/")[2].startswith("test_")
        if name.endswith((".yml", ".yaml")) and not is_test and sections_of(text := project.text(name)):
            with within_file(project.prefix + name):
                documents += [(project.prefix + name, fields_in(each)) for each in yaml_documents(text)]
    read_rasa(documents, out)


def read_rasa(documents: list[tuple[str, Fields]], out: Collector) -> None:
    """Each document comes after the name of its file."""
    intents: dict[str, Intent] = {}
    responses: Fields = {}
    turns: dict[str, list[_Turn]] = defaultdict(list)
    for file, document in documents:
        responses |= fields_in(document.get("responses"))
        items = objects_in(document.get("nlu"))
        check_rows(len(intents) + len(items))
        for item in items:
            if name := text_in(item.get("intent")):
                place = Place(item.line if isinstance(item, Located) else 0, "line", file=file)
                intents.setdefault(name, Intent(name, place)).wordings += _examples(item.get("examples"))
        if any("intent" not in item for item in items):
            out.notes.append(Note("entities_lost", Place(file=file)))
        for key in ("rules", "stories"):
            for story in objects_in(document.get(key)):
                for name, turn in _turns(story, is_rule=key == "rules"):
                    turns[name].append(turn)
    if not intents or not responses:
        raise FileError("part_of_project", detail="Rasa")
    for intent in intents.values():
        for action in _actions(intent, turns[intent.name], responses):
            _respond(intent, objects_in(responses.get(action)))
    add_intents(list(intents.values()), out)


def _examples(value: Any) -> list[str]:
    """A block with one on each line, or a list of objects. Entities keep their words."""
    if isinstance(value, list):
        texts = [text_in(item.get("text") if isinstance(item, dict) else item) for item in value]
    else:
        texts = [line.strip().removeprefix("-").strip() for line in text_in(value).splitlines()]
    return [_ENTITY.sub(r"\1", text) for text in texts if text and not text.startswith("#")]


def _turns(story: Fields, *, is_rule: bool) -> Iterator[tuple[str, _Turn]]:
    current: list[_Turn] = []
    last_action, is_first = "", True
    for step in objects_in(story.get("steps")):
        said = [each for each in objects_in(step.get("or")) or [step] if "intent" in each or "user" in each]
        if said:
            is_guarded = bool(story.get("condition"))
            current = [_Turn(is_rule, is_first, is_guarded or bool(each.get("entities")), last_action) for each in said]
            yield from zip((text_in(each.get("intent")) for each in said), current, strict=True)
        elif "action" in step and step["action"] not in ("action_listen", "action_restart"):
            last_action = text_in(step["action"])
            for turn in current:
                turn.actions.append(last_action)
        elif "slot_was_set" in step:
            for turn in current:
                turn.is_conditional |= not turn.actions
        is_first = False


def _actions(intent: Intent, turns: list[_Turn], responses: Fields) -> list[str]:
    """The responses that the intent always gets. Where there are none, the intent is marked with the reason."""
    retrieval, slash, _ = intent.name.partition("/")
    turns = [turn for turn in turns if turn.actions]
    if slash or not turns:
        intent.category = retrieval if slash and retrieval.casefold() not in ("faq", "faqs") else ""
        return [name for name in (f"utter_{intent.name}", intent.name) if name in responses][:1]
    plain = [turn for turn in turns if not turn.is_conditional]
    opening = [turn for turn in plain if turn.is_first]
    deciding = [turn for turn in opening if turn.is_rule] or opening or plain
    actions = _shared_start([turn.actions for turn in deciding])
    if not actions:
        intent.left_out = "in_context"
    elif not all(action in responses for action in actions):
        intent.left_out = "computed"  # "Your order is cancelled" is not true without the action before it.
    elif any(turn.actions != actions for turn in (*deciding, *(turn for turn in turns if turn.is_conditional))):
        intent.losses.append("logic_lost")
    if not opening and is_reply(intent.wordings):
        intent.follow_up_only = all(_asks(objects_in(responses.get(turn.after))) for turn in plain)
    return actions


def _shared_start(sequences: list[list[str]]) -> list[str]:
    shared = []
    for step in zip(*sequences, strict=False):
        if len(set(step)) > 1:
            break
        shared.append(step[0])
    return shared


def _asks(variations: list[Fields]) -> bool:
    """An action that is no response may have asked anything."""
    return not variations or any(
        each.get("buttons") or {"?", "？"} & set(text_in(each.get("text"))) for each in variations
    )


def _respond(intent: Intent, variations: list[Fields]) -> None:
    by_language: dict[str | None, list[Fields]] = defaultdict(list)
    for variation in variations:
        if not _VARIABLE.search(text_in(variation.get("text"))):
            by_language[_language_of(variation)].append(variation)
    conditional = by_language.pop(None, None)
    if not by_language:
        intent.left_out = intent.left_out or ("in_context" if conditional else "computed")
    elif conditional:
        intent.losses.append("logic_lost")
    for at, language in enumerate(sorted(map(str, by_language), key=bool)):
        usable = _for_telegram(by_language[language])
        intent.say(language, *(text_in(each.get("text")).replace("{{", "{").replace("}}", "}") for each in usable))
        if not at:
            _attach(intent, usable[0])


def _language_of(variation: Fields) -> str | None:
    """Empty if it has no condition, and None if it has one that is not about the language."""
    conditions = objects_in(variation.get("condition"))
    if len(conditions) == 1 and "lang" in text_in(conditions[0].get("name")).casefold():
        return language_code(text_in(conditions[0].get("value"))) or None
    return None if conditions else ""


def _for_telegram(variations: list[Fields]) -> list[Fields]:
    def of(channel: str) -> list[Fields]:
        return [each for each in variations if text_in(each.get("channel")) == channel]

    return of("telegram") or of("") or variations


def _attach(intent: Intent, response: Fields) -> None:
    if image := text_in(response.get("image")):
        intent.pictures.append(image)
    intent.options += _options([*objects_in(response.get("buttons")), *objects_in(response.get("quick_replies"))])
    if response.keys() & {"custom", "attachment", "elements"}:
        intent.losses.append("payload_lost")


def _options(buttons: Iterable[Fields]) -> Iterator[Option]:
    """A payload such as /pay names an intent. One that also passes entities names none, and is reported."""
    for button in buttons:
        label, payload = text_in(button.get("title")), text_in(button.get("url") or button.get("payload"))
        yield Option(label, intent=payload[1:]) if payload.startswith("/") else Option(label, payload)
