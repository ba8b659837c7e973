import json
import random
import time
from dataclasses import replace

import pytest

from askonce import KnowledgeBase
from askonce.entry import Markup, Media
from askonce.inbox import Inbox
from askonce.sources import Origin, SourceError, delete_unused_attachments, read_origin
from askonce.store import attachments, journal
from soundness import assert_sound, dump, rows
from toy import ToyEncoder

RESET, SHIP, LOGS, FREE = (
    "How do I reset my password?",
    "Do you ship abroad?",
    "Where are the logs?",
    "Is there a free plan?",
)


def test_a_sync_adds_updates_and_removes_only_its_own_and_is_one_undo(kb, sheet, new_sheet):
    new_sheet("other.csv", {"Who are you?": "A small company."}).add()
    kb.add("When do you open?", "At nine.")
    kb.add(LOGS, "Ask us.", collection="-5")
    before = kb.entries()
    del sheet.rows[LOGS]
    sheet.rows |= {SHIP: "Only within Spain.", "Can I pay by card?": "Any card will do."}
    report = sheet.sync()
    assert (report.added, report.updated, report.unchanged, report.removed_questions) == (1, 1, 2, (LOGS,))
    assert sheet.stored() == sheet.rows | {"Who are you?": "A small company.", "When do you open?": "At nine."}
    assert (kb.count(collection="-5"), sheet.mirror.entry_ids(sheet.source.id)) == (1, [1, 2, 4, 8])
    kb.undo()
    assert (kb.entries(), sheet.mirror.entry_ids(sheet.source.id)) == (before, [1, 2, 3, 4])
    assert_sound(kb.store.path, kb.tokeniser)


def test_a_dry_run_says_the_same_and_stores_nothing(kb, sheet):
    kb.edit(1, answer="Write to us.")
    sheet.rows |= {RESET: "Press Forgot.", "Can I pay by card?": "Any card will do."}
    del sheet.rows[LOGS]
    before = dump(kb.store.path)
    preview = sheet.sync(dry_run=True)
    assert dump(kb.store.path) == before
    assert replace(preview, dry_run=False) == sheet.sync()


def test_an_unchanged_source_computes_no_vectors_and_leaves_nothing_to_undo(tmp_path, new_sheet):
    encoder = ToyEncoder()
    with KnowledgeBase(tmp_path / "toy.db", encoder=encoder) as kb:
        sheet = new_sheet(into=kb)
        sheet.add()
        kb.prepare()
        encoder.seen.clear()
        sheet.rows = dict(reversed(sheet.rows.items()))
        assert [report.unchanged for report in (sheet.sync(), sheet.sync(), sheet.add())] == [4, 4, 4]
        kb.prepare()
        assert (encoder.seen, len(kb.changes()), len(sheet.mirror.sources())) == ([], 1, 1)
        sheet.rows[SHIP] = "Only within Spain."
        sheet.sync()
        kb.prepare()
        assert encoder.seen and all("spain" in text for text in encoder.seen)


def test_each_side_keeps_the_parts_that_only_it_changed(kb, sheet):
    photo = Markup(media=Media("photo", "held-by-telegram"))
    kb.edit(1, question="Forgotten password", add_phrasings=["cant log in"], markup=photo, category="Account")
    kb.edit(2, answer="Ask at the till.")
    sheet.rows[RESET] = "Press Forgot."
    sheet.replace(SHIP, "2. Do you ship abroad?")
    sheet.sync()
    first, second = kb.get(1), kb.get(2)
    assert (first.wordings, first.answer) == (("Forgotten password", "cant log in"), "Press Forgot.")
    assert (first.markup, first.category) == (photo, "Account")
    assert (second.question, second.answer, sheet.cards()) == ("2. Do you ship abroad?", "Ask at the till.", [])


@pytest.mark.parametrize("decision", ["approve", "dismiss"])
def test_a_change_on_both_sides_goes_to_the_inbox_once(kb, sheet, decision):
    kb.edit(2, answer="Ask at the till.", add_phrasings=["overseas delivery"])
    sheet.rows[SHIP] = "Only within Spain."
    assert sheet.sync().disputed_questions == (SHIP,)
    sheet.replace(SHIP, f"2. {SHIP}")  # The card must not put the old heading back.
    sheet.sync()
    (card,) = sheet.cards()
    assert (card.sent.answer, card.version.answer) == ("Ask at the till.", "Only within Spain.")
    getattr(Inbox(kb), decision)("shared", card.id)
    assert sheet.add().disputed_questions == ()
    answer = "Only within Spain." if decision == "approve" else "Ask at the till."
    assert (kb.get(2).wordings, kb.get(2).answer, sheet.cards()) == ((f"2. {SHIP}", "overseas delivery"), answer, [])
    sheet.rows[f"2. {SHIP}"] = "Only within Madrid."
    sheet.sync()
    assert (kb.get(2).answer == "Only within Madrid.", len(sheet.cards())) == (
        decision == "approve",
        decision == "dismiss",
    )


def test_a_card_goes_when_the_two_sides_agree_or_the_sync_is_undone(kb, sheet):
    kb.edit(2, answer="Ask at the till.")
    sheet.rows[SHIP] = "Only within Spain."
    sheet.sync()
    kb.undo()
    assert (sheet.cards(), kb.get(2).answer) == ([], "Ask at the till.")
    sheet.sync()
    assert len(sheet.cards()) == 1
    sheet.rows[SHIP] = "Ask at the till."
    sheet.sync()
    assert sheet.cards() == []


def test_an_edited_entry_that_the_source_drops_is_kept_until_staff_agree(kb, sheet):
    kb.edit(2, answer="Ask at the till.")
    kb.edit(3, add_phrasings=["log location"])
    del sheet.rows[SHIP], sheet.rows[LOGS]
    assert sheet.sync().removed_questions == (LOGS,)
    (card,) = sheet.cards()
    assert (card.sent.id, card.version, kb.count()) == (2, None, 3)
    Inbox(kb).approve("shared", card.id)
    assert sheet.stored() == sheet.rows


def test_an_entry_that_comes_back_has_its_id_and_phrasings(kb, sheet):
    taught = kb.edit(3, add_phrasings=["log location"])
    answer = sheet.rows.pop(LOGS)
    sheet.sync()
    sheet.rows[LOGS] = answer
    assert (sheet.sync().added, kb.get(3)) == (1, taught)


def test_what_staff_removed_stays_removed_and_they_are_asked_when_it_changes(kb, sheet):
    kb.remove(3)
    sheet.replace(LOGS, "Where can I find the logs?")
    assert (sheet.sync().declined_questions, kb.count(), sheet.cards()) == (("Where can I find the logs?",), 3, [])
    sheet.rows["Where can I find the logs?"] = "Under /var/log."
    sheet.sync()
    assert kb.count() == 3
    Inbox(kb).approve("shared", sheet.cards()[0].id)
    assert (sheet.stored(), kb.get(3).answer) == (sheet.rows, "Under /var/log.")


def test_entries_that_staff_merged_stay_merged(kb, sheet):
    with kb.changing("shared", "Ada") as writer:
        merged = writer.save(replace(writer.get(2), phrasings=(FREE,)), absorbs=4)
    sheet.rows[FREE] = "Not any more."
    sheet.sync()
    (card,) = sheet.cards()
    assert (kb.count(), kb.get(2), card.sent.id, card.version.answer) == (3, merged, 2, "Not any more.")
    del sheet.rows[SHIP]  # Its entry still answers a question that the source has.
    sheet.sync()
    assert (kb.get(2), [card.version for card in sheet.cards()]) == (merged, [None])


def test_a_taught_phrasing_goes_to_the_entry_that_the_source_adds_for_it(kb, sheet):
    kb.edit(2, add_phrasings=["Do you ship to Japan?", "overseas delivery"])
    sheet.rows["Do you ship to Japan?"] = "From next spring."
    sheet.sync()
    assert kb.get(2).phrasings == ("overseas delivery",)
    assert kb.ask("do you ship to japan").candidates[0].entry.answer == "From next spring."


def test_entries_that_come_to_share_an_answer_keep_their_ids(kb, sheet):
    sheet.rows[SHIP] = sheet.rows[FREE] = "Please see the page about prices."
    sheet.sync()
    assert (sheet.stored(), [entry.id for entry in kb.entries()]) == (sheet.rows, [1, 2, 3, 4])


def test_an_undone_sync_is_repeated_by_hand_or_by_a_change_but_not_in_routine(kb, sheet):
    first = dict(sheet.rows)
    del sheet.rows[LOGS]
    sheet.rows |= {SHIP: "Only within Spain.", "Can I pay by card?": "Any card will do."}
    sheet.sync()
    kb.undo()
    assert (sheet.sync(routine=True).changed, sheet.stored()) == (False, first)
    sheet.sync()
    assert sheet.stored() == sheet.rows
    kb.undo()
    sheet.rows[SHIP] = "Only within Madrid."
    sheet.sync(routine=True)
    assert (sheet.stored(), sheet.cards()) == (sheet.rows, [])


def test_no_order_of_syncs_undos_and_redos_looks_like_an_edit_by_staff(kb, sheet, monkeypatch):
    monkeypatch.setattr(journal, "KEPT", 4)
    chance, undone = random.Random(1), 0
    for step in range(80):
        action = chance.choice(["sync", "sync", "undo", "undo", "redo"])
        if action == "undo" and step > 20:
            undone += bool(kb.undo())
        elif action == "redo" and undone:
            undone -= bool(kb.redo())
        else:
            sheet.rows[chance.choice([RESET, SHIP, LOGS])] = f"Answer number {step}."
            if not sheet.rows.pop(FREE, None):
                sheet.rows[FREE] = "Free for a month."
            sheet.sync()
            undone = 0
            assert (sheet.stored(), sheet.cards()) == (sheet.rows, [])
    assert rows(kb.store.path, "SELECT count(*) FROM source_versions")[0][0] <= 4 * (4 + 1)


def test_undoing_the_first_sync_drops_the_source(kb, sheet):
    kb.undo()
    assert (kb.count(), sheet.mirror.sources()) == (0, [])
    kb.redo()
    assert (kb.count(), sheet.source.entries) == (4, 4)
    kb.undo()
    assert (sheet.add().added, len(sheet.mirror.sources())) == (4, 1)


def test_a_file_that_was_imported_before_takes_over_its_entries(kb, new_sheet):
    sheet = new_sheet()
    kb.import_file(sheet.save())
    kb.import_file(new_sheet("other.csv", {"Who are you?": "A small company."}).save())
    kb.edit(2, answer="Ask at the till.")
    kb.edit(3, add_phrasings=["log location"], category="Trouble")
    kb.edit(4, answer="Ask about prices.")
    sheet.rows |= {RESET: "Press Forgot.", FREE: "Not any more."}
    sheet.replace(LOGS, "Where can I find the logs?")
    report = sheet.add()
    assert (report.added, report.updated, report.disputed_questions) == (0, 2, (FREE,))
    assert [kb.get(id_).answer for id_ in (1, 2, 4)] == ["Press Forgot.", "Ask at the till.", "Ask about prices."]
    assert (kb.get(3).wordings, kb.get(3).category) == (("Where can I find the logs?", "log location"), "Trouble")
    assert sheet.mirror.entry_ids(sheet.source.id) == [1, 2, 3, 4]


def test_taking_over_unchanged_entries_is_an_undo_of_its_own(kb, new_sheet):
    sheet = new_sheet()
    kb.import_file(sheet.save())
    assert sheet.add().unchanged == 4
    kb.undo()
    assert (kb.count(), sheet.mirror.sources()) == (4, [])


def test_an_entry_that_staff_wrote_is_never_overwritten_or_removed(kb, new_sheet):
    own = [kb.add(SHIP, "Ask at the till."), kb.add("Trouble", "Write to us.", phrasings=[LOGS])]
    sheet = new_sheet()
    report = sheet.add()
    assert (report.added, report.disputed_questions, report.conflicts) == (2, (SHIP,), 1)
    assert sheet.mirror.drop(sheet.source.id, remove_entries=True) == 2
    assert kb.entries() == own


def test_a_question_belongs_to_the_first_source_that_has_it_until_that_drops_it(kb, new_sheet):
    early, late = new_sheet("early.csv", {"Who are you?": "A small company."}), new_sheet("late.csv")
    early.add()
    late.add()
    early.rows[SHIP] = "Only within Spain."
    assert (early.sync().conflicts, early.stored()[SHIP]) == (1, late.rows[SHIP])
    del late.rows[SHIP]
    late.save()
    list(early.mirror.sync_all([early.source.id, late.source.id]))
    assert early.stored() == early.rows | late.rows


def test_a_source_that_lost_most_of_its_entries_changes_nothing(kb, sheet):
    before = kb.entries()
    sheet.rows = {RESET: "Press Forgot.", "Who are you?": "Us.", "Why?": "Because.", "When?": "Now."}
    assert (sheet.attempt().failure.cause, sheet.source.failure.detail) == ("lost_most", "3/4")
    with pytest.raises(SourceError, match="--force"):
        sheet.add()
    assert kb.entries() == before
    sheet.sync(force=True)
    assert (sheet.stored(), sheet.source.failure) == (sheet.rows, None)


def test_a_missing_or_emptied_file_changes_nothing(kb, sheet):
    sheet.path.write_text("")
    assert "holds no questions" in str(sheet.mirror.sync(1, force=True).failure)
    sheet.path.unlink()
    assert (sheet.mirror.sync(1).failure.cause, kb.count()) == ("no_file", 4)


def test_a_source_follows_its_group_to_a_supergroup(kb, new_sheet):
    sheet = new_sheet()
    sheet.add(collection="-5")
    kb.move_collection("-5", "-1005")
    sheet.rows[SHIP] = "Only within Spain."
    report = sheet.sync()
    assert (report.updated, report.unchanged, sheet.source.collection) == (1, 3, "-1005")


def test_phrasings_and_extra_keys_merge_and_a_folder_may_be_rearranged(kb, sheet, tmp_path):
    def sync(name, **entry):
        for old in folder.iterdir():
            old.unlink()
        (folder / name).write_text(json.dumps([{"question": "Who are you?", "answer": "Us."} | entry]))
        sheet.mirror.add(read_origin(Origin(str(folder))))
        return kb.get(5)

    folder = tmp_path / "docs"
    folder.mkdir()
    sync("a.json", phrasings=["about you", "your company", "your team"], owner="Ada")
    kb.edit(5, phrasings=["about you", "your company", "whos behind this"])
    entry = sync("b.json", phrasings=["about you", "your team", "the makers"], owner="Bob")
    assert (entry.phrasings, entry.extra) == (("about you", "whos behind this", "the makers"), {"owner": "Bob"})


def test_an_attachment_is_deleted_once_nothing_names_it(kb):
    files = [attachments.Attachment("a.png", bytes([number])) for number in range(4)]
    with kb.store.write() as db:
        for file in files:
            attachments.put(db, file)
    used, journalled, proposed, _ = (Markup(media=Media("photo", file.file_id)) for file in files)
    entry = kb.add("Where?", "Here.", markup=used)
    kb.remove(kb.add("When?", "Now.", markup=journalled).id)
    Inbox(kb).propose_change("shared", replace(entry, markup=proposed))
    assert delete_unused_attachments(kb.store, time.time() - 60) == 0
    assert delete_unused_attachments(kb.store, time.time() + 1) == 1
    assert {id_ for (id_,) in rows(kb.store.path, "SELECT file_id FROM attachments")} == {f.file_id for f in files[:3]}
