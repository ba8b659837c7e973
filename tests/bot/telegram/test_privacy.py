import logging

import pytest

from askonce import Entry
from fake_telegram import TOKEN
from fake_telegram.scene import until

PERSONAL = "Why was my card declined? Mail jane.doe@example.com or call +44 7700 900123"


def shown_to_others(s):
    """All that went to a group or to the stranger, and every inline result."""
    seen = [(sent.text, sent.labels) for sent in s.tg.sent if sent.chat_id < 0 or sent.chat_id == s.eve["id"]]
    return repr((seen, s.tg.answers))


@pytest.mark.parametrize("shared", [False, True])
async def test_a_private_question_needs_a_title_from_staff_and_keeps_no_particulars(s, shared):
    admin, collection = (s.olga, "shared") if shared else (s.ann, s.collection)
    for user in () if shared else (s.bob, s.ann):
        await s.link(user)
    await s.whisper(s.bob, PERSONAL)
    await s.tap(admin, (await s.whisper(admin, "/faq_inbox")).one, "New entry")
    assert "title" in (await s.whisper(admin, "Ask your bank.")).text
    assert s.entries(collection) == {}
    assert "Ask your bank." in "".join(sent.text for sent in await s.whisper(admin, "Payment failures"))
    phrasings = ("Why was my card declined? Mail … or call …",)
    assert s.kb.entries(collection=collection) == [
        Entry("Payment failures", "Ask your bank.", phrasings, id=1, collection=collection)
    ]

    s.tg.search(s.eve, "card")
    await s.whisper(s.eve, "/faq")
    for text in ("/faq", "/faq card", "/faq_list", "/faq_edit 1", "/faq_test my card", "/faq_stats", "/faq_undo"):
        await s.say(s.ann, text)
    assert "Payment failures" in shown_to_others(s)
    assert [word for word in ("declined", "jane", "7700") if word in shown_to_others(s)] == []


@pytest.mark.parametrize("rewritten", [False, True])
async def test_a_public_question_is_shown_as_the_title_before_it_becomes_one(s, rewritten):
    await s.ask(s.bob, PERSONAL)
    prompt = (await s.tap(s.ann, (await s.say(s.ann, "/faq_inbox")).one, "New entry")).one
    title = "Why was my card declined? Mail … or call …"
    assert f"under this title:\n\n❓ {title}\n" in prompt.text
    if rewritten:
        prompt, title = (await s.tap(s.ann, prompt, "another title")).one, "Payment failures"
    reply = (await s.say(s.ann, "Ask your bank.", reply_to=prompt)).one
    if rewritten:
        await s.say(s.ann, title, reply_to=reply)
    assert (s.entries(), s.stored("dialogs")) == ({title: "Ask your bank."}, 0)


async def test_a_members_message_that_is_made_a_phrasing_loses_its_particulars(s):
    s.add("Payment failures", "Ask your bank.")
    await s.say(s.bob, PERSONAL)
    await s.say(s.ann, "/faq_phrase 1", reply_to=s.last)
    assert s.kb.get(1, collection=s.collection).phrasings == ("Why was my card declined? Mail … or call …",)


async def test_an_update_leaves_the_disk_soon_after_its_handling(s):
    await s.say(s.tg.user("Zebedee"), "how do I tune a trombone?")
    await until(lambda: not s.stored("updates") and not s.is_on_disk("Zebedee"))


async def test_neither_chatter_nor_the_token_is_stored_and_no_text_is_logged(stage, caplog):
    s = stage
    await s.start()
    caplog.set_level(logging.INFO)
    s.add("price?", "5")
    member = s.tg.user("Zebedee", id=987654321)
    await s.say(member, "lovely marmalade today")
    await s.ask(member, "where is my trombone?")
    await s.tap(member, (await s.say(member, "price?")).one, "👎")
    await s.whisper(s.bob, f"why is {TOKEN} not working?")
    await s.stop()
    with s.kb.store.read() as db:
        stored = "\n".join(db.iterdump())
    assert "trombone" in stored
    secret = TOKEN.partition(":")[2]
    assert [word for word in ("marmalade", "Zebedee", "987654321", secret) if word in stored] == []
    assert "<token>/sendMessage" in caplog.text
    assert [word for word in ("marmalade", "trombone", secret) if word in caplog.text] == []


async def test_chatter_costs_no_database_work_and_no_call(s, monkeypatch):
    await s.say(s.bob, "hello")
    monkeypatch.setattr(s.client.lanes, "submit", lambda *job: jobs.append(job))
    jobs = []
    for text in ("good morning", "哈哈哈", "thanks, that worked"):
        await s.say(s.bob, text)
    assert jobs == []
    await s.say(s.bob, "where is my trombone?")
    assert len(jobs) == 1


async def test_a_bug_is_logged_without_the_message_and_the_bot_goes_on(s, monkeypatch, caplog):
    def broken(text, **options):
        raise ValueError(text)

    s.add("price?", "5")
    with monkeypatch.context() as patch:
        patch.setattr(s.kb, "ask", broken)
        assert await s.say(s.bob, "where is my trombone?") == []
    assert "Unexpected ValueError" in caplog.text
    assert "trombone" not in caplog.text
    caplog.clear()
    assert len(await s.say(s.bob, "price?")) == 1
