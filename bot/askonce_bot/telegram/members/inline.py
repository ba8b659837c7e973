"""Inline mode. It can be used from any chat, so it searches the shared FAQ and nothing else."""

from contextlib import suppress

from telegram import InlineKeyboardButton, InlineQuery, InlineQueryResultArticle, InputTextMessageContent, User
from telegram.error import BadRequest

from askonce.entry import SHARED, Entry
from askonce_bot.desk import Desk
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import incoming
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.rendering import answer_for, render
from askonce_bot.telegram.sending.letter import Content
from askonce_bot.telegram.sending.outbox import markup
from askonce_bot.telegram.sending.rich import short, valid

_RESULTS = 20
_CACHED = 5  # seconds, in Telegram; a removed entry must not linger


async def search(desk: Desk, client: Client, query: InlineQuery) -> None:
    text = valid(query.query).strip()
    offset = int(query.offset) if query.offset.isdecimal() and len(query.offset) < 10 else 0
    if text:
        entries = await client.threads.rank(desk.browsing.search_shared, text)
    else:
        entries = await client.threads.read(desk.kb.entries, offset=offset, limit=_RESULTS)
    t = incoming.language_for(await client.threads.read(desk.settings.get, SHARED), query.from_user, text)
    more = str(offset + _RESULTS) if not text and len(entries) == _RESULTS else ""

    async def offer(plain: bool) -> None:
        articles = [_article(client, t, query.from_user, entry, plain) for entry in entries[:_RESULTS]]
        await client.bot.answer_inline_query(query.id, articles, _CACHED, is_personal=True, next_offset=more)

    try:
        await offer(plain=False)
    except BadRequest:  # One entry's bad link spoils the whole list. If the query is too old, nobody waits.
        with suppress(BadRequest):
            await offer(plain=True)


def _article(client: Client, t: Catalogue, user: User, entry: Entry, plain: bool) -> InlineQueryResultArticle:
    """An inline result is one text. A button leads to the rest of an answer that is longer, or has a file."""
    whole = render(entry, user)
    content = (whole.plainer() or whole) if plain else whole
    text, *rest = content.text.parts()
    link = InlineKeyboardButton(t("browse.whole_answer"), url=client.link(f"entry_{entry.id}"))
    keyboard = [*content.keyboard, [link] if rest or whole.media else []]
    return InlineQueryResultArticle(
        str(entry.id),
        short(entry.question, 100),
        InputTextMessageContent(text.text, parse_mode=None, entities=text.entities()),
        reply_markup=markup(Content(text, keyboard)),
        description=short(answer_for(entry, user).text, 120),
    )
