"""Follow-ups, languages, categories, albums, and files that the database holds."""

import pytest

from askonce import Entry, Markup, Media, Translation
from askonce.store import attachments
from askonce.store.attachments import Attachment


@pytest.fixture
async def s(stage):
    await stage.start(cooldown=0, member_limit=100)
    return stage


def attach(s, *names):
    files = [Attachment(name, name.encode()) for name in names]
    with s.kb.store.write() as db:
        for file in files:
            attachments.put(db, file)
    return Markup(album=tuple(Media("photo", file.file_id) for file in files))


async def test_follow_ups_lead_on_and_back_in_the_language_of_the_question(s):
    for command in (
        "add How do I install it? | Which system?",
        "add Android | Get the APK.",
        "add Old phones | Use Lite.",
        "phrase 1 怎么安装",
        "translate 1 zh 哪个系统？",
        "translate 3 zh 用精简版。",
        "follow 1 2 On Android",
        "follow 2 3",
    ):
        await s.say(s.ann, f"/faq_{command}")
    sent, seen = (await s.say(s.bob, "怎么安装")).one, []
    for label in ("On Android", "Old phones", "返回|Back", "返回|Back"):
        sent = (await s.tap(s.bob, sent, label.split("|")[-1])).one
        seen.append(sent.text.rpartition("\n")[2])
    assert seen == ["Get the APK.", "用精简版。", "Get the APK.", "哪个系统？"]
    await s.say(s.ann, "/faq_del 2")
    assert (await s.say(s.bob, "How do I install it?")).one.labels == ["👍 Helpful", "👎 Not helpful"]


async def test_a_long_trail_fits_its_buttons(s):
    s.add("loop?", "Again.")
    await s.say(s.ann, "/faq_follow 1 1 More")
    sent = (await s.say(s.bob, "loop?")).one
    for _ in range(20):
        sent = (await s.tap(s.bob, sent, "More") or [sent])[0]
    assert not [cause for _, cause in s.tg.rejections if "not modified" not in cause]


@pytest.mark.parametrize(
    ("question", "app", "answer"),
    [
        ("how do I get a refund?", "zh", "Write to billing."),
        ("PayPal 怎么退款", "en", "联系客服。"),
        ("¿Cómo pido un reembolso?", "en", "Escribe a facturación."),
        ("how do I get a refund?", "es", "Write to billing."),
        ("返金はどうすればいいですか", "en", "サポートに連絡してください。"),
        ("как вернуть деньги", "ru", "Write to billing."),
    ],
)
async def test_the_question_chooses_the_version(s, question, app, answer):
    versions = {"zh": "联系客服。", "es": "Escribe a facturación.", "ja": "サポートに連絡してください。"}
    s.add(
        "Refunds", "Write to billing.", phrasings=[question], translations=map(Translation, versions, versions.values())
    )
    assert (await s.ask(s.tg.user("Kim", app), question)).text.endswith(answer)


async def test_categories_are_browsed_and_a_follow_up_is_not(s):
    only = Entry("Android", "Get the APK.", category="Apps", follow_up_only=True)
    s.kb.put([Entry("price?", "5", category="Billing"), Entry("hours?", "9"), only])
    s.add("refund?", "Yes.", category="Billing")
    top = (await s.say(s.bob, "/faq")).one
    assert top.labels == ["Billing (2)", "Other (1)"]
    page = (await s.tap(s.bob, top, "Billing")).one
    assert page.labels == ["refund?", "price?", "◀ Back"]
    page = (await s.tap(s.bob, (await s.tap(s.bob, page, "price?")).one, "Back")).one
    assert (await s.tap(s.bob, page, "Back")).one.labels == top.labels
    listed = s.tg.search(s.bob, "")
    await s.settle()
    assert [result["title"] for result in s.tg.answers[listed]] == ["price?", "hours?"]


@pytest.mark.parametrize("way", ["caption", "reply", "prompt"])
async def test_an_album_is_saved_and_sent_whole(s, way):
    if way == "prompt":
        await s.link(s.ann)
        await s.tap(s.ann, (await s.whisper(s.ann, "/faq_add")).one, "step by step")
        await s.whisper(s.ann, "map?")
    caption = "/faq_add map? | North." if way == "caption" else "North."
    items = s.tg.album(s.ann, s.tg.private(s.ann) if way == "prompt" else s.group, [caption, None, None])
    replies = await s.say(s.ann, "/faq_add map?", reply_to=items[1]) if way == "reply" else await s.settle()
    assert "Saved" in replies.text
    *photos, text = await s.say(s.bob, "map?")
    assert [sent.message["photo"][-1]["file_id"] for sent in photos] == [item["photo"][-1]["file_id"] for item in items]
    assert (photos[0].method, text.text.endswith("North."), len(text.labels)) == ("sendMediaGroup", True, 2)


@pytest.mark.parametrize("count", [1, 12])
async def test_an_attachment_is_uploaded_once(s, count):
    s.add("map?", "North.", markup=attach(s, *(f"{number}.png" for number in range(count))))
    await s.say(s.bob, "map?")
    await s.start(cooldown=0)
    assert len([sent for sent in await s.say(s.bob, "map?") if "photo" in sent.message]) == count
    assert sorted(s.tg.files.values()) == sorted(f"{number}.png".encode() for number in range(count))


async def test_a_picture_that_will_not_do_as_a_photo_goes_as_a_document(s):
    s.add("map?", "North.", markup=attach(s, "a.png", "b.svg"))
    assert [sent.method for sent in await s.say(s.bob, "map?")] == ["sendPhoto", "sendDocument", "sendMessage"]


async def test_a_long_answer_that_has_a_page_is_its_opening_and_a_link(s):
    page = Markup(page="https://example.org/faq#map")
    s.add("map?", "Go north for a while.\n\n" * 200, markup=page)
    s.add("hours?", "9 to 5", markup=page)
    sent = (await s.say(s.bob, "map?")).one
    assert (sent.text.endswith("while. …"), len(sent.text) < 900, sent.buttons[0]["url"]) == (True, True, page.page)
    assert len((await s.say(s.bob, "hours?")).one.labels) == 2


async def test_a_rich_message_is_read_and_a_date_is_kept(s):
    when = {"type": "date_time", "text": "Monday", "unix_time": 1800000000, "date_time_format": "wD"}
    items = [{"label": "1.", "blocks": [{"type": "paragraph", "text": ["Come on ", when]}]}]
    await s.say(
        s.ann, None, rich_message={"blocks": [{"type": "heading", "text": "Sale"}, {"type": "list", "items": items}]}
    )
    await s.say(s.ann, "/faq_add When is the sale?", reply_to=s.last)
    sent = (await s.say(s.bob, None, rich_message={"blocks": [{"type": "paragraph", "text": "When is the sale?"}]})).one
    assert (sent.text.endswith("Sale\n1. Come on Monday"), sent.styled("date_time")) == (True, ["Monday"])
    await s.say(s.ann, "/faq_add When is lunch?", reply_to=sent)
    date = (await s.say(s.bob, "When is lunch?")).one.message["entities"][-1]
    assert (date["unix_time"], date["date_time_format"], "url" in date) == (1800000000, "wD", False)


async def test_the_cooldown_of_one_language_does_not_hold_back_another(s):
    await s.start(cooldown=60)
    s.add("Where is the shop?", "In Lima.", phrasings=["商店在哪里"], translations=[Translation("zh", "在利马。")])
    assert "在利马" in (await s.say(s.mei, "商店在哪里")).text
    assert "In Lima" in (await s.say(s.bob, "Where is the shop?")).text
    assert await s.say(s.eve, "Where is the shop?") == []
