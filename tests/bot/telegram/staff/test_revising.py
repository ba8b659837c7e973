import pytest

from askonce import Markup, Media


@pytest.mark.parametrize(
    ("command", "question", "answer"),
    [
        ("/faq_add price? | 5 euros", "price?", "5 euros"),
        ("/faq_add@faq_bot 价格｜五元", "价格", "五元"),
        ("/faq_add价格 | 五元", "价格", "五元"),
        ("/faq_add price\nBasic | 5\n\nPro | 9", "price", "Basic | 5\n\nPro | 9"),
        ("/faq_add\nprice?\n5", "price?", "5"),
        ("/faq_add price? | Basic: 5\nPro: 9", "price?", "Basic: 5\nPro: 9"),
        ("/faq_add what is a | b?\nA pipe.", "what is a | b?", "A pipe."),
        (
            "/faq_add refund policy | Write to billing.\nWe reply soon.",
            "refund policy",
            "Write to billing.\nWe reply soon.",
        ),
        ("/faq_add 怎么退款｜联系客服\n三天到账", "怎么退款", "联系客服\n三天到账"),
    ],
)
async def test_the_ways_to_type_an_entry(s, command, question, answer):
    assert (await s.say(s.ann, command)).text == f"✅ Saved #1: {question}"
    assert s.entries() == {question: answer}


async def test_typed_formatting_and_a_captioned_photo_are_kept(s):
    photo, link = s.tg.photo(), {"type": "text_link", "offset": 19, "length": 4, "url": "https://example.org"}
    await s.say(s.ann, "/faq_add 😀 map? | here it is", photo=photo, entities=[link])
    answer = (await s.say(s.bob, "map?")).one
    assert (answer.styled("text_link"), answer.message["photo"][0]["file_id"]) == (["here"], photo[-1]["file_id"])


@pytest.mark.parametrize("kind", ["video", "document", "animation", "voice"])
async def test_a_reply_saves_the_answer_with_its_file_and_buttons(s, kind):
    file = s.tg.file() | {"width": 1, "height": 1, "duration": 1}
    buttons = {
        "inline_keyboard": [[{"text": "Docs", "url": "https://example.org"}, {"text": "X", "callback_data": "x"}]]
    }
    code = [{"type": "pre", "offset": 4, "length": 5, "language": "sh"}]
    await s.say(s.mei, "Run reset", entities=code, reply_markup=buttons, **{kind: file})
    await s.say(s.ann, "/faq_add how do I reset?", reply_to=s.last)
    answer = (await s.say(s.bob, "how do I reset?")).one
    assert (answer.message[kind]["file_id"], answer.styled("pre")) == (file["file_id"], ["reset"])
    assert answer.labels == ["Docs", "👍 Helpful", "👎 Not helpful"]


async def test_the_message_that_an_answer_replied_to_is_offered_as_the_question(s):
    await s.say(s.bob, "Where is my invoice?")
    await s.say(s.mei, "Under Billing.", reply_to=s.last)
    offer = (await s.say(s.ann, "/faq_add", reply_to=s.last)).one
    assert "Where is my invoice?" in offer.text
    assert "Only the group's admins" in (await s.tap(s.bob, offer, "Save")).toast
    assert s.entries() == {}
    await s.tap(s.ann, offer, "Save")
    assert s.entries() == {"Where is my invoice?": "Under Billing."}
    assert "no longer works" in (await s.tap(s.ann, offer, "Save")).toast


async def test_without_an_original_the_question_is_asked_for(s):
    await s.say(s.mei, "Under Billing.")
    prompt = (await s.say(s.ann, "/faq_add", reply_to=s.last)).one
    assert await s.say(s.ann, "just chatting") == []
    assert "Only the group's admins" in (await s.say(s.bob, "my question", reply_to=prompt)).text
    await s.say(s.ann, "Where is my invoice?", reply_to=prompt, sender_chat=s.group.info)
    assert s.entries() == {"Where is my invoice?": "Under Billing."}


async def test_step_by_step_in_private(s):
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_add")).one, "step by step")
    await s.whisper(s.olga, "price?")
    await s.whisper(s.olga, "5")
    assert (await s.whisper(s.olga, "price?")).text.endswith("5")


@pytest.mark.parametrize("way_out", ["Cancel", "/faq_list"])
async def test_a_prompt_can_be_left(s, way_out):
    s.add("price?", "5", collection="shared")
    prompt = (await s.tap(s.olga, (await s.whisper(s.olga, "/faq_edit 1")).one, "Answer")).one
    await (s.tap(s.olga, prompt, way_out) if way_out == "Cancel" else s.whisper(s.olga, way_out))
    await s.whisper(s.olga, "hello")
    assert s.entries("shared") == {"price?": "5"}


async def test_a_near_repeat_can_become_a_phrasing(s):
    s.add("How do I reset my account password?", "Under Security.")
    warning = (await s.say(s.ann, "/faq_add How do I reset my account password please? | See Security.")).one
    assert "close to #1" in warning.text
    await s.tap(s.ann, warning, "phrasing of #1")
    (entry,) = s.kb.entries(collection=s.collection)
    assert entry.phrasings == ("How do I reset my account password please?",)
    assert "Undone: merged" in (await s.say(s.ann, "/faq_undo")).text
    assert [entry.phrasings for entry in s.kb.entries(collection=s.collection)] == [(), ()]
    assert (await s.say(s.ann, "/faq_add Where are the parcels? | Here.")).one.labels == []


async def test_an_exact_repeat_can_replace_the_answer(s):
    s.add("price?", "5")
    refusal = (await s.say(s.ann, "/faq_add Price | 6")).one
    assert s.entries() == {"price?": "5"}
    await s.tap(s.ann, refusal, "Replace")
    assert s.entries() == {"price?": "6"}


async def test_an_edit_is_answered_at_once_and_keeps_the_file(s):
    s.add("price?", "5", markup=Markup(media=Media("photo", s.tg.file()["file_id"])))
    await s.say(s.bob, "price?")
    assert "the | included" in (await s.say(s.ann, "/faq_edit 1 6.50 | 9\na month")).text
    answer = (await s.say(s.bob, "price?")).one
    assert (answer.method, answer.text) == ("sendPhoto", "❓ price? #1\n\n6.50 | 9\na month")
    assert (await s.say(s.ann, "/faq_edit #1 cost? | 7")).text == "✅ Saved #1: cost?"
    assert s.entries() == {"cost?": "7"}
    await s.tap(s.ann, (await s.say(s.ann, "/faq_edit 1")).one, "Remove the file")
    assert (await s.say(s.bob, "cost?")).one.method == "sendMessage"


async def test_phrasings_are_added_by_line_or_by_reply_and_removed_by_button(s):
    s.add("price?", "5")
    await s.say(s.ann, "/faq_phrase 1 多少钱\nwhat is the fee")
    await s.say(s.bob, "is it expensive?")
    await s.say(s.ann, "/faq_phrase 1", reply_to=s.last)
    assert (await s.say(s.mei, "多少钱")).text.endswith("5")
    card = (await s.tap(s.ann, (await s.say(s.ann, "/faq_list")).one, "#1")).one
    assert "fee" not in card.text
    card = (await s.tap(s.ann, card, "in private")).one
    await s.tap(s.ann, (await s.tap(s.ann, card, "➖")).one, "fee")
    assert s.kb.get(1, collection=s.collection).phrasings == ("多少钱", "is it expensive?")


async def test_undo_brings_back_a_removal_and_says_who_made_it(s):
    assert "no change" in (await s.say(s.ann, "/faq_undo")).text
    entry = s.add("price?", "5", phrasings=["多少钱"])
    await s.say(s.ann, "/faq_del 1")
    assert s.entries() == {}
    assert f"Ann ({s.ann['id']})" in (await s.say(s.ann, "/faq_undo")).text
    assert s.kb.entries(collection=s.collection) == [entry]


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("/faq_del", "/faq_del 12"),
        ("/faq_del 1 and 2", "entries' numbers"),
        ("/faq_del 99", "no entry #99"),
        ("/faq_del 9999999999999999999", "no entry"),
        ("/faq_edit price", "/faq_edit 12"),
        ("/faq_phrase 1", "/faq_phrase 12"),
        ("/faq_test", "question to try"),
        (f"/faq_add {'x' * 1001} | a", "at most 1,000"),
    ],
)
async def test_a_mistake_is_explained(s, command, reply):
    s.add("price?", "5")
    assert reply in (await s.say(s.ann, command)).text
    assert s.entries() == {"price?": "5"}


async def test_a_command_that_is_only_quoted_or_forwarded_does_not_run(s):
    s.add("price?", "5", collection="shared")
    await s.whisper(s.olga, "/faq_del 1", entities=[{"type": "code", "offset": 0, "length": 10}])
    await s.whisper(s.olga, "/faq_del 1", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "X"})
    assert s.entries("shared") == {"price?": "5"}


async def test_faq_test_leaves_no_trace(s):
    s.add("thanks, that worked great", "Yes.")
    report = (await s.say(s.ann, "/faq_test thanks, that worked great")).text
    assert "I would answer" in report
    assert "asked directly" in report
    assert "no answer" in (await s.say(s.ann, "/faq_test where are parcels?")).text
    assert await s.waiting() == []
    assert "Asked: 0" in (await s.say(s.ann, "/faq_stats")).text


async def test_statistics(stage):
    s = stage
    await s.start(cooldown=0)
    for question in ("price?", "hours?", "address?"):
        s.add(question, "See the site.")
    for text in ("price?", "price?", "@faq_bot where are parcels?", "nice day"):
        await s.say(s.bob, text)
    await s.tap(s.mei, (await s.say(s.mei, "hours?")).one, "👎")
    report = (await s.say(s.ann, "/faq_stats")).text
    assert "Asked: 4\nAnswered: 3 (75%)" in report
    assert (
        "Sent most\n#1 price? × 2\n#2 hours? × 1\n\nVoted down\n#2 hours? × 1\n\nNever used: 1\n#3 address?" in report
    )


@pytest.mark.parametrize("model", ["kb", "hybrid_kb"])
@pytest.mark.parametrize(
    ("first", "unrelated", "repeat"),
    [
        ("How do I reset my password?", "How do I change my email?", "how to reset password"),
        ("怎么申请退款？", "怎么开发票", "如何申请退款"),
    ],
)
async def test_on_a_one_entry_faq_only_a_repeat_is_warned_of(stage, request, model, first, unrelated, repeat):
    s = stage
    s.kb = request.getfixturevalue(model)
    await s.start()
    s.add(first, "a")
    assert (await s.say(s.ann, f"/faq_add {unrelated} | b")).one.labels == []
    await s.say(s.ann, "/faq_undo")
    assert "close to #1" in (await s.say(s.ann, f"/faq_add {repeat} | c")).text
