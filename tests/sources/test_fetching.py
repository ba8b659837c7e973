import gzip
import time

import httpx
import pytest

from askonce.sources import Mirror, Origin, SourceError, fetching, origin, read_origin
from askonce.sources.sharing_links import resolve, without_secrets
from askonce.store import attachments

TABLE = "question,answer\nWhere are you?,In Madrid.\nWhen do you open?,At nine.\n"
PNG = b"\x89PNG\r\n\x1a\n" + b"\0\0\0\rIHDR" + (500).to_bytes(4) * 2
HTML = "text/html; charset=utf-8"
LOGIN = "<html><h1>Sign in</h1><h2>No account?</h2><p>Register.</p><form><input name=p type='password'></form></html>"


@pytest.fixture(autouse=True)
def certificates_loaded_once(monkeypatch, loaded=[]):  # noqa: B006
    loaded[:] = loaded or [httpx.create_ssl_context()]
    monkeypatch.setattr("httpx._transports.default.create_ssl_context", lambda **options: loaded[0])


def questions(url):
    return [row.entry.question for row in read_origin(Origin(url)).faq.rows]


def cause(url):
    with pytest.raises(SourceError) as caught:
        read_origin(Origin(url))
    return caught.value.cause


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/faq.csv", {"content_type": "application/vnd.ms-excel"}),
        ("/export.php?id=3", {"content_type": "text/csv"}),
        ("/export.php", {"content_type": HTML}),
        ("/get", {"content_disposition": "attachment; filename*=UTF-8''%E9%97%AE%E7%AD%94.csv"}),
    ],
)
def test_the_format_comes_from_the_name_or_else_the_type(site, path, headers):
    url = site.serve(path, gzip.compress(TABLE.encode()), content_encoding="gzip", **headers)
    assert questions(site.redirect("/short", url)) == ["Where are you?", "When do you open?"]


@pytest.mark.parametrize("validator", ["etag", "last_modified"])
def test_a_sync_asks_only_for_what_has_changed(kb, site, validator):
    mirror = Mirror(kb)
    mirror.add(read_origin(Origin(site.serve("/faq.csv", TABLE, **{validator: "one"}))))
    site.serve("/faq.csv", "The body is not sent.", **{validator: "one"})
    assert mirror.sync(1).report.unchanged == 2
    site.serve("/faq.csv", TABLE.replace("nine", "ten"), **{validator: "two"})
    assert mirror.sync(1).report.updated == 1
    kb.undo()
    assert (mirror.sync(1, routine=True).report.updated, mirror.sync(1).report.updated) == (0, 1)


def test_a_refused_reading_is_not_taken_for_the_current_one(kb, site):
    mirror = Mirror(kb)
    mirror.add(read_origin(Origin(site.serve("/faq.csv", TABLE, etag="one"))))
    site.serve("/faq.csv", "question,answer\nWhy?,Because.\n", etag="two")
    assert [mirror.sync(1).failure.cause for _ in range(2)] == ["lost_most"] * 2


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ({"status": 404}, "status"),
        ({"status": 503, "body": TABLE}, "status"),
        ({"status": 206, "body": TABLE}, "status"),
        ({"status": 401}, "login"),
        ({"body": LOGIN, "content_type": HTML}, "login"),
        ({"status": 302, "location": "/users/sign_in"}, "login"),
        ({"body": TABLE, "content_length": 500}, "unreachable"),
        ({"body": TABLE, "content_encoding": "gzip"}, "unreachable"),
        ({"body": gzip.compress(gzip.compress(TABLE.encode())), "content_encoding": "gzip, gzip"}, "unreachable"),
        ({"status": 302, "location": "/faq.csv"}, "too_many_redirects"),
        ({"body": TABLE, "content_length": 10**9}, "too_large"),
        ({"body": gzip.compress(b"a" * 20_000), "content_encoding": "gzip"}, "too_large"),
    ],
)
def test_a_failed_fetch_changes_nothing_and_names_the_cause(kb, site, monkeypatch, page, expected):
    monkeypatch.setattr(origin, "MAX_BYTES", 10_000)
    mirror = Mirror(kb)
    mirror.add(read_origin(Origin(site.serve("/faq.csv", TABLE))))
    site.serve("/users/sign_in", "<html><h2>Who are you?</h2><p>Use the portal.</p></html>", content_type=HTML)
    site.serve("/faq.csv", **page)
    assert mirror.sync(1, force=True).failure.cause == expected
    assert (str(mirror.get(1).failure).startswith(site.url("/faq.csv")), len(kb.changes())) == (True, 1)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_sends_a_byte_at_a_time_is_given_up(site, monkeypatch, start):
    def drip(handler):
        handler.wfile.write(start)
        for _ in range(500):
            handler.wfile.write(b"a")
            time.sleep(0.02)

    monkeypatch.setattr(origin, "SECONDS", 0.15)
    site.pages["/faq.csv"] = drip
    assert cause(site.url("/faq.csv")) == "too_slow"


def test_only_http_is_followed(site, tmp_path):
    (tmp_path / "faq.csv").write_text(TABLE)
    others = [(tmp_path / "faq.csv").as_uri(), site.url("/faq.csv").replace("http", "ftp")]
    assert {cause(url) for url in (*others, "http://[", "http://")} == {"bad_address"}
    assert {cause(site.redirect("/faq.csv", url)) for url in others} == {"bad_address"}


def test_a_redirect_reaches_no_private_server_but_the_named_one(site, new_site, monkeypatch):
    async def looks_public(self, url):
        pass

    other = new_site()
    target = other.serve("/faq.csv", TABLE)
    for url in (target, target.replace("127.0.0.1", "localhost")):
        assert cause(site.redirect("/faq.csv", url)) == "private_address"
    # The same for a name that resolves elsewhere when it is checked than when it is dialled.
    monkeypatch.setattr(fetching.Fetcher, "_check_name", looks_public)
    assert (cause(site.redirect("/faq.csv", target)), other.requests) == ("private_address", [])


def test_a_proxy_is_used_and_does_not_lift_the_guard(site, new_site, monkeypatch):
    proxy, other = new_site(), new_site()
    monkeypatch.setenv("http_proxy", proxy.url(""))
    proxy.serve(site.url("/faq.csv"), TABLE)
    proxy.redirect(site.url("/away.csv"), other.url("/faq.csv"))
    assert (len(questions(site.url("/faq.csv"))), cause(site.url("/away.csv"))) == (2, "private_address")
    assert (len(proxy.requests), site.requests) == (2, [])


def test_which_addresses_are_public():
    private = ["127.0.0.2", "10.0.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"]
    private += ["::1", "fd00::1", "fe80::1%lo", "::ffff:10.0.0.1", "64:ff9b::a00:1"]
    assert [each for each in (*private, "1.2.3.4", "2a00::1") if fetching.is_public(each)] == ["1.2.3.4", "2a00::1"]


SHEET = "https://docs.google.com/spreadsheets/d/1aB-c_D"
RAW = "https://raw.githubusercontent.com/acme/app/main/docs/FAQ.md"


@pytest.mark.parametrize(
    ("pasted", "download", "page"),
    [
        (f"{SHEET}/edit?usp=sharing", f"{SHEET}/export?format=xlsx", ""),
        (SHEET.replace("/d/", "/u/1/d/"), f"{SHEET}/export?format=xlsx", ""),
        (f"{SHEET}/edit?gid=0#gid=77", f"{SHEET}/export?format=xlsx&gid=77", ""),
        (f"{SHEET}/export?format=csv&gid=7", f"{SHEET}/export?format=csv&gid=7", ""),
        (
            "https://docs.google.com/spreadsheets/d/e/2PACX-1v/pubhtml?gid=7&single=true",
            "https://docs.google.com/spreadsheets/d/e/2PACX-1v/pub?output=xlsx&gid=7&single=true",
            "",
        ),
        ("https://docs.google.com/document/d/1a/edit", "https://docs.google.com/document/d/1a/export?format=docx", ""),
        ("https://drive.google.com/file/d/1a/view", "https://drive.google.com/uc?export=download&id=1a", ""),
        ("https://www.dropbox.com/s/a/faq.csv?rlkey=k&dl=0", "https://www.dropbox.com/s/a/faq.csv?rlkey=k&dl=1", ""),
        (
            "https://www.github.com/acme/app/blob/main/docs/FAQ.md?plain=1#L3",
            RAW,
            "https://github.com/acme/app/blob/main/docs/FAQ.md",
        ),
        ("https://git.test/a/-/blob/v1/F.md", "https://git.test/a/-/raw/v1/F.md", "https://git.test/a/-/blob/v1/F.md"),
        (RAW, RAW, None),
        ("https://github.com.test/a/b/blob/c/d.md#top", "https://github.com.test/a/b/blob/c/d.md", None),
    ],
)
def test_a_pasted_link_leads_to_the_file(pasted, download, page):
    assert (resolve(pasted).download, resolve(pasted).page) == (download, page)


def test_a_password_is_sent_and_never_shown(site):
    url = site.serve("/faq.csv?private_token=abc", TABLE).replace("//", "//ada:secret@")
    assert (len(questions(url)), site.requests[0][1]["Authorization"]) == (2, "Basic YWRhOnNlY3JldA==")
    assert Origin(url).name == site.url("/faq.csv")
    assert without_secrets("https://a.test/faq.php?id=3") == "https://a.test/faq.php?id=3"


def page(*pictures, login=""):
    entries = [
        f'<h2>What is step {at}?</h2><p>See {at}.</p><p><img src="{src}"></p>' for at, src in enumerate(pictures)
    ]
    return f"<!DOCTYPE html><html><body><nav>{login}</nav><main>{''.join(entries)}</main></body></html>"


def test_a_page_gets_its_pictures_but_no_local_file_and_no_other_private_server(
    kb, site, new_site, tmp_path, monkeypatch
):
    monkeypatch.setattr(origin, "MAX_PICTURE", 100)
    (local := tmp_path / "local.png").write_bytes(PNG)
    other = new_site()
    secret = other.serve("/a.png", PNG)
    site.serve("/docs/a.png", PNG)
    refused = [local.as_uri(), local, secret, site.redirect("/on.png", secret), site.serve("/big.png", PNG * 9)]
    url = site.serve("/docs/faq", page("a.png", *refused, login="<input type=password>"), content_type=HTML)
    Mirror(kb).add(read_origin(Origin(url)))
    first, *rest = kb.entries()
    with kb.store.read() as db:
        assert attachments.fetch(db, first.markup.media.file_id).data == PNG
    assert ([entry.markup.media for entry in rest], other.requests) == ([None] * 5, [])


@pytest.mark.parametrize(("text", "image"), [("<p>See 0.</p>", '<img alt="The menu"'), ("", "<img")])
def test_a_picture_that_fails_for_a_while_is_kept_and_fetched_later(kb, site, text, image):
    mirror, body = Mirror(kb), page("a.png", "b.png").replace("<p>See 0.</p>", text).replace("<img", image)
    site.serve("/a.png", PNG)
    site.serve("/b.png", status=503)
    mirror.add(read_origin(Origin(site.serve("/faq", body, content_type=HTML, etag="one"))))
    first = kb.get(1)
    site.serve("/a.png", status=503)
    site.serve("/b.png", PNG + b"b")
    mirror.sync(1)
    assert (kb.get(1), [bool(entry.markup.media) for entry in kb.entries()]) == (first, [True, True])
