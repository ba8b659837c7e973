import base64
import io
import threading
import zipfile

import pytest

from askonce.files import EXPORT_FORMATS
from fake_telegram.scene import until
from files import conftest as samples

png = samples.png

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


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


WORD = """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
<w:p><w:r><w:t>Q: How do I pay?</w:t></w:r></w:p>
<w:p><w:r><w:t xml:space="preserve">A: By </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>card</w:t></w:r></w:p>
</w:body></w:document>"""
FORMATS = {
    "faq.html": b"<h2>How do I pay?</h2><p>By <b>card</b></p>",
    "faq.rst": b"How do I pay?\n-------------\n\nBy **card**\n",
    "faq.docx": zipped({"word/document.xml": WORD}),
    "faq.qna": b"# ? How do I pay?\n```\nBy **card**\n```\n",
}


async def test_a_preview_shows_the_entries_of_any_format_as_they_will_be_sent(s):
    for name, data in FORMATS.items():
        preview = (await s.say(s.ann, "/faq_import", document=s.tg.file(data, name))).one
        assert preview.text.endswith("❓ How do I pay?\n\nBy card") and preview.styled("bold")[-1] == "card"


async def test_pictures_arrive_in_the_preview_and_in_answers(s, png):
    page = f"## Where is it?\nHere\n\n![](a.png)\n\n## Why?\n{'Because. ' * 900}"
    inline = f'<h2>Who?</h2><p>Us</p><img src="data:image/png;base64,{base64.b64encode(png(70)).decode()}">'
    file = s.tg.file(zipped({"faq.md": page, "a.png": png(50), "more.html": inline, "notes.md": "Hello"}), "faq.zip")
    first, long, third, preview = await s.say(s.ann, "/faq_import", document=file)
    assert [s.tg.files[sent.message["photo"][-1]["file_id"]] for sent in (first, third)] == [png(50), png(70)]
    assert long.text.endswith("(Members get all 8,099 characters.)")
    assert "• notes.md holds no questions" in preview.text
    assert s.entries() == {}
    await s.tap(s.ann, preview, "Import")
    assert s.tg.files[(await s.ask(s.bob, "Where is it?")).one.message["photo"][-1]["file_id"]] == png(50)


async def test_the_pictures_of_a_preview_that_was_not_confirmed_expire(s, png):
    file = s.tg.file(zipped({"faq.md": "## Where is it?\n![](a.png)", "a.png": png(50)}), "faq.zip")
    await s.say(s.ann, "/faq_import", document=file)
    with s.kb.store.write() as db:
        assert db.execute("UPDATE attachments SET time = 0").rowcount == 1
    s.desk.expire()
    assert s.stored("attachments") == 0


async def test_buttons_choose_columns_that_are_unclear(s):
    file = s.tg.file(b"No.,Said,Asked\n1,By card.,How do I pay?\n", "faq.csv")
    first = (await s.say(s.ann, "/faq_import", document=file)).one
    assert first.labels == ["No.", "Said", "Asked", "Cancel"]
    data = first.button("No.")["callback_data"].removesuffix(":0")
    for forged in (f"{data}:3", data.replace("chs", "do")):
        assert "no longer works" in (await s.press(s.ann, first, forged)).toast
    second = (await s.tap(s.ann, first, "Asked")).one
    assert second.labels == ["No.", "Said", "Cancel"]
    await s.start()
    await s.tap(s.ann, (await s.tap(s.ann, second, "Said"))[-1], "Import")
    assert s.entries() == {"How do I pay?": "By card."}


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
