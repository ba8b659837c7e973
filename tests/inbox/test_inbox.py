import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from askonce import KnowledgeBase, Settings
from askonce.errors import DuplicateError, EmptyAnswerError, NoSuchEntryError
from askonce.inbox import Inbox, Proposal, Resolution
from soundness import dump, rows

GROUP, OTHER = "-100", "-200"
DAY = 86_400


@pytest.fixture
def inbox(kb):
    return Inbox(kb)


def only_card(inbox, *texts, collection=GROUP, **options):
    for number, text in enumerate(texts):
        inbox.record(collection, text, asker=f"person {number}", **options)
    (card,) = inbox.cards(collection)
    return card


def answer_to(kb, text, collection=GROUP):
    result = kb.ask(text, collections=(collection, "shared"))
    return result.candidates[0].entry.answer if result.decision == "answer" else None


def test_cards_are_ranked_by_different_people(inbox):
    for _ in range(5):
        inbox.record(GROUP, "do you ship to Peru?", asker="eager")
    inbox.record(GROUP, "how do I export invoices?", asker="a")
    inbox.record(GROUP, "How do I export invoices", asker="b")
    inbox.record(GROUP, "export invoices please", asker="b")
    assert [(card.examples, card.people) for card in inbox.cards(GROUP)] == [
        (("how do I export invoices?", "export invoices please"), 2),
        (("do you ship to Peru?",), 1),
    ]
    assert len(inbox.card_ids(GROUP)) == 2
    assert [card.people for card in inbox.cards(GROUP, limit=1)] == [2]


def test_an_id_holds_as_its_card_grows_and_is_never_reused(kb, inbox):
    first = only_card(inbox, "export invoices")
    inbox.record(GROUP, "how to export invoices", asker="late")
    assert [(card.id, card.people) for card in Inbox(kb).cards(GROUP)] == [(first.id, 2)]
    inbox.dismiss(GROUP, first.id)
    assert only_card(inbox, "export invoices").id != first.id


@pytest.mark.parametrize("text", ["", "？？？", "word " * 300])
def test_what_could_not_be_a_phrasing_is_not_kept(inbox, text):
    assert not inbox.record(GROUP, text, asker="a")
    assert len(inbox.card_ids(GROUP)) == 0


def test_votes_against_different_entries_stay_apart(kb, inbox):
    entries = [kb.add(question, "Soon.", collection=GROUP) for question in ("delivery time", "refund time")]
    inbox.record(GROUP, "how long is the wait", asker="a")
    for entry in entries:
        inbox.record(GROUP, "how long is the wait", asker="a", kind="unhelpful", entry_id=entry.id)
    assert {card.sent for card in inbox.cards(GROUP)} == {None, *entries}


def test_the_suggestion_is_the_members_pick_or_else_the_nearest_entry(kb, inbox):
    near, picked = kb.add("export invoices", "A"), kb.add("billing papers", "B", collection=GROUP)
    card = only_card(inbox, "export invoices")
    assert card.suggested == near
    assert inbox.get(GROUP, card.id, shared=False).suggested is None
    assert only_card(inbox, "export invoices", entry_id=picked.id).suggested == picked


def test_attaching_takes_effect_and_hands_off_once_to_each_person(kb, inbox):
    entry = kb.add("billing papers", "Under Billing.", collection=GROUP)
    inbox.record(GROUP, "export invoices", asker="a", reply_to="a1", now=1)
    inbox.record(GROUP, "how to export invoices", asker="a", reply_to="a2", now=2)
    inbox.record(GROUP, "export invoices", asker="public", now=3)
    inbox.record(GROUP, "export invoices", asker="picker", reply_to="p", entry_id=entry.id, now=4)
    (card,) = inbox.cards(GROUP)
    assert card.private
    assert inbox.attach(GROUP, card.id, entry.id, author="Ada").reply_to == ("a2",)
    assert answer_to(kb, "how to export invoices") == "Under Billing."
    assert kb.changes(collection=GROUP)[0].author == "Ada"
    assert inbox.attach(GROUP, card.id, entry.id) is None


def test_only_the_examples_that_were_shown_become_phrasings(inbox):
    fillers = ("", "please", "how", "guys", "kindly", "hello", "pls")
    card = only_card(inbox, *(f"{filler} export yearly invoices" for filler in fillers))
    assert (card.people, len(card.examples), card.private) == (7, 5, False)
    assert inbox.create(GROUP, card.id, card.title, "Under Billing.").entry.wordings == card.examples


def test_a_shared_entry_is_copied_once_and_left_as_it_is(kb, inbox):
    shared = kb.add("billing papers", "Under Billing.", phrasings=["what someone asked in private"])
    copy = inbox.attach(GROUP, only_card(inbox, "export invoices").id, shared.id).entry
    again = inbox.attach(GROUP, only_card(inbox, "receipt download").id, shared.id).entry
    assert (again.id, again.collection, again.phrasings) == (copy.id, GROUP, ("export invoices", "receipt download"))
    assert kb.get(shared.id) == shared


def test_nothing_reaches_another_collection(kb, inbox):
    foreign = kb.add("secret plan", "Secret.", collection=OTHER)
    card = only_card(inbox, "export invoices", entry_id=foreign.id)
    assert card.suggested is None
    assert inbox.cards(OTHER) == []
    for action in (inbox.get, inbox.dismiss, inbox.approve, inbox.split):
        assert action(OTHER, card.id) is None
    assert inbox.create(OTHER, card.id, "Title", "Mine.") is None
    for action in (inbox.attach, inbox.block):
        assert action(OTHER, card.id, foreign.id) is None
        with pytest.raises(NoSuchEntryError):
            action(GROUP, card.id, foreign.id)
    assert inbox.cards(GROUP) == [card]
    assert inbox.get(GROUP, 10**30) is None


def test_a_refused_change_leaves_the_card_waiting(kb, inbox):
    kb.add("export invoices", "Old.", collection=GROUP)
    other = kb.add("billing papers", "New.", collection=GROUP)
    card = only_card(inbox, "export invoices")
    with pytest.raises(EmptyAnswerError):
        inbox.create(GROUP, card.id, "Title", " ")
    with pytest.raises(DuplicateError):
        inbox.attach(GROUP, card.id, other.id)
    assert inbox.cards(GROUP) == [card]


def test_simultaneous_taps_make_one_entry(kb, inbox):
    card = only_card(inbox, "export invoices")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: inbox.create(GROUP, card.id, card.title, "Under Billing."), range(4)))
    assert (results.count(None), kb.count(collection=GROUP)) == (3, 1)


def test_listing_while_others_record_loses_nobody(kb, inbox):
    def work(number):
        inbox.record(GROUP, f"export invoices {'please ' * (number % 7)}", asker=str(number))
        len(Inbox(kb).card_ids(GROUP))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(28)))
    assert [card.people for card in inbox.cards(GROUP)] == [28]


def test_blocking_silences_the_entry_in_that_collection_only(kb, inbox):
    entry = kb.add("export invoices", "Under Billing.")
    card = only_card(inbox, "export invoices", kind="unhelpful", entry_id=entry.id, reply_to="r")
    assert inbox.block(GROUP, card.id, entry.id) == Resolution()
    assert (answer_to(kb, "export invoices"), answer_to(kb, "export invoices", OTHER)) == (None, "Under Billing.")


def test_a_split_card_stays_split(inbox):
    inbox.split(GROUP, only_card(inbox, "export invoices", "how to export invoices").id)
    inbox.record(GROUP, "do you ship to Peru?", asker="c")
    assert len(inbox.card_ids(GROUP)) == 3


def test_proposals_wait_behind_questions_and_do_not_come_back(kb, inbox):
    drafts = [Proposal(("export invoices", "get receipts"), "Under Billing.", 9), Proposal(("ship to Peru",), "No.", 3)]
    synonyms = [Proposal(("mobo",), "motherboard")]
    for _ in range(2):
        inbox.propose(GROUP, "synonym", synonyms)
        inbox.propose(GROUP, "draft", drafts)
    inbox.record(GROUP, "dark theme?", asker="a")
    question, wanted, unwanted, synonym = inbox.cards(GROUP)
    assert answer_to(kb, "get receipts") is None
    assert inbox.approve(GROUP, question.id) is None
    inbox.approve(GROUP, wanted.id)
    inbox.dismiss(GROUP, unwanted.id)
    inbox.approve(GROUP, synonym.id)
    assert answer_to(kb, "get receipts") == "Under Billing."
    assert kb.lessons.pairs("synonym", collection=GROUP) == [("mobo", "motherboard")]
    assert inbox.propose(GROUP, "draft", drafts) == inbox.propose(GROUP, "synonym", synonyms) == []
    assert inbox.propose(OTHER, "draft", drafts) == drafts


def test_expired_text_leaves_the_file(tmp_path):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        inbox = Inbox(kb)
        inbox.record(GROUP, "export zanzibar invoices", asker="a", now=0)
        inbox.record(GROUP, "export invoices", asker="b", now=20 * DAY)
        inbox.cards(GROUP)
        assert inbox.expire(30, now=31 * DAY) == 1
        assert [(card.examples, card.people) for card in inbox.cards(GROUP)] == [(("export invoices",), 1)]
    assert b"zanzibar" not in (tmp_path / "faq.db").read_bytes()


@pytest.mark.parametrize(("limit", "flood_kept"), [(20, 10), (5_000, 50)])
def test_one_person_displaces_only_their_own_questions(kb, limit, flood_kept):
    inbox, real = Inbox(kb, limit=limit), [f"real question {number}" for number in range(10)]
    with kb.store.write():
        for number, text in enumerate(real):
            inbox.record(GROUP, text, asker=str(number % 8), now=number)
        for number in range(5_000 if limit > 20 else 100):
            inbox.record(GROUP, f"flood {number}", asker="stranger", now=10 + number)
    kept = [text for (text,) in rows(kb.store.path, "SELECT text FROM inbox_wordings ORDER BY id")]
    assert (kept[:10], len(kept)) == (real, 10 + flood_kept)


def test_in_a_full_inbox_a_newcomer_displaces_whoever_asked_most(kb):
    inbox = Inbox(kb, limit=4)
    for when, (asker, text) in enumerate([("a", "old"), ("b", "one"), ("b", "two"), ("c", "three"), ("d", "new")]):
        inbox.record(GROUP, text, asker=asker, now=when)
    assert rows(kb.store.path, "SELECT text FROM inbox_wordings") == [("old",), ("two",), ("three",), ("new",)]


@pytest.mark.parametrize("action", ["attach", "copy", "create", "dismiss", "split", "block", "elsewhere"])
def test_each_action_is_one_undo_which_brings_the_card_back(kb, inbox, action):
    def state():
        return kb.entries(collection=GROUP), kb.lessons.blocks(collection=GROUP), inbox.cards(GROUP)

    def answer_elsewhere():
        kb.add("export invoices", "Here.", phrasings=["how to export invoices"], collection=GROUP)
        inbox.catch_up(lambda name: [name])

    own, shared = kb.add("billing papers", "Ours.", collection=GROUP), kb.add("opening hours", "Nine.")
    card = only_card(inbox, "export invoices", "how to export invoices", reply_to="way")
    before = state()
    {
        "attach": lambda: inbox.attach(GROUP, card.id, own.id),
        "copy": lambda: inbox.attach(GROUP, card.id, shared.id),
        "create": lambda: inbox.create(GROUP, card.id, "Invoices", "Under Billing."),
        "dismiss": lambda: inbox.dismiss(GROUP, card.id),
        "split": lambda: inbox.split(GROUP, card.id),
        "block": lambda: inbox.block(GROUP, card.id, own.id),
        "elsewhere": answer_elsewhere,
    }[action]()
    after = state()
    assert card not in after[2]
    kb.undo(collection=GROUP)
    inbox.catch_up(lambda name: [name])
    assert state()[:2] == before[:2]
    assert sorted(text for back in state()[2] for text in back.examples if back.private) == sorted(card.examples)
    kb.redo(collection=GROUP)
    assert state() == after


def test_a_settled_card_leaves_the_file_after_two_days(kb, inbox):
    inbox.dismiss(GROUP, only_card(inbox, "export zanzibar invoices").id)
    inbox.expire(30, now=time.time() + 2 * DAY + 1)
    assert "zanzibar" not in "".join(dump(kb.store.path))
    assert kb.undo(collection=GROUP).action == "dismiss"


def test_copies_go_and_come_back_with_their_original(kb, inbox):
    shared = kb.add("billing papers", "Under Billing.")
    copies = [
        inbox.attach(name, only_card(inbox, text, collection=name).id, shared.id).entry
        for name, text in [(GROUP, "export invoices"), (OTHER, "receipt download"), ("-300", "tax forms")]
    ]
    kb.remove(copies[2].id, collection="-300")
    kb.remove(shared.id)
    assert kb.count(collection=GROUP) == kb.count(collection=OTHER) == 0
    kb.undo()
    assert [kb.entries(collection=name) for name in (GROUP, OTHER, "-300")] == [copies[:1], copies[1:2], []]
    kb.edit(shared.id, answer="Under Account.")
    assert answer_to(kb, "export invoices") == "Under Account."


def test_the_inbox_follows_its_collection(kb, inbox):
    card = only_card(inbox, "export invoices")
    kb.move_collection(GROUP, OTHER)
    assert [moved.id for moved in inbox.cards(OTHER)] == [card.id]


def test_a_small_faq_suggests_only_an_entry_on_the_subject(hybrid_kb):
    entry = hybrid_kb.add("How do I reset my password?", "Use the link on the sign-in page.")
    inbox = Inbox(hybrid_kb)
    for text in ("How do I change my email?", "怎么开发票", "I forgot my password, what do I do?"):
        inbox.record("shared", text, asker=text)
    suggested = {card.question: card.suggested for card in inbox.cards("shared") if card.suggested}
    assert suggested == {"I forgot my password, what do I do?": entry}


def test_several_cards_are_settled_as_one_undo(kb, inbox):
    entry = kb.add("price?", "5", collection=GROUP)
    for text in ("what does it cost", "do you ship to Peru"):
        inbox.record(GROUP, text, asker=text, reply_to=text)
    ids = inbox.card_ids(GROUP)
    assert inbox.dismiss_all(OTHER, ids) is None
    assert len(inbox.attach_all(GROUP, [*ids, 999], entry.id).reply_to) == 2
    assert (inbox.card_ids(GROUP), len(kb.get(entry.id, collection=GROUP).phrasings)) == ([], 2)
    kb.undo(collection=GROUP)
    inbox.dismiss_all(GROUP, ids)
    assert inbox.card_ids(GROUP) == []
    kb.undo(collection=GROUP)
    assert inbox.card_ids(GROUP) == ids


def test_a_sources_change_waits_on_one_card(kb, inbox):
    entry = kb.add("price?", "5, says staff", collection=GROUP)
    with kb.store.write():
        news = [inbox.propose_change(GROUP, replace(entry, answer=answer)) for answer in ("6", "7", "7")]
    (card,) = inbox.cards(GROUP)
    assert (news, card.kind, card.sent, card.version.answer) == ([True, True, False], "changed", entry, "7")
    kb.edit(entry.id, add_phrasings=["how much"], collection=GROUP)
    assert inbox.approve(GROUP, card.id).entry == replace(entry, answer="7", phrasings=("how much",))
    kb.undo(collection=GROUP)
    inbox.dismiss(GROUP, card.id)
    assert not inbox.propose_change(GROUP, replace(entry, answer="7"))
    assert answer_to(kb, "price?") == "5, says staff"
    inbox.propose_change(GROUP, entry, removed=True)
    inbox.approve(GROUP, inbox.card_ids(GROUP)[0])
    assert (kb.count(collection=GROUP), inbox.cards(GROUP)) == (0, [])
