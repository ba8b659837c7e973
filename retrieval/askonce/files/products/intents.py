"""What chatbot products have in common: ways of asking, and the messages and buttons that answer them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from askonce.entry import Button, Entry, FollowUp, Media
from askonce.files.formatting import read_answer, read_question
from askonce.files.html_text import fits
from askonce.files.language_names import language_code
from askonce.files.report import Place, Reason
from askonce.files.rows import Collector, Row, tidy, with_files
from askonce.files.spans import is_link
from askonce.files.translated_answers import with_translations
from askonce.validation import MAX_FOLLOW_UPS

_SHORT = 16  # bytes of UTF-8: about three words, or five Chinese characters


@dataclass(frozen=True, slots=True)
class Option:
    """A button. It leads to the intent of that name, or else has a `value`: an address, or a question that it asks."""

    label: str
    value: str = ""
    intent: str = ""


@dataclass(slots=True)
class Intent:
    name: str
    place: Place
    wordings: list[str] = field(default_factory=list)
    messages: dict[str, list[str]] = field(default_factory=dict)  # by language tag; the first is the entry's own
    pictures: list[str] = field(default_factory=list)  # addresses or paths
    options: list[Option] = field(default_factory=list)
    category: str = ""
    follow_up_only: bool = False
    losses: list[Reason] = field(default_factory=list)
    left_out: Reason | None = None

    def say(self, language: str, *variations: str) -> None:
        """Adds a message. The product would choose among the variations at random."""
        if given := [text for text in variations if text]:
            self.messages.setdefault(language, []).append(given[0])
        if len(set(given)) > 1:
            self.losses.append("turns_lost")


def is_reply(wordings: Collection[str]) -> bool:
    """Whether these are like "yes" and "the blue one", which mean nothing without the bot's question."""
    asks = any(text.endswith(("?", "？")) for text in wordings)
    return bool(wordings) and not asks and median(len(text.encode()) for text in wordings) < _SHORT


def add_intents(intents: Sequence[Intent], out: Collector) -> None:
    out.has_products = True
    own_ids = [out.new_id() for _ in intents]
    ids = {intent.name: id_ for intent, id_ in zip(intents, own_ids, strict=True)}
    for intent in intents:
        intent.left_out = intent.left_out or _lack_of(intent)
    reached = _reached(intents)
    for intent, id_ in zip(intents, own_ids, strict=True):
        reason = intent.left_out or ("in_context" if intent.follow_up_only and intent.name not in reached else None)
        if reason:
            out.skip(reason, intent.place, next(iter(intent.wordings), intent.name))
        else:
            _add(intent, id_, ids, out)


def _lack_of(intent: Intent) -> Reason | None:
    if not intent.messages and not intent.pictures:
        return "payload_lost" if "payload_lost" in intent.losses else "no_answer"
    return None if intent.wordings else "no_question"


def _reached(intents: Sequence[Intent]) -> set[str]:
    """The intents that buttons lead to, starting from those that can be asked."""
    kept = {intent.name: intent for intent in intents if not intent.left_out}
    waiting, reached = [intent for intent in intents if not (intent.left_out or intent.follow_up_only)], set()
    while waiting:
        for option in waiting.pop().options[:MAX_FOLLOW_UPS]:
            if option.intent in kept and option.intent not in reached:
                reached.add(option.intent)
                waiting.append(kept[option.intent])
    return reached


def _add(intent: Intent, entry_id: int, ids: dict[str, int], out: Collector) -> None:
    losses = list(intent.losses)
    album, links = _pictures(intent, out, losses)
    (_, typed), *others = _versions(intent, links, losses)
    answer = read_answer(typed, intent.place, out.surroundings)
    buttons: list[Button] = []
    follow_ups, targets = [], []
    for option in dict.fromkeys(intent.options[:MAX_FOLLOW_UPS]):
        if option.intent:
            follow_ups.append(FollowUp(option.label, ids.get(option.intent) or out.new_id()))
        elif is_link(option.value):
            buttons.append(Button(option.label or option.value, option.value, len(buttons)))
        else:
            follow_ups.append(FollowUp(option.label, 0))
            targets.append(option.value or option.label)
    if len(intent.options) > MAX_FOLLOW_UPS:
        losses.append("follow_up_lost")
    markup = replace(answer.markup, buttons=tuple(buttons), follow_ups=tuple(follow_ups))
    markup = with_files(markup, list(dict.fromkeys((*markup.files, *album))))
    question, phrasings = tidy(map(read_question, intent.wordings))
    entry = Entry(question, answer.text, phrasings, markup, id=entry_id, category=intent.category)
    row = Row(replace(entry, follow_up_only=intent.follow_up_only), intent.place, typed, targets=tuple(targets))
    versions = [{"language": language, "answer": text} for language, text in others]
    row, lost = with_translations(replace(row, complete=frozenset(["follow_up_only"])), versions, out.surroundings)
    out.add(row, [*losses, *answer.losses, *lost])


def _pictures(intent: Intent, out: Collector, losses: list[Reason]) -> tuple[list[Media], list[str]]:
    """Those that are within reach, and the addresses of the others."""
    album: list[Media] = []
    links = []
    for reference in dict.fromkeys(filter(None, intent.pictures)):
        picture = out.surroundings.picture(reference)
        if picture and fits(album, picture):
            album.append(picture)
        elif is_link(reference):
            links.append(reference)
        else:
            losses.append("media_lost")
    return album, links


def _versions(intent: Intent, links: list[str], losses: list[Reason]) -> list[tuple[str, str]]:
    """Each language's answer. `en-US` and `en-GB` are one language, and mostly say the same."""
    versions: dict[str, str] = {}
    for tag, messages in (intent.messages or {"": []}).items():
        text = "\n\n".join([*messages, *links])
        if versions.setdefault(language_code(tag) or tag, text) != text:
            losses.append("translation_lost")
    return list(versions.items())
