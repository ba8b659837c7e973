"""Looks into another product's JSON or YAML, in which any value may be missing or of another type."""

from pathlib import Path
from typing import Any

from askonce.files.decoding import decode
from askonce.files.problems import FileError, within_file
from askonce.files.trees import json_values

Fields = dict[str, Any]


def fields_in(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def objects_in(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_in(value: Any) -> str:
    return str(value).strip() if isinstance(value, str | int) else ""


def texts_in(value: Any) -> list[str]:
    """Of a list, or of a single text. Blank ones are left out."""
    return list(filter(None, map(text_in, value if isinstance(value, list) else [value])))


class Project:
    """The files of a bot's folder, by their paths from it. `prefix` is its own path within what is imported."""

    def __init__(self, files: dict[str, Path], prefix: str) -> None:
        self.files = files
        self.prefix = prefix

    def text(self, name: str) -> str:
        with within_file(self.prefix + name):
            return decode(self.files[name].read_bytes())

    def json(self, name: str) -> Any:
        """None for a file that is missing."""
        if name not in self.files:
            return None
        with within_file(self.prefix + name):
            for _, value in json_values(self.text(name)):
                return value
            raise FileError("syntax", detail="the file is empty")
