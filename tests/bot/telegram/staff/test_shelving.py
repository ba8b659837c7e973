"""A large FAQ from a phone."""

from dataclasses import replace

import pytest


@pytest.fixture
async def s(stage):
    for number in range(1, 21):
        stage.add(f"{'refund' if number % 2 else 'parcel'} case {number}", "a")
    await stage.start()
    return stage


async def tick(s, sent, *labels):
    for label in labels:
        sent = (await s.tap(s.ann, sent, label)).one
    return sent


async def test_a_search_keeps_its_words_from_page_to_page(s):
    page = (await s.say(s.ann, "/faq_list refunds")).one
    assert ("“refunds”: 10" in page.text, "parcel" in page.text) == (True, False)
    page = await tick(s, page, "Next", "#19", "Back")
    assert page.labels[:2] == ["#17", "#19"]
    assert "No entry" in (await s.say(s.ann, "/faq_list trombone")).text


async def test_ticked_entries_are_filed_or_removed_as_one_undo(s):
    boxes = await tick(s, (await s.say(s.ann, "/faq_list parcel")).one, "Select")
    assert "at least one" in (await s.tap(s.ann, boxes, "Remove")).toast
    await s.say(s.ann, "Shipping", reply_to=await tick(s, boxes, "#2 ", "#4 ", "#6 ", "#4 ", "Category"))
    assert s.desk.listing.categories(s.collection) == {"": 18, "Shipping": 2}
    await tick(s, (await s.say(s.ann, "/faq_list parcel")).one, "Select", "All", "Remove")
    assert len(s.entries()) == 12
    assert "7 more" in (await s.say(s.ann, "/faq_undo")).text
    await s.say(s.ann, "/faq_del 1, 3 10-99")
    assert len(s.entries()) == 7


async def test_ticked_cards_are_attached_or_dismissed(s):
    for text in ("Who founded Acme?", "Which colours exist?", "Where is Lima?", "When is lunch?"):
        await s.ask(s.bob, text)
    boxes = await tick(s, (await s.say(s.ann, "/faq_inbox")).one, "Select", "Acme", "Lima", "Dismiss")
    assert len(await s.waiting()) == 2
    await s.say(s.ann, "2", reply_to=await tick(s, boxes, "All", "Choose an entry"))
    assert sorted(s.kb.get(2, collection=s.collection).phrasings) == ["When is lunch?", "Which colours exist?"]


async def test_an_editor_has_the_entries_and_the_inbox_and_no_settings_or_roles(s):
    await s.say(s.bob, "hello")
    listed = (await s.say(s.ann, "/faq_editors", reply_to=s.last)).one
    await s.link(s.bob)
    assert "Saved" in (await s.whisper(s.bob, "/faq_add price? | 5")).text
    assert "empty" in (await s.say(s.bob, "/faq_inbox")).text
    for command in ("/faq_settings", f"/faq_editors {s.mei['id']}"):
        assert "Only the group's admins" in (await s.say(s.bob, command)).text
    own = (await s.whisper(s.bob, "/faq_settings")).one
    assert own.labels == ["Daily digest: off", "Calls for a person: on"]
    await s.press(s.bob, own, f"faq:set:{s.collection}:0:0:2")
    assert s.desk.settings.get(s.collection).listen == "all"
    await s.tap(s.ann, listed, "✕ Bob")
    assert "Only the group's admins" in (await s.whisper(s.bob, "/faq_del 1")).text


async def test_the_owner_names_an_editor_of_the_shared_faq(s):
    await s.whisper(s.olga, f"/faq_editors {s.eve['id']} Eve")
    await s.whisper(s.eve, "/faq_add price? | 5")
    assert s.entries("shared") == {"price?": "5"}


@pytest.mark.parametrize(("label", "answer"), [("source's", "b"), ("Keep ours", "a")])
async def test_an_entry_that_changed_on_both_sides_shows_both(s, label, answer):
    s.desk.inbox.propose_change(s.collection, replace(s.kb.get(1, collection=s.collection), answer="b"))
    await s.link(s.ann)
    card = (await s.whisper(s.ann, "/faq_inbox")).one
    assert card.text.endswith("Here\n#1 refund case 1\na\n\nIn the source\n#1 refund case 1\nb")
    await s.tap(s.ann, card, label)
    assert (s.entries()["refund case 1"], await s.waiting()) == (answer, [])
