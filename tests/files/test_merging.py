"""An export that comes back after the FAQ has moved on."""

import re
import sqlite3
from contextlib import closing

import pytest

from askonce import AskonceError, KnowledgeBase, Markup, Media, Settings
from askonce.files import export_bytes
from askonce.store import journal

NAMES = ("Alpha", "Beta", "Gamma", "Delta")


@pytest.fixture(params=["csv", "jsonl", "yaml"])
def kind(request):
    return request.param


@pytest.fixture(params=["current", "0.2.0"])
def export(request, kind):
    """0.2.0 wrote the same files, with only the first two parts of each fingerprint."""

    def write(kb, **options):
        text = export_bytes(kb, kind, **options).decode()
        return re.sub(r"p[\da-f]{10}m[\da-f]{10}o\w+", "", text) if request.param == "0.2.0" else text

    return write


@pytest.fixture
def load(load, kind):
    return lambda text, name="faq", **options: load(text, f"{name}.{kind}", **options)


@pytest.fixture
def four(kb):
    for name in NAMES:
        kb.add(f"{name}?", f"Answer {name}", phrasings=[f"{name} too"])
    return kb


@pytest.fixture
def other(tmp_path):
    with KnowledgeBase(tmp_path / "other.db", Settings(ranker="tfidf")) as opened:
        yield opened


def reasons(report):
    return [(note.reason, note.question) for note in report.notes]


@pytest.mark.parametrize("journal_length", [100, 1])
def test_only_the_edited_row_changes(four, export, load, monkeypatch, journal_length):
    kb, text = four, export(four)
    monkeypatch.setattr(journal, "KEPT", journal_length)
    kb.edit(1, question="Omega?", answer="Newer")
    kb.remove(3)
    kb.edit(2, add_phrasings=["Beta as well"])
    before = kb.entries()
    report = load(text.replace("Answer Delta", "Edited"))
    assert kb.entries()[:2] == before[:2]
    assert [entry.answer for entry in kb.entries()] == ["Newer", "Answer Beta", "Edited"]
    assert reasons(report) == [("outdated", "Alpha?"), ("outdated", "Beta?"), ("removed", "Gamma?")]
    assert (report.added, report.updated, report.unchanged, report.skipped) == (0, 1, 2, 1)


@pytest.mark.parametrize("change", [{"answer": "Newer"}, {"question": "Omega?"}, {"add_phrasings": ["More"]}])
def test_a_row_changed_on_both_sides_is_reported_and_the_stored_one_kept(four, export, load, change):
    text, stored = export(four), four.edit(1, **change)
    report = load(text.replace("Answer Alpha", "Edited"))
    assert (four.get(1), reasons(report), report.conflicts) == (stored, [("changed_twice", "Alpha?")], 1)


def test_an_old_export_keeps_a_newer_file_and_does_not_bring_back_a_phrasing(four, export, load):
    text = export(four)
    four.edit(1, markup=Markup(media=Media("photo", "x")))
    four.edit(2, phrasings=[])
    before = four.entries()
    load(text)
    assert four.entries() == before


def test_phrasings_can_be_edited_in_the_file(four, export, load):
    load(export(four).replace("Alpha too", "First as well"))
    assert four.get(1).phrasings == ("First as well",)


def test_an_emptied_question_does_not_make_a_phrasing_the_title(four, export, load):
    assert [note.reason for note in load(export(four).replace("Alpha?", "")).notes] == ["no_question"]
    assert four.get(1).question == "Alpha?"


def test_two_admins_copies_of_one_export_do_not_overwrite_each_other(four, export, load):
    text = export(four)
    load(text.replace("Answer Alpha", "From Ann"), author="Ann")
    for options in ({"author": "Bob"}, {"author": "Ann", "name": "second"}):
        assert load(text.replace("Answer Alpha", "Another"), **options).conflicts == 1
    load(text, author="Ann")
    assert four.get(1).answer == "From Ann"


@pytest.mark.parametrize("answer", ["Contact support.", "No."])
def test_another_databases_entry_with_our_id_and_answer_is_added(kb, other, export, load, answer):
    kb.add("How do I get a refund?", answer)
    other.add("Is there a dark theme?", answer)
    assert load(export(other)).added == 1
    assert [entry.question for entry in kb.entries()] == ["How do I get a refund?", "Is there a dark theme?"]


def test_a_restored_database_treats_the_export_as_its_own(four, other, export, load):
    text = export(four)
    load(text, into=other)
    other.edit(1, answer="Newer")
    load(text.replace("Beta?", "Second?"), into=other)
    assert [(entry.question, entry.answer) for entry in other.entries()[:2]] == [
        ("Alpha?", "Newer"),
        ("Second?", "Answer Beta"),
    ]


def test_an_import_that_was_undone_can_be_made_again(four, other, export, load):
    load(export(four), into=other)
    other.undo()
    assert load(export(four), into=other).added == 4


def test_a_row_without_its_fingerprint_is_added_again(four, export, load):
    text = export(four)
    four.remove(3)
    assert load(re.sub(r"q[\da-f]{10}a\w+", "", text)).added == 1


def test_an_export_replaces_only_a_file_of_the_same_faq(four, other, export, kind, tmp_path):
    path = tmp_path / f"faq.{kind}"
    path.write_text(text := export(four), "utf-8", newline="")
    four.add("Group's?", "Theirs", collection="-5")
    other.add("Other's?", "Theirs")
    for kb, collection in [(four, "-7"), (four, "-5"), (other, "shared")]:
        with pytest.raises(AskonceError, match="--force"):
            kb.export_file(path, collection=collection)
        assert path.read_bytes() == text.encode()
    four.remove(1)
    assert four.export_file(path) == 3
    assert other.export_file(path, force=True) == 1


@pytest.mark.parametrize("collection", ["shared", "-100"])
def test_an_entry_that_a_restored_backup_lacks_is_added_though_its_id_is_in_use_again(four, tmp_path, kind, collection):
    with four.store.read() as db, closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        db.backup(backup)
    four.add("Hours?", "Nine to five")
    four.export_file(path := tmp_path / f"later.{kind}")
    with KnowledgeBase(tmp_path / "backup.db", Settings(ranker="tfidf")) as restored:
        newer = restored.add("Colour?", "Red", collection=collection)
        report = restored.import_file(path)
        assert (report.added, report.notes, restored.entries()[-1].question) == (1, (), "Hours?")
        assert restored.get(5, collection=collection) == newer
