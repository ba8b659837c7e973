import threading

import pytest

from askonce.files import EXPORT_FORMATS
from fake_telegram.scene import until

CSV = "问题,答案\n怎么退款,联系客服\n没有答案,\n".encode("gbk")


@pytest.fixture
def document(tg):
    return tg.file(CSV, "faq.csv")


async def test_an_import_is_previewed_confirmed_and_undone(s, document):
    preview = (await s.say(s.ann, "/faq_import", document=document)).one
    assert "New: 1\nUpdated: 0\nUnchanged: 0\nSkipped: 1\n• row 3 “没有答案” has no answer" in preview.text
    assert await s.tap(s.bob, preview, "Import") == []
    assert s.entries() == {}
    assert "Imported faq.csv" in (await s.tap(s.ann, preview, "Import"))[-1].text
    assert (s.entries(), s.entries("shared")) == ({"怎么退款": "联系客服"}, {})
    assert "changes nothing" in (await s.say(s.ann, "/faq_import", reply_to=s.last)).text
    await s.say(s.ann, "/faq_undo")
    assert s.entries() == {}


async def test_a_cancelled_preview_cannot_be_confirmed(s, document):
    preview = (await s.say(s.ann, "/faq_import", document=document)).one
    await s.tap(s.ann, preview, "Cancel")
    assert "no longer works" in (await s.tap(s.ann, preview, "Import")).toast
    assert s.entries() == {}


async def test_a_refusal_names_the_row_in_the_admins_language(s):
    s.group.members[s.mei["id"]] = "administrator"
    bad = s.tg.file(b"question,answer\nprice?,5\nhours?,9, then 5\nwhere?,here\n", "faq.csv")
    assert "faq.csv，第 3 行：单元格比表格的列数多" in (await s.say(s.mei, "/faq_import", document=bad)).text
    assert "20 MB" in (await s.say(s.ann, "/faq_import", document=bad | {"file_size": 21 * 2**20})).text
    assert "could not download" in (await s.say(s.ann, "/faq_import", document=bad | {"file_id": "gone"})).text
    assert "as its caption" in (await s.say(s.ann, "/faq_import")).text


@pytest.mark.parametrize("kind", EXPORT_FORMATS)
async def test_an_export_comes_in_private_and_can_be_sent_back(s, kind):
    s.add("怎么退款", "=联系客服")
    s.add("secret?", "Of another group.", collection="-1")
    await s.link(s.ann)
    file, notice = await s.say(s.ann, f"/faq_export {kind}")
    assert (file.chat_id, notice.chat_id) == (s.ann["id"], s.group.id)
    reply = await s.whisper(s.ann, "/faq_import", reply_to=file)
    assert "New: 0\nUpdated: 0\nUnchanged: 1\nSkipped: 0" in reply.text


@pytest.mark.parametrize("anonymous", [False, True])
async def test_an_admin_whom_the_bot_cannot_write_to_gets_a_link(s, anonymous):
    s.add("price?", "5")
    notice = (await s.say(s.ann, "/faq_export", **{"sender_chat": s.group.info} if anonymous else {})).one
    assert "members" in (await s.tap(s.eve, notice, "in private")).text
    assert (await s.tap(s.bob, notice, "in private")).one.method == "sendMessage"
    assert (await s.tap(s.ann, notice, "in private")).one.message["document"]["file_name"] == "faq.xlsx"


async def test_members_are_answered_while_an_import_waits_for_the_database(s, document):
    s.add("price?", "5")
    preview = (await s.say(s.ann, "/faq_import", document=document)).one
    locked, release = threading.Event(), threading.Event()

    def hold_the_lock():
        with s.kb.store.write():
            locked.set()
            release.wait(120)

    threading.Thread(target=hold_the_lock).start()
    try:
        await until(locked.is_set)
        s.tg.press(s.ann, preview.message, preview.button("Import")["callback_data"])
        s.tg.post(s.bob, s.group, "price?")
        await until(lambda: s.tg.sent[-1].text.endswith("5"))
        assert "怎么退款" not in s.entries()
    finally:
        release.set()
    assert "Imported" in (await s.settle())[-1].text


async def test_the_link_to_an_export_keeps_its_format(s):
    s.add("price?", "5")
    for command, name in [("/faq_export jsonl", "faq.jsonl"), ("/faq_export csv", "faq.csv")]:
        notice = (await s.say(s.ann, command, sender_chat=s.group.info)).one
        assert (await s.tap(s.ann, notice, "in private")).one.message["document"]["file_name"] == name
