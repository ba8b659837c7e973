"""`askonce web` and `askonce key`, with no Telegram."""

import pytest
from typer.testing import CliRunner

from askonce.errors import AskonceError
from askonce_bot.cli import build_app
from askonce_bot.config import Config
from askonce_bot.desk.sign_ins import Person, SignIns
from askonce_bot.web.address import listening
from fake_telegram import TOKEN
from web_site import console, words_of


@pytest.fixture
def run(kb, tmp_path, monkeypatch):
    """A command in this process, which is quicker than starting one. Gives its output, or the message of its error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(build_app(), ["--db", "faq.db", *map(str, arguments)])
        assert result.exception is None or isinstance(result.exception, AskonceError)
        return str(result.exception or result.stdout)

    return run


def test_it_serves_the_owner_and_keys_and_grants_no_group_admin_anything(kb, run, tmp_path):
    (tmp_path / "config.yaml").write_text("ranker: tfidf\ngroups: open\napi_limit: 2\n")
    kb.add("How do I pay?", "By card.")
    key = run("key", "add", "site")
    headers = {"authorization": f"Bearer {key.removesuffix(chr(10))}"}
    with console(tmp_path) as owner:
        assert "How do I pay?" in words_of(owner.get("/"))
        replies = [owner.post("api/v1/ask", json={"text": "is there an app?"}, headers=headers) for _ in range(3)]
        assert [reply.status_code for reply in replies] == [200, 200, 429]
        assert 0 < int(replies[2].headers["retry-after"]) <= 60
        assert "is there an app?" in words_of(owner.get("c/shared/inbox"))
        assert run("key", "list").startswith("site: shared, may ask, last used")
        run("key", "remove", "site")
        assert owner.post("api/v1/ask", json={"text": "hi"}, headers=headers).status_code == 401

        port = owner.base_url.port
        with pytest.raises(AskonceError, match="cannot listen"):
            listening("127.0.0.1", port)
        assert owner.get("c/-100/entries").status_code == 403
        owner.sign_in(run("web", "--link", "--port", port, "--collection=-100").strip())
        assert owner.get("c/-100/entries").status_code == 200
        owner.sign_in(SignIns(kb.store).link(str(owner.base_url), Person(7, "Ann", "-100")))
        refused = owner.get("c/-100/entries")
        assert refused.status_code == 503 and "--telegram" in words_of(refused)


def test_beside_a_bot_in_another_process_it_can_ask_telegram_for_rights(site, group):
    with console(site.folder, "--telegram", ASKONCE_TOKEN=TOKEN) as visitor:
        for user, status in ((site.ann, 200), (site.bob, 403)):
            visitor.sign_in(site.link(user, group).replace(site.url, str(visitor.base_url).rstrip("/")))
            assert visitor.get("/").status_code == status


@pytest.mark.parametrize(
    ("url", "cause"), [("faq.example.org", "not a web address"), ("https://a.example/faq", "a path")]
)
def test_an_address_that_the_console_cannot_have_is_refused(url, cause):
    with pytest.raises(AskonceError, match=cause):
        Config(web_url=url)


def test_a_keys_name_is_used_once_in_a_collection(run):
    run("key", "add", "site", "--edit")
    assert "already has a key" in run("key", "add", "site")
    run("key", "add", "site", "--collection=-100")
    assert "Choose one with --collection" in run("key", "remove", "site")
