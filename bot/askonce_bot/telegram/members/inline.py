"""Inline mode. It can be used from any chat, so it searches the shared FAQ and nothing else."""

from contextlib import suppress

from telegram import InlineKeyboardButton, InlineQuery, InlineQueryResultArticle, InputTextMessageContent, User
from telegram.error import BadRequest

from askonce.entry import SHARED, Entry
from askonce_bot.desk import Desk, translations
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import incoming
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import answer_for, answer_language, render
from askonce_bot.telegram.sending.letter import Content
from askonce_bot.telegram.sending.methods import markup
from askonce_bot.telegram.sending.rich import short, valid

_RESULTS = 20
_CACHED = 5  # seconds, in Telegram; a removed entry must not linger


async def search(desk: Desk, client: Client, query: InlineQuery) -> None:
    text = valid(query.query).strip()
    number = int(query.offset) if query.offset.isdecimal() and len(query.offset) < 10 else 0
    if text:
        entries, more = await client.threads.rank(desk.browsing.search_shared, text), ""
    else:
        page = await client.threads.read(desk.browsing.page, [SHARED], number, size=_RESULTS)
        entries, more = page.entries, str(page.number + 1) if page.number + 1 < page.count else ""
    t = incoming.language_for(await client.threads.read(desk.settings.get, SHARED), query.from_user, text)
    entries = [translations.translated(each, answer_language(t, each, text, query.from_user)) for each in entries]

    async def offer(plain: bool) -> None:
        articles = [_article(client, t, query.from_user, entry, plain) for entry in entries[:_RESULTS]]
        await client.bot.answer_inline_query(query.id, articles, _CACHED, is_personal=True, next_offset=more)

    try:
        await offer(plain=False)
    except BadRequest:  # One entry's bad link spoils the whole list. If the query is too old, nobody waits.
        with suppress(BadRequest):
            await offer(plain=True)


def _article(client: Client, t: Catalogue, user: User, entry: Entry, plain: bool) -> InlineQueryResultArticle:
    """An inline result is one text. A button leads to the rest of an answer that is longer, or has more."""
    whole = render(t, entry, user)
    content = (whole.plainer() or whole) if plain else whole
    text, *rest = content.text.parts()
    link = InlineKeyboardButton(t("browse.whole_answer"), url=client.link(f"entry_{entry.id}"))
    keyboard = [*content.keyboard, [link] if rest or whole.media or entry.markup.follow_ups else []]
    return InlineQueryResultArticle(
        str(entry.id),
        short(entry.question, 100),
        InputTextMessageContent(text.text, parse_mode=None, entities=text.entities()),
        reply_markup=markup(Content(text, keyboard)),
        description=short(answer_for(entry, user).text, 120),
    )
