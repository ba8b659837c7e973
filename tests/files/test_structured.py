import json

import pytest

from askonce import Button
from askonce.files import rows
from askonce.files.spans import covered

ENTRY = '{"question": "Pay?", "answer": "Card"}'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", f"[{ENTRY}]"),
        ("a.json", f"{ENTRY}\n"),
        ("a.jsonl", f"[\n{ENTRY}\n]"),
        ("a.json", f'{{"version": 2, "tags": ["a", "b"], "data": {{"faqs": [{ENTRY}]}}}}'),
        ("a.json", f'[{{"title": "Billing", "content": [{ENTRY}]}}, {{"title": "Empty", "content": []}}]'),
        ("a.json", '{"Pay?": "Card"}'),
        ("a.json", '[["Pay?", "Card"]]'),
        ("a.json", '[{"问题": "Pay?", "答案": "Card"}]'),
        ("a.yaml", "Pay?: Card"),
        ("a.yaml", "---\nq: Pay?\na: Card\n---\n"),
        ("a.yaml", "- &base {answer: Card, question: Pay?, enabled: no}\n- {<<: *base, enabled: yes}"),
        ("a.yml", "categories:\n- money\n- shop\nconversations:\n- - Pay?\n  - Card\n"),
    ],
)
def test_the_shapes_that_people_write(pairs, name, text):
    assert pairs(text, name) == [("Pay?", "Card")]


def test_bare_values_stay_as_typed(pairs):
    typed = ["No", "9.50", "12:30", "007", "2026-03-01"]
    assert [answer for _, answer in pairs("".join(f"- [404, {text}]\n" for text in typed), "a.yaml")] == typed
    assert pairs('[{"question": 404, "answer": 9.50}]', "a.json") == [("404", "9.50")]


def test_only_json_lines_answers_are_exact(read):
    line = '{"question": "Pay?", "answer": " **a** <b>c</b>", "query": "mine", "rank": 1.5}'
    (exact,), (marked,) = read(line, "a.jsonl").rows, read(line, "a.json").rows
    assert (exact.entry.answer, marked.entry.answer) == (" **a** <b>c</b>", "a c")
    assert (exact.entry.phrasings, exact.entry.extra) == ((), {"query": "mine", "rank": 1.5})


def test_chatopera(read):
    link = {"rtype": "hyperlink", "title": "价目", "url": "https://e.org"}
    replies = [{"rtype": "plain", "content": "五元"}, link]
    items = [
        {"post": "价格", "replies": replies, "similarQuestions": ["多少钱 "], "enabled": on} for on in (True, False)
    ]
    faq = read(json.dumps(items), "faqs.json")
    assert [(*row.entry.wordings, row.entry.answer) for row in faq.rows] == [
        ("价格", "多少钱", "五元\n\n价目\nhttps://e.org")
    ]
    assert [(note.reason, note.place.number) for note in faq.notes] == [("disabled", 2)]


def test_a_long_chatterbot_conversation_is_reported(read):
    faq = read("conversations:\n- [Hi, Hello, How are you?]", "a.yml")
    assert (faq.rows[0].entry.answer, faq.notes[0].reason) == ("Hello", "turns_lost")


def test_rose(read):
    text = (
        "😀 *{first}*, _see_ __this__ ~a~ ||b|| `c_*` [d](e.org) a_b_c \\* <x> https://e.org/_a_{preview}\n"
        "[One](buttonurl://e.org/1)[Two](buttonurl:https://e.org/2:same)\n[Three](buttonurl://e.org/3)"
        "[Menu](buttonurl://#menu)"
    )
    notes = [
        {"name": "how_to_pay", "text": text},
        {"name": "logo", "text": "", "data_id": "x"},
        {"name": "keys", "text": "secret {admin}"},
        {"name": "site", "text": "[Site](buttonurl://e.org)"},
    ]
    filters = [{"name": "exact:map", "text": "Here\n%%%\nThere", "data_id": "y"}]
    export = {"bot_id": 1, "data": {"notes": {"notes": notes}, "filters": {"filters": filters}}}
    faq = read(json.dumps(export), "rose.json")
    first = faq.rows[0].entry
    assert [(row.entry.question, row.entry.answer) for row in faq.rows] == [
        ("how to pay", "😀 {first}, see this a b c_* d a_b_c * <x> https://e.org/_a_"),
        ("site", "Site"),
        ("map", "Here"),
    ]
    assert {span.type: covered(span, first.answer) for span in first.markup.spans} == {
        "bold": "{first}",
        "placeholder": "{first}",
        "italic": "see",
        "underline": "this",
        "strikethrough": "a",
        "spoiler": "b",
        "code": "c_*",
        "text_link": "d",
    }
    assert first.markup.buttons == (
        Button("One", "https://e.org/1", 0),
        Button("Two", "https://e.org/2", 0),
        Button("Three", "https://e.org/3", 1),
    )
    assert [(note.question, note.reason, note.skipped) for note in faq.notes] == [
        ("how to pay", "button_lost", False),
        ("logo", "nothing_left", True),
        ("keys", "disabled", True),
        ("map", "turns_lost", False),
        ("map", "media_lost", False),
    ]


def with_markup(markup):
    return json.dumps({"question": "Pay?", "answer": "Card", "markup": markup})


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.jsonl", f'{ENTRY}\n\n{{"question": "Why?"\n{ENTRY}', ("syntax", 3)),
        ("a.jsonl", f'{ENTRY}\n{{"question": "Why?"}}', ("bad_entry", 2)),
        ("a.jsonl", f"{ENTRY}\n5", ("bad_entry", 2)),
        ("a.jsonl", f"{ENTRY}\nnull", ("bad_entry", 2)),
        ("a.jsonl", '{"question": "Why?", "answer": "\\ud83d"}', ("syntax", 1)),
        ("a.jsonl", with_markup({"spans": [{"type": "bold", "offset": 2, "length": 9}]}), ("bad_entry", 1)),
        ("a.jsonl", with_markup({"media": {"type": "x", "file_id": "y"}}), ("bad_entry", 1)),
        ("a.jsonl", with_markup({"buttons": ["x"]}), ("bad_entry", 1)),
        ("a.json", f'[{ENTRY}, {{"question": "Why?", "anwser": "So"}}]', ("bad_entry", 2)),
        ("a.yaml", "- question: A?\n  answer: a\n  question: B?\n  answer: b", ("syntax", 1)),
        ("a.yaml", "- {question: A, answer: a}\n- question: B\n  answer:\n    Note: b", ("bad_entry", 2)),
        ("a.yaml", "- question: A\n  answer: *bold", ("syntax", 2)),
        ("a.yaml", "[" * 60 + "]" * 60, ("too_deep", 1)),
        ("a.json", "[" * 100_000, ("too_deep", 1)),
        ("a.jsonl", ENTRY[:-1] + ', "x": ' + "[" * 60 + "]" * 60 + "}", ("too_deep", 1)),
        ("a.yaml", "- &0 x\n" + "".join(f"- &{n + 1} [*{n}, *{n}]\n" for n in range(40)), ("unpacks_too_large", 0)),
        ("a.jsonl", json.dumps({"question": "x" * 1001, "answer": "y"}), ("question_too_long", 1)),
        ("a.jsonl", json.dumps({"question": "x", "answer": "y" * 32_001}), ("answer_too_long", 1)),
        ("a.pdf", "", ("unknown_format", 0)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(refusal, name, text, why):
    assert refusal(text, name) == why


@pytest.mark.parametrize(
    ("name", "row"),
    [("a.jsonl", ENTRY), ("a.yaml", "- [a, b]"), ("a.csv", "x,y"), ("a.md", "## Why?\nSo"), ("a.txt", "Q: x\nA: y")],
)
def test_rows_are_limited(read, refusal, monkeypatch, name, row):
    monkeypatch.setattr(rows, "MAX_ROWS", 3)
    assert len(read(f"{row}\n" * 3, name).rows) == 3
    assert refusal(f"{row}\n" * 4, name) == ("too_many_rows", 0)
