"""Sorts each update on the event loop, with no database and no network. Most of a group's talk ends here."""

import asyncio
from collections.abc import Callable
from functools import partial

from cachetools import TTLCache
from telegram import Message, Update, User

from askonce.entry import MAX_QUESTION
from askonce.text.requests import is_request
from askonce_bot.desk import Desk
from askonce_bot.desk.answering import is_worth_ranking
from askonce_bot.desk.conversations import Said
from askonce_bot.desk.throttling import DAY
from askonce_bot.telegram import business, buttons, incoming, membership
from askonce_bot.telegram.actions import COMMANDS, Action
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.dispatch import Dispatcher
from askonce_bot.telegram.intake import Intake, Work
from askonce_bot.telegram.members import inline
from askonce_bot.telegram.rendering import number_in
from askonce_bot.telegram.runtime.secrecy import TokenFilter
from askonce_bot.telegram.sending.rich import Rich

UPDATES = (
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "my_chat_member",
    "business_connection",
    "business_message",
)

HostHandles = Callable[[str], bool]  # whether the host bot has a handler for a command, or for "inline"

_GROUPS = ("group", "supergroup")
_BUSY_LANE = 200  # jobs; past this a flooded group's overheard questions are dropped


class Triage:
    def __init__(self, desk: Desk, client: Client, dispatcher: Dispatcher, host_handles: HostHandles) -> None:
        self._desk, self._client, self._dispatcher, self._host_handles = desk, client, dispatcher, host_handles
        self._intake = Intake(desk.updates, desk.batch, client)
        self._token = TokenFilter(client.bot.token)
        self._originals: TTLCache[tuple[int, int], str] = TTLCache(10_000, DAY)  # what each reply replied to

    def sort(self, update: Update) -> "asyncio.Future[None] | None":
        """Returns as `Intake.submit` does."""
        desk, client, submit = self._desk, self._client, partial(self._intake.submit, update)
        if message := update.message or update.edited_message:
            if message.migrate_to_chat_id or message.migrate_from_chat_id:
                old, new = (
                    message.migrate_from_chat_id or message.chat_id,
                    message.migrate_to_chat_id or message.chat_id,
                )
                client.upgraded.put(new, True)
                return submit(new, lambda _: membership.upgrade(desk, client, old, new))
            client.albums.note(message)
            if work := self._work_for(message):
                return submit(message.chat_id, work)
        elif message := update.business_message:
            if work := self._business_talk(message):
                return submit(message.chat_id, work)
        elif connection := update.business_connection:
            return submit(connection.user.id, lambda _: business.connected(desk, client, connection.to_dict()))
        elif query := update.callback_query:
            if isinstance(query.data, str) and query.data.startswith(buttons.PREFIX):
                lane = query.message.chat.id if query.message else query.from_user.id
                return submit(lane, partial(self._dispatcher.press, query))
        elif search := update.inline_query:  # It is not stored, since Telegram waits only seconds for its results.
            if not self._host_handles("inline") and client.lanes.length(search.from_user.id) < 5:
                client.lanes.submit(search.from_user.id, partial(inline.search, desk, client, search))
        elif (change := update.my_chat_member) and change.chat.type in _GROUPS:
            return submit(change.chat.id, lambda _: membership.changed(desk, client, change))
        return None

    def _work_for(self, message: Message) -> Work | None:
        user, private = message.from_user, message.chat.type == "private"
        if not user or not incoming.is_from_a_person(message) or not (private or message.chat.type in _GROUPS):
            return None
        text, target = incoming.text_of(message), incoming.replied(message)
        if self._token.reveals(text) or (target and self._token.reveals(incoming.text_of(target))):
            return None  # Pasted by mistake, it must not be stored.
        if message.forward_origin and not private:
            return None
        if command := incoming.command_in(message):
            return self._command(message, user, command, target)
        if incoming.is_from_the_channel(message):
            self._desk.staff_replies.note_attended(message.chat_id, incoming.topic_of(message))
            return partial(self._dispatcher.reply_to_member, message, user, target) if target else None
        if incoming.is_confidential(message):
            return partial(self._dispatcher.question, message, user, self._said(message, text), "direct")
        if not text and self._client.albums.text_of(message).text.startswith("/faq"):
            return lambda _: asyncio.sleep(0)  # It stays stored until the command before it has had the whole album.
        return self._group_talk(message, user, text, target)

    def _command(self, message: Message, user: User, command: incoming.Command, target: Message | None) -> Work | None:
        action = COMMANDS.get(command.name)
        if action is None or message.forward_origin:
            return None
        if command.bot and command.bot.lower() != self._client.bot.username.lower():
            return None
        # /start and /help belong to the host if it wants them, and in a group to whichever bot is named.
        common = not command.name.startswith("faq") and not command.arguments.text.startswith("faq_")
        if common and (self._host_handles(command.name) or not (command.bot or message.chat.type == "private")):
            return None
        if command.name == "faq" and target:
            self._note_reply(message, target)
        if command.name == "faq_add" and target:  # Telegram does not say what the replied-to message replied to.
            original = self._originals.get((message.chat_id, target.message_id), "")
            action = Action(action.role, partial(action.run, original=original))
        return partial(self._dispatcher.command, message, user, action, command.arguments)

    def _group_talk(self, message: Message, user: User, text: str, target: Message | None) -> Work | None:
        client = self._client
        to_bot = target is not None and incoming.sender_id(target) == client.bot.id
        mentioned = incoming.without_mention(message, client.bot)
        if mentioned == "" and not message.edit_date:  # The name alone means "answer that", or "what can you do?".
            action = COMMANDS["faq" if target and not to_bot else "faq_help"]
            return partial(self._dispatcher.command, message, user, action, Rich())
        if mentioned is not None:
            return partial(self._dispatcher.question, message, user, self._said(message, mentioned), "direct")
        if to_bot:
            return partial(self._dispatcher.question, message, user, self._said(message, text), "reply")
        if target and self._note_reply(message, target):
            work = partial(self._dispatcher.reply_to_member, message, user, target)
        elif not incoming.is_for_someone_else(message) and _may_ask(said := self._said(message, text)):
            work = partial(self._dispatcher.question, message, user, said, "overheard")
        else:
            return None
        if client.lanes.length(message.chat_id) > _BUSY_LANE:
            client.threads.rank.warn_of_overload()
            return None
        return work

    def _business_talk(self, message: Message) -> Work | None:
        """What the account sends by itself, such as a greeting or the bot's own answer, is not its holder's doing."""
        user, text = message.from_user, incoming.text_of(message)
        if not user or user.is_bot or message.sender_business_bot or message.is_from_offline:
            return None
        if user.id != message.chat_id:
            self._desk.businesses.note_holder(user.id, message.chat_id, message.date.timestamp())
            return None
        if number_in(message):  # The customer is a served account too, and the bot would go on answering itself.
            return None
        if self._token.reveals(text) or not _may_ask(said := self._said(message, text)):
            return None
        return partial(self._dispatcher.customer, message, user, said)

    def _said(self, message: Message, text: str) -> Said:
        said = Said(text, incoming.message_key(self._desk.digests, message), message.date.timestamp())
        said.is_secret = incoming.ephemeral_id(message) is not None
        if message.edit_date:
            return said
        topic = hash(message.business_connection_id) if message.business_connection_id else incoming.topic_of(message)
        return self._desk.conversations.note((message.chat_id, incoming.sender_id(message)), topic, said)

    def _note_reply(self, message: Message, target: Message) -> bool:
        """Whether it replies to what may be another person's question."""
        desk, mentioned = self._desk, incoming.without_mention(target, self._client.bot)
        original, sender_id = mentioned or incoming.text_of(target), incoming.sender_id(message)
        if len(original) <= MAX_QUESTION and is_request(original):  # in case an admin saves this reply as an answer
            self._originals[message.chat_id, message.message_id] = original
        if sender_id == incoming.sender_id(target) or not incoming.is_from_a_person(target) or original.startswith("/"):
            return False
        if not (mentioned or is_worth_ranking(original)):
            return False
        desk.staff_replies.note_reply(incoming.message_key(desk.digests, target), sender_id)
        return True


def _may_ask(said: Said) -> bool:
    return bool(said.text) and (is_worth_ranking(said.text) or said.may_go_on_asking)
