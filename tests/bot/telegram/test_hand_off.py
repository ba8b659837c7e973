"""A question is settled, and its private asker answered, however the answer got into the FAQ."""

import time

import pytest

from askonce.entry import Markup, Span

PARCELS = "Where are the parcels?"
GREETING = {"answer": "Hi {first} of {chatname}"}
GREETING["markup"] = Markup((Span("placeholder", 3, 7), Span("placeholder", 14, 10)))


def to(user, replies):
    return [sent for sent in replies if sent.chat_id == user["id"]]


async def ask_in_private(s, text=PARCELS):
    await s.link(s.bob)
    reply = (await s.whisper(s.bob, text)).one
    if reply.labels:
        reply = (await s.tap(s.bob, reply, "None of these")).one
    assert "I will send you their answer" in reply.text


async def notice_changes(s):
    await s.surface.courier.catch_up()
    return await s.settle()


@pytest.mark.parametrize("way", ["add", "phrase", "import", "shared", "elsewhere"])
async def test_every_way_of_answering_closes_the_card_and_reaches_the_asker_once(s, way):
    s.add("Collection point", "At the depot.")
    await ask_in_private(s)
    await s.ask(s.mei, "Who founded Acme?")
    if way == "import":
        file = s.tg.file(f"question,answer\n{PARCELS},At the depot.\n".encode(), "faq.csv")
        replies = await s.tap(s.ann, (await s.say(s.ann, "/faq_import", document=file)).one, "Import")
    elif way == "shared":
        replies = await s.whisper(s.olga, f"/faq_add {PARCELS} | At the depot.")
    elif way == "elsewhere":
        s.add(PARCELS, "At the depot.")
        replies = await notice_changes(s)
    else:
        commands = {"add": f"/faq_add {PARCELS} | At the depot.", "phrase": f"/faq_phrase 1 {PARCELS}"}
        replies = await s.say(s.ann, commands[way])
    (answer,) = to(s.bob, replies)
    assert answer.text.startswith("An admin has answered")
    assert answer.text.endswith("At the depot.")
    assert await s.waiting() == ["Who founded Acme?"]
    assert not to(s.bob, await s.say(s.ann, "/faq_edit 1 At the old depot."))


async def test_another_groups_entry_or_an_unused_shared_one_settles_nothing(s):
    await s.choose("shared FAQ", "off")
    await ask_in_private(s)
    assert not to(s.bob, await s.say(s.ann, f"/faq_add {PARCELS} | Secret.", s.new_group("Other")))
    assert not to(s.bob, await s.whisper(s.olga, f"/faq_add {PARCELS} | Shared."))
    assert await s.waiting() == [PARCELS]


@pytest.mark.parametrize("model", ["kb", "hybrid_kb"])
async def test_a_sure_rewording_is_settled_and_a_look_alike_is_not(stage, model, request):
    s = stage
    s.kb = request.getfixturevalue(model)
    await s.start()
    await ask_in_private(s, "How can I reset my password?")
    await s.whisper(s.bob, "How do I reset my router?")
    assert len(to(s.bob, await s.say(s.ann, "/faq_add How do I reset my password? | Use the link."))) == 1
    assert await s.waiting() == ["How do I reset my router?"]


async def test_questions_that_an_admin_told_apart_are_not_settled_together(s):
    first, second = "How can I reset my account password?", "How do I reset my account password?"
    await s.ask(s.mei, first)
    await ask_in_private(s, second)
    await s.link(s.ann)
    await s.tap(s.ann, (await s.whisper(s.ann, "/faq_inbox")).one, "different questions")
    assert not to(s.bob, await s.whisper(s.ann, f"/faq_add {first} | Use the link."))
    assert await s.waiting() == [second]


async def test_a_question_that_went_stale_in_private_can_still_be_handed_its_answer(s):
    s.add(PARCELS, "At the depot.", collection="shared")
    assert await s.whisper(s.eve, PARCELS, date=int(time.time()) - 3600) == []
    card = (await s.whisper(s.olga, "/faq_inbox")).one
    assert len(to(s.eve, await s.tap(s.olga, card, "Answer with #1"))) == 1


async def test_a_better_answer_has_its_own_votes(s):
    s.add(PARCELS, "Somewhere.", collection="shared")
    s.add("Collection point", "At the depot.", collection="shared")
    await s.tap(s.eve, (await s.whisper(s.eve, PARCELS)).one, "👎")
    assert not to(s.eve, await s.whisper(s.olga, "/faq_phrase 1 parcel whereabouts"))
    await s.whisper(s.olga, "/faq_edit 1 Who founded Acme? | Somewhere.")
    (answer,) = to(s.eve, await s.whisper(s.olga, f"/faq_phrase 2 {PARCELS}"))
    assert (await s.tap(s.eve, answer, "👍")).toast == "Thank you!"
    assert "Voted down\n#1 " in (await s.whisper(s.olga, "/faq_stats")).text


@pytest.mark.parametrize(("fails", "expected"), [(False, "Hi Bob of Support"), (True, "Hi  of Support")])
async def test_a_hand_off_has_the_askers_name_if_telegram_gives_it(s, fails, expected):
    await s.say(s.ann, "/faq_help")
    await ask_in_private(s)
    s.tg.fail("getChat", 400, "Bad Request", times=int(fails))
    s.add(PARCELS, **GREETING)
    assert (await notice_changes(s)).text.endswith(expected)


async def test_an_inline_result_has_the_name_of_whoever_searched(s):
    s.add(PARCELS, collection="shared", **GREETING)
    query = s.tg.search(s.bob, PARCELS)
    await s.settle()
    (result,) = s.tg.answers[query]
    assert "Hi Bob" in result["input_message_content"]["message_text"]
    assert "Hi Bob" in result["description"]


async def test_a_delivery_waits_while_telegram_is_away_and_follows_an_upgraded_group(s):
    old = s.new_group("Small", id=-501, type="group")
    await s.link(s.bob, old)
    await s.whisper(s.bob, PARCELS)
    s.tg.fail("getChatMember", 429, "Too Many Requests", retry_after=600, times=1000)
    assert not to(s.bob, await s.say(s.ann, f"/faq_add {PARCELS} | At the depot.", old))
    await s.say(s.ann, None, s.tg.upgrade(old, -100777), migrate_from_chat_id=old.id)
    await s.stop()
    s.tg._faults.clear()
    await s.start()
    assert (await notice_changes(s)).text.endswith("At the depot.")


@pytest.fixture
async def copied(s):
    """The group has its own copy, #2, of the shared entry #1."""
    s.add("Collection point", "At the depot.", collection="shared")
    await s.ask(s.bob, PARCELS)
    await s.link(s.ann)
    await s.tap(s.ann, (await s.whisper(s.ann, "/faq_inbox")).one, "Choose an entry")
    await s.whisper(s.ann, "1")
    return s


async def test_a_groups_copy_follows_the_shared_entry(copied):
    s = copied
    for command, answer in [("/faq_edit 1 At the shop.", "At the shop."), ("/faq_undo", "At the depot.")]:
        await s.whisper(s.olga, command)
        assert s.entries() == {"Collection point": answer}
    await s.whisper(s.olga, "/faq_del 1")
    assert await s.say(s.bob, PARCELS) == []
    await s.whisper(s.olga, "/faq_undo")
    assert (await s.say(s.bob, PARCELS)).text.endswith("At the depot.")
    await s.whisper(s.olga, "/faq_redo")
    assert "made by Shared FAQ" in (await s.whisper(s.ann, "/faq_undo")).text
    assert s.kb.get(2, collection=s.collection).phrasings == (PARCELS,)


async def test_an_answer_that_the_group_wrote_is_its_own(copied):
    s = copied
    await s.whisper(s.ann, "/faq_edit 2 At our door.")
    twin = s.add("Collection point", "At the depot.", collection="-5")
    await s.whisper(s.olga, "/faq_edit 1 At the shop.")
    await s.whisper(s.olga, "/faq_del 1")
    assert s.entries() == {"Collection point": "At our door."}
    assert s.kb.entries(collection="-5") == [twin]
