"""The list of entries, the editor and the history."""

from dataclasses import replace

import lxml.html
import pytest

from askonce.entry import Button, Entry, FollowUp, Markup, Media, Span, Translation
from askonce_bot.desk.statistics import Asked
from web_site import png, words_of


def listed(page):
    return [link.text for link in lxml.html.fromstring(page.text).xpath("//tbody//a")]


def test_entries_are_searched_filtered_and_sorted(site, group, ann, add):
    add("How do I pay?", "By card.", category="Billing")
    refund = add("Can I get a refund?", "Within 14 days of paying.", category="Billing")
    add("怎么同步文件？", "打开设置。")
    site.desk.statistics.note(Asked(refund.id, group, 2e9, refund.id))
    site.desk.batch.flush()
    for query, expected in {
        "q=paying": ["How do I pay?", "Can I get a refund?"],
        "q=同步": ["怎么同步文件？"],
        "category=Billing&sort=most_used": ["Can I get a refund?", "How do I pay?"],
        "category=+": ["怎么同步文件？"],
        "use=unused&sort=newest": ["怎么同步文件？", "How do I pay?"],
    }.items():
        assert listed(ann.get(f"entries?{query}")) == expected, query
    assert "Show all entries" in words_of(ann.get("entries?q=zebra"))


def test_acting_on_many_is_one_undo_and_can_reach_every_page(site, group, ann):
    stored = site.kb.put([Entry(f"What is plan {n}?", "A plan.") for n in range(60)], collection=group)
    page = ann.get("entries?q=plan&page=2")
    assert len(listed(page)) == 10
    filed = ann.submit(page, "Set the category", chosen=[stored[0].id, stored[1].id], category="Plans")
    assert filed.url == page.url and site.desk.listing.categories(group) == {"Plans": 2, "": 58}
    assert ann.submit(page, "Remove", on_all_pages=59).status_code == 409
    removed = ann.submit(page, "Remove", on_all_pages=60)
    assert site.kb.count(collection=group) == 0
    ann.submit(removed, "Undo")
    assert site.desk.listing.categories(group) == {"Plans": 2, "": 58}


def test_the_editor_saves_every_part(site, group, ann, add):
    target = add("How do I set up 2FA?")
    ann.submit(
        ann.get("entries/new"),
        "Save",
        question="How do I sign in?",
        answer='😀 <b>Press</b> <a href="https://example.org/?a=1&copy=2">here</a>\r\nif a < b',
        phrasings="cant log in\r\n\r\nlogin fails",
        category="Account",
        language="ZH",
        translation="点<i>这里</i>",
        button_text="Help",
        button_url="https://example.org/help",
        follow_up_entry="2fa",
        files=[("upload", ("a.png", png(1))), ("upload", ("b.png", png(2)))],
    )
    entry = site.kb.entries(collection=group)[1]
    assert (entry.answer, entry.phrasings) == ("😀 Press here\nif a < b", ("cant log in", "login fails"))
    assert entry.markup.spans == (Span("bold", 3, 5), Span("text_link", 9, 4, "https://example.org/?a=1&copy=2"))
    assert (entry.category, entry.translations) == ("Account", (Translation("zh", "点这里", (Span("italic", 1, 2),)),))
    assert entry.markup.buttons == (Button("Help", "https://example.org/help"),)
    assert entry.markup.follow_ups == (FollowUp("How do I set up 2FA?", target.id),)
    assert [ann.get(f"files/{media.file_id}").content for media in entry.markup.files] == [png(1), png(2)]


def test_what_was_not_touched_is_kept_exactly(site, group, ann, add):
    spans = (Span("bold", 1, 5), Span("italic", 3, 6), Span("mention", 0, 2))
    markup = Markup(
        spans, Media("video", "file-x"), (Button("Go", "https://a.example", 3),), (), (FollowUp("Gone", 9**9),)
    )
    entry = add("Two\nlines?", "\n Use <b>tags</b> &amp; more\r\n", phrasings=["a\nb"], markup=markup, extra={"own": 1})
    ann.submit(ann.get(f"entries/{entry.id}"), "Save", category="Moved")
    assert site.kb.get(entry.id, collection=group) == replace(entry, category="Moved")


def test_formatting_that_has_no_tag_stays_with_its_words_when_the_text_is_edited(site, group, ann, add):
    date, mail = Span("date_time", 3, 4, "tg://time?unix=1"), Span("text_link", 9, 4, "mailto:help@example.org")
    entry = add(
        answer="At noon, mail us.",
        markup=Markup((date, mail)),
        translations=[Translation("zh", "在正午", (replace(date, offset=1, length=2),))],
    )
    page = ann.get(f"entries/{entry.id}")
    assert "mailto" not in page.text
    ann.submit(page, "Save", answer="<b>Yes.</b> At noon, mail us.", translation=["就在正午", ""])
    saved = site.kb.get(entry.id, collection=group)
    assert saved.markup.spans == (Span("bold", 0, 4), replace(date, offset=8), replace(mail, offset=14))
    assert saved.translations[0].spans == (replace(date, offset=2, length=2),)


def test_a_button_without_a_row_number_gets_a_row_of_its_own(site, group, ann, add):
    entry, url = add(), "https://example.org"
    buttons = {"button_text": ["One", "Two"], "button_url": [url, url], "button_row": ["2", ""]}
    ann.submit(ann.get(f"entries/{entry.id}"), "Save", **buttons)
    assert [button.row for button in site.kb.get(entry.id, collection=group).markup.buttons] == [1, 2]


def test_the_preview_cuts_a_long_answer_that_has_a_page_as_telegram_does(ann, add):
    pictures = {"media": Media("photo", "file-a"), "album": (Media("photo", "file-b"),)}
    entry = add(answer="text " * 400 + "end", markup=Markup(page="https://example.org", **pictures))
    document = lxml.html.fromstring(ann.get(f"entries/{entry.id}").text)
    preview = document.get_element_by_id("preview")
    assert (preview.text_content().count("text"), len(preview.xpath(".//img"))) == (160, 1)
    assert document.xpath("//details[@open]//input[@name='page']")


def test_two_people_editing_one_entry_do_not_overwrite_each_other(site, group, ann, add):
    entry, eddy = add(answer="The first answer."), site.signed_in(site.eddy, group)
    hers, his = ann.get(f"entries/{entry.id}"), eddy.get(f"entries/{entry.id}")
    eddy.submit(his, "Save", answer="Eddy's answer.", phrasings="forgot it")
    refused = ann.submit(hers, "Save", answer="Ann's answer.", category="Account")
    assert refused.status_code == 409 and "<del>Eddy</del><ins>Ann</ins>" in refused.text
    assert site.kb.get(entry.id, collection=group).answer == "Eddy's answer."
    ann.submit(refused, "Save")
    expected = replace(entry, answer="Ann's answer.", phrasings=("forgot it",), category="Account")
    assert site.kb.get(entry.id, collection=group) == expected


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"phrasings": "how do i reset my password"}, "already answers"),
        ({"button_text": "Run", "button_url": "javascript:x"}, "starts with https"),
        ({"follow_up_entry": "no such words"}, "does not name just one"),
        ({"question": "？？"}, "no word to search by"),
    ],
)
def test_a_failed_save_keeps_what_was_typed_and_uploaded(site, group, ann, add, mistake, cause):
    add()
    typed = {"question": "Where is the log?", "answer": "In <code>logs</code>.", "files": {"upload": ("a.png", png(3))}}
    refused = ann.submit(ann.get("entries/new"), "Save", **typed | mistake)
    assert cause in words_of(refused) and site.kb.count(collection=group) == 1
    assert all(value in refused.text for value in mistake.values())
    ann.submit(refused, "Save", **{name: typed.get(name, "") for name in mistake})
    saved = site.kb.entries(collection=group)[1]
    assert (saved.question, saved.answer, saved.markup.media.type) == ("Where is the log?", "In logs.", "photo")


def test_a_file_that_is_refused_does_not_cost_the_others(site, group, ann):
    files = [("upload", ("empty.txt", b"")), ("upload", ("a.png", png(4)))]
    refused = ann.submit(ann.get("entries/new"), "Save", question="Where is the logo?", files=files)
    assert "“empty.txt” is empty" in words_of(refused)
    ann.submit(refused, "Save")
    assert site.kb.entries(collection=group)[0].markup.media.type == "photo"


def test_an_entry_that_was_removed_meanwhile_can_be_saved_as_a_new_one(site, group, ann, add):
    entry = add(markup=Markup(media=Media("video", "file-y")))
    page = ann.get(f"entries/{entry.id}")
    site.kb.remove(entry.id, collection=group)
    ann.submit(ann.submit(page, "Save", answer="Better."), "Save")
    (saved,) = site.kb.entries(collection=group)
    assert saved == replace(entry, id=saved.id, answer="Better.")


def test_the_history_shows_differences_and_undoes_only_what_it_showed(site, group, ann, add):
    def answer():
        return site.kb.get(entry.id, collection=group).answer

    entry = add(answer="It takes an hour.")
    site.kb.edit(entry.id, answer="It takes a day.", collection=group, author="Eddy")
    stale = ann.get("history")
    site.kb.edit(entry.id, answer="It takes a week.", collection=group)
    assert (ann.submit(stale, "Undo").status_code, answer()) == (409, "It takes a week.")

    change = ann.get(site.url + lxml.html.fromstring(stale.text).find_class("title")[0].get("href"))
    assert "It takes <del>an hour</del><ins>a day</ins>." in change.text and "Eddy" in words_of(change)
    undone = ann.submit(ann.get("history"), "Undo")
    assert answer() == "It takes a day."
    ann.submit(undone, "Redo")
    assert answer() == "It takes a week."
    ann.submit(ann.get(f"entries/{entry.id}"), "Remove")
    ann.submit(change, "Restore")
    assert answer() == "It takes an hour."
