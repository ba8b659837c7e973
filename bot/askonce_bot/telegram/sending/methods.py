"""One part of a letter as one call of the Bot API."""

from typing import Any

from telegram import Bot, InlineKeyboardMarkup, InputFile, InputMedia, LinkPreviewOptions, Message, ReplyParameters

from askonce_bot.telegram.sending.letter import VIDEO_NOTE, Content, Letter, Upload
from askonce_bot.telegram.sending.raw import call_once
from askonce_bot.telegram.sending.uploads import Uploads

_SLOW: dict[str, Any] = {"read_timeout": 120, "write_timeout": 120}  # seconds, for a call that may carry a file


async def post(bot: Bot, uploads: Uploads, letter: Letter, part: Content) -> list[Message]:
    where = _where(letter)
    if isinstance(part.media, Upload):
        file = InputFile(part.media.data, part.media.name)
        sent: Any = await bot.send_document(letter.chat_id, file, api_kwargs=where, **_caption(part), **_SLOW)
    elif part.album:
        items: Any = [
            InputMedia(file.type, await uploads.reference(file, in_album=True), parse_mode=None) for file in part.files
        ]
        sent = await bot.send_media_group(letter.chat_id, items, api_kwargs=where, **_SLOW)
    elif part.media:
        # Given as the usual argument, an imported id that names a file on this server would upload that file.
        given = {part.media.type: await uploads.reference(part.media)}
        send = getattr(bot, f"send_{part.media.type}")
        words = {} if part.media.type == VIDEO_NOTE else _caption(part)
        sent = await send(letter.chat_id, "", api_kwargs=where | given, **words, **_SLOW)
    else:
        sent = await bot.send_message(letter.chat_id, api_kwargs=where, **_text(part))
    # The library passes on a bare `true`.
    messages = [each for each in (sent if isinstance(sent, tuple) else [sent]) if isinstance(each, Message)]
    for media, message in zip(part.files, messages, strict=False):
        uploads.remember(media, message)
    return messages


async def edit(bot: Bot, letter: Letter, part: Content) -> None:
    """Puts the part's words and buttons into the message that the letter replaces."""
    words = _caption(part) if part.media else _text(part)
    method = "editMessageCaption" if part.media else "editMessageText"
    await _change(bot, method, letter, letter.replaces, **words)


async def edit_buttons(bot: Bot, letter: Letter) -> None:
    await _change(bot, "editMessageReplyMarkup", letter, letter.replaces, reply_markup=markup(letter.content))


async def delete(bot: Bot, letter: Letter, message_id: int) -> None:
    if not letter.business:  # There the id would name a message of the bot's own chat with that person.
        await _change(bot, "deleteMessage", letter, message_id)


def markup(content: Content) -> InlineKeyboardMarkup | None:
    rows = [row for row in content.keyboard if row]
    return InlineKeyboardMarkup(rows) if rows else None


async def _change(bot: Bot, method: str, letter: Letter, message_id: int | None, **fields: Any) -> None:
    if letter.only_for:
        method = method.replace("Message", "EphemeralMessage")
        fields |= {"receiver_user_id": letter.only_for, "ephemeral_message_id": message_id}
    else:
        fields |= {"message_id": message_id, "business_connection_id": letter.business}
    await call_once(bot, method, {"chat_id": letter.chat_id, **fields})


def _where(letter: Letter) -> dict[str, Any]:
    reply = ReplyParameters(letter.reply_to, allow_sending_without_reply=True) if letter.reply_to else None
    where: dict[str, Any] = {"message_thread_id": letter.thread, "reply_parameters": reply}
    where |= {"direct_messages_topic_id": letter.direct_topic, "business_connection_id": letter.business}
    if letter.only_for:  # A server of Bot API 10.2 knows only the second form, and without it would post in public.
        where |= {"ephemeral_message_parameters": {"receiver_user_id": letter.only_for}}
        where |= {"receiver_user_id": letter.only_for}
    return where


def _text(part: Content) -> dict[str, Any]:
    previews = LinkPreviewOptions(is_disabled=not part.previews)
    entities = part.text.entities() or None
    return {"text": part.text.text, "entities": entities, "link_preview_options": previews, **_rest(part)}


def _caption(part: Content) -> dict[str, Any]:
    return {"caption": part.text.text or None, "caption_entities": part.text.entities() or None, **_rest(part)}


def _rest(part: Content) -> dict[str, Any]:
    return {"reply_markup": markup(part), "parse_mode": None}  # None overrides a host's default.
