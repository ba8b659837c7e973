"""The console in a real browser. Any error in its console, a breach of the policy included, fails a test."""

import os
import time
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from askonce.entry import Button, FollowUp, Markup, Span, Translation
from askonce.history.topics import Topic
from askonce.inbox import Proposal, StaffReply
from askonce_bot.desk.console_history import ChangeLog
from askonce_bot.desk.console_public import PublicFaqs
from askonce_bot.desk.console_trends import Trends
from askonce_bot.desk.statistics import Asked
from browser import MISSING, find_chromium
from web_site import png

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
# The rules whose results depend on colours, width or language. The others are checked once.
LOOKS = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable", "html-lang-valid"]
VIOLATIONS = """async (rules) => {
    const {violations} = await axe.run({resultTypes: ["violations"], ...(rules && {runOnly: rules})});
    return violations.map((each) => [each.id, each.nodes[0].html]);
}"""


@pytest.fixture(scope="module")
def tab():
    """Playwright keeps an event loop running on this thread, so it must end before any async test starts."""
    if not (chromium := find_chromium()):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(MISSING)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser,
    ):
        yield browser.new_page()


@pytest.fixture
def page(tab, site, group):
    """Ann has signed in."""

    def note_message(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def note_error(error):
        faults.append(error)

    def note_request(request):
        if not request.url.startswith((site.url, "blob:")):
            faults.append(request.url)

    faults, listeners = [], {"console": note_message, "pageerror": note_error, "request": note_request}
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.context.clear_cookies()
    tab.set_viewport_size(DESKTOP)
    tab.goto(site.link(site.ann, group))
    tab.get_by_role("button", name="Sign in").press("Enter")
    tab.wait_for_url("**/entries")
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def check(page, rules=None):
    page.evaluate(Axe().axe_script)
    assert page.evaluate(VIOLATIONS, rules) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} is too wide"


def fill(site, group, add):
    """Returns the path of each page, now that it has something to show."""
    other = add("怎么同步文件？", "打开设置。", category="Files")
    spans = (Span("text_link", 0, 5, "https://example.org"), Span("spoiler", 6, 3), Span("pre", 10, 4))
    markup = Markup(spans, buttons=(Button("Open", "https://example.org"),), follow_ups=(FollowUp("Sync", other.id),))
    entry = add(answer="Press the " + "long" * 40, markup=markup, translations=[Translation("zh", "点这里")])
    site.kb.edit(entry.id, add_phrasings=["forgot it"], collection=group)
    change_id = ChangeLog(site.kb).reversible(group).undo
    card_id = site.card(
        group, "reset password on " + "x" * 80, people=2, reply=StaffReply("Ask us."), link="https://t.me/c/1/2"
    )
    site.card(group, "reset my router password", kind="unhelpful", entry_id=entry.id)
    site.desk.inbox.propose(group, "draft", [Proposal(("Is there an API?",), "Yes.")])
    site.desk.inbox.propose(group, "synonym", [Proposal(("pw",), "password")])
    site.desk.inbox.propose_change(group, other, removed=True)
    site.desk.statistics.note(Asked(entry.id, group, time.time(), entry.id))
    site.desk.batch.flush()
    site.kb.lessons.add_pair("synonym", "sub", "plan", collection=group)
    site.key(group)
    site.source(group, "help.csv", "question,answer\nIs it mirrored?,Yes.\n")
    Trends(site.kb.store).keep_topics(group, [Topic(("sync", "slow"), 9, 0.4, 0.25, ())])
    PublicFaqs(site.desk).publish(group, "Help")
    pages = ["entries", f"entries/{entry.id}?card={card_id}", "inbox", "try?q=reset+the+password", "statistics"]
    pages += ["import", "history", f"history/{change_id}", "rules", "settings", "editors", "keys", "nothing"]
    elsewhere = [
        "/faqs",
        f"/faq/{group}",
        f"/faq/{group}/{entry.id}",
        site.link(site.ann, group).removeprefix(site.url),
    ]
    return [f"/c/{group}/{page}" for page in pages] + elsewhere


@pytest.mark.parametrize(
    ("language", "scheme", "size", "rules"), [("en", "light", DESKTOP, None), ("zh", "dark", PHONE, LOOKS)]
)
def test_every_page_passes_axe_and_fits_its_width(site, group, add, page, language, scheme, size, rules):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{page.url}?lang={language}")
    check(page, rules)  # while it is empty
    for path in fill(site, group, add):
        page.goto(site.url + path)
        assert page.locator("html").get_attribute("lang") == language
        check(page, rules)


def test_the_editor_formats_and_previews_as_one_types(site, group, add, page):
    target = add("How do I set up 2FA?")
    page.goto(f"{site.url}/c/{group}/entries/new")
    page.keyboard.type("Where is the log?")
    answer = page.get_by_role("textbox", name="Answer", exact=True)
    answer.fill("In logs")
    answer.press("Shift+Control+ArrowLeft")
    answer.press("Control+b")
    expect(page.locator("#preview strong")).to_have_text(["Where is the log?", "logs"])
    page.get_by_text("Follow-ups").click()
    page.get_by_label("Leads to").fill("2fa")
    expect(page.locator("#entry-choices option")).to_have_attribute("value", f"#{target.id} {target.question}")
    page.set_input_files("[name=upload]", {"name": "shot.png", "mimeType": "image/png", "buffer": png()})
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 1)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved entry")
    markup = site.kb.entries(collection=group)[1].markup
    assert (markup.spans, markup.media.type, len(markup.follow_ups)) == ((Span("bold", 3, 4),), "photo", 1)


def test_the_inbox_is_worked_by_keyboard(site, group, page):
    for text in ("is there a student discount", "does it run on a raspberry pi"):
        site.card(group, text)
    page.goto(f"{site.url}/c/{group}/inbox")
    expect(page.locator(".bulk")).to_be_hidden()
    for key in ("Tab", "Enter", "Tab", "Space"):  # Skip the menu, and choose all.
        page.keyboard.press(key)
    expect(page.locator(".bulk strong")).to_have_text("Chosen: 2")
    page.locator(".bulk").get_by_role("button", name="Dismiss").press("Enter")
    expect(page.get_by_role("heading", name="The inbox is empty")).to_be_visible()
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator("article")).to_have_count(2)


def test_an_import_shows_its_progress_and_then_its_preview(site, group, page, tmp_path):
    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}/c/{group}/import")
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(100_000_001)
    page.set_input_files("[name=upload]", huge.name)
    expect(page.locator("[name=upload]")).to_have_js_property("validationMessage", "That is over the limit of 100 MB.")
    with zipfile.ZipFile(tmp_path / "help.zip", "w") as archive:
        archive.writestr("billing.csv", "question,answer\nIs there an API?,Yes.\nIs it free?,\n")
        archive.writestr("other.csv", "question,answer\nIs there an app?,No.\n")
    page.set_input_files("[name=upload]", archive.filename)
    with page.expect_response("**/*piece=1") as progress:
        page.get_by_role("button", name="Preview").first.click()
    assert progress.value.ok
    expect(page.locator(".bubble").first).to_contain_text("Is there an API?", timeout=60_000)
    expect(page.locator(".lines")).to_contain_text("billing.csv, row 3 “Is it free?” has no answer")
    check(page)
