import pytest

from askonce import Button, Entry, Markup, Span
from askonce.errors import ChangedSinceError, DuplicateError, EntryError, NoSuchEntryError, NotUnicodeError
from askonce.inbox import Inbox
from askonce.store import journal
from soundness import assert_sound, dump

REFUND, INVOICE, PASSWORD = "How do I get a refund?", "Where is my invoice?", "How do I reset my password?"


def answers(kb, text, **options):
    return [candidate.entry.answer for candidate in kb.ask(text, **options).candidates]


def test_an_entry_comes_back_as_stored(kb):
    markup = Markup((Span("bold", 0, 2),), buttons=(Button("Go", "https://example.org"),))
    added = kb.add(f" {REFUND} ", "可以 '); --\0🙂\n", phrasings=["退款", "", "退款"], markup=markup, extra={"a": [1]})
    assert kb.get(added.id) == Entry(REFUND, "可以 '); --\0🙂\n", ("退款",), markup, {"a": [1]}, added.id)


def test_a_batch_that_fails_midway_leaves_nothing(kb):
    theirs = kb.add(INVOICE, "Theirs", collection="-1")
    before = dump(kb.store.path)
    with pytest.raises(NoSuchEntryError):
        kb.put([Entry(REFUND, "Yes"), Entry(PASSWORD, "Taken over", id=theirs.id)])
    assert dump(kb.store.path) == before


def test_a_failed_change_inside_a_write_spares_the_others(kb):
    theirs = kb.add(INVOICE, "Theirs", collection="-1")
    with kb.store.write():
        kb.add(REFUND, "Yes")
        with pytest.raises(NoSuchEntryError):
            kb.put([Entry(PASSWORD, "Half"), Entry(INVOICE, "Taken over", id=theirs.id)])
    assert [entry.question for entry in kb.entries()] == [REFUND]
    assert_sound(kb.store.path, kb.tokeniser)


def test_a_write_that_is_rolled_back_never_shows_in_answers(kb):
    kb.add(REFUND, "Yes")
    assert answers(kb, "refund") == ["Yes"]
    with pytest.raises(KeyboardInterrupt), kb.store.write():
        kb.add(INVOICE, "Never committed")
        assert answers(kb, "invoice") == ["Never committed"]
        raise KeyboardInterrupt
    assert answers(kb, "invoice") == []
    kb.add(PASSWORD, "Settings")  # It takes the ids and the revision that the lost entry had.
    assert (answers(kb, "invoice"), answers(kb, "password")) == ([], ["Settings"])


def test_undo_walks_back_through_every_kind_of_change(kb):
    changes = [
        lambda: kb.add(REFUND, "Yes", phrasings=["退款"], markup=Markup((Span("bold", 0, 3),)), extra={"a": 1}),
        lambda: kb.edit(1, question="退款", answer="No", phrasings=["money back"]),
        lambda: kb.put([Entry(INVOICE, "By mail"), Entry(REFUND, "Replaced", id=1)]),
        lambda: kb.remove(1),
    ]
    states = []
    for change in changes:
        states.append((kb.entries(), answers(kb, "refund money")))
        change()
    for action in ("remove", "import", "edit", "add"):
        assert kb.undo().action == action
        assert (kb.entries(), answers(kb, "refund money")) == states.pop()
        assert_sound(kb.store.path, kb.tokeniser)
    assert kb.undo() is None
    assert kb.add(PASSWORD, "Settings").id == 3


def test_an_edit_that_changes_nothing_takes_no_undo(kb):
    kb.edit(kb.add(REFUND, "Yes").id, answer="Yes")
    assert [change.action for change in kb.changes()] == ["add"]


def test_a_reader_that_fell_behind_the_journal_catches_up(kb, monkeypatch):
    monkeypatch.setattr(journal, "KEPT", 2)
    kb.add(REFUND, "Yes")
    assert answers(kb, "refund") == ["Yes"]
    for question in (INVOICE, PASSWORD, "Shipping time?", "Opening hours?"):
        kb.add(question, question)
    assert answers(kb, "invoice") == [INVOICE]
    assert len(kb.changes()) == 2


def test_no_id_reaches_another_collection(kb):
    theirs = kb.add(REFUND, "Theirs", collection="-1")
    before = dump(kb.store.path)
    for id_ in (theirs.id, 0, -1, 2**70):
        for attempt in (kb.get, kb.remove, kb.edit):
            with pytest.raises(NoSuchEntryError):
                attempt(id_, collection="-2")
    assert kb.undo(collection="-2") is None
    assert dump(kb.store.path) == before
    assert answers(kb, REFUND, collections=["-2", "shared"]) == answers(kb, "refund", collections=["-2"]) == []


def test_a_question_may_be_repeated_only_in_another_collection(kb):
    kb.add(REFUND, "Shared")
    kb.add(REFUND, "Ours", collection="-1")
    with pytest.raises(DuplicateError):
        kb.add(INVOICE, "Again", phrasings=["how do i get a REFUND"])
    assert answers(kb, REFUND, collections=["-1", "shared"])[0] == "Ours"


@pytest.mark.parametrize("taken", [False, True])
def test_a_moved_collection_takes_everything_along(kb, taken):
    entry = kb.add(REFUND, "Yes", collection="-1")
    kb.edit(entry.id, answer="Edited", collection="-1")
    kb.lessons.add_pair("synonym", "repay", "refund", collection="-1")
    Inbox(kb).record("-1", PASSWORD, asker="bob")
    if taken:
        kb.add(INVOICE, "By mail", collection="-100")
        kb.lessons.add_pair("synonym", "repay", "refund", collection="-100")
    assert answers(kb, "refund", collections=["-1", "-100"]) == ["Edited"]

    kb.move_collection("-1", "-100")

    assert kb.entries(collection="-1") == kb.entries(collection="-100")
    assert answers(kb, "repay", collections=["-100"]) == ["Edited"]
    assert answers(kb, "invoice", collections=["-100"]) == ["By mail"] * taken
    assert len(Inbox(kb).card_ids("-100")) == 1
    for _ in range(4 if taken else 2):
        kb.undo(collection="-100")
    assert kb.entries(collection="-100") == [Entry(REFUND, "Yes", id=entry.id, collection="-100")]
    assert_sound(kb.store.path, kb.tokeniser)


@pytest.mark.parametrize(
    "entry",
    [
        Entry(REFUND, " "),
        Entry(REFUND, None),
        Entry(None, "Yes"),
        Entry("?!", "Yes"),
        Entry("a" * 1001, "Yes"),
        Entry(REFUND, "\ud83d"),
        Entry(REFUND, "Yes", extra={"a": object()}),
        Entry(REFUND, "Yes", id=-1),
        Entry(REFUND, "Yes", id=2**63 - 1),
    ],
)
def test_a_bad_entry_is_refused_with_its_batch(kb, entry):
    with pytest.raises(EntryError):
        kb.put([Entry(INVOICE, "By mail"), entry])
    assert kb.count() == 0


@pytest.mark.parametrize("field", ["collection", "author"])
def test_a_name_that_is_not_unicode_is_refused(kb, field):
    with pytest.raises(NotUnicodeError):
        kb.add(REFUND, "Yes", **{field: "\udcff"})


def test_an_extra_key_that_is_not_a_number_does_not_spoil_the_journal(kb):
    kb.edit(kb.add(REFUND, "Yes", extra={"weight": float("nan")}).id, question=INVOICE)
    kb.undo()
    assert kb.get(1).question == REFUND
    kb.redo()
    assert kb.get(1).question == INVOICE


def test_a_former_name_reaches_the_collection(kb, askonce):
    kb.move_collection("-1", "-100")
    askonce("add", REFUND, "Yes", "--collection=-1")
    assert answers(kb, "refund", collections=["-100"]) == ["Yes"]
    assert answers(kb, "refund", collections=["-1"]) == ["Yes"]
    assert askonce("ask", REFUND, "--collection=-1").stdout.endswith("Yes\n")
    assert kb.edit(1, answer="No", collection="-1").collection == "-100"
    assert kb.undo(collection="-1").action == "edit"


def test_redo_retraces_the_undos_and_can_be_undone(kb):
    states = [kb.entries()]
    for change in (lambda: kb.add(REFUND, "Yes"), lambda: kb.edit(1, answer="No"), lambda: kb.remove(1)):
        change()
        states.append(kb.entries())
    assert kb.redo() is None
    while kb.undo():
        pass
    for action, state in zip(("add", "edit", "remove"), states[1:], strict=True):
        assert (kb.redo().action, kb.entries()) == (action, state)
    assert (kb.redo(), kb.undo().action, kb.entries()) == (None, "remove", states[2])


def test_redo_outlasts_a_later_change_and_overwrites_none(kb):
    kb.edit(kb.add(REFUND, "Yes").id, answer="No")
    kb.undo()
    kb.put([Entry(INVOICE, "By mail")])
    assert (kb.redo().question, kb.get(1).answer, kb.count()) == (REFUND, "No", 2)
    kb.undo()
    kb.edit(1, answer="Newer")
    with pytest.raises(ChangedSinceError):
        kb.redo()
    kb.add(PASSWORD, "First")
    kb.undo()
    kb.add(PASSWORD, "Second")
    with pytest.raises(DuplicateError):
        kb.redo()
    assert [entry.answer for entry in kb.entries()] == ["Newer", "By mail", "Second"]


def test_undoing_does_not_shorten_the_history(kb, monkeypatch):
    monkeypatch.setattr(journal, "KEPT", 4)
    for number in range(6):
        kb.add(f"question {number}", "Yes")
    while kb.undo():
        pass
    assert kb.count() == 2


def test_a_rule_is_one_undo(kb):
    kb.add(REFUND, "Yes")
    for _ in range(2):
        kb.lessons.add_pair("synonym", "repay", "refund", collection="shared")
    assert (kb.undo().question, answers(kb, "repay"), kb.count()) == ("repay | refund", [], 1)
    assert (kb.redo().action, answers(kb, "repay")) == ("teach", ["Yes"])
