import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

from askonce import AskonceError
from askonce_bot import Config, load_config
from askonce_bot.config import TelegramSettings

ROOT = Path(__file__).parents[2]
RETIRED = {"english_model"}  # accepted, and not used


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "my.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "my.yaml")

    return load


def test_config_yaml_has_every_setting_with_its_default_and_a_comment():
    text = (ROOT / "config.yaml").read_text("utf-8")
    listed = yaml.safe_load(text)
    assert set(listed) == {field.name for field in fields(Config)} - RETIRED
    assert set(listed["telegram"]) == {field.name for field in fields(TelegramSettings)}
    assert load_config(ROOT / "config.yaml") == Config()
    assert all(" # " in line for line in text.splitlines() if re.match(r" *\w+: ", line))


def test_the_docs_describe_every_setting():
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    names = [f.name for f in fields(Config) if f.name not in ("telegram", *RETIRED)]
    names += [f"telegram.{field.name}" for field in fields(TelegramSettings)]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rankr: tfidf", "Line 1: there is no setting rankr. Did you mean ranker?"),
        ("telegram:\n  api_ur1: x", "Line 2: there is no setting telegram.api_ur1. Did you mean telegram.api_url?"),
        ("api_url: http://localhost", "Did you mean telegram.api_url?"),
        ("zzz: 1", "The settings are: ranker"),
        ("token: 1:secret", "ASKONCE_TOKEN"),
        ("ranker: best", "ranker cannot be 'best'. It should be 'hybrid' or 'tfidf'"),
        ("owners: ['@olga']", "owners cannot be '@olga'. Give numeric Telegram user ids"),
        ("owners: [-100]", "owners cannot hold -100"),
        ("cooldown: 1m", "cooldown cannot be '1m'. It should be a valid integer"),
        ("cooldown: -1", "cooldown cannot be -1. Give a whole number from 0"),
        ("language: fr", "Choose from: auto, en, zh"),
        ("synonyms: [a, b]", "synonyms cannot be 'a'. Give lists of words"),
        ("opposites: [[a, b, c]]", "Give pairs of words"),
        ("custom_words: [云盘，会员]", "separate the items of custom_words with plain commas"),
        ("telegram:\n  api_url: api.telegram.org", "telegram.api_url is not a web address"),
        ("ranker: tfidf\nranker: hybrid", "Line 2: ranker is set twice"),
        ("ranker:tfidf", "Line 1 should read `name: value`"),
        ("groups: open\nowners: [1", "Line 2 is not valid YAML"),
        ("owners: &a [*a]", "owners takes a value or a list"),
    ],
)
def test_a_mistake_is_named_with_its_cure(load, text, message):
    with pytest.raises(AskonceError) as caught:
        load(text)
    assert "my.yaml: " in str(caught.value)
    assert message in str(caught.value)
    assert "secret" not in str(caught.value)


def test_values_are_read_as_they_were_meant(load):
    config = load("listen: off\nowners: 7\ncustom_words: [no, 2.10, 404]\nsynonyms:\ncooldown: '5'\ntelegram:\n")
    assert (config.listen, list(config.owners), config.cooldown) == ("off", [7], 5)
    assert list(config.custom_words) == ["no", "2.10", "404"]
    assert load("ranker: TFIDF\nenglish_model: null") == Config(ranker="tfidf", english_model=None)
    assert load("# nothing\n") == Config()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_read(load, encoding):
    assert list(load("custom_words: [云盘]\r\n", encoding).custom_words) == ["云盘"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AskonceError, match=r"absent\.yaml: No such file.*--config"):
        load_config(tmp_path / "absent.yaml")


def test_the_command_line_and_the_config_load_nothing_heavy():
    code = "import sys, askonce_bot.cli, askonce_bot.config; print({'telegram', 'numpy', 'pydantic'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
