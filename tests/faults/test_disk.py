"""A disk that is full, read-only or rotten gives a clear message, and nothing is made worse."""

import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from askonce import Entry, KnowledgeBase, Settings
from askonce.errors import StoreError
from soundness import assert_sound, dump
from toy import ToyEncoder

PAGE = 4096


def many(count):
    return [Entry(f"What does item{number} cost?", f"Item {number} costs five. " * 20) for number in range(count)]


@pytest.fixture
def path(kb):
    """A closed database."""
    kb.put(many(100))
    kb.close()
    return kb.store.path


def test_a_change_that_does_not_fit_is_dropped_whole(kb):
    kb.add("How do I get a refund?", "Yes")
    before = dump(kb.store.path)
    with kb.store.read() as db:  # SQLite takes this limit for a full disk. It holds for the one connection in use.
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 3}")
    with pytest.raises(StoreError, match="disk is full"), kb.store.write():
        kb.add("Where is my invoice?", "By mail")
        kb.put(many(200))
    assert dump(kb.store.path) == before
    assert [candidate.entry.answer for candidate in kb.ask("refund invoice").candidates] == ["Yes"]
    db.execute("PRAGMA max_page_count = 100000")
    assert len(kb.put(many(200))) == 200


@pytest.mark.parametrize("command", [("import", "more.csv"), ("backup", "copy.db")])
def test_a_command_that_runs_out_of_room_leaves_no_trace(path, askonce, tmp_path, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    (tmp_path / "more.csv").write_text("question,answer\n" + "".join(f"Thing {n}?,{'x' * 900}\n" for n in range(300)))
    before = dump(path), sorted(tmp_path.iterdir())
    done = askonce(*command, succeeds=False, preexec_fn=limit, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert "free space" in done.stderr
    assert (dump(path), sorted(tmp_path.iterdir())) == before


def test_a_read_only_file_answers_and_refuses_changes(path, askonce):
    def run(*arguments):
        command = [*powerless, Path(sys.executable).with_name("askonce"), "--db", path, *arguments]
        return subprocess.run(command, cwd=path.parent, capture_output=True, text=True)

    # Root may write anything, until it gives up that right.
    powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if powerless and (not shutil.which("setpriv") or subprocess.run([*powerless, "true"]).returncode):
        pytest.skip("root cannot give up its rights here")
    before = path.read_bytes()
    path.chmod(0o400)
    assert "Item 7 costs five" in run("ask", "What does item7 cost?").stdout
    refused = run("add", "Where is my invoice?", "By mail")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "is read-only" in refused.stderr
    assert path.read_bytes() == before
    path.chmod(0o600)
    assert run("add", "Where is my invoice?", "By mail").returncode == 0


def test_any_ruined_page_gives_a_clear_message_or_the_right_answer(path, tmp_path):
    sound, chance, refusals = path.read_bytes(), random.Random(8), 0
    for page in range(len(sound) // PAGE):
        ruined = tmp_path / f"{page}.db"
        data = sound[: page * PAGE] + chance.choice([bytes(PAGE), chance.randbytes(PAGE)]) + sound[(page + 1) * PAGE :]
        ruined.write_bytes(data)
        try:
            with KnowledgeBase(ruined, Settings(ranker="tfidf")) as kb:
                assert kb.ask("item7 cost").candidates[0].entry.id == 8
                assert len(kb.entries()) == 100
        except StoreError as error:
            assert "damaged" in str(error)
            refusals += 1
        assert ruined.read_bytes() == data
    assert refusals


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Item 7 costs", b"Item \xff costs"),
        lambda data: data.replace(b"CREATE TABLE entries", b"CREATE TABL\xff entries"),
    ],
    ids=["cut short", "text", "schema"],
)
def test_a_damaged_file_is_named(path, spoil):
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(StoreError, match="damaged"), KnowledgeBase(path) as kb:
        kb.entries()


def test_a_damaged_file_is_not_backed_up(path, tmp_path):
    path.write_bytes(path.read_bytes().replace(b"item7", b"itemX", 1))
    with KnowledgeBase(path) as kb, pytest.raises(StoreError, match=r"faq\.db is damaged"):
        kb.store.backup(tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == [path]


def test_a_backup_overwrites_nothing_and_names_a_bad_folder(kb, tmp_path):
    with pytest.raises(StoreError, match="exists already"):
        kb.store.backup(kb.store.path)
    with pytest.raises(StoreError, match="Choose another folder"):
        kb.store.backup(tmp_path / "absent/copy.db")


def test_vectors_that_cannot_be_saved_still_serve(path):
    with KnowledgeBase(path, encoder=ToyEncoder()) as kb:
        with kb.store.read() as db:
            db.execute("PRAGMA query_only = ON")
        result = kb.ask("item7 cost")
        assert (result.ranker, result.candidates[0].entry.id) == ("hybrid", 8)
        assert_sound(path, kb.tokeniser)  # With no model named, any stored vector would fail this.
