"""What staff teach an entry: questions that it answers, and questions that it must never answer."""

import pytest


def sent(result):
    return result.candidates[0].entry.id if result.decision == "answer" else None


@pytest.fixture
def shop(hybrid_kb):
    hybrid_kb.add("Proxy settings", "Open Settings, then Network, and enter the address and the port.")
    hybrid_kb.add("How do I reset my password?", "Open Settings, then Security.")
    hybrid_kb.add("Where do I get an invoice?", "Open Billing.")
    hybrid_kb.add("Can I use it offline?", "Yes, once your files have been downloaded.")
    return hybrid_kb


def test_a_taught_question_makes_its_rewordings_answerable_and_not_its_neighbours(shop):
    rewording = "my office firewall blocks the app, what can i do"
    assert sent(shop.ask(rewording, overheard=True)) is None
    shop.edit(1, add_phrasings=["the app is blocked by the firewall at work"])
    assert sent(shop.ask(rewording, overheard=True)) == 1
    for neighbour in ("my account is blocked at work", "does the app have its own firewall"):
        assert sent(shop.ask(neighbour, overheard=True)) is None
    assert sent(shop.ask("can i use the app offline at work", overheard=True)) == 4


def test_a_block_covers_rewordings_of_its_text_and_not_the_entrys_own_question(either_kb):
    entry = either_kb.add("How do I reset my password?", "Open Settings.")
    either_kb.lessons.block("how do I reset my wifi password", entry.id, collection="-1")
    for message in ("How do I reset my WiFi password?", "how can i reset the wifi password"):
        assert either_kb.ask(message, collections=["-1", "shared"]).candidates == ()
        assert either_kb.ask(message, collections=["-2", "shared"]).candidates
    assert sent(either_kb.ask("how can I reset my password", collections=["-1", "shared"]))


@pytest.mark.parametrize("message", ["forgot the wireless key, need a new one", "无线网密码怎么重置"])
def test_a_block_covers_a_rewording_in_other_words(shop, message):
    assert 2 in [candidate.entry.id for candidate in shop.ask(message).candidates]
    shop.lessons.block("how do I reset my wifi password", 2, collection="shared")
    assert 2 not in [candidate.entry.id for candidate in shop.ask(message).candidates]
    assert sent(shop.ask("forgot my password, need a new one")) == 2
