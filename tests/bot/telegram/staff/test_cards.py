import time

import pytest

from askonce.inbox import Proposal
from askonce_bot.telegram import daily_digest

PARCELS = "Where are the parcels?"


async def card(s):
    await s.link(s.ann)
    return (await s.whisper(s.ann, "/faq_inbox")).one


async def test_the_most_asked_comes_first_and_becomes_an_entry(s):
    for user, text in [(s.bob, PARCELS), (s.mei, "where are the parcels"), (s.bob, "Which colours exist?")]:
        await s.ask(user, text)
    first = await card(s)
    assert f"1 of 2\nUnanswered. People who asked: 2\n• {PARCELS}" in first.text
    await s.tap(s.ann, first, "New entry")
    assert "Which colours exist?" in (await s.whisper(s.ann, "At the depot.")).text  # The next card.
    assert (await s.say(s.mei, PARCELS)).text.endswith("At the depot.")


async def test_a_question_is_attached_to_the_suggested_entry_or_a_chosen_one(s):
    s.add("How do I track a delivery?", "Use the tracker.")
    s.desk.inbox.record(s.collection, "delivery", asker="someone who picked it", entry_id=1)
    await s.tap(s.ann, await card(s), "Answer with #1")
    await s.ask(s.bob, PARCELS)
    await s.tap(s.ann, await card(s), "Choose an entry")
    assert "inbox is empty" in (await s.whisper(s.ann, "#1")).text
    assert s.kb.get(1, collection=s.collection).phrasings == ("delivery", PARCELS)


async def test_dismissing_goes_on_from_the_same_place_and_works_once(s):
    for text in (PARCELS, "Which colours exist?", "Who founded Acme?"):
        await s.ask(s.bob, text)
    second = (await s.tap(s.ann, await card(s), "Next")).one
    assert "2 of 2" in (await s.tap(s.ann, second, "Dismiss")).text
    assert "dealt with already" in (await s.tap(s.ann, second, "Dismiss")).text
    assert len(await s.waiting()) == 2


async def test_questions_that_were_grouped_by_mistake_can_be_parted(s):
    await s.ask(s.bob, "Where can I collect the parcels from the northern depot?")
    await s.ask(s.mei, "Where can I collect the parcels from the northern depot today?")
    assert "1 of 2" in (await s.tap(s.ann, await card(s), "different questions")).text


async def test_the_longest_question_reaches_the_inbox(s):
    question = f"{PARCELS} {'They were due last week. ' * 160}"
    assert "The admins will see" in (await s.say(s.bob, f"@faq_bot {question}")).text
    assert await s.waiting() == [question[:1000].strip()]


async def test_a_block_holds_from_the_next_message_until_it_is_lifted(stage):
    s = stage
    await s.start(cooldown=0)
    s.add(PARCELS, "At the depot.")
    await s.tap(s.bob, (await s.say(s.bob, PARCELS)).one, "👎")
    await s.tap(s.ann, await card(s), "Never with #1")
    assert await s.say(s.bob, PARCELS) == []
    rules = (await s.whisper(s.ann, "/faq_rules")).one
    assert "#1 never answers" in rules.text
    await s.tap(s.ann, rules, "✕ 1")
    assert len(await s.say(s.bob, PARCELS)) == 1


async def test_someone_who_asked_in_private_gets_the_answer_unless_they_left(s):
    for user in (s.bob, s.mei):
        await s.link(user)
        await s.whisper(user, "包裹在哪里？")
    question = s.last
    del s.group.members[s.bob["id"]]
    await s.tap(s.ann, await card(s), "New entry")
    await s.whisper(s.ann, "在仓库。")
    replies = {sent.chat_id: sent for sent in await s.whisper(s.ann, "包裹在哪里？")}
    assert replies.keys() == {s.ann["id"], s.mei["id"]}
    answer = replies[s.mei["id"]]
    assert (answer.text, answer.reply_to) == (
        "管理员回答了你的问题。\n\n❓ 包裹在哪里？ #1\n\n在仓库。",
        question["message_id"],
    )
    assert (await s.tap(s.mei, answer, "👍")).toast == "谢谢反馈！"


async def test_a_mended_answer_reaches_the_person_who_voted_it_down(s):
    s.add(PARCELS, "Somewhere.", collection="shared")
    await s.tap(s.eve, (await s.whisper(s.eve, PARCELS)).one, "👎")
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_inbox")).one, "Change the answer")
    replies = {sent.chat_id: sent.text for sent in await s.whisper(s.olga, "At the depot.")}
    assert replies[s.eve["id"]].endswith("At the depot.")
    assert "inbox is empty" in replies[s.olga["id"]]
    await s.whisper(s.olga, "/faq_undo")
    assert (s.entries("shared"), await s.waiting("shared")) == ({PARCELS: "Somewhere."}, [PARCELS])


async def test_a_group_is_shown_no_private_question_and_no_draft(s):
    await s.link(s.bob)
    await s.whisper(s.bob, "Why was my card declined?")
    s.desk.inbox.propose(s.collection, "draft", [Proposal(("Who founded Acme?",), "Nobody knows.")])
    notice = (await s.say(s.ann, "/faq_inbox")).one
    await s.ask(s.mei, PARCELS)
    assert PARCELS in (await s.say(s.ann, "/faq_inbox")).text
    assert not any(word in sent.text for sent in s.tg.sent if sent.chat_id < 0 for word in ("declined", "Acme"))
    assert "1 of 3" in (await s.tap(s.ann, notice, "in private")).text


async def test_drafts_and_synonyms_count_only_once_approved(s):
    drafts = [Proposal((PARCELS,), "At the depot.", 7), Proposal(("Who founded Acme?",), "idk lol", 3)]
    s.desk.inbox.propose(s.collection, "draft", drafts)
    s.desk.inbox.propose(s.collection, "synonym", [Proposal(("pkgz",), "parcels")])
    first = await card(s)
    assert "People who asked: 7" in first.text
    assert "At the depot." in first.text
    assert s.entries() == {}
    await s.tap(s.ann, (await s.tap(s.ann, first, "Approve")).one, "Rewrite")
    synonym = (await s.whisper(s.ann, "Ada did.")).one
    assert s.entries() == {PARCELS: "At the depot.", "Who founded Acme?": "Ada did."}
    assert "Read “pkgz” as “parcels”?" in synonym.text
    await s.tap(s.ann, synonym, "Approve")
    assert (await s.say(s.bob, "Where are the pkgz?")).text.endswith("At the depot.")


async def test_the_digest_comes_once_a_day_to_an_admin_who_asked(s):
    async def a_day_passes():
        with s.kb.store.write() as db:
            db.execute("UPDATE links SET digest = '2000-01-01'")
        await daily_digest.send_due(s.desk, s.client)
        await daily_digest.send_due(s.desk, s.client)
        return await s.settle()

    await s.link(s.ann)
    menu = await s.choose("Daily digest", "on", s.tg.private(s.ann))
    assert "Daily digest: on" in menu.labels
    assert await a_day_passes() == []
    await s.ask(s.bob, PARCELS)
    await s.waiting()
    letter = (await a_day_passes()).one
    assert (letter.chat_id, PARCELS in letter.text) == (s.ann["id"], True)
    assert "1 of 1" in (await s.tap(s.ann, letter, "Inbox")).text
    s.group.members[s.ann["id"]] = "member"
    assert await a_day_passes() == []


@pytest.mark.parametrize(("days", "left"), [(29, 1), (31, 0)])
async def test_questions_and_statistics_expire(s, days, left):
    s.desk.inbox.record(s.collection, PARCELS, asker="a", now=time.time() - days * 86_400)
    s.add("price?", "5")
    await s.say(s.bob, "price?")
    await s.stop()
    with s.kb.store.write() as db:
        db.execute("UPDATE asked SET time = time - ?", [days * 86_400])
    await s.start()
    await s.say(s.bob, "hello")
    assert len(await s.waiting()) == left
    with s.kb.store.read() as db:
        assert db.execute("SELECT text FROM asked").fetchall() == [("",)] * left


async def test_someone_who_asks_between_an_undo_and_its_redo_gets_the_answer(s):
    await s.ask(s.bob, PARCELS)
    await s.tap(s.ann, await card(s), "New entry")
    for text in ("At the depot.", "/faq_undo"):
        await s.whisper(s.ann, text)
    await s.link(s.mei)
    await s.whisper(s.mei, PARCELS)
    replies = {sent.chat_id: sent.text for sent in await s.whisper(s.ann, "/faq_redo")}
    assert replies[s.mei["id"]].endswith("At the depot.")
    assert await s.waiting() == []


async def test_undoing_a_split_keeps_whoever_has_asked_since(s):
    question = "Where can I collect the parcels from the northern depot"
    for ending in ("?", " today?"):
        await s.ask(s.bob, question + ending)
    await s.tap(s.ann, await card(s), "different questions")
    await s.link(s.mei)
    await s.whisper(s.mei, question + "?")
    await s.whisper(s.ann, "/faq_undo")
    assert any(waiting.private for waiting in s.desk.inbox.cards(s.collection))


async def test_an_answer_outlasts_a_title_that_is_too_long(s):
    await s.link(s.bob)
    await s.whisper(s.bob, PARCELS)
    await s.tap(s.ann, await card(s), "New entry")
    for text in ("At the depot.", "parcels " * 200, "Parcels"):
        await s.whisper(s.ann, text)
    assert (s.entries(), await s.waiting()) == ({"Parcels": "At the depot."}, [])


async def test_an_answer_outlasts_its_card(s):
    await s.ask(s.bob, PARCELS)
    await s.tap(s.ann, await card(s), "New entry")
    await s.tap(s.ann, (await s.say(s.ann, "/faq_inbox")).one, "Dismiss")
    assert "Saved #1" in (await s.whisper(s.ann, "At the depot.")).text
    assert s.entries() == {PARCELS: "At the depot."}
