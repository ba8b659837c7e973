"""The config file: the engine's settings and the bot's, checked together."""

from dataclasses import dataclass
from pathlib import Path

from askonce.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Config(Settings):
    pass


def load_config(path: Path | None) -> Config:
    import yaml

    return Config(**yaml.safe_load(path.read_bytes()) or {}) if path else Config()
