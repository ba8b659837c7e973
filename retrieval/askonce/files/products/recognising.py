"""Tells which product, if any, a file or a folder comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from askonce.files.cells import unguard
from askonce.files.decoding import decode
from askonce.files.grid import Table
from askonce.files.problems import FileError
from askonce.files.products import botpress, dify, fastgpt, qnabot
from askonce.files.products.dialogflow_cx import read_dialogflow_cx
from askonce.files.products.dialogflow_es import read_dialogflow_es
from askonce.files.products.intents import add_intents
from askonce.files.products.rasa import read_rasa_project, sections_of
from askonce.files.products.shapes import Project
from askonce.files.report import Note, Place
from askonce.files.rows import Collector

JsonReader = Callable[[Iterable[tuple[int, Any]], Collector], None]  # It is given each value after its line.
_ProjectReader = Callable[[Project, Collector], None]

_OF_JSON: list[tuple[Callable[[Any], bool], JsonReader]] = [
    (qnabot.is_qnabot, qnabot.read_qnabot),
    (botpress.is_botpress, botpress.read_botpress),
    (dify.is_chat, dify.read_chats),
]
_RASA_ROOT = ("domain.yml", "domain.yaml", "config.yml", "config.yaml")
_YAML = (".yml", ".yaml")
_HEADER_WITHIN = 5  # rows that are not empty


def json_reader_for(first: Any) -> JsonReader | None:
    """By the first value of a file."""
    if isinstance(first, dict) and {"question", "answer"} <= first.keys():
        return None
    return next((read for is_its, read in _OF_JSON if is_its(first)), None)


def read_product_table(table: Table, out: Collector) -> bool:
    """False for a table that is no product's, or that can be read like any other."""
    for at, (_, header) in enumerate(table.lines[:_HEADER_WITHIN]):
        names = [name.strip().casefold() for name in header]
        body = ((table.place(n), list(map(unguard, cells))) for n, cells in table.lines[at + 1 :] if cells != header)
        if fastgpt.is_fastgpt(names):
            add_intents([fastgpt.intent_of_cells(names, cells, place) for place, cells in body], out)
            return True
        if {"qid", "question1", "answer"} <= set(names):
            rows = [(dict(zip(names, cells, strict=False)), place) for place, cells in body]
            add_intents([qnabot.intent_of_row(row, place) for row, place in rows], out)
            return True
    return False


def read_projects(files: dict[str, Path], out: Collector) -> dict[str, Path]:
    """Reads the bots among a folder's files, which are given by their paths from it. Returns the other files."""
    roots = _roots(files)
    owned: dict[str | None, dict[str, Path]] = defaultdict(dict)
    for name, path in files.items():
        root = next((folder for folder in _folders_of(name) if folder in roots), None)
        owned[root][name.removeprefix(root or "")] = path
    for root, read in roots.items():
        read(Project(owned[root], root), out)
        own_endings = _YAML if read is read_rasa_project else (".json",)
        unread = (name for name in owned[root] if not name.endswith(own_endings))
        out.notes += [Note("outside_project", Place(file=root + name)) for name in unread]
    return owned[None]


def _roots(files: dict[str, Path]) -> dict[str, _ProjectReader]:
    """By its folder, which ends with a slash unless it is the top one, the reader for each bot."""
    roots: dict[str, _ProjectReader] = {}
    for name in files:
        above, found, below = f"/{name}".rpartition("/intents/")
        root = f"{above}/"[1:]
        if found and name.endswith(".json") and "/trainingPhrases/" in below:
            roots[root] = read_dialogflow_cx
        elif found and "/" not in below and ("_usersays_" in below or f"{root}agent.json" in files):
            roots.setdefault(root, read_dialogflow_es)
    return dict.fromkeys(_rasa_roots(files), read_rasa_project) | roots


def _rasa_roots(files: dict[str, Path]) -> list[str]:
    """Intents alone make no project: they may be an example among documents."""
    with_intents, with_responses = {}, set()
    for name in (name for name in files if name.endswith(_YAML)):
        with suppress(FileError):  # It is refused when its turn comes.
            sections, folders = sections_of(decode(files[name].read_bytes())), _folders_of(name)
            if "nlu" in sections:
                marked = (folder for folder in folders if any(folder + mark in files for mark in _RASA_ROOT))
                with_intents[name] = next(marked, "")
            if "responses" in sections:
                with_responses.update(folders)
    return [root for root in with_intents.values() if root in with_responses or f"{root}domain.yml" in files]


def _folders_of(name: str) -> list[str]:
    """The nearest first."""
    return [name[: at + 1] for at in range(len(name) - 1, -1, -1) if name[at] == "/"] + [""]
