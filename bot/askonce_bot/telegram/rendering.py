"""An entry as a message, and a message as an entry's answer."""

import re
from itertools import groupby

from telegram import Chat, InlineKeyboardButton, Message, User

from askonce.entry import Button, Entry, Markup, Media
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import Catalogue
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.sending.letter import Content, Keyboard, Row
from askonce_bot.telegram.sending.rich import Rich, bold, rich, short, valid

# An animation also has a document, so it has to come first.
_MEDIA = ("photo", "video", "animation", "document", "audio", "voice")
_HEADING = 200  # characters
_MOST_BUTTONS, _ROW_WIDTH = 90, 8  # Telegram takes 100 in all.


def render(
    entry: Entry, asker: User | Chat | None, chat_name: str = "", *, intro: str = "", keyboard: Keyboard = ()
) -> Content:
    """The question that was matched, then the answer. `keyboard` goes below the entry's own buttons."""
    answer = answer_for(entry, asker, chat_name)
    text = rich(intro) + "❓ " + bold(short(entry.question, _HEADING)) + "\n\n" + answer
    return Content(text, [*_url_rows(entry.markup.buttons), *keyboard], _sendable(entry.markup.media), previews=True)


def answer_for(entry: Entry, asker: User | Chat | None, chat_name: str = "") -> Rich:
    return Rich(entry.answer, entry.markup.spans).filled(_placeholders(asker, chat_name))


def title_of(t: Catalogue, collection: Collection) -> str:
    return short(collection.title or collection.name) if collection.is_group else t("common.shared")


def vote_buttons(t: Catalogue, collection: str, token: int) -> Row:
    return [
        button(t("answer.helpful"), "vote", collection, token, 1),
        button(t("answer.unhelpful"), "vote", collection, token, 0),
    ]


def markup_of(message: Message, text: Rich) -> Markup:
    """The file and the URL buttons of a message, with the formatting of `text`, which is all or part of its text."""
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    links = (Button(valid(key.text), key.url, number) for number, row in enumerate(rows) for key in row if key.url)
    return Markup(text.spans, media_of(message), tuple(links))


def media_of(message: Message) -> Media | None:
    for kind in _MEDIA:
        if file := getattr(message, kind):
            return Media(kind, (file[-1] if kind == "photo" else file).file_id)
    return None


def _sendable(media: Media | None) -> Media | None:
    """An imported id could be an address or a path, which a self-hosted API server would fetch."""
    return media if media and media.type in _MEDIA and re.fullmatch(r"[\w=-]+", media.file_id, re.ASCII) else None


def _url_rows(links: tuple[Button, ...]) -> Keyboard:
    rows = []
    for _, row in groupby(sorted(links[:_MOST_BUTTONS], key=lambda link: link.row), lambda link: link.row):
        keys = [InlineKeyboardButton(link.text, url=link.url) for link in row]
        rows += [keys[start : start + _ROW_WIDTH] for start in range(0, len(keys), _ROW_WIDTH)]
    return rows


def _placeholders(asker: User | Chat | None, chat_name: str) -> dict[str, str]:
    full = (asker.title if isinstance(asker, Chat) else None) or (asker and asker.full_name) or ""
    first = (asker and asker.first_name) or full
    handle = f"@{asker.username}" if asker and asker.username else first
    return {
        "{first}": first,
        "{last}": (asker and asker.last_name) or "",
        "{fullname}": full,
        "{username}": handle,
        "{mention}": handle,
        "{id}": str(asker.id) if asker else "",
        "{chatname}": chat_name or first,
    }
