import pytest

from askonce_bot.desk.sign_ins import Person

CONSOLE = "https://faq.example.org"


@pytest.mark.parametrize(("language", "words"), [("en", "works once"), ("zh", "只能用一次")])
async def test_staff_get_a_link_of_their_own_only_in_private(stage, language, words):
    s = stage
    s.ann["language_code"] = language
    await s.start(web_url=CONSOLE)
    in_group = (await s.say(s.ann, "/faq_web")).one
    assert CONSOLE not in str(in_group.message) and s.stored("sign_ins") == 0
    assert CONSOLE not in (await s.tap(s.bob, in_group, "")).text and s.stored("sign_ins") == 0
    text, _, secret = (await s.tap(s.ann, in_group, "")).text.partition(f"{CONSOLE}/sign-in/")
    assert words in text
    assert s.desk.sign_ins.invited(secret) == Person(s.ann["id"], f"Ann ({s.ann['id']})", s.collection, language)
    (sending,) = [parameters for _, parameters in s.tg.calls if secret in parameters.get("text", "")]
    assert sending["link_preview_options"] == {"is_disabled": True}
    assert not s.is_on_disk(secret)
    assert f"{CONSOLE}/sign-in/" in (await s.whisper(s.ann, "/faq_web")).text


async def test_without_a_console_it_names_the_setting(s):
    assert "web_url" in (await s.say(s.ann, "/faq_web")).text
    assert "web_url" in (await s.whisper(s.olga, "/faq_web")).text
