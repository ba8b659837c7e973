"""An entry as a message, and a message as an entry's answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from telegram import Chat, InlineKeyboardButton, Message, User

from askonce.entry import Button, Entry, Markup, Media
from askonce_bot.desk import Desk, translations
from askonce_bot.desk.presentation import LONG_ANSWER, OPENING
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import incoming
from askonce_bot.telegram.buttons import button, code_number, fits
from askonce_bot.telegram.sending.letter import Content, Row, with_files
from askonce_bot.telegram.sending.rich import Rich, bold, rich, short, valid

_HEADING = 200  # characters
_MOST_BUTTONS, _ROW_WIDTH = 45, 8  # With the follow-ups and the votes, they stay within Telegram's 100.


def render(t: Catalogue, entry: Entry, asker: User | Chat | None, chat_name: str = "", *, intro: str = "") -> Content:
    """The question that was matched and its number, then the answer. A long one that has a page is cut short."""
    answer, markup = answer_for(entry, asker, chat_name), entry.markup
    files, rows = [file for file in markup.files if _is_sendable(file)], _url_rows(markup.buttons)
    if markup.page and len(answer.text) > LONG_ANSWER:
        answer, files = answer.opening(OPENING) + " …", files[:1]
        rows.append([InlineKeyboardButton(t("browse.whole_answer"), url=markup.page)])
    text = rich(intro) + "❓ " + bold(short(entry.question, _HEADING)) + f" #{entry.id}\n\n" + answer
    return with_files(text, files, rows, previews=True)


def present(
    desk: Desk,
    t: Catalogue,
    collection: Collection,
    entry: Entry,
    asker: User | Chat | None,
    *,
    language: str,
    token: int | None,
    trail: Sequence[int] = (),
    intro: str = "",
) -> Content:
    """An answer with its follow-ups, and with votes if it has a `token`. `trail` is the entries that led here."""

    def step(label: str, *path: int) -> Row:
        numbers = code_number(language), *path
        if not fits(collection.name, numbers):  # The way back from a long trail ends short of its start.
            return step(label, *path[1:])
        return [button(label, "fol", collection.name, *numbers)]

    content = render(t, translations.translated(entry, language), asker, collection.title, intro=intro)
    rows = [step(each.text, *trail, entry.id, each.entry_id) for each in desk.browsing.follow_ups(collection, entry)]
    rows += [step(t("common.back"), *trail)] if trail else []
    rows += [vote_buttons(t, collection.name, token)] if token is not None else []
    return replace(content, keyboard=[*content.keyboard, *rows])


def answer_language(t: Catalogue, entry: Entry, question: str, user: User | None) -> str:
    """For an entry with one version it is the bot's own language, which then chooses among its follow-ups'."""
    app = (user.language_code or "").partition("-")[0].lower() if user else t.language
    return translations.language_of(entry, question, app) if entry.translations else t.language


def number_in(message: Message) -> int | None:
    """That of the entry with which one of the bot's answers opens."""
    match = re.match(r"❓ .* #([0-9]{1,18})$", incoming.text_of(message), re.MULTILINE)
    return int(match[1]) if match else None


def answer_for(entry: Entry, asker: User | Chat | None, chat_name: str = "") -> Rich:
    return Rich(entry.answer, entry.markup.spans).filled(_placeholders(asker, chat_name))


def title_of(t: Catalogue, collection: Collection) -> str:
    return short(collection.title or collection.name) if collection.is_group else t("common.shared")


def vote_buttons(t: Catalogue, collection: str, token: int) -> Row:
    return [
        button(t("answer.helpful"), "vote", collection, token, 1),
        button(t("answer.unhelpful"), "vote", collection, token, 0),
    ]


def markup_of(message: Message, text: Rich, files: Sequence[Media]) -> Markup:
    """With the URL buttons of a message, and the formatting of `text`, which is all or part of its text."""
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    links = (Button(valid(key.text), key.url, number) for number, row in enumerate(rows) for key in row if key.url)
    return Markup(text.spans, files[0] if files else None, tuple(links), tuple(files[1:]))


def _is_sendable(media: Media) -> bool:
    """An imported id could be an address or a path, which a self-hosted API server would fetch."""
    is_an_id = media.is_attachment or re.fullmatch(r"[\w=-]+", media.file_id, re.ASCII) is not None
    return is_an_id and media.type in incoming.MEDIA


def _url_rows(links: tuple[Button, ...]) -> list[Row]:
    rows: list[Row] = []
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
