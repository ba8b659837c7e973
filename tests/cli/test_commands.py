import json
import subprocess
import sys
from pathlib import Path

import pytest

from askonce_bot.cli import build_app


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_add_edit_list_remove_undo(askonce):
    askonce("add", "如何导出账单", "点导出", "-p", "export my bill", "-p", "old wording")
    askonce("edit", 1, "--answer", "点下载", "--drop-phrasing", "old wording")
    (entry,) = objects(askonce("list", "--json", env={"PYTHONIOENCODING": "ascii"}))
    assert [entry[key] for key in ("id", "question", "phrasings", "answer")] == [
        1,
        "如何导出账单",
        ["export my bill"],
        "点下载",
    ]
    askonce("remove", 1)
    assert askonce("ask", "如何导出账单").stdout == "No answer.\n"
    askonce("undo")
    assert askonce("ask", "如何导出账单").stdout == "1. 如何导出账单 (100%)\n点下载\n"


def test_a_batch_gives_one_result_for_each_line(kb, askonce, tmp_path):
    kb.add("reset my password", "Settings.")
    (tmp_path / "messages.txt").write_text("reset my password\r\n\r\nline\u2028separator\r\n", "utf-8-sig", newline="")
    results = objects(askonce("ask", "--batch", "messages.txt", "--json"))
    assert [result["decision"] for result in results] == ["answer", "silent", "silent"]
    assert results[0]["candidates"] == [
        {
            "id": 1,
            "question": "reset my password",
            "answer": "Settings.",
            "markup": {"spans": [], "media": None, "buttons": [], "album": [], "follow_ups": [], "page": ""},
            "confidence": 1,
            "suggested": True,
        }
    ]


def test_explain_shows_terms_stages_and_what_each_term_added(kb, askonce):
    kb.add("how to enable the password", "Settings.")
    kb.add("opening hours", "Nine.")
    printed = askonce("ask", "disable pasword", "--explain").stdout
    for part in (
        "Terms: disabl password",
        "pasword → password",
        "2 stored, 1 share a term",
        "password +0.",
        "“enable”",
    ):
        assert part in printed
    (candidate,) = objects(askonce("ask", "the password", "--explain", "--json"))[0]["candidates"]
    assert sum(candidate["terms"].values()) == pytest.approx(candidate["evidence"]["words"], abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--db", "typo.db", "ask", "hi"], "no database at typo.db"),
        (["ask"], "either a message"),
        (["ask", "--batch", "missing.txt"], "missing.txt: No such file"),
        (["add", "？？？", "x"], "no word to search by"),
        (["remove", "9" * 30], "no entry"),
        (["add", "q", "a", "--collection=sharde"], "no collection 'sharde'"),
        (["eval"], "no entries"),
    ],
)
def test_a_mistake_gets_its_cause(kb, askonce, arguments, cause):
    assert cause in askonce(*arguments, succeeds=False).stderr


def test_the_demo_answers_in_both_languages_and_stores_nothing(askonce, tmp_path):
    printed = askonce("demo", input="i forgot my pasword\n\n忘记密码了怎么办\nok thx\nquit\nrefund policy\n").stdout
    assert "Forgot password" in printed and "在登录页" in printed
    assert printed.endswith("No answer.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_help_loads_none_of_the_heavy_libraries():
    code = "import sys, askonce_bot.cli; print({'numpy', 'telegram', 'pydantic', 'yaml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_every_command_is_documented():
    manual = (Path(__file__).parents[2] / "docs/cli.md").read_text("utf-8")
    assert [command.name for command in build_app().registered_commands if f"| `{command.name}" not in manual] == []


def test_listing_a_mistyped_database_says_so_and_does_not_create_it(askonce, tmp_path):
    listed = askonce("--db", "typo.db", "list")
    assert (listed.stdout, "no database at typo.db" in listed.stderr) == ("", True)
    assert not (tmp_path / "typo.db").exists()
