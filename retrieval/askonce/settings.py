"""The engine's settings. config.yaml describes each one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args, get_origin, get_type_hints

from askonce.errors import SettingsError

Ranker = Literal["hybrid", "tfidf"]
Strictness = Literal["careful", "balanced", "eager"]
Weighting = Literal["tfidf", "count", "boolean"]
Metric = Literal["cosine", "euclidean"]

DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
FORMER_MODEL = "ibm-granite/granite-embedding-107m-multilingual"  # the config.yaml of 0.2.0 names it


@dataclass(frozen=True, kw_only=True)
class Settings:
    ranker: Ranker = "hybrid"
    strictness: Strictness = "balanced"
    model: str = DEFAULT_MODEL
    english_model: str | None = None  # no longer used; see `upgrade_steps`
    weighting: Weighting = "tfidf"
    metric: Metric = "cosine"
    custom_words: Sequence[str] = ()
    synonyms: Sequence[Sequence[str]] = ()
    opposites: Sequence[tuple[str, str]] = ()

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Settings).items():
            if get_origin(kind) is Literal:
                check_choice(name, getattr(self, name), kind)
        # A string is a sequence too, and would be read letter by letter.
        if any(isinstance(words, str) for words in (self.custom_words, *self.synonyms, *self.opposites)):
            raise SettingsError("custom_words takes a list of words; synonyms and opposites take a list of such lists.")

    def upgrade_steps(self) -> list[str]:
        """What to change in settings that were written for 0.2.0. They work as they are, but less well."""
        steps = []
        if self.model == FORMER_MODEL:
            steps.append(
                "Delete the `model` line from config.yaml: the default model answers about twice as many questions."
            )
        if self.english_model:
            steps.append("Delete the `english_model` line from config.yaml: it is no longer used.")
        return steps


def check_choice(name: str, value: object, kind: object) -> None:
    if value not in get_args(kind):
        raise SettingsError(f"{name} cannot be {value!r}. Choose from: {', '.join(get_args(kind))}.")
