"""Where a later reply to a member goes. The desk keeps it as text, and does not read it."""

from typing import NamedTuple, Self

from telegram import Message

from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.letter import Content, Letter


class WayBack(NamedTuple):
    chat_id: int
    message_id: int
    token: int  # of the question
    language: str
    thread: int = 0
    direct_topic: int = 0

    @classmethod
    def to(cls, message: Message, token: int, language: str) -> Self:
        thread, direct_topic = incoming.thread_of(message) or 0, incoming.direct_topic_of(message) or 0
        return cls(message.chat_id, message.message_id, token, language, thread, direct_topic)

    @classmethod
    def parse(cls, text: str) -> Self:
        chat_id, message_id, token, language, *topics = text.split()
        return cls(int(chat_id), int(message_id), int(token), language, *map(int, topics))

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def letter(self, content: Content) -> Letter:
        thread, direct_topic = self.thread or None, self.direct_topic or None
        return Letter(self.chat_id, content, thread, self.message_id or None, direct_topic=direct_topic)
