"""/faq_settings: one button for each setting, which opens its choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from askonce.settings import Strictness
from askonce_bot.admin import digest
from askonce_bot.chat import incoming
from askonce_bot.config import AUTO, Listen
from askonce_bot.locales import catalogue, languages
from askonce_bot.sending.rich import bold, lines
from askonce_bot.turn import Refusal, Turn

Value = str | int | bool | None

# A button names its setting by its position here, so new ones go at the end.
_NAMES = ("listen", "topic", "strictness", "cooldown", "delete_after", "language", "shared", "digest")
_MINUTE, _HOUR = 60, 3600  # seconds


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    choices: Sequence[Value]
    value: Value


async def command(turn: Turn) -> None:
    await show(turn, 0 if turn.private else incoming.topic_of(turn.message))


async def show(turn: Turn, topic: int) -> None:
    t = turn.t
    rows = [
        [turn.button(_label(turn, setting, topic), "opt", topic, number)]
        for number, setting in (await _settings(turn, topic)).items()
    ]
    others = [int(other) for other in turn.place.topics if int(other) != topic][:20]
    rows += [
        [turn.button(_label(turn, _topic_setting(turn, other), other), "opt", other, _NAMES.index("topic"))]
        for other in others
    ]
    turn.say(lines([bold(t("settings.heading")), t("settings.hint")]), [*rows, turn.to_private("settings", topic)])


async def show_choices(turn: Turn, topic: int, number: int) -> None:
    t, setting = turn.t, await _setting(turn, topic, number)
    rows = [
        [turn.button("✓ " * (value == setting.value) + _shown(turn, setting, value), "set", topic, number, position)]
        for position, value in enumerate(setting.choices)
    ]
    text = lines([bold(t(f"settings.{setting.name}", topic=topic)), t(f"about.{setting.name}")])
    turn.say(text, [*rows, [turn.button(t("common.back"), "sets", topic)]])


async def choose(turn: Turn, topic: int, number: int, position: int) -> None:
    hub, setting = turn.hub, await _setting(turn, topic, number)
    if position >= len(setting.choices):
        raise Refusal("errors.expired")
    value = setting.choices[position]
    if setting.name == "digest":
        await digest.subscribe(turn, bool(value))
    else:
        change = {"topics": {str(topic): value}} if setting.name == "topic" else {setting.name: value}
        turn.place = await hub.change(hub.places.set_settings, turn.collection, change)
        turn.t = incoming.language_for(turn.place, turn.user, "")
    turn.toast = turn.t("settings.saved")
    await show(turn, topic)


async def _settings(turn: Turn, topic: int) -> dict[int, Setting]:
    place = turn.place
    settings = [
        Setting("strictness", get_args(Strictness), place.strictness),
        Setting("language", (AUTO, *languages()), place.language),
    ]
    if place.is_group:
        settings += [
            Setting("listen", get_args(Listen), place.listen),
            Setting("cooldown", (0, 30, _MINUTE, 5 * _MINUTE, 30 * _MINUTE), place.cooldown),
            Setting("delete_after", (0, _MINUTE, 10 * _MINUTE, _HOUR, 24 * _HOUR), place.delete_after),
            Setting("shared", (True, False), place.shared),
            *([_topic_setting(turn, topic)] if topic else []),
        ]
    if turn.private:  # Only there can the bot be sure of reaching this admin.
        settings.append(Setting("digest", (True, False), await digest.is_subscribed(turn)))
    return dict(sorted((_NAMES.index(setting.name), setting) for setting in settings))


def _topic_setting(turn: Turn, topic: int) -> Setting:
    return Setting("topic", (None, *get_args(Listen)), turn.place.topics.get(str(topic)))


async def _setting(turn: Turn, topic: int, number: int) -> Setting:
    if topic >= 2**31 or (setting := (await _settings(turn, topic)).get(number)) is None:
        raise Refusal("errors.expired")
    return setting


def _label(turn: Turn, setting: Setting, topic: int) -> str:
    name = turn.t(f"settings.{setting.name}", topic=topic)
    return turn.t("settings.line", name=name, value=_shown(turn, setting, setting.value))


def _shown(turn: Turn, setting: Setting, value: Value) -> str:
    t = turn.t
    if setting.name == "language" and value in languages():
        return catalogue(str(value))("common.language")
    if isinstance(value, bool) or not value:
        return t("values.on" if value else "values.inherit" if value is None else "values.off")
    if isinstance(value, str):
        return t(f"values.{value}")
    unit, length = next(
        pair for pair in (("hours", _HOUR), ("minutes", _MINUTE), ("seconds", 1)) if not value % pair[1]
    )
    return t(f"values.{unit}", count=value // length)
