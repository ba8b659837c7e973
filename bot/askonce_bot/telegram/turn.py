"""One message or one tap, with the ways to reply to it.

A handler that is a plain function runs on a thread. One that has to ask Telegram is a coroutine.
"""

import inspect
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from telegram import CallbackQuery, Chat, InlineKeyboardButton, Message, User

from askonce.entry import Entry, Markup
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.dialogs import Dialog, Dialogs
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.throttling import Member
from askonce_bot.locales import Catalogue
from askonce_bot.telegram import buttons, incoming
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.intake import Receipt
from askonce_bot.telegram.rendering import answer_language, markup_of, present, title_of
from askonce_bot.telegram.sending.letter import Content, Keyboard, Letter, Pending, Row
from askonce_bot.telegram.sending.rich import Rich, rich, valid

Handler = Callable[..., Awaitable[None] | None]  # given a turn, and the numbers or arguments that came with it


@dataclass
class Turn:
    desk: Desk
    client: Client
    receipt: Receipt
    message: Message  # for a tap, the message that has the button
    user: User
    collection: Collection  # whose FAQ this is about
    t: Catalogue
    step_aside: Callable[[], None]  # for a slow handler: lets the chat's next message go ahead
    arguments: Rich = field(default_factory=Rich)
    press: CallbackQuery | None = None
    dialog: Dialog | None = None  # the one that this turn carries on
    as_staff: bool = False
    as_editor: bool = False  # one of the staff who is no admin
    toast: str = ""  # shown for a moment to the person who tapped
    letters: list[Letter] = field(default_factory=list)  # not yet posted

    @property
    def private(self) -> bool:
        return self.message.chat.type == "private"

    @property
    def member(self) -> Member:
        return self.message.chat_id, self.user.id if self.press else incoming.sender_id(self.message)

    @property
    def stale(self) -> bool:
        return not self.press and time.time() - self.message.date.timestamp() > self.desk.config.stale_after

    @property
    def anonymous(self) -> bool:
        return self.press is None and self.message.sender_chat is not None

    @property
    def author(self) -> Author:
        if self.anonymous:
            return Author(
                self.collection.name, valid(self.message.author_signature or "") or self.t("common.anonymous")
            )
        return Author(self.collection.name, f"{valid(self.user.full_name)} ({self.user.id})")

    @property
    def replied(self) -> Message | None:
        return None if self.press else incoming.replied(self.message)

    @property
    def title(self) -> str:
        return title_of(self.t, self.collection)

    async def has(self, role: Role) -> bool:
        if role is Role.MEMBER and not self.private:
            return True
        if self.anonymous:
            return role is not Role.OWNER and _is_in_the_chats_name(self.message)
        desk = self.desk
        if role is Role.STAFF and not self.private and desk.access.is_editor(self.collection.name, self.user.id):
            return True  # They are plainly still in the group.
        return await desk.access.allows(self.client.roster, self.user.id, role, self.collection)

    async def surely_has(self, role: Role) -> bool:
        """False too if it cannot be found out."""
        with suppress(Refusal):
            return await self.has(role)
        return False

    async def find_role(self) -> None:
        """Sets `as_staff` and `as_editor`."""
        self.as_staff = self.as_staff or await self.surely_has(Role.STAFF)
        is_editor = self.as_staff and self.desk.access.is_editor(self.collection.name, self.user.id)
        self.as_editor = is_editor and not await self.surely_has(Role.ADMIN)

    async def seems_staff(self, sender_id: int) -> bool:
        """For a sender in this group. It may be a minute behind, so it grants nothing."""
        if sender_id == self.message.chat_id or self.desk.access.is_editor(self.collection.name, sender_id):
            return True
        with suppress(Refusal):
            return sender_id > 0 and await self.client.roster.seems_admin(self.message.chat_id, sender_id)
        return False

    async def run(self, handler: Handler, /, *numbers: int, **arguments: object) -> None:
        """Members' handlers never write, so they have threads of their own, which no long import holds up."""
        if inspect.iscoroutinefunction(handler):
            await handler(self, *numbers, **arguments)
        else:
            threads = self.client.threads
            await (threads.write if self.as_staff else threads.read)(handler, self, *numbers, **arguments)

    @contextmanager
    def once(self) -> Iterator[None]:
        """One transaction for a change, the end of its dialog and the end of its update: after a kill, all or none."""
        self.desk.batch.flush()  # An earlier command that was refused must not run again after this one, and succeed.
        with self.desk.kb.store.write():
            if self.dialog:
                self.desk.dialogs.take(self.dialog)
            yield
            self.receipt.finish()
        self.dialog = None

    def say(self, text: Rich | str, keyboard: Keyboard = (), pending: Pending | None = None) -> None:
        """After a tap, this takes the place of the message that was tapped."""
        self.send(self.notice(text, keyboard), replace=True, pending=pending)

    def notice(self, text: Rich | str, keyboard: Keyboard = ()) -> Content:
        """One private chat serves several FAQs, so there an admin is always told which one is meant."""
        heading = f"📂 {self.title}\n" if self.as_staff and self.private else ""
        return Content(rich(heading) + text, keyboard)

    def send(self, content: Content, *, replace: bool = False, pending: Pending | None = None) -> None:
        """It is posted when the handler has ended well."""
        self.letters.append(self.letter(content, replace=replace, pending=pending))

    def letter(self, content: Content, *, replace: bool = False, pending: Pending | None = None) -> Letter:
        """What follows on an ephemeral message is ephemeral too."""
        message, ephemeral_id = self.message, incoming.ephemeral_id(self.message)
        asked = message.reply_to_message if self.press else message
        return Letter(
            message.chat_id,
            content,
            thread=incoming.thread_of(message),
            reply_to=asked.message_id if asked and not self.private else None,
            replaces=(ephemeral_id or message.message_id) if replace and self.press else None,
            delete_after=0 if incoming.is_confidential(message) else self.collection.delete_after,
            pending=pending,
            direct_topic=incoming.direct_topic_of(message),
            business=message.business_connection_id,
            only_for=self.user.id if ephemeral_id else None,
            edits=None if self.press and incoming.files_of(message) else "text",
        )

    def answer(self, entry: Entry, question: str, token: int, asker: User | Chat | None = None) -> Content:
        """In the language of the question. A business's customers do not vote."""
        language = answer_language(self.t, entry, question, self.user)
        votes = None if self.message.business_connection_id else token
        return present(self.desk, self.t, self.collection, entry, asker or self.user, language=language, token=votes)

    def set_buttons(self, keyboard: Keyboard) -> None:
        """Those of the message that was tapped."""
        self.send(Content(Rich(), keyboard), replace=True)

    def written(self, text: Rich, message: Message | None = None) -> tuple[str, Markup]:
        """As an answer: all or part of a message's text, with the files of its whole album."""
        message = message or self.message
        return text.text, markup_of(message, text, self.client.albums.files_of(message))

    def post(self) -> None:
        while self.letters:
            self.client.outbox.send(self.letters.pop(0))

    def button(self, label: str, verb: str, *numbers: int) -> InlineKeyboardButton:
        return buttons.button(label, verb, self.collection.name, *numbers)

    def pager(self, verb: str, page: int, *rest: int, previous: bool = True, more: bool) -> Row:
        back = [self.button(self.t("common.previous"), verb, page - 1, *rest)] if page and previous else []
        return back + ([self.button(self.t("common.next"), verb, page + 1, *rest)] if more else [])

    def to_private(self, destination: str = "group", number: int = 0) -> Row:
        """The link that carries on in private. In private it is an empty row."""
        url = self.client.link(f"{destination}_{self.collection.name}" + (f"_{number}" if number else ""))
        return [] if self.private else [InlineKeyboardButton(self.t("common.in_private"), url=url)]

    def postpone(self, step: str, prompt: str = "", /, **arguments: object) -> Dialog:
        """Stores one of `actions.STEPS`, which any of this FAQ's admins may then take, once."""
        dialog = Dialog(self.collection.name, step, arguments, valid(prompt), self.user.id, self.private)
        with self.once():
            if prompt and self.press and (replaced := buttons.dialog_token(self.message)):
                self.desk.dialogs.close(replaced)
            self.desk.dialogs.open(dialog)
        return dialog

    def prompt(self, text: str, step: str, keys: Sequence[InlineKeyboardButton] = (), /, **arguments: object) -> None:
        """`step` gets the admin's next message in private, or their reply to this one in a group."""
        dialog = self.postpone(
            step, f"{text}\n\n{self.t('prompt.send' if self.private else 'prompt.reply')}", **arguments
        )
        cancel = self.button(self.t("common.cancel"), "stop", dialog.token)
        self.say(dialog.prompt, [[*keys, cancel]], showing(self.desk.dialogs, dialog))


def _is_in_the_chats_name(message: Message) -> bool:
    """Only its admins can write in a group's name, or for a channel."""
    return incoming.sender_id(message) == message.chat_id or incoming.is_from_the_channel(message)


def showing(dialogs: Dialogs, dialog: Dialog) -> Pending:
    return Pending(partial(dialogs.set_shown, dialog.token, True), partial(dialogs.set_shown, dialog.token, False))
