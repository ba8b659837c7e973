import pytest


@pytest.fixture(autouse=True)
def price(stage):
    return stage.add("price?", "5", collection="shared")


async def test_listening(s):
    await s.choose("Listen to", "mentions only")
    assert await s.say(s.bob, "price?") == []
    assert len(await s.say(s.bob, "@faq_bot price?")) == 1
    await s.choose("Listen to", "off")
    await s.start()
    for text in ("@faq_bot price?", "/faq", "where are the parcels?"):
        assert await s.say(s.mei, text) == []
    assert await s.waiting() == []


async def test_a_topic_can_differ_from_its_group_and_be_set_in_private(s):
    s.group.info["is_forum"] = True
    quiet, loud = s.tg.topic(s.group, s.ann), s.tg.topic(s.group, s.ann)
    menu = (await s.tap(s.ann, (await s.say(s.ann, "/faq_settings", topic=quiet)).one, "in private")).one
    await s.tap(s.ann, (await s.tap(s.ann, menu, f"In topic {quiet}")).one, "off")
    assert await s.say(s.bob, "price?", topic=quiet) == []
    assert len(await s.say(s.bob, "price?", topic=loud)) == len(await s.say(s.bob, "price?")) == 1
    await s.choose(f"In topic {quiet}: off", "as in the group")
    assert len(await s.say(s.bob, "price?", topic=quiet)) == 1


async def test_cooldown_language_and_shared(s):
    await s.choose("Cooldown", "off")
    assert len(await s.say(s.bob, "price?")) == len(await s.say(s.bob, "price?")) == 1
    await s.choose("shared FAQ", "off")
    assert await s.say(s.bob, "price?") == []
    assert "语言：简体中文" in (await s.choose("Language", "简体中文")).labels
    assert "还没有内容" in (await s.say(s.bob, "/faq")).text
    assert "Helpful" in (await s.say(s.bob, "price?", s.new_group("Other"))).one.labels[0]


async def test_strictness_reaches_the_ranker(s, monkeypatch):
    used, ask = [], s.kb.ask
    monkeypatch.setattr(s.kb, "ask", lambda text, **options: used.append(options["strictness"]) or ask(text, **options))
    await s.choose("Strictness", "eager")
    await s.say(s.bob, "price?")
    assert used == ["eager"]


async def test_a_group_teaches_and_unteaches_its_own_opposites(stage):
    s = stage
    await s.start(cooldown=0)
    s.add("How do I polish the main widget of my account?", "Like so.", collection="shared")
    test = "/faq_test How do I paint the main widget of my account?"
    assert "opposite of" in (await s.say(s.ann, "/faq_opposite polish paint")).text
    assert "“paint” against “polish”" in (await s.say(s.ann, test)).text
    assert "In conflict" not in (await s.say(s.ann, test, s.new_group("Other"))).text
    assert "none yet" in (await s.tap(s.ann, (await s.say(s.ann, "/faq_rules")).one, "✕ 1")).text
    assert "In conflict" not in (await s.say(s.ann, test)).text


async def test_a_synonym_counts_from_the_next_message(s):
    assert await s.say(s.bob, "moolah?") == []
    await s.say(s.ann, "/faq_synonym Moolah | price")
    assert (await s.say(s.bob, "moolah?")).text.endswith("5")
    for mistake in ("one", "a | a", "a | b | c", "a |"):
        assert "/faq_synonym sub" in (await s.say(s.ann, f"/faq_synonym {mistake}")).text
