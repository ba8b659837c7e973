import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import askonce_bot
from askonce.files.problems import Problem
from askonce.files.report import Reason
from askonce.inbox import Kind
from askonce.result import Decision
from askonce.settings import Strictness
from askonce_bot import locales
from askonce_bot.config import Listen, Offers
from askonce_bot.telegram.actions import COMMANDS

ENGLISH = locales.read("en")


def holes(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_chinese_is_complete():
    assert locales.read("zh").keys() == ENGLISH.keys()


@pytest.mark.parametrize("language", locales.languages())
def test_a_translation_fills_in_the_same_values(language):
    assert [key for key, text in locales.read(language).items() if holes(text) != holes(ENGLISH[key])] == []


def test_every_message_that_the_code_names_exists():
    sections = "|".join({key.partition(".")[0] for key in ENGLISH})
    source = "".join(path.read_text("utf-8") for path in Path(askonce_bot.__file__).parent.rglob("*.py"))
    named = set(re.findall(rf'"((?:{sections})\.\w+)"', source))
    assert len(named) > 100
    for section, kind in {"problems": Problem, "reasons": Reason, "inbox": Kind, "test": Decision}.items():
        named |= {f"{section}.{code}" for code in get_args(kind)}
    named |= {f"values.{value}" for value in (*get_args(Strictness), *get_args(Listen), *get_args(Offers))}
    assert named - ENGLISH.keys() == set()


@pytest.mark.parametrize("page", ["admin-guide.md", "admin-guide.zh.md"])
def test_every_command_is_in_the_menu_and_the_guide(page):
    guide = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    for name in COMMANDS.keys() - {"start", "help"}:
        assert f"commands.{name}" in ENGLISH
        assert f"`/{name}" in guide


def test_an_unknown_language_gets_english():
    assert locales.catalogue("xx")("common.cancel") == "Cancel"
    assert (locales.supported("zh-hant"), locales.supported("xx"), locales.supported(None)) == ("zh", None, None)
