import csv
import io
import random

import openpyxl
import pytest

from askonce import Button, Entry, KnowledgeBase, Markup, Media, Settings, Span
from askonce.files import EXPORT_FORMATS, FileError, export_bytes, read_faq, write_entries
from askonce.files.spans import covered

FORMULAS = ["=1+1", "+86 10", "-5 now", "@help", "'=kept", "\t=1"]
AWKWARD = [
    *FORMULAS,
    "**a** <b>b</b>",
    "No",
    "007",
    "null",
    " a\r\nb \n",
    "<r>x</r>",
    "_x000D_",
    "a\x85b\u2028😀",
    "1e3",
    "\x1b[0m" + "a\r\n" * 10_000 + "z",
]
MARKUP = Markup(
    (Span("bold", 3, 3), Span("text_link", 11, 5, "https://e.org")),
    Media("photo", "id"),
    (Button("Go", "https://e.org", 1),),
)


@pytest.fixture
def other(tmp_path):
    with KnowledgeBase(tmp_path / "other.db", Settings(ranker="tfidf")) as opened:
        yield opened


@pytest.fixture
def full(kb):
    kb.remove(kb.add("Gone?", "Leaves a gap in the ids").id)
    kb.add("怎么付款", "😀 See the terms", markup=MARKUP, extra={"tags": ["a", 1.5, None, "no", "1"], "title": {}})
    kb.add("Map?", "", markup=Markup(media=Media("photo", "x")), extra={"id": "mine", "markup": {}, "enabled": False})
    kb.add("A? | B?", "Same long answer for both", phrasings=["=a|b", "two\nlines; c", "d\\|e"])
    kb.add("Many?", "Same long answer for both", phrasings=[f"{n} {'x' * 900}" for n in range(40)])
    kb.put(Entry(f"{text[:20]} q{n}", text) for n, text in enumerate(AWKWARD))
    generator = random.Random(1)
    kb.put(Entry(f"r{n}", "".join(generator.choices("a字 \n\t\"',;|\\*#:-=<&", k=8)) + "z") for n in range(100))
    return kb


@pytest.mark.parametrize("kind", EXPORT_FORMATS)
def test_an_export_changes_nothing_at_home_and_restores_elsewhere(full, other, load, kind):
    data = export_bytes(full, kind)
    report = load(data, f"faq.{kind}")
    assert (report.added, report.updated, report.unchanged, report.notes) == (0, 0, full.count(), ())
    report = load(data, f"faq.{kind}", into=other)
    if kind in ("jsonl", "yaml"):
        assert other.entries() == full.entries()
    else:
        texts = [(entry.id, entry.wordings, entry.answer) for entry in full.entries()]
        assert [(entry.id, entry.wordings, entry.answer) for entry in other.entries()] == texts
        assert [(note.reason, note.question) for note in report.notes] == [
            ("markup_left_behind", "怎么付款"),
            ("markup_left_behind", "Map?"),
        ]


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_formatting_follows_its_words_through_an_edit(kb, load, kind):
    kb.add("Pay?", "😀 See the terms", markup=MARKUP)
    report = load(export_bytes(kb, kind).decode().replace("😀 See the", "Please read our"), f"faq.{kind}")
    (entry,) = kb.entries()
    assert [(span.url, covered(span, entry.answer)) for span in entry.markup.spans] == [("https://e.org", "terms")]
    assert (entry.markup.media, entry.markup.buttons) == (MARKUP.media, MARKUP.buttons)
    assert [note.reason for note in report.notes] == ["formatting_lost"]


def test_a_table_without_its_id_columns_still_changes_nothing(kb, load):
    kb.add("Pay?", "😀 See the terms", markup=MARKUP)
    kb.add("Bold?", "Type **this**")
    assert load("question,answer\nPay?,😀 See the terms\nBold?,Type **this**").unchanged == 2


def test_no_cell_is_a_formula(kb):
    kb.put(Entry(f"{text} q", text, (f"{text} p",)) for text in FORMULAS)
    data = export_bytes(kb, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    for cells in list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:]:
        assert [cell[0] for cell in cells[1:4]] == ["'"] * 3
    sheet = openpyxl.load_workbook(io.BytesIO(export_bytes(kb, "xlsx"))).active
    assert {cell.data_type for cells in sheet.iter_rows() for cell in cells if cell.value} == {"s"}
    assert sheet["D2"].value == "=1+1"


def test_a_failed_export_leaves_no_file(kb, tmp_path):
    with pytest.raises(FileError, match=r"faq\.db.*\.jsonl"):
        kb.export_file(tmp_path / "faq.db")
    with pytest.raises(FileNotFoundError, match=r"missing.faq\.csv"):
        kb.export_file(tmp_path / "missing" / "faq.csv")
    assert kb.count() == 0


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_entries_that_are_not_stored_claim_no_stored_one(tmp_path, kind):
    write_entries([Entry("Pay?", "By card", ("Cards?",))], tmp_path / f"drafts.{kind}")
    (row,) = read_faq(tmp_path / f"drafts.{kind}").rows
    assert (row.entry, row.fingerprint) == (Entry("Pay?", "By card", ("Cards?",)), None)
