import logging

from fake_telegram import TOKEN


async def test_neither_chatter_nor_the_token_is_stored_and_no_text_is_logged(stage, caplog):
    s = stage
    caplog.set_level(logging.INFO)
    await s.start()
    s.add("price?", "5")
    member = s.tg.user("Zebedee", id=987654321)
    await s.say(member, "lovely marmalade today")
    await s.say(member, "where is my trombone?")
    await s.tap(member, (await s.say(member, "price?")).one, "👎")
    await s.whisper(s.bob, f"why is {TOKEN} not working?")
    await s.stop()
    with s.kb.store.read() as db:
        stored = "\n".join(db.iterdump())
    assert "trombone" in stored
    secret = TOKEN.partition(":")[2]
    assert [word for word in ("marmalade", "Zebedee", "987654321", secret) if word in stored] == []
    after_attaching = caplog.text.partition("Application started")[2]
    assert "<token>/sendMessage" in after_attaching
    assert [word for word in ("marmalade", "trombone", secret) if word in after_attaching] == []


async def test_chatter_costs_no_database_work_and_no_call(s, monkeypatch):
    await s.say(s.bob, "hello")
    monkeypatch.setattr(s.hub.lanes, "submit", lambda *job: jobs.append(job))
    jobs = []
    for text in ("good morning", "哈哈哈", "thanks, that worked", "the update is out"):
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
