"""The config file: the engine's settings and the bot's, checked together. config.yaml describes each one."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints
from urllib.parse import urlsplit

from askonce.errors import SettingsError
from askonce.settings import Settings, check_choice
from askonce_bot.locales import languages

if TYPE_CHECKING:
    import yaml

Groups = Literal["approved", "open"]
Listen = Literal["all", "mentions", "off"]
Offers = Literal["private", "public", "off"]

AUTO = "auto"
_LARGEST_FILE = 1_000_000  # bytes
_DAY = 86_400  # seconds


@dataclass(frozen=True, kw_only=True)
class TelegramSettings:
    api_url: str = "https://api.telegram.org"
    messages_per_second: int = 30
    webhook_url: str = ""
    webhook_listen: str = "127.0.0.1"
    webhook_port: int = 8080

    def __post_init__(self) -> None:
        _check_url("telegram.api_url", self.api_url)
        if self.webhook_url:
            _check_url("telegram.webhook_url", self.webhook_url)
        _check_range("telegram.messages_per_second", self.messages_per_second, 1, 1000)
        _check_range("telegram.webhook_port", self.webhook_port, 1, 65_535)


@dataclass(frozen=True, kw_only=True)
class Config(Settings):
    owners: Sequence[int] = ()
    groups: Groups = "approved"
    listen: Listen = "all"
    offers: Offers = "private"
    language: str = AUTO
    cooldown: int = 60
    delete_after: int = 0
    member_limit: int = 6
    stale_after: int = 300
    retention_days: int = 30
    digest_hour: int = 9
    web_url: str = ""
    web_listen: str = "127.0.0.1"
    web_port: int = 0
    api_limit: int = 600
    telegram: TelegramSettings = field(default_factory=TelegramSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("groups", self.groups, Groups)
        check_choice("listen", self.listen, Listen)
        check_choice("offers", self.offers, Offers)
        if self.language != AUTO and self.language not in languages():
            raise SettingsError(f"language cannot be {self.language!r}. Choose from: auto, {', '.join(languages())}.")
        for owner in self.owners:
            if not isinstance(owner, int) or owner <= 0:
                raise SettingsError(f"owners cannot hold {owner!r}. Give Telegram user ids, such as [12345].")
        _check_range("cooldown", self.cooldown, 0, _DAY)
        _check_range("delete_after", self.delete_after, 0, _DAY)  # Telegram deletes nothing older than two days.
        _check_range("member_limit", self.member_limit, 1, 1000)
        _check_range("stale_after", self.stale_after, 10, _DAY)
        _check_range("retention_days", self.retention_days, 1, 3650)
        _check_range("digest_hour", self.digest_hour, 0, 23)
        _check_range("web_port", self.web_port, 0, 65_535)
        _check_range("api_limit", self.api_limit, 1, 100_000)
        if self.web_url:
            _check_url("web_url", self.web_url)
            if self.web_url.partition("//")[2].rstrip("/") != urlsplit(self.web_url).netloc:
                raise SettingsError("web_url cannot have a path. Give one such as https://faq.example.org.")


def load_config(path: Path | None) -> Config:
    """The defaults, with whatever the file changes."""
    if path is None:
        return Config()
    try:
        values = _read(path)
        return _validated(values) if values else Config()
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    import yaml

    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise SettingsError(f"The file is over {_LARGEST_FILE:,} bytes. Is it the right one?")
        root = yaml.compose(data, yaml.SafeLoader)
    except OSError as error:
        raise SettingsError(f"{error.strerror}. Check the path given to --config.") from None
    except yaml.MarkedYAMLError as error:
        line = (mark.line if (mark := error.context_mark or error.problem_mark) else 0) + 1
        cure = "Check its brackets and quotes, and use plain spaces after a colon and to indent."
        raise SettingsError(f"Line {line} is not valid YAML: {error.problem}. {cure}") from None
    except (yaml.YAMLError, RecursionError):
        raise SettingsError("This is not YAML text in UTF-8. Save it as UTF-8.") from None
    return {} if root is None else _section(root, Config, "")


def _section(node: "yaml.Node", kind: type, prefix: str) -> dict[str, Any]:
    """Scalars stay text until their type is known: YAML would read `listen: off` as false, and `2.10` as 2.1."""
    if _is_empty(node):
        return {}
    if node.id != "mapping":  # type: ignore[attr-defined]
        raise SettingsError(f"Line {node.start_mark.line + 1} should read `name: value`, with a space after the colon.")
    hints = get_type_hints(kind)
    values: dict[str, Any] = {}
    seen = set()
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name not in hints:
            raise SettingsError(f"Line {line}: there is no setting {prefix}{name}. {_hint(name)}")
        if name in seen:
            raise SettingsError(f"Line {line}: {prefix}{name} is set twice. Keep one of the two.")
        seen.add(name)
        if hints[name] is TelegramSettings:
            values[name] = _section(value, TelegramSettings, f"{name}.")
        elif not _is_empty(value):
            values[name] = _as_meant(_value(value, name, depth=2), hints[name])
        elif NoneType in get_args(hints[name]):
            values[name] = None
    return values


def _as_meant(value: Any, hint: Any) -> Any:
    """A choice may be in any case or width, and a list may lack its brackets."""
    if isinstance(value, str) and get_origin(hint) is Literal:
        return unicodedata.normalize("NFKC", value).lower()
    if isinstance(value, str) and get_origin(hint) is Sequence:
        return [item.strip() for item in value.replace("，", ",").split(",")]
    return value


def _value(node: "yaml.Node", name: str, depth: int) -> Any:
    if isinstance(node.value, str):
        # In `[a，b]` YAML sees one word, and the setting would silently do nothing.
        if depth < 2 and ("，" in node.value or "、" in node.value):
            raise SettingsError(f"Line {node.start_mark.line + 1}: separate the items of {name} with plain commas (,).")
        return node.value
    if node.id == "mapping" or not depth:  # type: ignore[attr-defined]
        raise SettingsError(f"Line {node.start_mark.line + 1}: {name} takes a value or a list, as in config.yaml.")
    return [_value(item, name, depth - 1) for item in node.value]


def _is_empty(node: "yaml.Node") -> bool:
    return node.tag.endswith(":null") or not node.value


def _validated(values: dict[str, Any]) -> Config:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Config).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(part for part in first["loc"] if isinstance(part, str))
        cure = _CURES.get(name) or first["msg"].split(", unable")[0].replace("Input", "It") + "."
        raise SettingsError(f"{name} cannot be {first['input']!r}. {cure}") from None


_CURES = {
    "owners": "Give numeric Telegram user ids, such as [12345].",
    "synonyms": "Give lists of words, such as [[refund, money back]].",
    "opposites": "Give pairs of words, such as [[stake, unstake]].",
}


def _names() -> Iterator[str]:
    yield from (setting.name for setting in fields(Config))
    yield from (f"telegram.{setting.name}" for setting in fields(TelegramSettings))


def _hint(name: str) -> str:
    if "token" in name.lower():
        return "The token goes in the environment variable ASKONCE_TOKEN."
    full_names = {full.rpartition(".")[2]: full for full in _names()}
    close = get_close_matches(name.lower(), full_names, n=1)
    return f"Did you mean {full_names[close[0]]}?" if close else f"The settings are: {', '.join(_names())}."


def _check_range(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise SettingsError(f"{name} cannot be {value!r}. Give a whole number from {least} to {most:,}.")


def _check_url(name: str, value: str) -> None:
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SettingsError(f"{name} is not a web address. Give one such as https://example.org.")
