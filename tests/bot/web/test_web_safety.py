import time

import lxml.html
import pytest

from askonce.entry import Button, Markup, Media, Span
from askonce.store import attachments
from askonce.store.attachments import Attachment
from askonce_bot.web.address import Address
from soundness import rows
from web_site import png, words_of


def test_opening_a_link_does_not_use_it_up_and_its_button_works_once(site, group):
    link, preview, ann = site.link(site.ann, group), site.stranger(), site.stranger()
    assert [preview.get(link).status_code for _ in range(2)] == [200, 200]
    assert not preview.cookies and preview.get("/").status_code == 401
    signed = ann.post(link, follow_redirects=False)
    assert {"httponly", "samesite=lax"} <= set(signed.headers["set-cookie"].lower().split("; "))
    assert ann.get("/").url.path == f"/c/{group}/entries"
    assert (preview.post(link).status_code, preview.get(link).status_code) == (403, 403)


def test_a_link_is_no_session_and_neither_is_stored_as_it_is(site, group, ann):
    secret = site.link(site.ann, group).rpartition("/")[2]
    assert site.stranger(cookies={"askonce_session": secret}).get("/").status_code == 401
    assert ann.post(f"{site.url}/sign-in/{ann.cookies['askonce_session']}").status_code == 403
    key = site.key(group)
    stored = str([rows(site.kb.store.path, f"SELECT * FROM {table}") for table in ("sign_ins", "api_keys")])
    assert not any(each in stored for each in (secret, ann.cookies["askonce_session"], key))


def test_links_and_sessions_expire_and_signing_out_ends_one(site, group, ann):
    link, other = site.link(site.ann, group), site.signed_in(site.ann, group)
    copied = site.stranger(cookies=dict(other.cookies))
    other.send_form(f"{site.url}/sign-out")
    assert (copied.get("/").status_code, ann.get("entries").status_code) == (401, 200)
    with site.kb.store.write() as db:
        (latest,) = db.execute("SELECT max(expires) FROM sign_ins").fetchone()
        db.execute("UPDATE sign_ins SET expires = ?", [time.time() - 1])
    assert latest <= time.time() + 12 * 3600
    assert site.stranger().post(link).status_code == 403
    refused = ann.send_form("entries/new", question="Is it lost?", answer="An hour's work.", button_text="Go")
    assert refused.status_code == 401 and "An hour's work. Go" in words_of(refused)


def test_a_form_needs_its_token_and_our_origin(site, group, ann):
    entry, other = {"question": "Is it forged?", "answer": "Yes."}, site.signed_in(site.ann, group)
    for token, headers in (
        ("", {}),
        (other.csrf, {}),
        ("错", {}),
        (ann.csrf, {"origin": "https://elsewhere.example"}),
        (ann.csrf, {"origin": "http://127.0.0.1:1"}),
        (ann.csrf, {"origin": "null"}),
        (ann.csrf, {"sec-fetch-site": "same-site"}),
    ):
        assert ann.post("entries/new", data=entry | {"csrf": token}, headers=headers).status_code == 403
    assert site.kb.count(collection=group) == 0
    assert ann.post(site.link(site.bob, group), headers={"origin": "https://elsewhere.example"}).status_code == 403
    assert ann.post("entries/new", data=entry | {"csrf": ann.csrf}, headers={"origin": site.url}).status_code == 200


@pytest.mark.parametrize(
    "host", ["elsewhere.example", "127.0.0.1.elsewhere.example", "a@127.0.0.1", "localhost/a", "["]
)
def test_another_host_is_refused(site, host):
    for path in ("/healthz", "/api/v1/entries", "/static/base.css"):
        assert site.stranger().get(path, headers={"host": host}).status_code == 400


def test_behind_a_proxy_the_public_name_is_ours_and_the_cookie_is_secure(site, group):
    address = Address.configured("https://FAQ.example.org/", "127.0.0.1", 0)
    assert (address.port, address.is_ours("faq.example.org"), address.is_ours("example.org")) == (8000, True, False)
    assert "https://faq.example.org" in address.origins("127.0.0.1:8000")
    headers = {"x-forwarded-proto": "https"}
    cookie = (
        site.stranger().post(site.link(site.ann, group), headers=headers, follow_redirects=False).headers["set-cookie"]
    )
    assert cookie.startswith("__Host-") and "; Secure" in cookie


def test_every_reply_has_a_strict_policy(site, ann):
    for path in ("entries", "nothing", f"{site.url}/api/v1/ask", f"{site.url}/static/console.js", f"{site.url}/docs"):
        headers = ann.get(path).headers
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "http" not in policy and "*" not in policy
        assert headers["x-content-type-options"] == "nosniff"


def test_bodies_have_limits(site, group, ann):
    caller, large = site.caller(group), b"x" * 1_100_000
    assert caller.post("ask", json={"text": large.decode()}).json()["error"]["code"] == "too_large"
    assert caller.post("ask", content=iter([large])).status_code == 413  # With no length announced.
    assert ann.send_form("rules", first=large.decode()).status_code == 413
    assert site.stranger().post(f"c/{group}/import", files={"upload": large}).status_code == 401
    saved = ann.send_form("entries/new", question="Is it large?", files={"upload": ("manual.pdf", large)})
    assert "Saved entry" in words_of(saved)


def test_markup_in_anyones_text_stays_text_on_every_page(site, ann, add, group):
    text = 'crash </title></textarea>"><img src=x id=planted>'
    markup = Markup((Span("text_link", 0, 3, "javascript:planted"),), buttons=(Button(text, "javascript:planted"),))
    entry = add(text, text, category=text, phrasings=[f"why {text}"], markup=markup, author=text)
    card_id = site.card(group, f"where is the {text} export", kind="unhelpful", entry_id=entry.id)
    site.desk.settings.set_title(group, text)
    site.kb.lessons.add_pair("synonym", text, "word", collection=group)
    ann.send_form("settings/public", action="publish", title=text)
    ann.send_form("keys", name=text)
    ann.send_form("editors", user_id=5, name=text)
    change = lxml.html.fromstring(ann.get("history").text).find_class("title")[-1].get("href")
    pages = ["entries", f"entries/{entry.id}?card={card_id}", "inbox", f"inbox/{card_id}", "try", "statistics"]
    pages += ["history", "rules", "settings", "editors", "keys", "entry-choices"]
    pages += [site.url + path for path in (change, "/faqs", f"/faq/{group}", f"/faq/{group}/{entry.id}")]
    for page in pages:
        reply = ann.get(page + ("&" if "?" in page else "?") + f"q={text}&back={text}")
        document = lxml.html.fromstring(reply.text)
        assert (reply.status_code, "planted" in reply.text) == (200, True), page
        assert not document.xpath("//*[@id='planted'] | //*[starts-with(@href, 'javascript')]"), page


def test_a_file_that_telegram_holds_comes_through_the_server(site, ann, add):
    file_id = site.tg.file(png(9))["file_id"]
    entry = add(markup=Markup(media=Media("photo", file_id)))
    (picture,) = lxml.html.fromstring(ann.get(f"entries/{entry.id}").text).xpath("//*[@id='preview']//img")
    reply = ann.get(site.url + picture.get("src"))
    assert (reply.content, reply.headers["content-type"]) == (png(9), "image/png")
    site.tg.files["manual"] = b"%PDF"
    add("Is there a manual?", markup=Markup(media=Media("document", "manual")))
    assert ann.get("files/manual").headers["content-disposition"] == "attachment; filename*=UTF-8''file"


def test_an_imported_files_id_name_and_type_are_not_trusted(site, group, ann, add):
    page = Attachment("../a\r\nb.html", b"<script>alert(1)</script>")
    with site.kb.store.write() as db:
        attachments.put(db, page)
    entry = add(markup=Markup(media=Media("photo", page.file_id), album=(Media("photo", "../export/csv"),)))
    ann.send_form("settings/public", action="publish")
    document = lxml.html.fromstring(site.stranger().get(f"faq/{group}/{entry.id}").text)
    first, second = document.xpath("//main//img/@src")
    assert second == f"/faq/{group}/files/..%2Fexport%2Fcsv"
    headers = site.stranger().get(first).headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"] == "attachment; filename*=UTF-8''..%2Fa%0D%0Ab.html"


def test_an_uploaded_page_is_downloaded_and_never_shown(site, group, ann):
    ann.send_form("entries/new", question="Logo?", files={"upload": ("标志.png", b"<svg onload=x>", "image/png")})
    media = site.kb.entries(collection=group)[0].markup.media
    headers = ann.get(f"files/{media.file_id}").headers
    assert (media.type, headers["content-type"]) == ("document", "application/octet-stream")
    assert headers["content-disposition"] == "attachment; filename*=UTF-8''%E6%A0%87%E5%BF%97.png"


@pytest.mark.parametrize("value", ["", "0", "-1", "9" * 30, "²", "%00", "%ff", "%ED%A0%80"])
def test_nonsense_in_an_address_breaks_no_page(site, ann, add, group, value):
    add()
    names = ("page", "q", "category", "source", "use", "sort", "card", "entry", "lang", "back", "question", "manner")
    query = "&".join(f"{name}={value}" for name in names)
    for page in ("entries", "entries/new", "inbox", "history", "try"):
        assert ann.get(f"{page}?{query}").status_code == 200
    for page in ("entries/", "inbox/", "history/", "files/", "export/", f"{site.url}/faq/", f"{site.url}/static/"):
        assert ann.get(page + value).status_code == 404
