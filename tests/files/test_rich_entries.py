"""Categories, translations, follow-ups, albums, pages and attachments, out and in again."""

import json
from dataclasses import replace

import pytest

from askonce import Entry, FollowUp, KnowledgeBase, Markup, Media, Settings, Span, Translation
from askonce.files import EXPORT_FORMATS, FileError, export_bytes, import_faq, limits, records_of
from askonce.store import attachments
from askonce.store.attachments import Attachment

MANUAL = Attachment("手册.pdf", bytes(range(256)) * 8)
FILE = Media("document", MANUAL.file_id)


@pytest.fixture
def other(tmp_path):
    with KnowledgeBase(tmp_path / "other.db", Settings(ranker="tfidf")) as opened:
        yield opened


@pytest.fixture
def rich(kb):
    """Its follow-ups point forward, back, and at their own entry."""
    with kb.store.write() as db:
        attachments.put(db, MANUAL)
    first = Markup(follow_ups=(FollowUp("=On -> Android", 2), FollowUp("Two\nlines", 3)), page="https://e.org/#a")
    versions = (Translation("zh", "用 **安装包**"), Translation("id", "Pakai pemasang"))
    album = Markup(media=Media("photo", "p1"), album=(Media("video", "v2"),), follow_ups=(FollowUp("Back", 1),))
    kb.put(
        [
            Entry("Install?", "Run it", markup=first, id=1, category="Set-up", translations=versions),
            Entry("Android", "", markup=album, id=2, follow_up_only=True),
            Entry("Manual?", "Here", markup=Markup(media=FILE, follow_ups=(FollowUp("Again", 3),)), id=3),
        ]
    )
    return kb


def links(kb):
    names = {entry.id: entry.question for entry in kb.entries()}
    return [(e.question, each.text, names[each.entry_id]) for e in kb.entries() for each in e.markup.follow_ups]


def reasons(report):
    return [(note.reason, note.question) for note in report.notes]


@pytest.mark.parametrize("kind", EXPORT_FORMATS)
def test_every_part_comes_back_at_home_and_under_other_ids(rich, other, read, kind):
    faq = read(export_bytes(rich, kind), f"faq.{kind}")
    report = import_faq(rich, faq)
    assert (report.unchanged, report.notes) == (3, ())
    other.add("Already here?", "Yes")
    report, has_bytes = import_faq(other, faq), kind in ("jsonl", "yaml")
    assert reasons(report) == ([] if has_bytes else [("file_left_behind", "Manual?")])
    assert links(other) == links(rich)
    for old, new in zip(rich.entries(), other.entries()[1:], strict=True):
        media = None if old.markup.media == FILE and not has_bytes else old.markup.media
        assert new == replace(
            old, id=old.id + 1, markup=replace(old.markup, media=media, follow_ups=new.markup.follow_ups)
        )
    with other.store.read() as db:
        assert attachments.fetch(db, MANUAL.file_id) == (MANUAL if has_bytes else None)
    assert import_faq(other, faq).unchanged == 3
    assert import_faq(rich, faq, collection="-5").notes == ()
    assert rich.entries(collection="-5")[2].markup == Markup(media=FILE, follow_ups=(FollowUp("Again", 6),))


@pytest.mark.parametrize("kind", ["csv", "yaml"])
@pytest.mark.parametrize(("old", "new"), [("Set-up", "Start"), ("Pakai", "Gunakan"), ("On ->", "To"), ("#a", "#b")])
def test_each_part_is_merged_three_ways(rich, load, kind, old, new):
    text = export_bytes(rich, kind).decode()
    before = rich.get(1)
    assert load(text.replace(old, new), f"faq.{kind}").updated == 1
    assert repr(rich.get(1)) == repr(before).replace(old, new)
    assert reasons(load(text, f"second.{kind}")) == [("outdated", "Install?")]
    assert reasons(load(text.replace("Run it", "Tap it"), f"second.{kind}")) == [("changed_twice", "Install?")]


def test_an_emptied_cell_removes_its_part_and_a_deleted_column_does_not(rich, load):
    text = export_bytes(rich, "csv").decode().replace("Set-up", "").replace("Pakai pemasang", "").replace('"yes"', '""')
    load(text.replace("answer (zh)", "notes").replace('"page"', '"more notes"'))
    first = rich.get(1)
    assert (first.category, first.translations) == ("", (Translation("zh", "用 **安装包**"),))
    assert (first.markup.page, rich.get(2).follow_up_only) == ("https://e.org/#a", False)


def test_a_table_keeps_formatting_at_home_and_owns_up_elsewhere(kb, other, load):
    kb.put([Entry("Pay?", "Card", translations=(Translation("zh", "请刷卡", (Span("bold", 1, 2),)),))])
    text = export_bytes(kb, "csv").decode()
    load(text.replace("请刷卡", "请您刷卡"))
    assert kb.get(1).translations == (Translation("zh", "请您刷卡", (Span("bold", 2, 2),)),)
    assert reasons(load(text, into=other)) == [("markup_left_behind", "Pay?")]


def test_a_follow_up_never_leads_to_a_stranger_with_its_id(rich, other, load):
    other.put(Entry(f"Stranger {n}?", "No") for n in range(3))
    report = load(export_bytes(rich, "jsonl").splitlines()[0], "faq.jsonl", into=other)
    assert (reasons(report), links(other)) == ([("follow_up_lost", "Install?")], [])


def test_a_follow_up_may_lead_to_a_row_that_is_held_back(rich, load):
    text = export_bytes(rich, "csv").decode()
    rich.edit(3, answer="Newer")
    load(text + ",New?,,Yes,,,,Read -> 3\n")
    assert links(rich)[-1] == ("New?", "Read", "Manual?")


@pytest.mark.parametrize(
    "header",
    [
        "Answer,Answer (Chinese)",
        "answer_en,answer_zh-CN",
        "英文答案,中文答案",
        "答案（英文）,答案（中文）",
        "Reply,answer.zh",
    ],
)
def test_a_spreadsheet_written_by_hand(kb, load, header):
    kb.add("Refund?", "Ask us")
    rows = 'Pay?,Card,**刷卡**,Money,"Abroad → pay abroad\nRefund?",\nPay abroad?,,可以,,Nowhere?,是\n'
    assert reasons(load(f"Question,{header},分类,Follow-ups,Follow-up only\n{rows}")) == [
        ("follow_up_lost", "Pay abroad?")
    ]
    _, pay, abroad = kb.entries()
    assert (pay.category, pay.translations) == ("Money", (Translation("zh", "刷卡", (Span("bold", 0, 2),)),))
    assert links(kb) == [("Pay?", "Abroad", "Pay abroad?"), ("Pay?", "Refund?", "Refund?")]
    assert (abroad.answer, abroad.follow_up_only) == ("可以", True)


def test_json_written_by_hand(read):
    (row,) = read("- {q: Pay, a: Card, translations: {zh-CN: 刷卡}, attachments: [a.pdf], answer_id: x}", "a.yml").rows
    assert row.entry.translations == (Translation("zh", "刷卡"),)
    assert row.entry.extra == {"attachments": ["a.pdf"], "answer_id": "x"}


@pytest.mark.parametrize(("category", "own"), [("A", "A"), ("", "A"), ("B", "A"), ("B", ["A"]), ("", ["A"])])
def test_a_category_among_the_users_own_keys(kb, other, load, category, own):
    kb.put([Entry("Pay?", "Card", extra={"team": 1, "category": own, "translations": 2}, category=category)])
    (record,) = records_of(kb, "shared")
    assert (record["category"], record["team"]) == (category or own, 1)
    assert load(json.dumps(record), "faq.jsonl").unchanged == 1
    load(json.dumps(record), "faq.jsonl", into=other)
    assert other.entries() == kb.entries()
    load(json.dumps(record | {"category": "C"}), "faq.jsonl")
    assert kb.get(1).category == "C"


def test_a_category_that_is_cleared_is_gone(kb, load):
    load(json.dumps({"question": "Pay?", "answer": "Card", "category": "A"}), "faq.jsonl")
    assert (kb.get(1).category, kb.get(1).extra) == ("A", {"category": "A"})
    kb.edit(1, category="")
    assert "category" not in json.dumps(list(records_of(kb, "shared")))


@pytest.mark.parametrize("kind", ["jsonl", "yaml"])
def test_an_export_stays_within_what_an_import_takes(rich, other, load, monkeypatch, caplog, kind):
    assert "attachments" not in list(records_of(rich, "shared"))[2]
    monkeypatch.setattr(limits, "MAX_BYTES", len(export_bytes(rich, kind)) - 1)
    assert reasons(load(export_bytes(rich, kind), f"faq.{kind}", into=other)) == [("file_left_behind", "Manual?")]
    assert "did not fit" in caplog.text
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(FileError, match="askonce backup"):
        export_bytes(rich, kind)


@pytest.mark.parametrize("name", ["kb.tsv", "kb.json"])
def test_qna_makers_prompts_and_context_only_answers(kb, load, name):
    def prompts(*ids):
        return [{"displayOrder": -at % 9, "qnaId": id_, "displayText": f"To {id_}"} for at, id_ in enumerate(ids, 1)]

    pairs = [
        (7, "Install?", "Where?", False, prompts(9, 8)),
        (8, "Android", "Play Store", True, prompts(7)),
        (9, "Remove?", "From where?", False, prompts(5)),
        (5, "Android", "Hold the icon", True, []),
    ]
    lines = [f"{q}\t{a}\tx\t\t[]\t{only}\t{json.dumps(to)}\t{id_}\n" for id_, q, a, only, to in pairs]
    items = [
        {"id": id_, "answer": a, "questions": [q], "context": {"isContextOnly": only, "prompts": to}}
        for id_, q, a, only, to in pairs
    ]
    header = "Question\tAnswer\tSource\tMetadata\tSuggestedQuestions\tIsContextOnly\tPrompts\tQnaId\n"
    text = header + "".join(lines) if name == "kb.tsv" else json.dumps({"qnaDocuments": items})
    assert load(text, name).notes == ()
    assert [(e.answer, e.follow_up_only, [each.entry_id for each in e.markup.follow_ups]) for e in kb.entries()] == [
        ("Where?", False, [2, 3]),
        ("Play Store", True, [1]),
        ("From where?", False, [4]),
        ("Hold the icon", True, []),
    ]
    assert load(text, name).unchanged == 4


def test_a_follow_up_is_updated_only_along_with_the_entry_that_leads_to_it(kb, load):
    table = "id,question,answer,follow-ups,follow-up only\n1,{},Where?,Phone -> 2,\n2,Android,{},,yes"
    for parent, answer in [("Install?", "Store"), ("Remove?", "Hold"), ("Remove?", "Hold the icon")]:
        load(table.format(parent, answer))
    assert [entry.answer for entry in kb.entries()] == ["Where?", "Store", "Where?", "Hold the icon"]
    assert kb.get(3).markup.follow_ups == (FollowUp("Phone", 4),)
