"""A Bot API server of another version may lack a method or a field. The bot does without."""

import logging

import pytest
from telegram.ext import Application

from askonce_bot import FaqPlugin
from askonce_bot.telegram import menu
from fake_telegram.api import TOKEN
from fake_telegram.checks import Rejected


def lacks(tg, manner, *methods):
    def missing(**parameters):
        if manner == "true":
            return True
        raise Rejected("No such method", manner)

    for method in methods:
        setattr(tg, f"_{method}", missing)


MANNERS = pytest.mark.parametrize("manner", [404, 400, "true"])


@MANNERS
@pytest.mark.parametrize("method", ["getChatAdministrators", "getChatMember"])
async def test_either_way_of_asking_about_rights_is_enough(s, method, manner):
    lacks(s.tg, manner, method)
    assert "Saved" in (await s.say(s.ann, "/faq_add price? | 5")).text
    assert "Only the group's admins" in (await s.say(s.bob, "/faq_del 1")).text
    refusal = "cannot see whether" if method == "getChatMember" else "only to its group's members"
    assert refusal in (await s.link(s.eve)).text


@MANNERS
async def test_with_neither_nobody_is_an_admin(s, manner):
    lacks(s.tg, manner, "getChatAdministrators", "getChatMember")
    await s.say(s.ann, "/faq_add price? | 5")
    assert s.entries() == {}


async def test_an_admin_needs_no_fields_but_the_id_and_the_status(s):
    s.tg.member = lambda user_id, status: {"user": {"id": user_id}, "status": status}
    assert "Saved" in (await s.say(s.ann, "/faq_add price? | 5")).text
    await s.link(s.bob)
    assert (await s.whisper(s.bob, "price?")).text.endswith("5")


async def test_joining_as_an_admin_is_noticed_without_the_list_of_rights(s):
    await s.start(groups="approved")
    s.tg.member = lambda user_id, status: {"user": s.tg.users[user_id], "status": status}
    s.tg.set_bot_status(s.olga, s.new_group("New", bot="left"), "administrator")
    assert "Hello!" in (await s.settle()).text


@pytest.mark.parametrize("manner", [404, "true"])
async def test_the_menu_is_set_even_if_it_cannot_be_read(s, manner):
    await s.settle()
    s.tg.commands.clear()
    lacks(s.tg, manner, "getMyCommands")
    await menu.set_for_all(s.desk, s.client)
    assert s.tg.commands["default", None, ""][0]["command"] == "faq"


@pytest.mark.parametrize("manner", [404, 400])
async def test_buttons_work_without_the_optional_methods(stage, manner):
    s = stage
    lacks(s.tg, manner, "getMyCommands", "setMyCommands", "editMessageText", "deleteMessage", "answerCallbackQuery")
    s.add("price?", "5")
    await s.start()
    assert (await s.tap(s.bob, (await s.say(s.bob, "/faq")).one, "price?")).text.endswith("5")


async def test_every_part_is_sent_when_the_server_only_says_true(s):
    send = s.tg._send
    s.tg._send = lambda *arguments, **parameters: bool(send(*arguments, **parameters))
    s.add("price?", "word " * 1000)
    assert len(await s.say(s.bob, "price?")) == 2


@MANNERS
async def test_polling_starts_without_delete_webhook(stage, manner):
    lacks(stage.tg, manner, "deleteWebhook")
    await stage.start()
    assert "Ask me" in (await stage.whisper(stage.bob, "/start")).text
    assert "deleteWebhook" in dict(stage.tg.calls)


async def test_an_error_page_that_quotes_the_address_is_logged_without_the_token(s, caplog):
    caplog.set_level(logging.ERROR)
    application = Application.builder().token(TOKEN).build()
    FaqPlugin(s.kb).attach(application)
    with pytest.raises(Exception, match="Invalid server response"):
        application.bot.request.parse_json_payload(f"<p>No route to /bot{TOKEN}/sendMessage".encode())
    assert "No route" in caplog.text
    assert TOKEN not in caplog.text
