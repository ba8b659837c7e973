import json
import threading

from askonce import Entry, KnowledgeBase, Settings
from askonce.semantic.cache import load_encoder
from askonce.semantic.hub import download
from askonce.settings import FORMER_MODEL
from fake_telegram.scene import until
from soundness import assert_sound, rows
from toy import ToyEncoder

ITEMS = [Entry(f"What does item{number} cost?", f"Item {number} costs five coins.") for number in range(150)]


def stored(kb):
    """How many vectors the model in use has stored, for phrasings and for passages."""
    query = "SELECT count(*) FROM {} WHERE model = ?"
    identity = kb.model.embedder().identity
    return [rows(kb.store.path, query.format(table), identity)[0][0] for table in ("vectors", "passage_vectors")]


def test_vectors_are_computed_once_for_each_model(kb):
    kb.put(ITEMS)
    for encoder, computes in ((ToyEncoder(), True), (ToyEncoder(), False), (ToyEncoder("wider", 96), True)):
        with KnowledgeBase(kb.store.path, encoder=encoder) as opened:
            assert opened.ask("item7 cost").candidates[0].entry.id == 8
            opened.prepare()
            assert ("what does item9 cost?" in encoder.seen) == computes
            assert stored(opened) == [150, 150]
            assert_sound(kb.store.path, kb.tokeniser, [opened.model.encoder()])


def test_a_text_that_changes_while_it_is_encoded_gets_no_stale_vector(kb):
    class Overtaken(ToyEncoder):
        def encode(self, texts):
            if "what does item0 cost? item 0 costs five coins." in texts:
                kb.edit(1, answer="Item 0 is free from now on.")
            return super().encode(texts)

    kb.put(ITEMS[:2])
    with KnowledgeBase(kb.store.path, encoder=Overtaken()) as opened:
        opened.prepare()
        assert stored(opened) == [2, 1]
        assert_sound(kb.store.path, kb.tokeniser, [opened.model.encoder()])


async def test_questions_are_answered_on_words_while_the_background_fills(kb):
    class Held(ToyEncoder):
        def encode(self, texts):
            if threading.current_thread() is not threading.main_thread():
                assert go_on.wait(60)
            return super().encode(texts)

    go_on = threading.Event()
    with KnowledgeBase(kb.store.path, encoder=Held()) as serving:
        serving.prepare_in_background()
        for batch, total in ((ITEMS[:75], 75), (ITEMS[75:], 150)):
            go_on.clear()
            kb.put(batch)  # As by an import in another process.
            result = serving.ask(f"item{total - 1} cost")
            assert (result.ranker, result.candidates[0].entry.id) == ("tfidf", total)
            go_on.set()
            await until(lambda total=total: stored(serving) == [total, total])
            await until(lambda: serving.ask("item7 cost").ranker == "hybrid")
        serving.add("Where is my invoice?", "By mail")
        assert serving.ask("invoice").ranker == "hybrid"


async def test_a_model_that_is_missing_is_reported_and_tried_again(kb, tiny_model, monkeypatch):
    def on_status(status):
        statuses.append(status)
        raise RuntimeError("A host's own fault must not end the attempts.")

    monkeypatch.setattr("askonce.semantic.model._FIRST_RETRY", 0.01)
    monkeypatch.setattr("askonce.semantic.model._LAST_RETRY", 0.05)
    late, statuses = tiny_model.with_name("late"), []
    settings = Settings(model=str(late))
    kb.put(ITEMS[:2])
    with KnowledgeBase(kb.store.path, settings) as serving:
        serving.prepare_in_background(on_status)
        await until(lambda: serving.model.status.state == "failed")
        assert str(late) in serving.model.status.detail
        result = serving.ask("item1 cost")
        assert (result.ranker, result.candidates[0].entry.id) == ("tfidf", 2)
        late.symlink_to(tiny_model)
        await until(lambda: statuses[-1].state == "ready")
        assert serving.ask("item1 cost").ranker == "hybrid"
    assert [status.state for status in statuses if status.state != "downloading"] == ["failed", "ready"]


def test_the_config_of_the_last_release_works_and_is_told_the_upgrade_step(kb, askonce, tmp_path):
    models = f"model: {FORMER_MODEL}\nenglish_model: sentence-transformers/all-MiniLM-L6-v2\n"
    (tmp_path / "config.yaml").write_text(models)
    kb.add("How do I reset my password?", "Open Settings.")
    done = askonce(
        "ask", "--batch", "-", "--json", "--explain", input="how can i reset the password\nwho won the match?"
    )
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(result["ranker"], result["decision"]) for result in results] == [
        ("hybrid", "answer"),
        ("hybrid", "silent"),
    ]
    assert "Delete the `model` line" in done.stderr and "Delete the `english_model` line" in done.stderr


def test_a_copy_of_the_default_model_in_a_folder_is_tuned_too(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKONCE_CACHE", str(tmp_path))
    copy = load_encoder(str(download(Settings().model)))
    assert copy.verifier is not None
    assert (copy.encode(["refund"]) @ encoder.encode(["refund"]).T).item() > 0.999
