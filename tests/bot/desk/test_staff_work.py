"""What every surface offers staff: editors, search, and acting on several things at once."""

from dataclasses import replace

import pytest

from askonce import Entry, FollowUp, Markup, Media, Translation
from askonce.errors import EditedMeanwhileError, EntryError, NoSuchEntryError
from askonce_bot import Config
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Editor, Role
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.listing import EntryFilter
from askonce_bot.desk.statistics import Asked

GROUP, BY = "-100", Author("shared", "Ann")


class Members:
    """1 administers the group, and 2 is in it."""

    async def is_admin(self, chat_id, user_id):
        return user_id == 1

    async def is_member(self, chat_id, user_id):
        return user_id in (1, 2)


@pytest.fixture
def desk(kb):
    kb.add("How do I pay?", "By card. Refunds take a week.", category="Billing")
    kb.add("Can I get a refund?", "Yes.", category="Billing")
    kb.add("申请退款单在哪里", "在订单页面。", phrasings=["where is the form"])
    kb.add("Is a refund possible here?", "No.", collection=GROUP)
    return Desk(kb, Config(groups="open"))


async def test_an_editor_is_staff_of_one_collection_and_no_admin(desk):
    async def roles(user_id, name):
        collection = desk.settings.get(name)
        return [await desk.access.allows(Members(), user_id, role, collection) for role in (Role.STAFF, Role.ADMIN)]

    for name, user_id in ((GROUP, 2), (GROUP, 3), ("shared", 4)):
        desk.access.add_editor(name, Editor(user_id, "Ed"))
    assert [await roles(user_id, GROUP) for user_id in (1, 2)] == [[True, True], [True, False]]
    assert await roles(3, GROUP) == [False, False]  # no longer in the group
    assert (await roles(4, "shared"), await roles(2, "shared")) == ([True, False], [False, False])
    desk.access.remove_editor(GROUP, 2)
    assert (await roles(2, GROUP), desk.access.editors(GROUP)) == ([False, False], [Editor(3, "Ed")])


@pytest.mark.parametrize(
    ("wanted", "ids"),
    [
        (EntryFilter("REFUNDS"), [2, 1]),
        (EntryFilter("refu card"), [1]),
        (EntryFilter("退款"), [3]),
        (EntryFilter("訂單 form"), [3]),
        (EntryFilter("#2"), [2]),
        (EntryFilter("#4"), []),
        (EntryFilter("%"), []),
        (EntryFilter(category=""), [3]),
        (EntryFilter(category="Billing", sort="newest"), [2, 1]),
        (EntryFilter(sort="question", among=[1, 2, 4]), [2, 1]),
        (EntryFilter(sort="most_used"), [3, 1, 2]),
        (EntryFilter(use="unused"), [1, 2]),
        (EntryFilter(use="voted_down"), [3]),
    ],
)
def test_entries_are_found(desk, wanted, ids):
    desk.statistics.note(Asked(1, "shared", 0, entry_id=3))
    desk.statistics.vote(1, "someone", helpful=False)
    desk.batch.flush()
    assert desk.listing.ids("shared", wanted) == ids


def test_a_page_and_the_categories(desk):
    found = desk.listing.find("shared", EntryFilter(), offset=1, limit=1)
    assert ([entry.id for entry in found.entries], found.total, found.sent) == ([2], 3, {2: 0})
    assert desk.listing.categories("shared") == {"Billing": 2, "": 1}


def test_several_entries_change_as_one_undo_or_not_at_all(desk, kb):
    before = kb.entries()
    with pytest.raises(NoSuchEntryError):
        desk.authoring.remove_all(BY, [1, 4])
    desk.authoring.set_category(BY, [1, 3], " Orders\n")
    assert desk.listing.categories("shared") == {"Orders": 2, "Billing": 1}
    desk.authoring.remove_all(BY, [1, 2, 2])
    assert kb.count() == 1
    kb.undo(), kb.undo()
    assert kb.entries() == before


def test_two_people_do_not_overwrite_each_other(desk, kb):
    entry = kb.get(1)
    version = desk.authoring.version(entry)
    desk.authoring.save(BY, replace(entry, answer="Cash."), version=version)
    with pytest.raises(EditedMeanwhileError):
        desk.authoring.save(BY, replace(entry, answer="Gold."), version=version)
    assert kb.get(1).answer == "Cash."


@pytest.mark.parametrize(
    "parts",
    [
        {"category": "x" * 201},
        {"translations": (Translation("english", "a"),)},
        {"translations": (Translation("zh", "a"), Translation("ZH", "b"))},
        {"translations": (Translation("zh", " "),)},
        {"markup": Markup(album=(Media("photo", "a"),) * 51)},
        {"markup": Markup(follow_ups=(FollowUp(" ", 1),))},
        {"markup": Markup(follow_ups=(FollowUp("Another group's", 4),))},
        {"markup": Markup(page="javascript:void(0)")},
    ],
)
def test_an_entry_with_a_bad_part_is_refused(desk, kb, parts):
    with pytest.raises((EntryError, NoSuchEntryError)):
        desk.authoring.save(BY, Entry("price?", "5", **parts))
    assert kb.count() == 3
