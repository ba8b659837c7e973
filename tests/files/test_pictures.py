import base64
import io
import zipfile

import pytest
import xlsxwriter

from askonce.files import export_bytes, import_faq, read_faq
from askonce.store import attachments

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"


def pictures_of(faq):
    held = {attachment.file_id: attachment.data for attachment in faq.attachments}
    return [[held[media.file_id] for media in row.entry.markup.files] for row in faq.rows]


def archive(files, data=b""):
    written = io.BytesIO(data)
    with zipfile.ZipFile(written, "a") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return written.getvalue()


def relation(target):
    return (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{OFFICE}/image" Target="{target}"/></Relationships>'
    )


def test_only_pictures_inside_the_documents_folder_are_taken(tmp_path, png):
    (tmp_path / "docs/img").mkdir(parents=True)
    (tmp_path / "docs/img/a b.png").write_bytes(png(50))
    (tmp_path / "docs/icon.png").write_bytes(png(16))
    (tmp_path / "docs/notes.png").write_text("no picture")
    (tmp_path / "private.png").write_bytes(png(60))
    inline = base64.b64encode(png(70)).decode()
    outside = ("../private.png", (tmp_path / "private.png").as_posix(), "notes.png")
    text = f"## Why?\nTap ![OK](icon.png)\n![](img/a%20b.png) ![](data:image/png;base64,{inline})\n"
    text += "".join(f"## Who {number}?\nUs ![]({path})\n" for number, path in enumerate(outside))
    (tmp_path / "docs/faq.md").write_text(text)

    faq = read_faq(tmp_path / "docs/faq.md")
    assert pictures_of(faq) == [[png(50), png(70)], [], [], []]
    assert faq.rows[0].entry.answer == "Tap OK"
    assert [note.reason for note in faq.notes] == ["media_lost"] * 3
    assert pictures_of(read_faq(text.encode(), str(tmp_path / "docs/faq.md")))[0] == [png(70)]


def test_a_fetched_picture_is_stored_and_any_other_stays_a_link(kb, png):
    text = b"## Orders\n### Why?\nSo ![](a.png) ![](b.png) ![Map](c.png)"
    served = {"https://e.org/a.png": png(50), "https://e.org/b.png": png(60)}
    faq = read_faq(b"# FAQ\n" + text, "a.md", address="https://e.org/faq", fetch_picture=served.get)
    preview = import_faq(kb, faq, dry_run=True).first_entries
    with kb.store.read() as db:
        assert attachments.fetch(db, faq.attachments[0].file_id) is None
    import_faq(kb, faq)
    (entry,) = kb.entries()
    assert (entry.answer, entry.category, entry.markup.page) == ("So Map", "Orders", "https://e.org/faq#why")
    assert (entry.markup, entry.markup.spans[0].url) == (preview[0].markup, "https://e.org/c.png")
    with kb.store.read() as db:
        assert [attachments.fetch(db, media.file_id).data for media in entry.markup.files] == list(served.values())
    for again in (faq, *(read_faq(export_bytes(kb, kind), f"a.{kind}") for kind in ("jsonl", "csv"))):
        assert import_faq(kb, again).unchanged == 1
    assert kb.entries() == [entry]


def test_pictures_and_computed_links_in_a_workbook(read, png):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["question", "Over?", "Within?", "WPS?", "Missing?", "Link?", "Computed?"])
        sheet.write_column(0, 1, ["answer", "Scan it"])
        sheet.insert_image(1, 2, "a.png", {"image_data": io.BytesIO(png(50))})
        sheet.embed_image(2, 1, "b.png", {"image_data": io.BytesIO(png(60))})
        for row, name in ((3, "ID_1"), (4, "ID_2")):
            sheet.write_formula(row, 1, f'=_xlfn.DISPIMG("{name}",1)', value=f'=DISPIMG("{name}",1)')
        sheet.write_formula(5, 1, '=HYPERLINK("https://e.org/p","Prices")', value="Prices")
        sheet.write_formula(6, 1, '=HYPERLINK(C1&"x","Terms")', value="Terms")
        sheet.insert_image(20, 1, "c.png", {"image_data": io.BytesIO(png(80))})
    wps = {
        "xl/cellimages.xml": f'<all xmlns:r="{OFFICE}"><pic><cNvPr name="ID_1"/><blip r:embed="r1"/></pic></all>',
        "xl/_rels/cellimages.xml.rels": relation("media/wps.png"),
        "xl/media/wps.png": png(70),
    }
    faq = read(archive(wps, data.getvalue()), "a.xlsx")
    assert [row.entry.answer for row in faq.rows] == ["Scan it", "", "", "Prices", "Terms"]
    assert pictures_of(faq) == [[png(50)], [png(60)], [png(70)], [], []]
    assert faq.rows[3].entry.markup.spans[0].url == "https://e.org/p"
    assert [(note.reason, note.place.number) for note in faq.notes] == [
        ("nothing_left", 5),
        ("link_unread", 7),
        ("stray_picture", 21),
    ]


def paragraph(text, run="", style=""):
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    # Word splits a line into runs wherever it was edited.
    runs = "".join(
        f'<w:r><w:rPr>{run}</w:rPr><w:t xml:space="preserve">{part}</w:t></w:r>' for part in (text[:2], text[2:])
    )
    return f"<w:p>{named}{runs}</w:p>"


@pytest.mark.parametrize(
    ("category", "question"),
    [({"style": "Heading1"}, {"style": "Heading2"}), ({"run": '<w:sz w:val="32"/>'}, {"run": "<w:b/>"})],
)
def test_word(read, png, category, question):
    picture = (
        '<w:p><w:r><w:drawing><wp:inline><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="r1"/>'
        "</pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
    )
    body = [
        *(paragraph("Orders", **category), paragraph("1. Can I pay?", **question), paragraph("By card."), picture),
        *(paragraph("账户", **category), paragraph("2、无法登录", **question), paragraph("重置密码。")),
    ]
    document = (
        f'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{OFFICE}" '
        f'xmlns:wp="{DRAWING}/wordprocessingDrawing" xmlns:a="{DRAWING}/main" xmlns:pic="{DRAWING}/picture">'
        f"<w:body>{''.join(body)}</w:body></w:document>"
    )
    files = {"word/document.xml": document, "word/_rels/document.xml.rels": relation("a.png"), "word/a.png": png()}
    faq = read(archive(files), "a.docx")
    assert [(row.entry.category, row.entry.question, row.entry.answer) for row in faq.rows] == [
        ("Orders", "Can I pay?", "By card."),
        ("账户", "无法登录", "重置密码。"),
    ]
    assert pictures_of(faq) == [[png()], []]
