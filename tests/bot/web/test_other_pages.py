"""The inbox, trying, statistics, rules, settings, import and the public page."""

import random
import re
import string
import time
from pathlib import Path

import lxml.html
import pytest
from starlette.testclient import TestClient

import askonce_bot.web
from askonce.entry import FollowUp, Markup, Media, Span, Translation
from askonce.files import limits
from askonce.history.topics import Topic
from askonce.inbox import Proposal, StaffReply
from askonce_bot import locales
from askonce_bot.desk.console_cards import LARGE
from askonce_bot.desk.console_trends import Trends
from askonce_bot.desk.statistics import Asked
from askonce_bot.web.address import Address
from askonce_bot.web.application import build_application
from askonce_bot.web.console import Console
from web_site import eventually, words_of


def test_cards_come_most_asked_first_and_one_tap_attaches_the_likely_entry(site, group, ann, add):
    entry = add()
    site.card(group, "is there a student discount")
    card_id = site.card(group, "reset password on the old website", people=3)
    titles = lxml.html.fromstring(ann.get("inbox").text).xpath("//article//h2/text()")
    assert titles == ["reset password on the old website", "is there a student discount"]
    assert entry.question in ann.get(f"inbox/{card_id}").text
    ann.submit(ann.get(f"inbox/{card_id}?piece=1"), f"Attach #{entry.id}")
    assert site.kb.get(entry.id, collection=group).phrasings == ("reset password on the old website",)
    assert ann.get(f"inbox/{card_id}").status_code == 404


def test_many_cards_are_answered_or_dismissed_as_one_change(site, group, ann):
    cards = [site.card(group, text) for text in ("is there a student discount", "do teachers pay less")]
    dismissed = ann.send_form("inbox", chosen=cards, action="dismiss")
    assert "The inbox is empty" in words_of(dismissed)
    ann.submit(dismissed, "Undo")
    editor = ann.send_form("inbox", chosen=cards, action="answer")
    ann.submit(editor, "Save", question="Are there discounts?", answer="Half price.")
    (entry,) = site.kb.entries(collection=group)
    assert entry.phrasings == ("is there a student discount", "do teachers pay less")
    assert site.desk.inbox.card_ids(group) == []


def test_a_private_question_gets_no_title_from_its_words_and_its_answer_goes_back(site):
    site.whisper(site.bob, "can I keep my zebra photos, I am bob@example.org?")
    olga = site.signed_in(site.olga, "shared")
    link = lxml.html.fromstring(olga.get("inbox").text).xpath("//article[contains(., 'zebra')]//a[@class]")[0]
    editor, before = olga.get(site.url + link.get("href")), len(site.tg.sent)
    assert lxml.html.fromstring(editor.text).xpath("//input[@name='question']/@value") == [""]
    olga.submit(editor, "Save", question="Are zebra photos kept?", answer="For ever.")
    assert "For ever." in site.told(site.bob, before).text


@pytest.mark.parametrize("edits_first", [False, True])
def test_what_staff_replied_is_saved_with_its_formatting_and_file(site, group, ann, edits_first):
    markup = Markup((Span("bold", 0, 4), Span("date_time", 5, 5, "tg://time?unix=1")), Media("photo", "file-1"))
    card_id = site.card(group, "is there a student discount?", reply=StaffReply("Half price.", markup))
    ann.submit(ann.get(f"entries/new?card={card_id}" if edits_first else "inbox"), "Save")
    (entry,) = site.kb.entries(collection=group)
    assert (entry.question, entry.answer, entry.markup) == ("is there a student discount?", "Half price.", markup)


def test_a_reply_to_a_private_question_is_saved_only_with_a_title_from_staff(site, group, ann):
    card_id = site.card(group, "is there a student discount?", reply=StaffReply("Half price."), reply_to="somewhere")
    words = words_of(ann.get("inbox"))
    assert "Half price." in words and "Edit first" in words
    assert "Save this answer" not in words and "under the title" not in words
    assert "Half price." in ann.get(f"entries/new?card={card_id}").text


def test_keeping_ours_says_that_the_entry_stays(site, group, ann, add):
    entry = add()
    site.desk.inbox.propose_change(group, entry, removed=True)
    words = words_of(ann.submit(ann.get("inbox"), "Keep ours"))
    assert "The entry stays as it is here." in words and "The inbox is empty" in words
    assert site.kb.entries(collection=group) == [entry]


def test_proposals_are_approved_and_a_bad_answer_is_blocked(site, group, ann, add):
    entry = add()
    site.desk.inbox.propose(group, "draft", [Proposal(("Is there an API?",), "Yes.")])
    site.desk.inbox.propose(group, "synonym", [Proposal(("pw",), "password")])
    site.card(group, "reset my router password", kind="unhelpful", entry_id=entry.id)
    for button in ("Never send it", "Approve", "Approve"):
        ann.submit(ann.get("inbox"), button)
    assert site.kb.entries(collection=group)[1].answer == "Yes."
    assert "“pw” is read as “password”" in (rules := words_of(ann.get("rules"))) and f"#{entry.id} never" in rules


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("q=How do I enable sync?", "would answer The message is one of the entry's phrasings, word for word"),
        ("q=how do I disable sync", "the message says “disable” where the entry says “enable”"),
        ("q=any good bakery nearby?", "No entry comes close to this message. The question would go to the inbox"),
        ("q=let me talk to a human", "would call the staff"),
        ("q=thanks", "needs no answer. It would not go"),
        ("q=sync works fine for me today&manner=overheard", "reads as talk among members"),
    ],
)
def test_trying_a_message_gives_the_reason_and_records_nothing(site, group, ann, add, query, said):
    add("How do I enable sync?", "Tick the box.")
    assert said in words_of(ann.get(f"try?{query}"))
    assert "Nobody has asked yet" in words_of(ann.get("statistics")) and not site.desk.inbox.card_ids(group)


def test_statistics_count_each_day_and_name_the_gaps(site, group, ann, add):
    sent, _ = add(), add("Is there a lonely entry?")
    statistics, key = site.desk.statistics, int(group) * 10
    for number, (days_ago, entry_id) in enumerate([(0, sent.id), (0, sent.id), (0, None), (2, None)]):
        statistics.note(Asked(key + number, group, time.time() - days_ago * 86_400, entry_id))
    statistics.vote(key, "one", helpful=True)
    statistics.vote(key + 1, "one", helpful=False)
    site.desk.batch.flush()
    site.card(group, "is there a student discount")
    Trends(site.kb.store).keep_topics(group, [Topic(("sync", "slow"), 9, 0.4, 0.25, ("a member's own words",))])
    page = ann.get("statistics")
    document = lxml.html.fromstring(page.text)
    days = [row.xpath("td/text()") for row in document.xpath("//details//tbody/tr")]
    assert (len(days), days[:3]) == (30, [["3", "2", "1"], ["0", "0", "0"], ["1", "0", "0"]])
    assert document.xpath("//rect[@class='asked']/@height") == ["33.33%", "100.0%"]
    for heading, text in {
        "Gaps": "student",
        "Voted down": "password",
        "Never sent": "lonely",
        "Topics": "slow",
    }.items():
        assert text in document.xpath(f"//section[.//h2[starts-with(., '{heading}')]]")[0].text_content()
    assert "own words" not in page.text


def test_in_a_large_inbox_no_page_waits_for_new_questions_to_be_placed(site, group, ann):
    chooser, inbox = random.Random(0), site.desk.inbox
    with site.kb.store.write():
        for number in range(LARGE + 1):
            inbox.record(group, "".join(chooser.choices(string.ascii_lowercase, k=12)), asker=str(number))
    inbox.card_ids(group)
    for asker in ("one", "two"):
        inbox.record(group, "is there a student discount", asker=asker)
    assert "See all: Gaps in the FAQ is there a student discount2" in words_of(ann.get("statistics"))
    first = words_of(ann.get("inbox"))
    assert "sorted onto their cards: 1." in first and "student" not in first
    assert "sorted onto" not in eventually(lambda: "student" in (later := words_of(ann.get("inbox"))) and later)


def test_an_export_that_would_be_too_large_says_so_on_the_page(site, group, add, monkeypatch):
    """In this process, since the real limit would take minutes to reach."""
    add()
    monkeypatch.setattr(limits, "MAX_ROWS", 0)
    client = TestClient(build_application(Console(site.desk, Address("127.0.0.1", 1), 1)), site.url)
    client.post(site.link(None, group))
    page = client.get(f"/c/{group}/export/csv")
    assert page.status_code == 422 and "faq.csv: the export would be too large" in words_of(page)


def test_rules_settings_editors_and_keys_take_effect(site, group, ann):
    assert ann.send_form("rules", kind="opposite", first="same", second="Same").status_code == 422
    taught = ann.send_form("rules", kind="opposite", first="stake", second="unstake")
    assert site.kb.lessons.pairs("opposite", collection=group) == [("stake", "unstake")]
    ann.submit(taught, "Remove")
    assert site.kb.lessons.pairs("opposite", collection=group) == []

    page = ann.get("settings")
    shown = lxml.html.fromstring(page.text).xpath("//select[@name='delete_after' or @name='shared']/option/text()")
    assert shown == ["off", "1 min", "10 min", "1 h", "24 h", "on", "off"]
    site.desk.settings.change(group, {"listen": "off"})
    ann.submit(page, "Save", strictness="careful", shared="False", cooldown="7")
    chosen = site.desk.settings.get(group)
    assert (chosen.listen, chosen.strictness, chosen.shared, chosen.cooldown) == ("off", "careful", False, 60)

    assert "not a Telegram user id" in words_of(ann.send_form("editors", user_id="@bob"))
    ann.send_form("editors", user_id=site.bob["id"], name="Bob")
    assert site.signed_in(site.bob, group).get("inbox").status_code == 200

    (key,) = set(re.findall(r"askonce_[0-9a-f]+", ann.send_form("keys", name="Site", may="edit").text))
    caller, page = site.stranger("/api/v1/", headers={"authorization": f"Bearer {key}"}), ann.get("keys")
    assert key not in page.text and caller.get("entries").status_code == 200
    ann.submit(page, "Remove")
    assert caller.get("entries").status_code == 401


def test_an_import_asks_for_columns_previews_and_then_stores(site, group, ann):
    table = b"Alpha,Beta,Gamma\n1,Is there an API?,Yes.\n2,Is it free?,\n"
    choice = ann.finished(ann.send_form("import", files={"upload": ("faq.csv", table)}))
    preview = ann.finished(ann.submit(choice, "Preview", question_column="Beta", answer_column="Gamma"))
    assert "Is there an API? Yes." in words_of(preview) and "row 3 “Is it free?” has no answer" in words_of(preview)
    assert site.kb.count(collection=group) == 0
    assert "Done." in words_of(ann.finished(ann.submit(preview, "Import")))
    assert [(change.action, change.author) for change in site.kb.changes(collection=group)] == [("import", "Ann")]
    assert '"Is there an API?"' in ann.get("export/csv").text


def test_an_owner_names_a_source_and_any_staff_sync_filter_and_drop_it(site, group, ann, add):
    path, owner = site.folder / "mirrored.csv", site.signed_in(None, group)
    path.write_text("question,answer\nIs there an API?,Yes.\n")
    preview = owner.finished(owner.send_form("sources", location=str(path), keep="on"))
    assert ann.send_form(str(preview.url), action="import").status_code == 403
    owner.finished(owner.submit(preview, "Import"))
    add()
    page = ann.get("import")
    path.write_text("question,answer\nIs there an API?,Of course.\n")
    assert "Updated Is there an API?" in words_of(ann.finished(ann.submit(page, "Sync now")))
    mirrored = words_of(ann.get(site.url + lxml.html.fromstring(page.text).xpath("//main//a/@href")[0]))
    own = words_of(ann.get("entries?source=none"))
    assert ["Of course." in mirrored, "password" in mirrored, "Of course." in own, "password" in own] == [
        True,
        False,
        False,
        True,
    ]
    assert "mirrored.csv" not in ann.submit(page, "Stop syncing").text and site.kb.count(collection=group) == 2


def test_the_public_page_is_off_until_published_and_shows_no_members_words(site, group, ann, add):
    detail = add("Only by a button", "The detail.")
    markup = Markup((Span("placeholder", 3, 7),), follow_ups=(FollowUp("More", detail.id),))
    options = {"phrasings": ["quokka ate my login"], "translations": [Translation("zh", "点忘记密码。")]}
    entry = add(answer="Hi {first}, press it.", markup=markup, extra={"note": "quokka"}, **options)
    site.card(group, "quokka is asking in private")
    visitor, home = site.stranger(), f"faq/{group}"
    assert visitor.get(home).status_code == visitor.get(f"{home}/{entry.id}").status_code == 404

    ann.submit(ann.get("settings"), "Publish")
    for page in (home, f"{home}/{entry.id}", f"{home}?q=reset my pasword", f"{home}?q=ate my login"):
        reply = visitor.get(page)
        assert "Hi , press it." in words_of(reply) and "quokka" not in reply.text and "set-cookie" not in reply.headers
    assert "点忘记密码。" in visitor.get(home, headers={"accept-language": "zh-CN,zh;q=0.9"}).text
    assert "No answer was found" in words_of(visitor.get(f"{home}?q=bakery"))
    flood = {"x-forwarded-for": "192.0.2.1"}
    assert [visitor.get(f"{home}?q=x", headers=flood).status_code for _ in range(31)] == [200] * 30 + [429]

    ann.submit(ann.get("settings"), "Take it down")
    gone = visitor.get(home)
    assert gone.status_code == 404 and "your FAQs" not in gone.text


def test_every_message_that_a_template_names_exists():
    source = "".join(path.read_text("utf-8") for path in Path(askonce_bot.web.__file__).parent.rglob("*.html"))
    english = locales.read("en")
    sections = "|".join({key.partition(".")[0] for key in english})
    named = set(re.findall(rf"""["']((?:{sections})\.(?!html)\w*[a-z])["']""", source))
    assert len(named) > 150 and named - english.keys() == set()
