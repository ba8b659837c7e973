"""Addresses and sources in Telegram, against a web server on loopback."""

import asyncio
import threading
from dataclasses import replace

import pytest
from telegram.ext import Application

from askonce import KnowledgeBase
from askonce.entry import Markup, Media
from askonce.sources import Mirror, Origin, read_origin
from askonce.store import vectors
from askonce.store.units import UNITS
from askonce_bot import Config, FaqPlugin
from askonce_bot.desk import Desk
from fake_telegram import TOKEN
from fake_telegram.scene import until
from sources import conftest as loopback
from toy import ToyEncoder

new_site, site = loopback.new_site, loopback.site

FAQ = {"Where are you?": "In Madrid.", "When do you open?": "At nine.", "Do you ship abroad?": "To all of Europe."}


def table(rows=FAQ, header="question,answer"):
    return "\n".join([header, *map(",".join, rows.items())])


def make_due(kb):
    with kb.store.write() as db:
        db.execute("UPDATE sources SET tried = 0")


@pytest.fixture
async def s(s):
    """The owner administers the group too."""
    s.group.members[s.olga["id"]] = "administrator"
    return s


@pytest.fixture
def source(kb, site, stage):
    """The group's, with a password in its address."""
    address = site.serve("/faq.csv", table()).replace("//", "//me:hunter2@")
    Mirror(kb).add(read_origin(Origin(address)), collection=stage.collection)


@pytest.fixture
def stall(site):
    """Called, it has the site keep /faq.csv back until the event that it returns is set."""
    release = threading.Event()

    def begin():
        page = site.pages["/faq.csv"]

        def stalled(handler):
            release.wait(120)
            site.pages["/faq.csv"] = page
            handler.do_GET()

        site.pages["/faq.csv"] = stalled
        site.requests.clear()
        return release

    yield begin
    release.set()


async def listed(s, user):
    await s.link(user)
    return (await s.whisper(user, "/faq_sources")).one


@pytest.mark.parametrize(("label", "sources"), [("Import once", 0), ("Keep in sync", 1)])
async def test_only_an_owner_imports_an_address(s, site, label, sources):
    address = site.serve("/faq.csv", table())
    for name in (address, str(s.kb.store.path)):
        assert "Only an owner" in (await s.say(s.ann, f"/faq_import {name}")).text
    assert "Only an owner" in (await s.say(s.olga, f"/faq_import {address}", sender_chat=s.group.info)).text
    assert site.requests == []
    preview = (await s.say(s.olga, f"/faq_import {address}"))[-1]
    assert "New: 3" in preview.text and "Where are you?\n\nIn Madrid." in preview.text
    assert "Only an owner" in (await s.tap(s.ann, preview, label)).toast
    assert (s.entries(), len(site.requests)) == ({}, 1)
    assert "✅" in (await s.tap(s.olga, preview, label))[-1].text
    assert (s.entries(), len(s.desk.sources.of(s.collection))) == (FAQ, sources)
    assert "no longer works" in (await s.tap(s.olga, preview, label)).toast
    await s.say(s.ann, "/faq_undo")
    assert (s.entries(), s.desk.sources.of(s.collection)) == ({}, [])


async def test_a_preview_says_where_syncing_would_do_something_else(s, site):
    s.add("Where are you?", "In Lima.")
    await s.say(s.olga, site.serve("/faq.csv", table()))
    preview = (await s.say(s.olga, "/faq_import", reply_to=s.last))[-1]
    assert "Updated: 1\n" in preview.text and "Updated: 0. For the inbox: 1." in preview.text
    await s.tap(s.olga, preview, "Keep in sync")
    site.serve("/faq.csv", table(dict(list(FAQ.items())[:2])))
    again = (await s.say(s.olga, f"/faq_import {site.url('/faq.csv')}"))[-1]
    assert "Removes “Do you ship abroad?”" in again.text and again.labels == ["🔄 Sync now", "Cancel"]


async def test_a_source_keeps_the_columns_that_were_chosen_in_chinese(s, site):
    s.olga["language_code"] = "zh-hans"
    assert "服务器返回了 404" in (await s.whisper(s.olga, f"/faq_import {site.url('/none')}"))[-1].text
    address = site.serve("/faq.csv", "编号,甲,乙\n1,怎么退款,联系客服\n")
    asked = (await s.whisper(s.olga, f"/faq_import {address}"))[-1]
    preview = (await s.tap(s.olga, (await s.tap(s.olga, asked, "甲")).one, "乙"))[-1]
    assert "已同步" in (await s.tap(s.olga, preview, "保持同步"))[-1].text
    site.serve("/faq.csv", "编号,甲,乙\n1,怎么退款,打电话\n")
    await s.tap(s.olga, (await s.whisper(s.olga, "/faq_sources")).one, "立即同步")
    assert s.entries("shared") == {"怎么退款": "打电话"}


async def test_staff_list_sync_and_drop_their_own_sources(s, site, source):
    in_group = (await s.say(s.ann, "/faq_sources")).one
    assert "127.0.0.1" not in str(in_group.message)
    assert "127.0.0.1" not in (await s.tap(s.bob, in_group, "in private")).text
    assert site.url("/faq.csv") in (await s.tap(s.ann, in_group, "in private")).text
    assert "no sources" in (await s.whisper(s.olga, "/faq_sources")).text
    sources = await listed(s, s.ann)
    assert f"1. {site.url('/faq.csv')}\nEntries: 3." in sources.text
    other = s.new_group("Other")
    for tap in ("sync:{}:1", "usrc:{}:1", "dsrc:{}:1:1"):
        assert "no such source" in (await s.press(s.ann, sources, f"faq:{tap.format(other.id)}")).toast

    site.serve("/faq.csv", table({"Where are you?": "In Lima."}))
    failed = (await s.tap(s.ann, sources, "Sync 1")).to(s.ann)[-1]
    assert "most of its entries" in failed.text and s.entries() == FAQ
    assert "It is failing" in (await s.tap(s.ann, failed, "Back")).to(s.ann).text
    assert "Removed: 2" in (await s.tap(s.ann, failed, "Sync anyway")).to(s.ann)[-1].text
    assert s.entries() == {"Where are you?": "In Lima."}

    asked = (await s.tap(s.ann, sources, "Drop 1")).one
    assert "kept: 0. Removed: 1" in (await s.tap(s.ann, asked, "remove its entries")).text
    assert (s.entries(), s.desk.sources.of(s.collection)) == ({}, [])
    assert not [sent for sent in s.tg.sent if "hunter2" in sent.text]


@pytest.mark.parametrize(
    ("label", "done", "answer"),
    [("Take the source's", "as its source has it", "In Lima."), ("Keep ours", "stays as it is", "In Rome.")],
)
async def test_a_change_on_both_sides_is_settled_in_the_inbox(s, site, source, label, done, answer):
    await s.say(s.ann, "/faq_edit 1 In Rome.")
    site.serve("/faq.csv", table(FAQ | {"Where are you?": "In Lima."}))
    sources = await listed(s, s.ann)
    card = (await s.tap(s.ann, (await s.tap(s.ann, sources, "Sync 1"))[-1], "Inbox")).one
    assert card.text.endswith("Here\n#1 Where are you?\nIn Rome.\n\nIn the source\n#1 Where are you?\nIn Lima.")
    settled = (await s.tap(s.ann, card, label)).text
    assert done in settled and "inbox is empty" in settled
    assert "For the inbox: 0" in (await s.tap(s.ann, sources, "Sync 1"))[-1].text
    assert s.entries()["Where are you?"] == answer


async def test_a_card_shows_what_differs_beyond_the_opening_of_an_answer(s):
    opening = "Because. " * 300
    ours = s.add("Why?", f"{opening}Call us.", markup=Markup(media=Media("photo", "one")), category="Old")
    theirs = replace(ours, answer=f"{opening}Write to us.", markup=Markup(media=Media("photo", "two")), category="New")
    s.desk.inbox.propose_change(s.collection, theirs)
    await s.link(s.ann)
    card = (await s.whisper(s.ann, "/faq_inbox")).text
    assert all(part in card for part in ("Call us.\n🗂 Old", "Write to us.\n🗂 New", "pictures or files differ"))


async def test_a_slow_source_holds_up_nobody_and_is_read_again_after_a_stop(s, site, source, stall):
    sources = await listed(s, s.ann)
    site.serve("/faq.csv", table(FAQ | {"Where are you?": "In Lima."}))
    stall()
    s.tg.press(s.ann, sources.message, sources.button("Sync 1")["callback_data"])
    await until(lambda: site.requests)
    again = s.tg.press(s.ann, sources.message, sources.button("Sync 1")["callback_data"])
    assert "still reading" in await until(lambda: s.tg.answers.get(again))
    s.tg.post(s.olga, s.group, "/faq_add price? | 5")
    await until(lambda: "Saved" in s.tg.sent[-1].text)
    s.tg.post(s.bob, s.group, "Where are you?")
    await until(lambda: s.tg.sent[-1].text.endswith("In Madrid."))

    await asyncio.wait_for(s.stop(), 10)
    assert [thread.daemon for thread in threading.enumerate() if thread.name == "askonce-errand"] == [True]
    site.serve("/faq.csv", table(FAQ | {"Where are you?": "In Oslo."}))
    await s.start()
    assert "Synced" in (await s.settle())[-1].text
    assert s.entries()["Where are you?"] == "In Oslo."


async def test_the_owner_is_told_once_that_the_daily_sync_fails(stage, site, source):
    s = stage
    site.serve("/faq.csv", status=404)
    make_due(s.kb)
    await s.start()
    await until(lambda: s.desk.sources.of(s.collection)[0].failure)
    for _ in range(2):
        await s.settle()
        await s.start()
    await s.settle()
    (news,) = s.tg.sent
    assert news.chat_id == s.olga["id"] and f"{site.url('/faq.csv')}: the server answered 404" in news.text
    assert (s.entries(), len(site.requests)) == (FAQ, 2)


async def test_the_plugin_syncs_daily_and_stops_in_the_middle_of_it(stage, api_url, site, source, stall):
    site.serve("/faq.csv", table(FAQ | {"Where are you?": "In Lima."}))
    release = stall()
    make_due(stage.kb)
    application = Application.builder().token(TOKEN).base_url(f"{api_url}/bot").build()
    FaqPlugin(stage.kb, owners=[7]).attach(application)
    async with application:
        await application.start()
        await until(lambda: site.requests)
        await asyncio.wait_for(application.stop(), 10)
    release.set()
    await until(lambda: stage.entries()["Where are you?"] == "In Lima.")


async def test_the_desks_hourly_call_syncs_and_has_the_vectors_computed(tmp_path, site):
    def lacking():
        with kb.store.read() as db:
            return [text for unit in UNITS for text in vectors.missing(db, unit, kb.model.embedder().identity).values()]

    with KnowledgeBase(tmp_path / "own.db", encoder=ToyEncoder()) as kb:
        Mirror(kb).add(await asyncio.to_thread(read_origin, Origin(site.serve("/faq.csv", table()))))
        kb.prepare_in_background()
        await until(lambda: not lacking())
        site.serve("/faq.csv", table(FAQ | {"Is there a free plan?": "Yes."}))
        make_due(kb)
        Desk(kb, Config()).expire()
        await until(lambda: kb.count() == 4 and not lacking(), 10)
