"""One message or one tap, with the ways to reply to it."""

import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from telegram import CallbackQuery, InlineKeyboardButton, Message, User

from askonce.entry import SHARED
from askonce_bot import buttons
from askonce_bot.chat import incoming
from askonce_bot.config import Listen
from askonce_bot.hub import Hub
from askonce_bot.locales import Catalogue
from askonce_bot.memory import Member, Pending
from askonce_bot.records.places import Place
from askonce_bot.sending.letter import Content, Keyboard, Letter, Row
from askonce_bot.sending.rich import Rich, rich, short, valid

Step = Callable[["Turn"], Awaitable[None]]


class Refusal(Exception):
    """Ends a turn with one of the catalogue's messages."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values


@dataclass
class Turn:
    hub: Hub
    message: Message  # for a tap, the message that has the button
    user: User
    place: Place  # whose FAQ this is about
    t: Catalogue
    arguments: Rich = field(default_factory=Rich)
    press: CallbackQuery | None = None
    as_admin: bool = False
    toast: str = ""  # shown for a moment to the person who tapped

    @property
    def private(self) -> bool:
        return self.message.chat.type == "private"

    @property
    def collection(self) -> str:
        return self.place.collection

    @property
    def member(self) -> Member:
        return self.message.chat_id, self.user.id if self.press else incoming.sender_id(self.message)

    @property
    def listen(self) -> Listen:
        return "all" if self.private else self.place.listen_in(incoming.topic_of(self.message))

    @property
    def stale(self) -> bool:
        return not self.press and time.time() - self.message.date.timestamp() > self.hub.config.stale_after

    @property
    def anonymous(self) -> bool:
        return self.press is None and self.message.sender_chat is not None

    @property
    def author(self) -> str:
        if self.anonymous:
            return valid(self.message.author_signature or "") or self.t("common.anonymous")
        return f"{valid(self.user.full_name)} ({self.user.id})"

    @property
    def replied(self) -> Message | None:
        return None if self.press else incoming.replied(self.message)

    def title(self, place: Place | None = None) -> str:
        place = place or self.place
        return self.t("common.shared") if place.collection == SHARED else short(place.title or place.collection)

    def say(self, text: Rich | str, keyboard: Keyboard = ()) -> None:
        """After a tap, this takes the place of the message that was tapped."""
        self.send(self.notice(text, keyboard), replace=True)

    def notice(self, text: Rich | str, keyboard: Keyboard = ()) -> Content:
        """One private chat serves several FAQs, so there an admin is always told which one is meant."""
        heading = f"📂 {self.title()}\n" if self.as_admin and self.private else ""
        return Content(rich(heading) + text, keyboard)

    def send(
        self, content: Content, *, replace: bool = False, reply_to: int | None = None, deadline: float | None = None
    ) -> None:
        asked = self.message.reply_to_message if self.press else self.message
        letter = Letter(
            self.message.chat_id,
            content,
            thread=incoming.thread_of(self.message),
            reply_to=reply_to or (asked.message_id if asked and not self.private else None),
            replaces=self.message.message_id if replace and self.press else None,
            deadline=deadline,
            delete_after=0 if self.private else self.place.delete_after,
        )
        self.hub.outbox.send(letter)

    def button(self, label: str, verb: str, *numbers: int) -> InlineKeyboardButton:
        return buttons.button(label, verb, self.collection, *numbers)

    def pager(self, verb: str, page: int, more: bool) -> Row:
        back = [self.button(self.t("common.previous"), verb, page - 1)] if page else []
        return back + ([self.button(self.t("common.next"), verb, page + 1)] if more else [])

    def to_private(self, destination: str = "group", number: int = 0) -> Row:
        """The link that carries on in private. In private it is an empty row."""
        url = self.hub.link(f"{destination}_{self.collection}" + (f"_{number}" if number else ""))
        return [] if self.private else [InlineKeyboardButton(self.t("common.in_private"), url=url)]

    def offer(self, label: str, step: Step) -> InlineKeyboardButton:
        """A button for a step that needs more than numbers. It works once, for any of this FAQ's admins."""
        token = secrets.randbits(48)
        self.hub.memory.offers.put(token, Pending(self.collection, step))
        return self.button(label, "do", token)

    def prompt(self, text: str, step: Step) -> None:
        """`step` gets the admin's next message in private, or their reply to this one in a group."""
        text = f"{text}\n\n{self.t('prompt.send' if self.private else 'prompt.reply')}"
        self.hub.memory.prompts.put(prompt_key(self.message.chat_id, valid(text)), Pending(self.collection, step))
        self.say(text, [[self.button(self.t("common.cancel"), "stop")]])


def prompt_key(chat_id: int, prompt: str) -> tuple[int, str]:
    """In a group a prompt is known by its text, since an anonymous admin taps as one user and replies as another."""
    return chat_id, "".join(filter(str.isalnum, prompt)) if chat_id < 0 else ""
