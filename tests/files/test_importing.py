import json
import threading

import pytest

from askonce import Button, KnowledgeBase, Markup, Media, Settings
from askonce.files import export_bytes, importing

LONG = "Open Settings, then Billing."


def table(*rows, header="question;answer"):
    return "\n".join([header, *rows])


def lines(*records):
    return "\n".join(map(json.dumps, records))


def contents(kb, **options):
    return [(*entry.wordings, entry.answer) for entry in kb.entries(**options)]


def counts(report):
    return report.added, report.updated, report.unchanged, report.skipped


def test_rows_merge_unless_the_answer_is_too_short(kb, load):
    text = table(f"Invoice?;{LONG}", "Free?;Yes.", f"Receipt?;{LONG}", "Safe?;Yes.", "free;Yes.", "???;x")
    report = load(text)
    assert contents(kb) == [("Invoice?", "Receipt?", LONG), ("Free?", "Yes."), ("Safe?", "Yes.")]
    assert [(note.reason, note.place.number) for note in report.notes] == [("duplicate", 6), ("no_words", 7)]
    assert kb.ask("Receipt?").candidates[0].entry.answer == LONG
    assert counts(load(text)) == (0, 0, 3, 2)
    assert len(kb.changes()) == 1


def test_a_dry_run_reports_the_same_and_undo_reverses_all(kb, load):
    kb.add("Free?", "No.")
    text = table("free;Yes.", "Safe?;Yes.")
    preview = load(text, dry_run=True)
    assert contents(kb) == [("Free?", "No.")]
    assert counts(preview) == counts(load(text)) == (1, 1, 0, 0)
    assert preview.updated_questions == ("Free?",)
    kb.undo()
    assert contents(kb) == [("Free?", "No.")]


def test_the_first_of_two_answers_wins_and_a_stored_entry_keeps_its_wording(kb, load):
    stored = kb.add("Refund?", "Ask us.", phrasings=["Money back?"])
    report = load(table("Pay?;Cards?;A", "pay;;B", "Cards?;;C", "Money back?;;D", header="question;similar;answer"))
    assert contents(kb)[1:] == [("Pay?", "A"), ("Cards?", "C")]
    assert [(note.question, note.skipped, str(note.other)) for note in report.notes] == [
        ("Cards?", False, "row 4"),
        ("pay", True, "row 2"),
        ("Money back?", True, str(stored.id)),
    ]
    assert report.conflicts == 3


def test_json_lines_entries_stay_apart_and_may_share_a_phrasing(kb, load):
    text = lines(*({"question": question, "phrasings": ["Bill?"], "answer": LONG} for question in ("A?", "B?", "B?")))
    assert load(text, "a.jsonl").conflicts == 3
    assert contents(kb) == [("A?", "Bill?", LONG), ("B?", "Bill?", LONG), ("B?", "Bill?", LONG)]
    assert counts(load(text, "a.jsonl")) == (0, 0, 3, 0)


def test_an_edited_table_splits_and_joins_entries(kb, load):
    load(table(f"Invoice?;{LONG}", f"Receipt?;{LONG}", "Bill?;Old"))
    load(table(f"Invoice?;{LONG}", "Receipt?;By mail", f"Bill?;{LONG}"))
    assert contents(kb) == [("Invoice?", LONG), ("Bill?", LONG), ("Receipt?", "By mail")]


def test_an_update_keeps_what_admins_added(kb, load):
    markup = Markup(media=Media("photo", "x"), buttons=(Button("Go", "https://e.org"),))
    kb.add("Pay?", "Old", phrasings=["Cards?"], markup=markup, extra={"team": 1})
    load(table("Pay?;New"))
    (entry,) = kb.entries()
    assert (entry.answer, entry.phrasings, entry.markup, entry.extra) == ("New", ("Cards?",), markup, {"team": 1})


def test_a_typed_id_overwrites_nothing(kb, load):
    kb.add("Free?", "Yes.")
    load(table("1;Safe?;Yes.", header="id;question;answer"))
    load(
        lines({"id": 1, "question": "Fast?", "answer": "Yes."}, {"id": 10**30, "question": "X", "answer": "Y"}),
        "a.jsonl",
    )
    assert [entry.question for entry in kb.entries()] == ["Free?", "Safe?", "Fast?", "X"]


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_ids_from_elsewhere_overwrite_nothing(kb, load, tmp_path, kind):
    kb.add("Free?", "Yes.")
    with KnowledgeBase(tmp_path / "other.db", Settings(ranker="tfidf")) as other:
        other.add("Safe?", "Yes.")
        load(export_bytes(other, kind), f"a.{kind}")
    load(export_bytes(kb, kind).replace(b"Yes.", b"No."), f"a.{kind}", collection="-5")
    assert contents(kb) == [("Free?", "Yes."), ("Safe?", "Yes.")]
    assert contents(kb, collection="-5") == [("Free?", "No."), ("Safe?", "No.")]


@pytest.mark.parametrize("kind", ["csv", "jsonl", "yaml"])
def test_an_export_can_be_reworded_again_and_again(kb, load, kind):
    kb.add("Alpha?", "One", phrasings=["Spare"])
    exported = export_bytes(kb, kind).decode()
    for question, answer in [("Beta?", "Two"), ("Gamma?", "Three"), ("Alpha?", "One")]:
        edited = exported.replace("Alpha?", question).replace("One", answer).replace("Spare", "")
        assert counts(load(edited, f"a.{kind}")) == (0, 1, 0, 0)
        assert contents(kb) == [(question, answer)]


def test_a_copied_row_becomes_a_new_entry(kb, load):
    kb.add("Alpha?", "One")
    header, row = export_bytes(kb, "csv").decode().splitlines()
    text = table(row.replace("Alpha", "Beta").replace("One", "Two"), row, header=header)
    assert (counts(load(text)), counts(load(text))) == ((1, 0, 1, 0), (0, 0, 2, 0))
    assert contents(kb) == [("Alpha?", "One"), ("Beta?", "Two")]


def test_a_write_between_planning_and_storing_is_seen(kb, load, monkeypatch):
    plan = importing.plan

    def plan_then_let_another_write(*arguments):
        monkeypatch.setattr(importing, "plan", plan)
        writer = threading.Thread(target=kb.add, args=("Pay?", "Theirs"))
        writer.start()
        writer.join()
        return plan(*arguments)

    monkeypatch.setattr(importing, "plan", plan_then_let_another_write)
    assert counts(load(table("Pay?;Ours"))) == (0, 1, 0, 0)
    assert contents(kb) == [("Pay?", "Ours")]


def test_questions_are_answered_during_an_import_that_then_fails(kb, load):
    kb.add("Free?", "No.")
    seen = []

    def ask_then_fail(task, done, total):
        if (task, done) == ("Saving", 2):
            asker = threading.Thread(target=lambda: seen.append(kb.ask("Free?").candidates[0].entry.answer))
            asker.start()
            asker.join(60)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(table("Free?;Yes.", "Safe?;Yes.", "Fast?;Yes."), progress=ask_then_fail)
    assert seen == ["No."]
    assert contents(kb) == [("Free?", "No.")]
