import json

import pytest

from askonce.history.topic_chart import draw_topics
from askonce.history.topics import Topic
from askonce.inbox import Inbox


@pytest.fixture
def export(chat):
    for asker in ("Ada", "Ben", "Cyd"):
        chat.exchange(asker, "how do I export [bold]invoices\x1b?", "Hal", "=Billing, then Download.")
    return chat.save()


def test_drafts_go_from_a_history_through_a_file_into_the_faq(askonce, kb, export, tmp_path):
    shown = askonce("learn", export, "--drafts", "drafts.csv", "--plot", "topics.png").stdout
    assert all(part in shown for part in ("Read 6 messages", "Covered", "100%", "[bold]invoices", "(3 people)"))
    assert "\x1b" not in shown
    assert (tmp_path / "topics.png").read_bytes().startswith(b"\x89PNG")
    assert (kb.count(), len(Inbox(kb).card_ids("shared"))) == (0, 1)
    askonce("import", "drafts.csv")
    assert [entry.answer for entry in kb.entries()] == ["=Billing, then Download."]
    again = json.loads(askonce("learn", export, "--json").stdout)
    assert (again["drafts"], again["topics"][0]["covered"], len(Inbox(kb).card_ids("shared"))) == ([], 1, 0)


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--drafts", "a.doc", ".xlsx"),
        ("--drafts", "config.yaml", "exists already"),
        ("--plot", "a.bmp", ".svg"),
        ("--plot", "missing/a.png", "no folder"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(askonce, export, tmp_path, option, name, cause):
    assert cause in askonce("learn", export, option, name, succeeds=False).stderr
    assert not (tmp_path / "faq.db").exists()


def test_a_chart_keeps_words_as_text(tmp_path):
    assert draw_topics([Topic(("续费", "$a_b$"), 5, 1.0, 0.4, ())], tmp_path / "topics.svg")
    assert "续费, $a_b$" in (tmp_path / "topics.svg").read_text("utf-8")
