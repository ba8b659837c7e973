"""What the bot says. A language is the files CODE.toml and CODE.SUBJECT.toml here, by its ISO 639-1 code."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

ENGLISH = "en"


@dataclass(frozen=True)
class Catalogue:
    language: str
    messages: Mapping[str, str]

    def __call__(self, key: str, /, **values: object) -> str:
        return self.messages[key].format(**values)


@cache
def languages() -> tuple[str, ...]:
    names = (file.name for file in files(__name__).iterdir())
    return tuple(sorted({name.partition(".")[0] for name in names if name.endswith(".toml")}))


@cache
def catalogue(language: str) -> Catalogue:
    """A message or a language that is missing is given in English."""
    if language not in languages():
        return catalogue(ENGLISH)
    fallback = {} if language == ENGLISH else catalogue(ENGLISH).messages
    return Catalogue(language, {**fallback, **read(language)})


def read(language: str) -> dict[str, str]:
    sections: dict[str, dict[str, str]] = {}
    for file in files(__name__).iterdir():
        if file.name.startswith(f"{language}.") and file.name.endswith(".toml"):
            sections |= tomllib.loads(file.read_text("utf-8"))
    return {f"{name}.{key}": text for name, section in sections.items() for key, text in section.items()}


def supported(code: str | None) -> str | None:
    """The catalogue for a tag such as zh-hans, if there is one."""
    language = (code or "").lower().partition("-")[0]
    return language if language in languages() else None
