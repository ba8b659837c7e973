"""Sorts each update on the event loop, with no database and no network. Most of a group's talk ends here."""

from collections.abc import Callable
from functools import partial

from telegram import Message, Update, User

from askonce.entry import MAX_QUESTION
from askonce.text.requests import is_request
from askonce_bot import buttons, dispatch
from askonce_bot.actions import COMMANDS
from askonce_bot.admin import groups
from askonce_bot.chat import incoming, inline
from askonce_bot.hub import Hub
from askonce_bot.runtime.lanes import Job
from askonce_bot.runtime.secrecy import TokenFilter
from askonce_bot.sending.rich import Rich

UPDATES = ("message", "edited_message", "callback_query", "inline_query", "my_chat_member")

_GROUPS = ("group", "supergroup")
_BUSY_LANE = 200  # jobs; past this a flooded group's overheard questions are dropped


class Triage:
    """`host_handles` says whether the host bot has a handler for a command, or for "inline"."""

    def __init__(self, hub: Hub, token: TokenFilter, host_handles: Callable[[str], bool]) -> None:
        self._hub, self._token, self._host_handles = hub, token, host_handles

    def sort(self, update: Update) -> None:
        hub = self._hub
        if message := update.message or update.edited_message:
            if job := self._job_for(message):
                self._submit(update, message.chat_id, job)
        elif query := update.callback_query:
            if isinstance(query.data, str) and query.data.startswith(buttons.PREFIX):
                lane = query.message.chat.id if query.message else query.from_user.id
                self._submit(update, lane, partial(dispatch.press, hub, query))
        elif search := update.inline_query:
            if not self._host_handles("inline") and hub.lanes.length(search.from_user.id) < 5:
                self._submit(update, search.from_user.id, partial(inline.search, hub, search))
        elif (change := update.my_chat_member) and change.chat.type in _GROUPS:
            self._submit(update, change.chat.id, partial(groups.membership_changed, hub, change))

    def _submit(self, update: Update, lane: int, job: Job) -> None:
        if not self._hub.memory.seen.get(key := hash((update.update_id, lane))):
            self._hub.memory.seen.put(key, True)
            self._hub.lanes.submit(lane, job)

    def _job_for(self, message: Message) -> Job | None:
        hub, user, private = self._hub, message.from_user, message.chat.type == "private"
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            old, new = message.migrate_from_chat_id, message.migrate_to_chat_id
            hub.upgrade(old or message.chat_id, new or message.chat_id)
            return None
        if not user or not incoming.is_from_a_person(message) or not (private or message.chat.type in _GROUPS):
            return None
        text, target = incoming.text_of(message), incoming.replied(message)
        if self._token.reveals(text) or (target and self._token.reveals(incoming.text_of(target))):
            return None  # Pasted by mistake, it must not end up in the inbox.
        if message.forward_origin and not private:
            return None
        if command := incoming.command_in(message):
            return self._command(message, user, command)
        if private:
            return partial(dispatch.question, hub, message, user, text, True)
        return self._group_talk(message, user, text, target)

    def _command(self, message: Message, user: User, command: incoming.Command) -> Job | None:
        action = COMMANDS.get(command.name)
        if action is None or message.edit_date or message.forward_origin:
            return None
        if command.bot and command.bot.lower() != self._hub.bot.username.lower():
            return None
        # /start and /help belong to the host if it wants them, and in a group to whichever bot is named.
        common = not command.name.startswith("faq") and not command.arguments.text.startswith("faq_")
        if common and (self._host_handles(command.name) or not (command.bot or message.chat.type == "private")):
            return None
        return partial(dispatch.command, self._hub, message, user, action, command.arguments)

    def _group_talk(self, message: Message, user: User, text: str, target: Message | None) -> Job | None:
        hub = self._hub
        to_bot = target is not None and incoming.sender_id(target) == hub.bot.id
        if target and not to_bot:
            self._note_original(message, target)
        mentioned = incoming.without_mention(message, hub.bot)
        if mentioned == "" and not message.edit_date:  # The name alone means "answer that", or "what can you do?".
            action = COMMANDS["faq" if target and not to_bot else "faq_help"]
            return partial(dispatch.command, hub, message, user, action, Rich())
        if mentioned is not None or to_bot:
            return partial(dispatch.question, hub, message, user, text if mentioned is None else mentioned, True)
        if incoming.is_for_someone_else(message) or not is_request(text):
            return None
        if hub.lanes.length(message.chat_id) > _BUSY_LANE:
            hub.warn_of_overload()
            return None
        return partial(dispatch.question, hub, message, user, text, False)

    def _note_original(self, message: Message, target: Message) -> None:
        """In case an admin saves this reply as an answer."""
        original = incoming.without_mention(target, self._hub.bot) or incoming.text_of(target)
        if len(original) <= MAX_QUESTION and is_request(original):
            self._hub.memory.originals.put((message.chat_id, message.message_id), original)
