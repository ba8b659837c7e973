"""/faq_settings: one button for each setting, which opens its choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from telegram import InlineKeyboardButton

from askonce_bot.config import Listen
from askonce_bot.desk.presentation import setting_label
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Value
from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.rich import bold, lines
from askonce_bot.telegram.turn import Turn

# A button names its setting by its position here, so new ones go at the end.
_NAMES = (
    "listen",
    "topic",
    "strictness",
    "cooldown",
    "delete_after",
    "language",
    "shared",
    "digest",
    "offers",
    "calls",
)


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    choices: Sequence[Value]
    value: Value


def command(turn: Turn) -> None:
    show(turn, 0 if incoming.is_confidential(turn.message) else incoming.topic_of(turn.message))


def show(turn: Turn, topic: int) -> None:
    t = turn.t
    rows = [[_opener(turn, setting, topic)] for setting in _settings(turn, topic).values()]
    if not rows:
        raise Refusal("errors.not_admin")
    others = [int(other) for other in turn.collection.topics if int(other) != topic and not turn.as_editor][:20]
    rows += [[_opener(turn, _topic_setting(turn, other), other)] for other in others]
    turn.say(lines([bold(t("settings.heading")), t("settings.hint")]), [*rows, turn.to_private("settings", topic)])


def show_choices(turn: Turn, topic: int, number: int) -> None:
    t, setting = turn.t, _setting(turn, topic, number)
    rows = [
        [turn.button(_choice(turn, setting, value), "set", topic, number, position)]
        for position, value in enumerate(setting.choices)
    ]
    text = lines([bold(t(f"settings.{setting.name}", topic=topic)), t(f"about.{setting.name}")])
    turn.say(text, [*rows, [turn.button(t("common.back"), "sets", topic)]])


def choose(turn: Turn, topic: int, number: int, position: int) -> None:
    desk, name, setting = turn.desk, turn.collection.name, _setting(turn, topic, number)
    if position >= len(setting.choices):
        raise Refusal("errors.expired")
    value = setting.choices[position]
    with turn.once():
        if setting.name == "digest":
            desk.links.open(turn.user.id, name, turn.t.language)
            desk.links.set_digest(turn.user.id, name, bool(value))
        elif setting.name == "calls":
            desk.calls.mute(name, turn.user.id, not value)
        else:
            change = {"topics": {str(topic): value}} if setting.name == "topic" else {setting.name: value}
            turn.collection = desk.settings.change(name, change)
    turn.t = incoming.language_for(turn.collection, turn.user, "")
    turn.toast = turn.t("settings.saved")
    show(turn, topic)


def _settings(turn: Turn, topic: int) -> dict[int, Setting]:
    """An editor has only those that concern nobody else."""
    collection = turn.collection
    choices = {} if turn.as_editor else collection.choices()
    settings = [Setting(name, values, getattr(collection, name)) for name, values in choices.items()]
    if topic and collection.is_group and not turn.as_editor:
        settings.append(_topic_setting(turn, topic))
    if turn.private:  # Only there can the bot be sure of reaching this admin.
        subscribed = any(link.digest for link in turn.desk.links.of(turn.user.id) if link.collection == collection.name)
        settings.append(Setting("digest", (True, False), subscribed))
        settings.append(Setting("calls", (True, False), turn.user.id not in turn.desk.calls.muted(collection.name)))
    return dict(sorted((_NAMES.index(setting.name), setting) for setting in settings))


def _topic_setting(turn: Turn, topic: int) -> Setting:
    return Setting("topic", (None, *get_args(Listen)), turn.collection.topics.get(str(topic)))


def _setting(turn: Turn, topic: int, number: int) -> Setting:
    if topic >= 2**31 or (setting := _settings(turn, topic).get(number)) is None:
        raise Refusal("errors.expired")
    return setting


def _opener(turn: Turn, setting: Setting, topic: int) -> InlineKeyboardButton:
    name = turn.t(f"settings.{setting.name}", topic=topic)
    label = turn.t("settings.line", name=name, value=setting_label(turn.t, setting.name, setting.value))
    return turn.button(label, "opt", topic, _NAMES.index(setting.name))


def _choice(turn: Turn, setting: Setting, value: Value) -> str:
    tick = "✓ " if value == setting.value else ""
    return tick + setting_label(turn.t, setting.name, value)
