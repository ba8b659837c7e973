import io
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import pytest
import xlsxwriter

from askonce import Span
from askonce.files import limits


def xlsx(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as workbook:
        fill(workbook)
    return data.getvalue()


def test_numbers_and_dates_read_as_they_are_shown(pairs):
    cases = [
        (30, "General", "30"),
        (0.1 + 0.2, "General", "0.3"),
        (13800138000, "General", "13800138000"),
        (0.15, "0%", "15%"),
        (9.5, "0.00", "9.50"),
        (1299, '"¥"#,##0.00;[Red]-"¥"#,##0.00', "¥1,299.00"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (2134, "00000", "02134"),
        (True, "General", "TRUE"),
        (date(2026, 3, 1), "yyyy-mm-dd", "2026-03-01"),
        (datetime(2026, 3, 1, 9, 30), "yyyy-mm-dd hh:mm", "2026-03-01 09:30"),
        (time(0, 0), "hh:mm", "00:00"),
    ]

    def fill(workbook):
        sheet = workbook.add_worksheet()
        for row, (value, pattern, _) in enumerate(cases, 2):
            sheet.write(row, 1, f"case {row}")
            sheet.write(row, 2, value, workbook.add_format({"num_format": pattern}))

    assert [answer for _, answer in pairs(xlsx(fill), "faq.xlsx")] == [shown for *_, shown in cases]


def test_sheets_merged_cells_and_links(read):
    def fill(workbook):
        workbook.add_worksheet("Read me").write_row(0, 0, ["Fill in", "the next sheet"])
        sheet = workbook.add_worksheet("Billing")
        sheet.merge_range(0, 0, 0, 1, "Our FAQ")
        sheet.write_column(1, 0, ["问题", "Pay?", "Cards?", "Terms?", "Broken?"])
        sheet.write(1, 1, "答案")
        sheet.merge_range(2, 1, 3, 1, "By card")
        sheet.write_url(4, 1, "https://example.org/terms", string="See here")
        sheet.write_formula(5, 1, "=NA()", value="#N/A")
        for name in ("Shipping", "Drafts"):
            sheet = workbook.add_worksheet(name)
            sheet.write_row(0, 0, ["question", "answer"])
            sheet.write_row(1, 0, [f"{name}?", "Soon"])
        sheet.hide()

    faq = read(xlsx(fill), "renamed.csv")
    assert [(row.entry.question, row.entry.answer, str(row.place)) for row in faq.rows] == [
        ("Pay?", "By card", "sheet 'Billing', row 3"),
        ("Cards?", "By card", "sheet 'Billing', row 4"),
        ("Terms?", "See here", "sheet 'Billing', row 5"),
        ("Shipping?", "Soon", "sheet 'Shipping', row 2"),
    ]
    assert faq.rows[2].entry.markup.spans == (Span("text_link", 0, 8, "https://example.org/terms"),)
    assert {(note.reason, note.place.sheet) for note in faq.notes} == {
        ("sheet_ignored", "Read me"),
        ("sheet_ignored", "Drafts"),
        ("no_answer", "Billing"),
    }


@pytest.mark.parametrize("name", ["faq.xls", "faq.ods"])
def test_other_workbook_formats(pairs, name):
    assert pairs(Path(__file__).with_name(name).read_bytes(), name) == [
        ("多久发货", "两天\n周末除外"),
        ("Discount?", "15%"),
        ("Days?", "30"),
        ("When?", "2026-03-01"),
    ]


@pytest.mark.parametrize("column", [10, 90, 16383])
def test_a_stray_far_cell_is_refused(refusal, column):
    def fill(workbook):
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["question", "answer"])
        sheet.write(1_048_575, column, "x")

    assert refusal(xlsx(fill), "faq.xlsx") == ("too_many_cells", 0)


def test_the_unpacked_size_is_limited(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100_000)

    def repeat_one_text(workbook):
        workbook.add_worksheet().write_column(0, 0, ["x" * 10_000] * 20)

    assert refusal(xlsx(repeat_one_text), "faq.xlsx") == ("unpacks_too_large", 0)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 100_001)
    assert refusal(data.getvalue(), "faq.xlsx") == ("unpacks_too_large", 0)


def test_a_damaged_workbook_is_refused(refusal):
    assert refusal(xlsx(lambda workbook: workbook.add_worksheet())[:900], "faq.xlsx") == ("damaged", 0)
    assert refusal(b"<html><table></table></html>", "faq.xls") == ("damaged", 0)
