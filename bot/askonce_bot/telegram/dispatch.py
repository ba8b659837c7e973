"""From an update to its handler: find the FAQ that it is about, check the rights, and explain any refusal."""

import asyncio
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from telegram import CallbackQuery, Message, User
from telegram.error import TelegramError

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role, denial
from askonce_bot.desk.answering import Manner
from askonce_bot.desk.conversations import Said
from askonce_bot.desk.refusal import Refusal, explained
from askonce_bot.desk.settings import Collection
from askonce_bot.telegram import business, buttons, incoming, membership
from askonce_bot.telegram.actions import BUTTONS, Action, take_step
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.hand_off import Courier
from askonce_bot.telegram.intake import Receipt
from askonce_bot.telegram.members import asking, calling
from askonce_bot.telegram.sending.rich import Rich, short
from askonce_bot.telegram.staff import attending, groups
from askonce_bot.telegram.turn import Turn

_TOAST = 200  # characters
_STAFF = (Role.STAFF, Role.ADMIN)


class Dispatcher:
    def __init__(self, desk: Desk, client: Client, courier: Courier) -> None:
        self._desk, self._client, self._courier = desk, client, courier
        self._read = client.threads.read
        # A collection's changes keep their order, so that an undo waits for the import before it.
        self._staff_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def question(self, message: Message, user: User, said: Said, manner: Manner, receipt: Receipt) -> None:
        """Also takes an admin's reply to a prompt. The prompt is looked up here, after the taps that came before."""
        desk, key = self._desk, incoming.message_key(self._desk.digests, message)
        if message.edit_date and desk.updates.is_marked(desk.digests.of(key, "staff")):
            await self._refuse_edit(message, user, receipt)
        if desk.updates.is_marked(key):
            return
        if manner != "overheard" and not message.edit_date:
            if not await self._client.albums.leads(message):
                return
            if await self._relay(message, user, receipt) or await self._carry_on(message, user, receipt):
                said.text = ""  # It is no start of a question.
                return
        is_wordless = not said.text and manner == "direct" and not message.edit_date
        is_a_file = is_wordless and self._client.albums.files_to_pass_on(message)
        if not (said.text or is_a_file) or not self._may_try(Role.MEMBER, message):
            return
        if turn := await self._turn_for(message, user, receipt):
            await (calling.from_file(turn) if is_a_file else asking.respond(turn, said, manner))
            turn.post()

    async def customer(self, message: Message, user: User, said: Said, receipt: Receipt) -> None:
        """A message to a business account. Its holder's friends write there too, so it counts as overheard."""
        desk = self._desk
        holder_id = await business.served_holder(desk, self._client, message.business_connection_id or "")
        is_new = not desk.updates.is_marked(incoming.message_key(desk.digests, message))
        if holder_id not in (None, user.id) and is_new and self._may_try(Role.MEMBER, message):
            turn = self._turn(message, user, await self._read(desk.settings.get, SHARED), receipt)
            await asking.respond(turn, said, "overheard", holder_id)

    async def reply_to_member(self, message: Message, user: User, asked: Message, receipt: Receipt) -> None:
        collection = await self._read(self._desk.settings.get, str(message.chat_id))
        if collection.served and collection.listen_in(incoming.topic_of(message)) != "off":
            await attending.overhear(self._turn(message, user, collection, receipt), asked)

    async def command(self, message: Message, user: User, action: Action, arguments: Rich, receipt: Receipt) -> None:
        if message.edit_date:
            if action.role in _STAFF:
                await self._refuse_edit(message, user, receipt)
            return
        if not self._mark(message, receipt) or not await self._client.albums.leads(message):
            return
        await self._leave_prompt(message)
        if self._may_try(action.role, message) and (turn := await self._turn_for(message, user, receipt, action.role)):
            turn.arguments = arguments
            turn.t = incoming.language_for(turn.collection, user, arguments.text or message.chat.title or "")
            await self._perform(turn, action)

    async def press(self, query: CallbackQuery, receipt: Receipt) -> None:
        toast = ""
        try:
            if receipt.is_new(self._desk.digests.of(query.id, query.from_user.id, query.data)):
                toast = await self._press(query, receipt)
        finally:
            self._client.lanes.spawn(lambda: self._acknowledge(query, toast))

    async def _press(self, query: CallbackQuery, receipt: Receipt) -> str:
        message, user, tap = query.message, query.from_user, buttons.parse(str(query.data))
        settings, action = self._desk.settings, BUTTONS.get(tap.verb) if tap else None
        neutral = incoming.language_for(await self._read(settings.get, SHARED), user, "")
        if not (isinstance(message, Message) and tap and action and action.takes(tap.numbers)):
            return neutral("errors.expired")
        collection = await self._read(settings.get, tap.collection)
        here = collection if message.chat.type == "private" else await self._read(settings.get, str(message.chat_id))
        # Whoever taps, a group never sees another's FAQ.
        if here.name != collection.name or not (collection.served or action.role is Role.OWNER):
            return neutral("errors.expired")
        await self._leave_prompt(message)
        if not self._may_try(action.role, message, user.id):
            return neutral("errors.slow_down")
        turn = self._turn(message, user, collection, receipt)
        turn.press = query
        await self._perform(turn, action, *tap.numbers)
        return turn.toast

    async def _relay(self, message: Message, user: User, receipt: Receipt) -> bool:
        """False unless the message replies to one about a call, and is from the person whom that was for."""
        desk, target = self._desk, incoming.replied(message)
        found = await self._read(desk.calls.of_message, message.chat_id, target.message_id) if target else None
        if found is None:
            return False
        call, kind = found
        is_the_asker = call.asker == desk.digests.pseudonym(incoming.sender_id(message))
        if kind == "to_member" and not (is_the_asker and call.taker_id):
            return False
        self._mark(message, receipt)
        await self._leave_prompt(message)
        turn = self._turn(message, user, await self._read(desk.settings.get, call.collection), receipt)
        turn.arguments = incoming.rich_of(message).strip()
        if kind == "to_member":
            await self._perform(turn, Action(Role.MEMBER, partial(calling.pass_on, call=call)))
        else:
            await self._perform(turn, Action(Role.STAFF, attending.answer), call.id)
        return True

    async def _carry_on(self, message: Message, user: User, receipt: Receipt) -> bool:
        """False unless the message replies to a prompt, be it one that has been answered already."""
        desk, private = self._desk, message.chat.type == "private"
        dialog = await self._read(desk.dialogs.private_prompt, user.id) if private else None
        token = dialog.token if dialog else await self._read(self._group_prompt, message)
        if token is None:
            return False
        self._mark(message, receipt)
        receipt.is_new(desk.digests.of(incoming.message_key(desk.digests, message), "staff"))
        collection = await self._read(desk.settings.get, dialog.collection if dialog else str(message.chat_id))
        if (private or collection.served) and self._may_try(Role.STAFF, message):
            turn = self._turn(message, user, collection, receipt)
            turn.arguments = incoming.rich_of(message).strip()
            await self._perform(turn, Action(Role.STAFF, take_step), token)
        if private:  # If it failed, it would take whatever the admin wrote next.
            await self._client.threads.write(desk.dialogs.close, token)
        return True

    def _group_prompt(self, message: Message) -> int | None:
        """It is known by its button, since an anonymous admin taps as one user and replies as another."""
        target, dialogs = incoming.replied(message), self._desk.dialogs
        if message.chat.type == "private" or target is None or incoming.sender_id(target) != self._client.bot.id:
            return None
        if target.reply_markup is None:  # A server may leave the buttons out. Then the text will do, if it is unique.
            prompts = dialogs.group_prompts(str(message.chat_id))
            tokens = [dialog.token for dialog in prompts if dialog.prompt == incoming.text_of(target)]
            return tokens[0] if len(tokens) == 1 else None
        token = buttons.dialog_token(target)
        waits_for_a_tap = token and (dialog := dialogs.get(token)) and not dialog.prompt
        return None if waits_for_a_tap else token

    async def _leave_prompt(self, message: Message) -> None:
        dialogs = self._desk.dialogs
        if message.chat.type == "private" and (dialog := await self._read(dialogs.private_prompt, message.chat_id)):
            await self._client.threads.write(dialogs.close, dialog.token)

    async def _refuse_edit(self, message: Message, user: User, receipt: Receipt) -> None:
        """Telegram also reports an edit for changes that leave the text alone. Those get no reply."""
        is_news = receipt.is_new(self._text_mark(message)) and self._may_try(Role.STAFF, message)
        if is_news and (turn := await self._turn_for(message, user, receipt, Role.STAFF)):
            await self._perform(turn, Action(Role.STAFF, _tell_of_edit))

    def _mark(self, message: Message, receipt: Receipt) -> bool:
        """False if the message has been acted on."""
        receipt.is_new(self._text_mark(message))
        return receipt.is_new(incoming.message_key(self._desk.digests, message))

    def _text_mark(self, message: Message) -> int:
        return self._desk.digests.of(incoming.message_key(self._desk.digests, message), incoming.text_of(message))

    def _may_try(self, role: Role, message: Message, user_id: int = 0) -> bool:
        """An admin may work at any pace. Someone who keeps being refused costs no more calls to Telegram."""
        limits, member = self._desk.limits, (message.chat_id, user_id or incoming.sender_id(message))
        return limits.requests.allow(member) if role is Role.MEMBER else not limits.refusals.wait(member)

    def _turn(self, message: Message, user: User, collection: Collection, receipt: Receipt) -> Turn:
        t, client = incoming.language_for(collection, user, ""), self._client
        return Turn(self._desk, client, receipt, message, user, collection, t, client.lanes.way_aside())

    async def _turn_for(self, message: Message, user: User, receipt: Receipt, role: Role | None = None) -> Turn | None:
        """`role` is what a command needs. None if there is no FAQ to use, which has then been said where it may be."""
        desk = self._desk
        if message.chat.type != "private":
            turn = self._turn(message, user, await self._read(membership.collection_of, desk, message.chat), receipt)
            if turn.collection.served:
                return turn
            if role and user.id in desk.access.owners:
                turn.send(membership.request(turn.t, turn.collection))
                turn.post()
            elif turn.collection.status == "new":
                membership.ask_owners(desk, self._client, message.chat)
            return None
        link = await self._read(desk.links.current, user.id)
        if link and link.collection != SHARED:
            turn = self._turn(message, user, await self._read(desk.settings.get, link.collection), receipt)
            # An admin's command never falls back on the shared FAQ: it could change the wrong one.
            if link.expired and role in _STAFF:
                await self._perform(turn, Action(Role.MEMBER, groups.ask_which))
                return None
            if not link.expired:
                desk.batch.add(desk.links.touch, user.id, link.collection)
                try:
                    if role in _STAFF or await turn.has(Role.MEMBER):
                        return turn
                except Refusal as unknown:  # The shared FAQ may still help.
                    if desk.limits.may_reply(turn.member):
                        turn.say(explained(turn.t, unknown))
                        turn.post()
        return self._turn(message, user, await self._read(desk.settings.get, SHARED), receipt)

    async def _perform(self, turn: Turn, action: Action, *numbers: int) -> None:
        try:
            # A member's message has had its check, in choosing the FAQ.
            if action.role is not Role.MEMBER or turn.press:
                await self._check(turn, action.role)
            turn.as_staff = action.role in _STAFF
            if turn.as_staff:
                await turn.find_role()
                async with self._staff_locks.setdefault(turn.collection.name, asyncio.Lock()):
                    await turn.run(action.run, *numbers)
                self._client.lanes.spawn(self._courier.catch_up)
            else:
                await turn.run(action.run, *numbers)
        except (Refusal, AskonceError) as error:
            turn.letters.clear()
            if turn.press and isinstance(error, Refusal):
                turn.toast = explained(turn.t, error)
            elif turn.as_staff or self._desk.limits.may_reply(turn.member):
                turn.send(turn.notice(explained(turn.t, error)))
        turn.post()

    async def _check(self, turn: Turn, role: Role) -> None:
        try:
            if not await turn.has(role):
                raise denial(role, turn.collection)
        except Refusal:
            self._desk.limits.refusals.count(turn.member)
            raise

    async def _acknowledge(self, query: CallbackQuery, toast: str) -> None:
        with suppress(TelegramError):  # Telegram gives up on a tap after some seconds.
            await self._client.bot.answer_callback_query(query.id, short(toast, _TOAST) or None)


def _tell_of_edit(turn: Turn) -> None:
    raise Refusal("errors.edited")
