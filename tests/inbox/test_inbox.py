from concurrent.futures import ThreadPoolExecutor

import pytest

from askonce import KnowledgeBase, Settings
from askonce.errors import DuplicateError, EmptyAnswerError, NoSuchEntryError
from askonce.inbox import Inbox, Proposal, Resolution

GROUP, OTHER = "-100", "-200"
DAY = 86_400


@pytest.fixture
def inbox(kb):
    return Inbox(kb)


def only_group(inbox, *texts, collection=GROUP, **options):
    for number, text in enumerate(texts):
        inbox.record(collection, text, asker=f"person {number}", **options)
    (group,) = inbox.groups(collection)
    return group


def answer_to(kb, text, collection=GROUP):
    result = kb.ask(text, collections=(collection, "shared"))
    return result.candidates[0].entry.answer if result.decision == "answer" else None


def test_groups_are_ranked_by_different_people(inbox):
    for _ in range(5):
        inbox.record(GROUP, "do you ship to Peru?", asker="eager")
    inbox.record(GROUP, "how do I export invoices?", asker="a")
    inbox.record(GROUP, "How do I export invoices", asker="b")
    inbox.record(GROUP, "export invoices please", asker="b")
    assert [(group.examples, group.people) for group in inbox.groups(GROUP)] == [
        (("how do I export invoices?", "export invoices please"), 2),
        (("do you ship to Peru?",), 1),
    ]
    assert inbox.count(GROUP) == 2
    assert [group.people for group in inbox.groups(GROUP, offset=1, limit=1)] == [1]


def test_an_id_holds_as_its_group_grows_and_is_never_reused(kb, inbox):
    first = only_group(inbox, "export invoices")
    inbox.record(GROUP, "how to export invoices", asker="late")
    assert [(group.id, group.people) for group in Inbox(kb).groups(GROUP)] == [(first.id, 2)]
    inbox.dismiss(GROUP, first.id)
    assert only_group(inbox, "export invoices").id != first.id


@pytest.mark.parametrize("text", ["", "？？？", "word " * 300])
def test_what_could_not_be_a_phrasing_is_not_kept(inbox, text):
    assert not inbox.record(GROUP, text, asker="a")
    assert inbox.count(GROUP) == 0


def test_votes_against_different_entries_stay_apart(kb, inbox):
    entries = [kb.add(question, "Soon.", collection=GROUP) for question in ("delivery time", "refund time")]
    inbox.record(GROUP, "how long is the wait", asker="a")
    for entry in entries:
        inbox.record(GROUP, "how long is the wait", asker="a", kind="unhelpful", entry_id=entry.id)
    assert {group.sent for group in inbox.groups(GROUP)} == {None, *entries}


def test_the_suggestion_is_the_members_pick_or_else_the_nearest_entry(kb, inbox):
    near, picked = kb.add("export invoices", "A"), kb.add("billing papers", "B", collection=GROUP)
    group = only_group(inbox, "export invoices")
    assert group.suggested == near
    assert inbox.get(GROUP, group.id, shared=False).suggested is None
    assert only_group(inbox, "export invoices", entry_id=picked.id).suggested == picked


def test_attaching_takes_effect_and_hands_off_once_to_each_person(kb, inbox):
    entry = kb.add("billing papers", "Under Billing.", collection=GROUP)
    inbox.record(GROUP, "export invoices", asker="a", reply_to="a1", now=1)
    inbox.record(GROUP, "how to export invoices", asker="a", reply_to="a2", now=2)
    inbox.record(GROUP, "export invoices", asker="public", now=3)
    inbox.record(GROUP, "export invoices", asker="picker", reply_to="p", entry_id=entry.id, now=4)
    (group,) = inbox.groups(GROUP)
    assert group.private
    assert inbox.attach(GROUP, group.id, entry.id, author="Ada").reply_to == ("a2",)
    assert answer_to(kb, "how to export invoices") == "Under Billing."
    assert kb.changes(collection=GROUP)[0].author == "Ada"
    assert inbox.attach(GROUP, group.id, entry.id) is None


def test_only_the_examples_that_were_shown_become_phrasings(inbox):
    fillers = ("", "please", "how", "guys", "kindly", "hello", "pls")
    group = only_group(inbox, *(f"{filler} export yearly invoices" for filler in fillers))
    assert (group.people, len(group.examples), group.private) == (7, 5, False)
    assert inbox.create(GROUP, group.id, "Under Billing.").entry.wordings == group.examples


def test_a_shared_entry_is_copied_once_and_left_as_it_is(kb, inbox):
    shared = kb.add("billing papers", "Under Billing.")
    copy = inbox.attach(GROUP, only_group(inbox, "export invoices").id, shared.id).entry
    again = inbox.attach(GROUP, only_group(inbox, "receipt download").id, shared.id).entry
    assert (again.id, again.collection, again.phrasings) == (copy.id, GROUP, ("export invoices", "receipt download"))
    assert kb.get(shared.id) == shared


def test_nothing_reaches_another_collection(kb, inbox):
    foreign = kb.add("secret plan", "Secret.", collection=OTHER)
    group = only_group(inbox, "export invoices", entry_id=foreign.id)
    assert group.suggested is None
    assert inbox.groups(OTHER) == []
    for action in (inbox.get, inbox.dismiss, inbox.approve, inbox.split):
        assert action(OTHER, group.id) is None
    assert inbox.create(OTHER, group.id, "Mine.") is None
    for action in (inbox.attach, inbox.block):
        assert action(OTHER, group.id, foreign.id) is None
        with pytest.raises(NoSuchEntryError):
            action(GROUP, group.id, foreign.id)
    assert inbox.groups(GROUP) == [group]
    assert inbox.get(GROUP, 10**30) is None


def test_a_refused_change_leaves_the_group_waiting(kb, inbox):
    kb.add("export invoices", "Old.", collection=GROUP)
    other = kb.add("billing papers", "New.", collection=GROUP)
    group = only_group(inbox, "export invoices")
    with pytest.raises(EmptyAnswerError):
        inbox.create(GROUP, group.id, " ")
    with pytest.raises(DuplicateError):
        inbox.attach(GROUP, group.id, other.id)
    assert inbox.groups(GROUP) == [group]


def test_simultaneous_taps_make_one_entry(kb, inbox):
    group = only_group(inbox, "export invoices")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: inbox.create(GROUP, group.id, "Under Billing."), range(4)))
    assert (results.count(None), kb.count(collection=GROUP)) == (3, 1)


def test_listing_while_others_record_loses_nobody(kb, inbox):
    def work(number):
        inbox.record(GROUP, f"export invoices {'please ' * (number % 7)}", asker=str(number))
        Inbox(kb).count(GROUP)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(28)))
    assert [group.people for group in inbox.groups(GROUP)] == [28]


def test_blocking_silences_the_entry_in_that_collection_only(kb, inbox):
    entry = kb.add("export invoices", "Under Billing.")
    group = only_group(inbox, "export invoices", kind="unhelpful", entry_id=entry.id, reply_to="r")
    assert inbox.block(GROUP, group.id, entry.id) == Resolution()
    assert (answer_to(kb, "export invoices"), answer_to(kb, "export invoices", OTHER)) == (None, "Under Billing.")


def test_a_split_group_stays_split(inbox):
    inbox.split(GROUP, only_group(inbox, "export invoices", "how to export invoices").id)
    inbox.record(GROUP, "do you ship to Peru?", asker="c")
    assert inbox.count(GROUP) == 3


def test_proposals_wait_behind_questions_and_do_not_come_back(kb, inbox):
    drafts = [Proposal(("export invoices", "get receipts"), "Under Billing.", 9), Proposal(("ship to Peru",), "No.", 3)]
    synonyms = [Proposal(("mobo",), "motherboard")]
    for _ in range(2):
        inbox.propose(GROUP, "synonym", synonyms)
        inbox.propose(GROUP, "draft", drafts)
    inbox.record(GROUP, "dark theme?", asker="a")
    question, wanted, unwanted, synonym = inbox.groups(GROUP)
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
        inbox.groups(GROUP)
        assert inbox.expire(30, now=31 * DAY) == 1
        assert [(group.examples, group.people) for group in inbox.groups(GROUP)] == [(("export invoices",), 1)]
    assert b"zanzibar" not in (tmp_path / "faq.db").read_bytes()


def test_a_flood_pushes_out_what_the_fewest_asked(kb):
    inbox = Inbox(kb, limit=20)
    inbox.record(OTHER, "dark theme?", asker="a", now=0)
    for person in "abc":
        inbox.record(GROUP, "export invoices", asker=person, now=1)
    for number in range(50):
        inbox.record(GROUP, f"{number}", asker="flooder", now=2 + number)
    groups = inbox.groups(GROUP, limit=100)
    assert sum(group.people for group in groups) <= 20
    assert [group.question for group in groups[:2]] == ["export invoices", "49"]
    assert inbox.count(OTHER) == 1


def test_the_inbox_follows_its_collection(kb, inbox):
    group = only_group(inbox, "export invoices")
    kb.move_collection(GROUP, OTHER)
    assert [moved.id for moved in inbox.groups(OTHER)] == [group.id]


def test_a_small_faq_suggests_only_an_entry_on_the_subject(hybrid_kb):
    entry = hybrid_kb.add("How do I reset my password?", "Use the link on the sign-in page.")
    inbox = Inbox(hybrid_kb)
    for text in ("How do I change my email?", "怎么开发票", "I forgot my password, what do I do?"):
        inbox.record("shared", text, asker=text)
    suggested = {group.question: group.suggested for group in inbox.groups("shared") if group.suggested}
    assert suggested == {"I forgot my password, what do I do?": entry}
