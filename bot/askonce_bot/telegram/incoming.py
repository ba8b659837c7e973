"""Reads Telegram's messages: who sent one, what it replies to, and whether it is meant for the bot."""

import re
from dataclasses import dataclass

from telegram import Bot, Message, User

from askonce.entry import Media
from askonce.text.normalise import HAN
from askonce_bot.config import AUTO
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import ENGLISH, Catalogue, catalogue, supported
from askonce_bot.telegram.sending import rich_blocks
from askonce_bot.telegram.sending.letter import VIDEO_NOTE
from askonce_bot.telegram.sending.rich import Rich, valid

GENERAL_TOPIC = 1
# An animation also has a document, so it has to come first.
MEDIA = ("photo", "video", "animation", "document", "audio", "voice")

_COMMAND = r"/(\w+)(?:@(\w+))?"
_CHINESE = "zh"
_KANA = "[ぁ-ゖァ-ヺ]"


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    bot: str | None
    arguments: Rich


def text_of(message: Message) -> str:
    return valid(message.text or message.caption or rich_blocks.text_in(message.api_kwargs.get("rich_message")).text)


def rich_of(message: Message) -> Rich:
    return Rich.of(message) or rich_blocks.text_in(message.api_kwargs.get("rich_message"))


def files_of(message: Message) -> tuple[Media, ...]:
    for kind in MEDIA:
        if file := getattr(message, kind):
            return (Media(kind, (file[-1] if kind == "photo" else file).file_id),)
    return tuple(rich_blocks.files_in(message.api_kwargs.get("rich_message", {})))


def video_note_of(message: Message) -> tuple[Media, ...]:
    """A round video is passed on in a call for a person, and cannot be part of an answer."""
    return (Media(VIDEO_NOTE, message.video_note.file_id),) if message.video_note else ()


def ephemeral_id(message: Message) -> int | None:
    """That of a message which only one member and the bot can see."""
    return message.api_kwargs.get("ephemeral_message_id")


def message_key(digests: Digests, message: Message) -> int:
    """The same for a message and its edits. Ids start afresh with another bot, so the date is part of it."""
    apart = filter(None, (message.business_connection_id, ephemeral_id(message)))  # These have ids of their own.
    return digests.of(message.chat_id, message.message_id, message.date.timestamp(), *apart)


def command_in(message: Message) -> Command | None:
    """Unlike the library's handler, this finds a command in a caption, and keeps line breaks and formatting."""
    match = re.match(_COMMAND, text_of(message), re.ASCII)
    if match is None:
        return None
    text = rich_of(message)
    if any(span.offset == 0 and span.type in ("code", "pre") for span in text.spans):  # shown, and not given
        return None
    return Command(match[1].lower(), match[2], text[match.end() :].strip())


def without_mention(message: Message, bot: Bot) -> str | None:
    """The text with the bot's name taken out, or None if it does not mention the bot."""
    text, found = text_of(message), 0
    if "@" in text:
        text, found = re.subn(rf"(?<!\w)@{bot.username}(?!\w)[,:，：]? *", "", text, flags=re.ASCII | re.IGNORECASE)
    for entity in message.entities or message.caption_entities:
        if entity.user and entity.user.id == bot.id:
            name = message.parse_entity(entity) if message.text else message.parse_caption_entity(entity)
            text, found = text.replace(name, "", 1), 1
    return text.strip() if found else None


def replied(message: Message) -> Message | None:
    """What the sender chose to reply to. A plain post in a topic, or under a channel's post, carries the root."""
    target = message.reply_to_message
    if target is None or target.forum_topic_created or target.is_automatic_forward:
        return None
    return None if message.is_topic_message and target.message_id == message.message_thread_id else target


def is_for_someone_else(message: Message) -> bool:
    """A reply to another person, or a message that opens with their name."""
    target = replied(message)
    if message.external_reply or (target and sender_id(target) != sender_id(message)):
        return True
    named = any(entity.user and entity.offset == 0 for entity in message.entities or message.caption_entities)
    return named or re.match(r"@(?!admins?\b)\w", text_of(message), re.ASCII | re.IGNORECASE) is not None


def is_from_a_person(message: Message) -> bool:
    """Anonymous admins, and members who post as a channel, come from a stand-in that is marked as a bot."""
    if message.from_user is None or message.is_automatic_forward or message.via_bot:
        return False
    return message.sender_chat is not None or not message.from_user.is_bot


def sender_id(message: Message) -> int:
    sender = message.sender_chat or message.from_user
    return sender.id if sender else 0


def thread_of(message: Message) -> int | None:
    """Replies outside a forum have a thread id too, which Telegram refuses when sending."""
    return message.message_thread_id if message.is_topic_message and not message.chat.is_direct_messages else None


def direct_topic_of(message: Message) -> int | None:
    return message.direct_messages_topic.topic_id if message.direct_messages_topic else None


def is_from_the_channel(message: Message) -> bool:
    """In a channel's direct messages, whoever is not the topic's subscriber writes for the channel."""
    topic = message.direct_messages_topic
    return bool(topic and topic.user and topic.user.id != sender_id(message))


def is_confidential(message: Message) -> bool:
    """Whether no other member can see it."""
    return bool(message.chat.type == "private" or message.chat.is_direct_messages or ephemeral_id(message))


def link_to(message: Message) -> str | None:
    return None if is_confidential(message) or not message.link else message.link.removesuffix("?thread=None")


def name_of(message: Message) -> str:
    """Of its sender."""
    sender = message.sender_chat or message.from_user
    name = (message.sender_chat and message.sender_chat.title) or (sender and sender.full_name) or "?"
    return valid(f"{name} (@{sender.username})" if sender and sender.username else name)


def topic_of(message: Message) -> int:
    """0 in a chat that has none."""
    return direct_topic_of(message) or thread_of(message) or (GENERAL_TOPIC if message.chat.is_forum else 0)


def language_for(collection: Collection, user: User | None, text: str, *, question: bool = False) -> Catalogue:
    """A reply to a question follows the question. Anything else follows the person's Telegram app."""
    if collection.language != AUTO:
        return catalogue(collection.language)
    app = supported(user.language_code) if user else None
    chinese = HAN.search(text) and not re.search(_KANA, text)
    if chinese and (question or not app):
        return catalogue(_CHINESE)
    if question and app == _CHINESE and len(text.split()) > 2:  # A word or two, such as "vpn", says nothing.
        return catalogue(ENGLISH)
    return catalogue(app or ENGLISH)
