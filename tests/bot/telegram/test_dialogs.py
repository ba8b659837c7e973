"""An admin's action that takes several messages."""

import time

import pytest

from fake_telegram.scene import until


@pytest.mark.parametrize("anonymous", [False, True])
async def test_two_admins_each_get_their_own_photo(s, anonymous):
    s.group.members[s.bob["id"]] = "administrator"
    sender = {"sender_chat": s.group.info} if anonymous else {}
    photos = {"Ann's?": s.tg.photo(), "Bob's?": s.tg.photo()}
    admins = dict(zip(photos, (s.ann, s.bob), strict=True))
    prompts = {text: (await s.say(admins[text], "/faq_add", photo=photos[text], **sender)).one for text in photos}
    for text, prompt in prompts.items():
        await s.say(admins[text], text, reply_to=prompt, **sender)
    stored = {entry.question: entry.markup.media.file_id for entry in s.kb.entries(collection=s.collection)}
    assert stored == {text: photo[-1]["file_id"] for text, photo in photos.items()}


@pytest.mark.parametrize("private", [False, True])
async def test_a_dialog_goes_on_after_a_restart_at_each_step(s, private):
    await s.link(s.ann)
    chat = s.tg.private(s.ann) if private else s.group
    prompt = (await s.tap(s.ann, (await s.say(s.ann, "/faq_add", chat)).one, "step by step")).one
    for text in ("price?", "5"):
        await s.start()
        prompt = (await s.say(s.ann, text, chat, reply_to=None if private else prompt)).one
    assert (s.entries(), await s.waiting()) == ({"price?": "5"}, [])


@pytest.mark.parametrize("where", ["old prompt", "new prompt", "private"])
async def test_a_dialog_goes_on_after_an_upgrade_to_a_supergroup(s, where):
    old = s.new_group("Small", id=-501, type="group")
    s.add("price?", "5", collection="-501")
    await s.link(s.ann, old)
    chat = s.tg.private(s.ann) if where == "private" else old
    prompt = (await s.tap(s.ann, (await s.say(s.ann, "/faq_edit 1", chat)).one, "Answer")).one
    new = s.tg.upgrade(old, -100777)
    s.tg.post(s.ann, old, migrate_to_chat_id=new.id)
    again = await s.say(s.ann, None, new, migrate_from_chat_id=old.id)
    if where == "private":
        await s.whisper(s.ann, "6")
    else:
        assert again.text == prompt.text
        await s.say(s.ann, "6", new, reply_to=prompt if where == "old prompt" else again.one)
    assert (s.entries("-100777"), await s.waiting("-100777")) == ({"price?": "6"}, [])


async def test_a_second_reply_to_a_prompt_is_refused_and_not_filed(s):
    s.add("price?", "5")
    prompt = (await s.tap(s.ann, (await s.say(s.ann, "/faq_edit 1")).one, "Answer")).one
    await s.say(s.ann, "6", reply_to=prompt)
    assert "no longer waiting" in (await s.say(s.ann, "Why not ask sales?", reply_to=prompt)).text
    assert (s.entries(), await s.waiting()) == ({"price?": "6"}, [])


async def test_a_prompt_is_known_by_its_text_if_the_server_leaves_its_buttons_out(s):
    s.add("price?", "5")
    prompt = (await s.tap(s.ann, (await s.say(s.ann, "/faq_edit 1")).one, "Answer")).one
    await s.say(s.ann, "6", reply_to={key: value for key, value in prompt.message.items() if key != "reply_markup"})
    assert s.entries() == {"price?": "6"}


async def test_a_title_that_is_taken_is_asked_for_again_and_the_answer_kept(s):
    s.add("price?", "5", collection="shared")
    await s.whisper(s.eve, "Where are the parcels?")
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_inbox")).one, "New entry")
    await s.whisper(s.olga, "At the depot.")
    assert "#1 already answers" in (await s.whisper(s.olga, "Price")).text
    await s.whisper(s.olga, "Parcels")
    assert s.entries("shared") == {"price?": "5", "Parcels": "At the depot."}


async def test_a_preview_can_be_confirmed_after_a_restart(s):
    preview = (await s.say(s.ann, "/faq_import", document=s.tg.file(b"question,answer\nprice?,5\n", "faq.csv"))).one
    await s.start()
    await s.tap(s.ann, preview, "Import")
    assert s.entries() == {"price?": "5"}


async def test_a_reply_that_comes_too_late_in_private_is_neither_saved_nor_filed(s):
    s.add("price?", "5", collection="shared")
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_edit 1")).one, "Answer")
    assert "start again" in (await s.whisper(s.olga, "six euros", date=int(time.time()) + 7200)).text
    assert (s.entries("shared"), await s.waiting("shared")) == ({"price?": "5"}, [])
    assert (await s.whisper(s.olga, "price?")).text.endswith("5")


async def test_an_undo_during_an_import_waits_for_it_names_it_and_can_be_redone(s):
    s.add("hours?", "9")
    preview = (await s.say(s.ann, "/faq_import", document=s.tg.file(b"question,answer\nprice?,5\n", "faq.csv"))).one
    s.tg.fail("getFile", 429, "Too Many Requests", retry_after=1)
    s.tg.press(s.ann, preview.message, preview.button("Import")["callback_data"])
    await until(lambda: "Importing" in s.tg.sent[-1].text)
    assert "Undone: imported entries (1)" in (await s.say(s.ann, "/faq_undo"))[-1].text
    assert s.entries() == {"hours?": "9"}
    assert "Redone: imported entries (1)" in (await s.say(s.ann, "/faq_redo")).text
    assert s.entries() == {"hours?": "9", "price?": "5"}
    assert "no undone change" in (await s.say(s.ann, "/faq_redo")).text


async def test_an_owner_whose_link_has_expired_is_asked_which_faq(s):
    s.group.members[s.olga["id"]] = "administrator"
    await s.tap(s.olga, (await s.say(s.olga, "/faq_help")).one, "in private")
    await s.link(s.bob)
    with s.kb.store.write() as db:
        db.execute("UPDATE links SET time = time - 31 * 86400")
    await s.start()
    for text in ("hello", "/faq_help"):
        await s.whisper(s.olga, text)
    which = (await s.whisper(s.olga, "/faq_add door code? | 4711")).one
    assert (which.labels, s.entries(), s.entries("shared")) == (["Shared FAQ", "Support"], {}, {})
    await s.tap(s.olga, which, "Support")
    await s.whisper(s.olga, "/faq_add door code? | 4711")
    assert (s.entries(), s.entries("shared"), s.desk.links.of(s.bob["id"])) == ({"door code?": "4711"}, {}, [])


@pytest.mark.parametrize("question", ["???", "price " * 200], ids=["no words", "too long"])
async def test_an_answer_outlasts_a_question_that_will_not_do(s, question):
    await s.link(s.ann)
    await s.tap(s.ann, (await s.whisper(s.ann, "/faq_add")).one, "tep")
    for text in (question, "Five euros.", "What is the price?"):
        await s.whisper(s.ann, text)
    assert (s.entries(), await s.waiting()) == ({"What is the price?": "Five euros."}, [])
