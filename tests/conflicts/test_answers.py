"""The guard as a user meets it."""

import json

import pytest

from askonce import KnowledgeBase, Settings

ENABLE = "how do I enable auto-renew for my plan"
DISABLE = "how do I disable auto-renew for my plan"


@pytest.fixture(params=["kb", "hybrid_kb"])
def faq(request):
    opened = request.getfixturevalue(request.param)
    for question in ("where is my invoice", "how long does delivery take", "如何绑定银行卡", ENABLE):
        opened.add(question, f"About: {question}")
    return opened


@pytest.mark.parametrize("message", [DISABLE, "I do not want auto-renew enabled", "如何解绑银行卡"])
def test_the_opposite_entry_is_never_sent(faq, message):
    result = faq.ask(message, strictness="eager")
    assert result.decision != "answer"
    assert result.candidates[0].conflict


def test_a_complaint_still_gets_its_answer(faq):
    result = faq.ask("I can't enable auto-renew for my plan", strictness="eager")
    assert (result.decision, result.candidates[0].entry.question) == ("answer", ENABLE)


@pytest.mark.parametrize(("verb", "question"), [("turn off", DISABLE), ("turn on", ENABLE)])
def test_with_both_directions_the_right_one_is_sent(faq, verb, question):
    faq.add(DISABLE, "Untick the box.")
    result = faq.ask(f"how do I {verb} auto-renew for my plan", strictness="eager")
    assert (result.decision, result.candidates[0].entry.question) == ("answer", question)


def test_pairs_come_from_the_settings_and_from_the_collection(tmp_path):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf", opposites=[("Glorp", "Fleem")])) as kb:
        for collection in ("one", "two"):
            kb.add("how do I glorp the garden gnome statue", "Gently.", collection=collection)
        kb.lessons.add_pair("opposite", "glorp", "polish", collection="one")

        def conflict(verb, collection):
            result = kb.ask(f"how do I {verb} the garden gnome statue", collections=[collection])
            return result.candidates[0].conflict

        assert conflict("fleem", "two").asked == "fleem"
        assert conflict("polish", "one").asked == "polish"
        assert conflict("polish", "two") is None


def test_explain_names_the_words(kb, askonce):
    kb.add(ENABLE, "Tick the box.")
    result = json.loads(askonce("ask", DISABLE, "--explain", "--json").stdout)
    assert result["candidates"][0]["conflict"] == {"asked": "disable", "stored": "enable"}


def test_the_opposite_of_one_entry_is_not_answered_by_another_with_its_verb(kb):
    kb.add("turn off", "The switch is at the back.")
    kb.add("how can I please turn on the alarm for tomorrow morning", "Open the clock.")
    result = kb.ask("turn off alarm", strictness="eager")
    assert result.decision != "answer"
    assert {found.entry.question: found.conflict for found in result.candidates}["turn off"].asked == "alarm"
