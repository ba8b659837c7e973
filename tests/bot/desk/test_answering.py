"""The command line, /faq_test and a member's message all get what the desk says."""

import asyncio
import json

import pytest

from askonce import KnowledgeBase
from askonce_bot import Config
from askonce_bot.desk import Desk


@pytest.fixture
def elsewhere(kb):
    """The desk of another process."""
    with KnowledgeBase(kb.store.path, kb.settings) as other:
        yield Desk(other, Config())


@pytest.mark.parametrize(
    ("change", "addressed", "overheard"),
    [
        ({}, True, True),
        ({"shared": False}, False, False),
        ({"listen": "mentions"}, True, False),
        ({"listen": "off"}, False, False),
        ("refused", False, False),
    ],
)
async def test_another_processs_setting_holds_at_once_on_every_surface(
    stage, elsewhere, askonce, change, addressed, overheard
):
    async def command_line(*options):
        done = await asyncio.to_thread(askonce, "ask", "price?", "--json", f"--collection={s.collection}", *options)
        return json.loads(done.stdout)["decision"] == "answer"

    def answered(replies):
        return any(sent.text.endswith("5") for sent in replies)

    s = stage
    await s.start(cooldown=0)
    s.add("price?", "5", collection="shared")
    assert answered(await s.say(s.bob, "price?"))
    if change == "refused":
        elsewhere.settings.set_status(s.collection, change)
    else:
        elsewhere.settings.change(s.collection, change)
    assert (answered(await s.ask(s.bob, "price?")), answered(await s.say(s.bob, "price?"))) == (addressed, overheard)
    assert (await command_line(), await command_line("--overheard")) == (addressed, overheard)
    report = "".join(sent.text for sent in await s.say(s.ann, "/faq_test price?"))
    assert ("I would answer" in report, "asked directly" in report) == (addressed, addressed and not overheard)


def test_the_command_line_records_nothing_and_has_no_cooldown(kb, askonce, elsewhere):
    kb.add("price?", "5")
    printed = askonce("ask", "--batch", "-", "--json", input="price?\nprice?\nwhere are the parcels?\n").stdout
    assert [json.loads(line)["decision"] for line in printed.splitlines()] == ["answer", "answer", "silent"]
    assert (elsewhere.statistics.figures("shared").asked, elsewhere.inbox.cards("shared")) == (0, [])
