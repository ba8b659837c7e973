import pytest

from askonce_bot.desk.access import Role
from askonce_bot.telegram.actions import COMMANDS

ADMIN_COMMANDS = [name for name, action in COMMANDS.items() if action.role in (Role.STAFF, Role.ADMIN)]


@pytest.fixture
def other(s):
    """Eve administers a group of her own."""
    s.add("What is the door code?", "Secret 4711.")
    s.add("price?", "5", collection="shared")
    return s.tg.group("Eve's", admins=[s.eve])


async def test_every_admin_command_is_refused_to_members_and_to_owners(stage):
    s = stage
    await s.start(member_limit=100)
    assert len(ADMIN_COMMANDS) >= 20
    await s.link(s.bob)
    for name in ADMIN_COMMANDS:
        for user in (s.bob, s.olga):
            assert (await s.say(user, f"/{name} 1 a | b")).text == "Only the group's admins can do that."
        assert (await s.whisper(s.bob, f"/{name} 1 a | b")).text == "Only the group's admins can do that."
        assert "Only the bot's owner" in (await s.whisper(s.ann, f"/{name} 1 a | b")).text


async def test_typed_ids_reach_neither_another_group_nor_shared(s, other):
    for entry_id in (1, 2):
        for command in ("/faq_del {}", "/faq_edit {}", "/faq_edit {} new", "/faq_phrase {} new"):
            assert f"no entry #{entry_id}" in (await s.say(s.eve, command.format(entry_id), other)).text
    assert "no change" in (await s.say(s.eve, "/faq_undo", other)).text
    assert s.entries() | s.entries("shared") == {"What is the door code?": "Secret 4711.", "price?": "5"}


async def test_a_groups_entries_are_shown_nowhere_else(s, other):
    search = s.tg.search(s.bob, "What is the door code?")
    for text in ("What is the door code?", "/faq door", "/faq", "/faq_test What is the door code?", "/faq_stats"):
        await s.say(s.eve, text, other)
        await s.whisper(s.eve, text)
        await s.whisper(s.olga, text)
    for payload in (f"group_{s.group.id}", f"export_{s.group.id}", f"inbox_{s.group.id}", "entry_1"):
        await s.whisper(s.eve, f"/start faq_{payload}")
    assert s.tg.answers[search] == []
    assert not [sent.text for sent in s.tg.sent if "door" in str(sent.labels) + sent.text or "Support" in sent.text]


async def test_an_admin_of_two_groups_cannot_show_one_in_the_other(s, other):
    other.members[s.ann["id"]] = "administrator"
    here = (await s.say(s.ann, "/faq_list", other)).one
    assert await s.press(s.ann, here, f"faq:card:{s.collection}:1") == []


async def test_a_member_reads_the_groups_faq_in_private_only_while_a_member(s, other):
    await s.link(s.bob)
    assert "4711" in (await s.whisper(s.bob, "What is the door code?")).text
    page = (await s.whisper(s.bob, "/faq")).one
    s.group.members[s.bob["id"]] = "kicked"
    assert "no answer" in (await s.whisper(s.bob, "What is the door code?")).text
    assert await s.tap(s.bob, page, "door") == []
    assert (await s.whisper(s.bob, "/faq_groups")).one.labels == ["✓ Shared FAQ"]


async def test_a_demoted_admin_is_refused_at_the_next_step(s, other):
    await s.link(s.ann)
    card = (await s.whisper(s.ann, "/faq_edit 1")).one
    await s.tap(s.ann, card, "Answer")
    s.group.members[s.ann["id"]] = "member"
    assert "Only the group's admins" in (await s.whisper(s.ann, "Defaced.")).text
    assert "Only the group's admins" in (await s.tap(s.ann, card, "Remove")).toast
    assert s.entries() == {"What is the door code?": "Secret 4711."}


async def test_an_owner_who_lost_a_group_does_not_write_to_shared_by_mistake(s):
    s.group.members[s.olga["id"]] = "administrator"
    await s.tap(s.olga, (await s.say(s.olga, "/faq_help")).one, "in private")
    assert (await s.whisper(s.olga, "/faq_add code? | 1")).text.startswith("📂 Support\n✅ Saved")
    del s.group.members[s.olga["id"]]
    await s.whisper(s.olga, "/faq_add other code? | 2")
    assert (s.entries(), s.entries("shared")) == ({"code?": "1"}, {})
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_groups")).one, "Shared")
    assert (await s.whisper(s.olga, "/faq_add price? | 5")).text.startswith("📂 Shared FAQ\n✅ Saved")


async def test_rights_that_cannot_be_checked_are_not_assumed(s):
    s.tg.fail("getChatAdministrators", 429, "Too Many Requests", retry_after=600)
    assert "try again" in (await s.say(s.ann, "/faq_add a | b")).text
    assert s.entries() == {}
