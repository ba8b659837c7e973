"""The plugin inside someone else's bot."""

import asyncio
import logging

import pytest
from telegram import Update
from telegram.ext import Application, ApplicationHandlerStop, CommandHandler, Defaults, MessageHandler, filters

from askonce import AskonceError
from askonce_bot import Config, FaqPlugin
from fake_telegram import TOKEN
from fake_telegram.scene import until
from soundness import rows


@pytest.fixture
def builder(api_url):
    return Application.builder().token(TOKEN).base_url(f"{api_url}/bot")


@pytest.fixture
def chat(tg, kb):
    """Sends a private message as the owner, user 7."""
    kb.add("is a_b < 5?", "<Yes>")
    owner = tg.user("Olga", id=7)
    return lambda text: tg.post(owner, tg.private(owner), text)


async def stop(application):
    await application.updater.stop()
    await application.stop()


@pytest.mark.parametrize("concurrent", [False, True])
async def test_the_host_keeps_its_handlers_errors_and_data(builder, tg, kb, chat, concurrent, caplog):
    heard, errors = [], []

    async def hear(update, context):
        heard.append(update.message.text)
        if update.message.text == "/faq banned":
            raise ApplicationHandlerStop

    async def on_error(update, context):
        errors.append(context.error)

    defaults = Defaults(parse_mode="HTML", block=False)
    application = builder.defaults(defaults).concurrent_updates(concurrent).build()
    application.add_handlers([CommandHandler("start", hear), MessageHandler(filters.TEXT, hear, block=True)])
    application.add_error_handler(on_error)
    FaqPlugin(kb, owners=[7]).attach(application)
    caplog.set_level(logging.INFO)
    tg.fail("sendMessage", 403, "Forbidden")
    async with application:
        await application.updater.start_polling()
        await application.start()
        await until(lambda: tg.commands)  # It starts with the application, and not with the first update.
        texts = ["/faq", "/start", "/faq banned", "/faq_add price? | 5", "is a_b < 5?"]
        for text in texts:
            chat(text)
        await until(lambda: len(heard) == len(texts))
        await stop(application)
    assert [sent.text.splitlines()[-1] for sent in tg.sent] == ["✅ Saved #2: price?", "<Yes>"]
    assert (errors, application.bot_data, dict(application.user_data), dict(application.chat_data)) == ([], {}, {}, {})
    assert "getMe" in caplog.text
    assert TOKEN not in caplog.text
    assert not [task for task in asyncio.all_tasks() if "askonce_bot" in repr(task)]


async def test_a_host_that_only_calls_process_update_has_its_reply_on_return(builder, tg, kb, chat):
    application = builder.updater(None).build()
    plugin = FaqPlugin(kb, config=Config(owners=[7]))
    plugin.attach(application)
    with pytest.raises(AskonceError, match="attached already"):
        plugin.attach(application)
    async with application:
        for text, reply in [("/start", "Ask me"), ("/faq_add price? | 5", "Saved"), ("/faq_stats", "Never used: 2")]:
            chat(text)
            await application.process_update(Update.de_json(tg.last_update, application.bot))
            assert reply in tg.sent[-1].text
        plugin.detach()
        chat("price?")
        await application.process_update(Update.de_json(tg.last_update, application.bot))
    assert (len(tg.sent), application.handlers) == (3, {})


async def test_a_host_with_its_own_webhook_finds_the_update_stored_on_return(builder, tg, kb):
    ann = tg.user("Ann")
    tg.post(ann, tg.group("Support", admins=[ann]), "/faq_add price? | 5")
    tg.fail("getChatAdministrators", 429, "Too Many Requests", retry_after=2)
    application = builder.updater(None).build()
    FaqPlugin(kb, config=Config(groups="open")).attach(application)
    async with application:
        await application.start()
        await application.process_update(Update.de_json(tg.last_update, application.bot))
        assert "/faq_add price?" in rows(kb.store.path, "SELECT payload FROM updates")[0][0]
        await application.stop()
    assert ("Saved" in tg.sent[-1].text, rows(kb.store.path, "SELECT * FROM updates")) == (True, [])


def test_detaching_restores_the_hosts_post_init(kb):
    async def post_init(application):
        pass

    application = Application.builder().token(TOKEN).post_init(post_init).build()
    plugin = FaqPlugin(kb)
    plugin.attach(application)
    plugin.detach()
    assert (application.post_init, application.handlers) == (post_init, {})
