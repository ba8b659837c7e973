import pytest

from askonce import KnowledgeBase, Settings
from askonce.semantic.model import ModelStatus
from askonce_bot.telegram import menu
from fake_telegram import BOT
from fake_telegram.scene import until


@pytest.fixture
async def s(stage):
    stage.group.members[BOT["id"]] = "left"
    stage.add("price?", "5", collection="shared")
    await stage.start(groups="approved")
    return stage


async def join(s, by, status="member"):
    s.tg.set_bot_status(by, s.group, status)
    return await s.settle()


async def test_a_group_that_an_owner_adds_is_served(s):
    assert "Hello" in (await join(s, s.olga)).text
    assert len(await s.say(s.bob, "price?")) == 1
    assert await join(s, s.ann, "administrator") == []


async def test_a_strangers_group_gets_nothing_until_it_is_approved(s):
    request = (await join(s, s.ann)).one
    assert (request.chat_id, "Support" in request.text, "Ann" in request.text) == (s.olga["id"], True, True)
    for user, text in [(s.bob, "@faq_bot price?"), (s.bob, "where is it?"), (s.ann, "/faq_add a | b"), (s.ann, "/faq")]:
        assert await s.say(user, text) == []
    assert "members" in (await s.link(s.ann)).text
    own_message = s.tg.sent[-1]
    assert "owner" in (await s.press(s.ann, own_message, request.button("Approve")["callback_data"])).toast
    assert (s.entries(), await s.waiting()) == ({}, [])
    assert {sent.chat_id for sent in await s.tap(s.olga, request, "Approve")} == {s.olga["id"], s.group.id}
    await s.start(groups="approved")
    assert len(await s.say(s.bob, "price?")) == 1


async def test_a_refused_group_is_left_and_can_be_approved_later(s):
    await s.tap(s.olga, (await join(s, s.ann)).one, "Refuse")
    assert s.group.members[BOT["id"]] == "left"
    assert await join(s, s.ann) == []
    assert s.group.members[BOT["id"]] == "left"
    shown = (await s.whisper(s.olga, "/faq_groups")).one
    for label in ("Approve or refuse", "🚫 Support", "Approve"):
        shown = (await s.tap(s.olga, shown, label)).one
    assert "Hello" in (await join(s, s.ann)).text


async def test_a_group_that_the_bot_was_in_already_is_asked_about_once(s):
    s.group.members[BOT["id"]] = "member"
    s.tg.post(s.bob, s.group, "price?")
    assert (await s.say(s.mei, "price?")).one.chat_id == s.olga["id"]
    await s.tap(s.olga, (await s.say(s.olga, "/faq")).one, "Approve")
    assert len(await s.say(s.bob, "price?")) == 1


@pytest.mark.parametrize(("private", "status", "warned"), [(1, "member", 1), (1, "administrator", 0), (0, "member", 0)])
async def test_privacy_mode_is_explained_on_joining(s, private, status, warned):
    s.tg.privacy_mode = private
    assert ("/setprivacy" in (await join(s, s.olga, status)).text) == warned


async def test_the_claim_link_works_once_and_its_owner_outlasts_a_restart(stage):
    s = stage
    await s.start(owners=[])
    claim = f"/start faq_owner_{s.desk.access.claim_secret}"
    assert "has been used" in (await s.whisper(s.eve, "/start faq_owner_猜")).text
    assert "now my owner" in (await s.whisper(s.olga, claim)).text
    assert "has been used" in (await s.whisper(s.eve, claim)).text
    await s.start(owners=[])
    assert "has been used" in (await s.whisper(s.eve, f"/start faq_owner_{s.desk.access.claim_secret}")).text
    assert "Saved" in (await s.whisper(s.olga, "/faq_add a | b")).text
    await s.start(owners=[s.ann["id"]])  # The config has the last word.
    assert "Saved" not in (await s.whisper(s.olga, "/faq_add c | d")).text


async def test_the_menu_is_set_for_each_role_and_language_beside_the_hosts(s):
    def names(scope, language="", chat=None):
        return [command["command"] for command in s.tg.commands[scope, chat, language]]

    await s.whisper(s.bob, "hello")
    for host_command in ("weather", "news"):
        s.tg.commands["default", None, ""] = [{"command": host_command, "description": "The host's"}]
        await menu.set_for_all(s.desk, s.client)
        assert names("default") == names("default", "zh") == [host_command, "faq", "faq_help"]
        assert names("all_chat_administrators", "zh")[:4] == [host_command, "faq", "faq_help", "faq_add"]
        assert {host_command, "faq_add", "faq_groups"} < set(names("chat", chat=s.olga["id"]))
    assert s.tg.commands["default", None, "zh"][1]["description"] == "浏览或搜索常见问题"
    s.tg.calls.clear()
    await menu.set_for_all(s.desk, s.client)
    assert "setMyCommands" not in {method for method, _ in s.tg.calls}


async def test_an_owner_gets_their_menu_and_language_on_starting_the_bot(s):
    await s.start(groups="approved", owners=[s.mei["id"]])
    await s.whisper(s.mei, "/start")
    assert ("chat", s.mei["id"], "zh") in s.tg.commands
    assert "允许我" in (await join(s, s.ann)).text


class TestModel:
    @pytest.fixture
    def kb(self, tmp_path, monkeypatch):
        monkeypatch.setenv("ASKONCE_CACHE", str(tmp_path / "cache"))
        (tmp_path / "empty").mkdir()
        with KnowledgeBase(tmp_path / "faq.db", Settings(model=str(tmp_path / "empty"))) as kb:
            yield kb

    async def test_the_owner_is_told_of_the_model_while_members_are_answered(self, s):
        def told(words):
            return [sent for sent in s.tg.sent if sent.chat_id == s.olga["id"] and words in sent.text]

        assert "ranker: tfidf" in (await until(lambda: told("cannot get the language model")))[0].text
        assert (await s.whisper(s.bob, "price?"))[-1].text.endswith("5")
        for state, words in [("downloading", "am downloading"), ("ready", "is ready.")]:
            before = len(told(words))
            s.kb.model.status = ModelStatus(state)
            await until(lambda: len(told(words)) > before)  # noqa: B023
        assert len(told("cannot get")) == 1
