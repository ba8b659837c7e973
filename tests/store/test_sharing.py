"""One file, and several threads or processes."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from askonce import KnowledgeBase, Settings
from askonce.errors import StoreError
from askonce.store.database import Store
from soundness import assert_sound
from toy import ToyEncoder


def test_the_next_question_sees_what_another_process_changed(kb, askonce):
    def answers():
        return [candidate.entry.answer for candidate in kb.ask("refund").candidates]

    kb.add("Where is my invoice?", "By mail")
    assert answers() == []
    askonce("add", "How do I get a refund?", "Yes")
    assert answers() == ["Yes"]
    askonce("remove", 2)
    assert answers() == []


def test_the_file_is_indexed_again_when_the_tokeniser_changes(kb):
    kb.add("Does Pro Max have a warranty?", "Two years")
    assert set(kb.ask("pro max").candidates[0].terms) == {"pro", "max"}
    with KnowledgeBase(kb.store.path, Settings(ranker="tfidf", custom_words=["Pro Max"])) as other:
        assert "pro max" in other.ask("pro max").candidates[0].terms
        assert_sound(kb.store.path, other.tokeniser)
    kb.add("Is Pro Max waterproof?", "No")
    assert_sound(kb.store.path, kb.tokeniser)
    assert len(kb.ask("pro max").candidates) == 2


def test_threads_write_and_ask_at_once(tmp_path):
    def work(thread):
        choose = random.Random(thread).choice
        for turn in range(12):
            word = f"item{thread}x{turn}"
            entry = kb.add(f"What does {word} cost?", f"The price of {word} is five")
            assert kb.ask(f"{word} cost").candidates[0].entry == entry
            if choose([True, False]):
                kb.remove(entry.id)
                assert entry not in [candidate.entry for candidate in kb.ask(f"{word} cost").candidates]
            else:
                yield kb.edit(entry.id, question=f"How much is {word}?", answer=f"The price of {word} is six")

    with KnowledgeBase(tmp_path / "faq.db", encoder=ToyEncoder()) as kb, ThreadPoolExecutor(6) as pool:
        kept = [entry for entries in pool.map(list, map(work, range(6))) for entry in entries]
        assert set(kb.entries()) == set(kept)
        assert_sound(kb.store.path, kb.tokeniser, [kb.model.encoder()])


def test_several_may_create_the_file_at_once(tmp_path):
    start = threading.Barrier(6)

    def add(number):
        start.wait()
        with KnowledgeBase(tmp_path / "new.db", Settings(ranker="tfidf")) as kb:
            return kb.add(f"Question {number}", "Answer").id

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(add, range(6))) == [1, 2, 3, 4, 5, 6]


def test_a_reader_does_not_wait_for_a_writer_or_see_its_work(kb):
    entry = kb.add("How do I get a refund?", "Yes")
    with ThreadPoolExecutor(1) as pool, kb.store.write():
        kb.remove(entry.id)
        assert pool.submit(kb.ask, "refund").result(60).candidates[0].entry == entry


def test_a_writer_gives_up_when_its_patience_ends_and_later_reads_keep_theirs(kb):
    other = Store(kb.store.path)
    with kb.store.write(), pytest.raises(StoreError, match="being written by another"), other.write(patience=0):
        pass
    with other.read() as db:
        assert db.execute("PRAGMA busy_timeout").fetchone()[0] > 0
    other.close()


def test_closing_ends_a_wait_for_the_lock(kb, caplog, monkeypatch):
    monkeypatch.setattr("askonce.store.database._NOTICED", 0)
    other = Store(kb.store.path)
    with ThreadPoolExecutor(1) as pool, kb.store.write():
        waiting = pool.submit(other.set_meta, "key", "value")
        while "Waiting for another writer" not in caplog.text:
            assert not waiting.done()
        other.close()
        assert isinstance(waiting.exception(60), StoreError)
