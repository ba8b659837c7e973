import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from askonce import Button, Entry, KnowledgeBase, Markup, Media, Settings, Span
from askonce.errors import StoreError
from askonce.inbox import Inbox
from askonce.semantic.word_vectors import WordVectors, stored_version
from askonce.store import schema
from askonce.store.database import Store
from askonce_bot import Config
from askonce_bot.desk import Desk
from soundness import assert_sound, dump, rows
from toy import ToyEncoder

# Written by versions 0.1.0 and 0.2.0. Never write one again: a new format gets a file of its own beside them.
FORMATS = ["format_1.sqlite", "format_2.sqlite"]


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def assert_refused_untouched(path, cause):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(StoreError, match=cause):
        KnowledgeBase(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_new_file_is_private_and_has_a_log(kb):
    assert kb.store.path.stat().st_mode & 0o077 == 0
    assert rows(kb.store.path, "PRAGMA journal_mode") == [("wal",)]


def test_a_newer_file_is_refused(kb):
    kb.close()
    execute(kb.store.path, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('askonce', '999_later')")
    assert_refused_untouched(kb.store.path, "newer askonce")


@pytest.mark.parametrize("script", ["CREATE TABLE entries (id)", "PRAGMA application_id = 7"])
def test_another_programs_database_is_refused(tmp_path, script):
    execute(tmp_path / "theirs.db", script)
    assert_refused_untouched(tmp_path / "theirs.db", "another program")


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\n")
    assert_refused_untouched(tmp_path / "faq.csv", "not an askonce database")


@pytest.mark.parametrize("name", ["absent/faq.db", "."])
def test_a_place_that_cannot_hold_a_file_is_named(tmp_path, name):
    with pytest.raises(StoreError, match="cannot be opened"):
        Store(tmp_path / name)


def test_migrations_apply_together_or_not_at_all(kb, monkeypatch):
    kb.add("How do I get a refund?", "Yes")
    before, scripts = dump(kb.store.path), schema._scripts() | {"900_good": "CREATE TABLE later (id);\n"}
    monkeypatch.setattr(schema, "_scripts", lambda: scripts | {"901_bad": "DELETE FROM absent;\n"})
    with pytest.raises(sqlite3.OperationalError):
        Store(kb.store.path)
    assert dump(kb.store.path) == before
    monkeypatch.setattr(schema, "_scripts", lambda: scripts)
    Store(kb.store.path).close()
    assert rows(kb.store.path, "SELECT * FROM later") == []


@pytest.fixture(params=FORMATS)
def old(tmp_path, request):
    path = tmp_path / "old.db"
    path.write_bytes(Path(__file__).with_name(request.param).read_bytes())
    tables = [name for (name,) in rows(path, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    assert [table for table in tables if not rows(path, f"SELECT * FROM {table}")] == []
    with KnowledgeBase(path, Settings(), encoder=ToyEncoder("later")) as kb:
        yield kb


def test_what_a_release_stored_is_either_right_today_or_indexed_again(old):
    """It fails when terms or sketches have changed, and the tokeniser's VERSION has not."""
    old.prepare()
    assert_sound(old.store.path, old.tokeniser, [old.model.encoder()])


def test_each_format_keeps_its_entries_and_their_history(old):
    markup = Markup((Span("bold", 0, 4),), Media("photo", "file1"), (Button("Help", "https://example.org"),))
    refund = Entry("How do I get a refund?", "Open Orders, then Refund.", ("怎么退款",), markup, {"team": "billing"}, 1)
    assert old.entries() == [refund]
    assert old.ask("get refund").candidates[0].entry == refund
    assert old.ask("发票在哪里", collections=["-100"]).candidates[0].entry.answer == "在订单页面下载发票。"
    assert old.undo().action == "remove"
    assert old.get(3).question == "Do you ship abroad?"
    assert (old.redo().question, old.count(), old.undo().action) == ("Do you ship abroad?", 1, "remove")
    assert old.add("Where is the shop?", "Online").id == 4
    old.prepare()
    assert_sound(old.store.path, old.tokeniser, [old.model.encoder()])


def test_each_format_keeps_what_was_taught_and_asked(old):
    assert old.lessons.pairs("synonym", collection="-100") == [("receipt", "invoice")]
    assert old.lessons.blocks(collection="-100") == [(1, "refund the deposit")]
    groups = Inbox(old).cards("-100")
    assert [(group.kind, group.question, group.people) for group in groups] == [("unanswered", "Can I pay cash?", 1)]
    with old.store.read() as db:
        assert WordVectors.load(db, stored_version(db, "-100")).get("refund").tolist() == [1, 0.5]
    desk = Desk(old, Config())
    group = desk.settings.get("-100")
    assert (group.title, group.status, group.cooldown) == ("Support", "approved", 5)
    assert (desk.access.owners, desk.links.current(8).collection) == ({7}, "-100")
    figures = desk.statistics.figures("-100")
    assert (figures.asked, figures.answered, figures.helpful) == (1, 1, 1)
    assert desk.inbox.create("-100", groups[0].id, "Cash?", "No.").entry.phrasings == ("Can I pay cash?",)
    assert (old.undo(collection="-100").question, Inbox(old).cards("-100")) == ("Cash?", groups)
    assert (desk.updates.resume(), desk.updates.is_marked(42)) == ([], True)
    assert rows(old.store.path, "SELECT chat_id, message_id FROM deletions") == [(-100, 9)]


def test_an_old_sqlite_is_refused_with_the_cure_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.34 .* Upgrade"):
        KnowledgeBase(tmp_path / "faq.db")
    assert list(tmp_path.iterdir()) == []
