"""An agent of Dialogflow CX, exported as a JSON package. An entry is a route that an intent triggers."""

import re
from collections import defaultdict, deque
from typing import Any, NamedTuple

from askonce.files.products.dialogflow_es import offer_children, phrases_in
from askonce.files.products.intents import Intent, Option, add_intents
from askonce.files.products.shapes import Fields, Project, fields_in, objects_in, text_in, texts_in
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, check_rows
from askonce.validation import MAX_FOLLOW_UPS

_FILE = re.compile(
    r"intents/(?P<intent>[^/]+)/(?:trainingPhrases/(?P<language>[^/]+)|[^/]+)\.json"
    r"|flows/(?P<flow>[^/]+)/(?:(?P<part>pages|transitionRouteGroups)/)?[^/]+\.json"
    r"|agentTransitionRouteGroups/[^/]+\.json"
)
_VARIABLE = re.compile(r"\$(?:session|intent|page|flow|request|sys)\.")
_STEPS = 10  # pages that one answer passes through


class _State(NamedTuple):
    flow: str  # its folder
    page: str = ""  # empty for the flow's start page


def read_dialogflow_cx(project: Project, out: Collector) -> None:
    agent = _Agent(project)
    intents = agent.intents()
    if any(name.startswith("entityTypes/") for name in project.files):
        out.notes.append(Note("entities_lost", Place(file=f"{project.prefix}entityTypes")))
    add_intents(intents, out)


class _Agent:
    """Files name one another by display names, which their own names spell with escapes."""

    def __init__(self, project: Project) -> None:
        settings = fields_in(project.json("agent.json"))
        self._language = text_in(settings.get("defaultLanguageCode")).casefold()
        self._pages: dict[_State, Fields] = {}
        self._groups: dict[tuple[str, str], Fields] = {}  # by flow, which is empty for the agent's own, and name
        self._flows: dict[str, str] = {}  # folders by name
        self._files: dict[str, tuple[str, str]] = {}  # by an intent's name, its folder and its file
        self._phrases: dict[str, dict[str, Any]] = defaultdict(lambda: {self._language: None})
        for found in filter(None, map(_FILE.fullmatch, project.files)):
            self._keep(found, fields_in(project.json(found[0])), project.prefix)
        self._start = _State(self._flows.get(text_in(settings.get("startFlow")) or "Default Start Flow", ""))

    def _keep(self, found: re.Match[str], content: Fields, prefix: str) -> None:
        name, flow = text_in(content.get("displayName")), found["flow"]
        if found["language"]:
            self._phrases[found["intent"]][found["language"].casefold()] = content.get("trainingPhrases")
        elif found["intent"]:
            self._files[name or found["intent"]] = (found["intent"], prefix + found[0])
        elif found["part"] == "pages":
            self._pages[_State(flow, name)] = content
        elif found["part"] or not flow:
            self._groups[flow or "", name] = content
        else:
            self._flows[name or flow], self._pages[_State(flow)] = flow, content

    def intents(self) -> list[Intent]:
        """The start page's routes can be asked. Those of the page that an answer ends on are its follow-ups."""
        by_state: dict[_State, list[Intent]] = {}
        endings: list[tuple[Intent, str, _State | None]] = []
        waiting = deque([self._start])
        while waiting:
            if (state := waiting.popleft()) in by_state:
                continue
            by_state[state] = []
            for name, route in self._by_intent(state).items():
                intent = self._blank(name, f"{state.flow}/{state.page}/{name}")
                intent.follow_up_only = state != self._start
                end = self._follow(intent, route, state)
                by_state[state].append(intent)
                endings.append((intent, name, end))
                waiting += [end] if end else []
            check_rows(len(endings))
        for intent, name, end in endings:
            if end and end != self._start:
                is_welcome = name == "Default Welcome Intent"
                children = by_state[end][: None if is_welcome else MAX_FOLLOW_UPS + 1]
                offer_children(intent, [child for child in children if child is not intent], is_welcome=is_welcome)
        routed = {name for _, name, _ in endings}
        unrouted = [self._blank(name, name) for name in self._files if name not in routed]
        return [intent for intent, _, _ in endings] + [intent for intent in unrouted if intent.wordings]

    def _blank(self, name: str, key: str) -> Intent:
        folder, file = self._files.get(name, ("", ""))
        wordings = [text for phrases in self._phrases[folder].values() for text in phrases_in(phrases, "parts")]
        return Intent(key, Place(file=file), wordings)

    def _routes(self, state: _State) -> list[Fields]:
        page = self._pages.get(state, {})
        names = texts_in(page.get("transitionRouteGroups"))
        groups = (self._groups.get((state.flow, name)) or self._groups.get(("", name), {}) for name in names)
        return [route for holder in (page, *groups) for route in objects_in(holder.get("transitionRoutes"))]

    def _by_intent(self, state: _State) -> dict[str, Fields]:
        """For each, its first route without a condition, or else its first."""
        routes: dict[str, Fields] = {}
        for route in self._routes(state):
            name = text_in(route.get("intent"))
            if name and (name not in routes or (_is_conditional(routes[name]) and not _is_conditional(route))):
                routes[name] = route
        return routes

    def _follow(self, intent: Intent, route: Fields, state: _State) -> _State | None:
        """Gathers what is said until the agent waits for the user. Returns the page that it has moved to, if any."""
        asked, passed = text_in(route.get("intent")), list[_State]()
        while len(passed) < _STEPS:
            if _is_conditional(route):
                intent.left_out = intent.left_out or "in_context"
            self._fulfil(intent, fields_in(route.get("triggerFulfillment")))
            flow, page = text_in(route.get("targetFlow")), text_in(route.get("targetPage"))
            state = _State(self._flows.get(flow, "")) if flow else _State(state.flow, page)
            if not (flow or page) or state not in self._pages or state in passed or state == self._start:
                break
            passed.append(state)
            self._fulfil(intent, fields_in(self._pages[state].get("entryFulfillment")))
            if fields_in(self._pages[state].get("form")).get("parameters"):
                intent.left_out = "computed"
            # An intent that leads into a flow is matched again on that flow's start page.
            onward = [each for each in self._routes(state) if not each.get("intent")]
            if propagated := self._by_intent(state).get(asked) if flow else None:
                route = propagated
            elif onward and not _is_conditional(onward[0]):
                route = onward[0]
            else:
                intent.losses += ["logic_lost"] if onward else []
                break
        if self._language in intent.messages:
            intent.messages = {self._language: [], **intent.messages}
        return passed[-1] if passed else None

    def _fulfil(self, intent: Intent, fulfilment: Fields) -> None:
        if fulfilment.get("webhook") or fulfilment.get("conditionalCases") or fulfilment.get("generators"):
            intent.left_out = "computed"
        for message in objects_in(fulfilment.get("messages")):
            language = text_in(message.get("languageCode")).casefold() or self._language
            variations = texts_in(fields_in(message.get("text")).get("text"))
            intent.say(language, *variations)
            if variations and _VARIABLE.search(variations[0]):
                intent.left_out = "computed"
            if "liveAgentHandoff" in message:
                intent.losses.append("logic_lost")
            if "payload" in message and language == self._language:
                _read_payload(intent, fields_in(message["payload"]))


def _is_conditional(route: Fields) -> bool:
    return text_in(route.get("condition")).casefold() not in ("", "true")


def _read_payload(intent: Intent, payload: Fields) -> None:
    """The chips of Dialogflow Messenger are buttons."""
    cards = payload.get("richContent")
    elements = [element for card in cards for element in objects_in(card)] if isinstance(cards, list) else []
    for chip in (chip for element in elements for chip in objects_in(element.get("options"))):
        label, link = text_in(chip.get("text")), text_in(chip.get("link") or fields_in(chip.get("anchor")).get("href"))
        intent.options.append(Option(label, link or label))
    if not elements or any(element.get("type") != "chips" for element in elements):
        intent.losses.append("payload_lost")
