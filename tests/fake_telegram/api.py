"""The bot's side of Telegram: the methods of the Bot API that askonce calls."""

import asyncio
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from fake_telegram.checks import Rejected, check_commands, check_keyboard, check_text, require
from fake_telegram.world import BOT, Sent, World

TOKEN = f"{BOT['id']}:AAFakeTokenThatMustNeverBeLogged_0123"

_MEDIA = {f"send{kind.title()}": kind for kind in ("photo", "video", "document", "animation", "audio", "voice")}
_MEDIA["sendVideoNote"] = "video_note"
_SIZES = {"width": 1, "height": 1, "length": 1, "duration": 1}


@dataclass
class Fault:
    """One failure of one call. With `after`, the call takes effect first. A code of None drops the connection."""

    code: int | None
    description: str = ""
    after: bool = False
    chat_id: int | None = None
    retry_after: int | None = None


class FakeTelegram(World):
    """`group_limit` is messages a minute in a group, and `overall_limit` messages a second. None means no limit.

    `version` is that of the Bot API. With a `local_folder` it is a self-hosted server, which serves no downloads.
    """

    def __init__(self, *, group_limit=20, overall_limit=30, remembered=None, version=(10, 3)):
        super().__init__()
        self.version, self.local_folder = version, None
        self.token = TOKEN
        self.group_limit, self.overall_limit = group_limit, overall_limit
        self.sent = deque(maxlen=remembered)
        self.calls = deque(maxlen=remembered)  # each a method and its parameters
        self.rejections = deque(maxlen=remembered)
        self.answers = {}  # to taps and inline queries, by id
        self.commands = {}
        self.webhook = {}
        self.polling = False  # A long poll is waiting, so every update has been confirmed.
        self._faults = defaultdict(list)
        self._send_times = deque(maxlen=1000)
        self._poll = None

    def fail(self, method, code, description="", *, times=1, **details):
        self._faults[method] += [Fault(code, description, **details)] * times

    async def call(self, method, parameters):
        self.calls.append((method, parameters))
        fault = next((f for f in self._faults[method] if f.chat_id in (None, parameters.get("chat_id"))), None)
        if fault:
            self._faults[method].remove(fault)
        if not fault or fault.after:
            try:
                result = await self._carry_out(method, parameters)
            except Rejected as rejection:
                self.rejections.append((method, str(rejection)))
                raise
        if fault:
            raise Rejected(
                fault.description, fault.code, **{"retry_after": fault.retry_after} if fault.retry_after else {}
            )
        return result

    async def _carry_out(self, method, parameters):
        if method == "getUpdates":
            return await self._get_updates(**parameters)
        if method in _MEDIA or method == "sendMessage":
            return self._send(method, **parameters)
        if "Ephemeral" in method:
            require(self.version >= (10, 2), "Not Found", 404)
            return self._change_ephemeral(method, **parameters)
        require(method[0].islower() and hasattr(self, f"_{method}"), "Not Found", 404)
        return getattr(self, f"_{method}")(**parameters)

    async def _get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        require(not self.webhook, "Conflict: can't use getUpdates method while webhook is active", 409)
        self.allowed_updates = self.allowed_updates if allowed_updates is None else allowed_updates or None
        while self.updates and self.updates[0]["update_id"] < offset and self.updates[0].get("fetched"):
            self.updates.popleft()
        self._poll = poll = object()
        self.news.set()  # Ends an earlier poll.
        self.news = news = asyncio.Event()
        if not self.updates and timeout:
            self.polling = True
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), timeout)
        require(self._poll is poll, "Conflict: terminated by other getUpdates request", 409)
        self.polling = False
        batch = [self.updates[at] for at in range(min(limit, len(self.updates)))]
        for update in batch:
            update["fetched"] = True
        return [{key: value for key, value in update.items() if key != "fetched"} for update in batch]

    def repeat(self, update):
        self.deliver(update | {"fetched": False})

    def _chat(self, chat_id, business_connection_id=None):
        if business_connection_id:
            connection = self.connections.get(business_connection_id, {})
            require(connection.get("is_enabled") and connection["rights"].get("can_reply"), "BUSINESS_PEER_INVALID")
            return self.business_chat(business_connection_id, chat_id)
        chat = self.chats.get(chat_id)
        require(chat or chat_id < 0, "Forbidden: bot can't initiate conversation with a user", 403)
        require(chat, "chat not found")
        if chat.moved_to:
            raise Rejected("group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.moved_to)
        require(not chat.blocked, "Forbidden: bot was blocked by the user", 403)
        require(chat.members.get(BOT["id"]) not in ("left", "kicked"), "Forbidden: bot was kicked from the chat", 403)
        return chat

    def _count_flood(self, chat):
        now = time.monotonic()
        group_limit = self.group_limit if chat.id < 0 else None
        # A tenth is allowed for the time that requests spend on the way.
        for times, limit, span in ((chat.send_times, group_limit, 59.9), (self._send_times, self.overall_limit, 0.9)):
            if limit and len(times) >= limit and (pause := ceil(times[-limit] + span - now)) > 0:
                raise Rejected(f"Too Many Requests: retry after {pause}", 429, retry_after=pause)
        chat.send_times.append(now)
        self._send_times.append(now)

    def _content(self, text=None, entities=(), caption=None, caption_entities=(), reply_markup=None, **options):
        require("parse_mode" not in options, "can't parse entities: this server takes no parse_mode")
        check_keyboard(reply_markup)
        if text is None:
            check_text(caption or "", caption_entities, 1024)
            content = {"caption": caption, "caption_entities": caption_entities}
        else:
            check_text(text, entities)
            content = {"text": text, "entities": entities}
        return {key: value for key, value in (content | {"reply_markup": reply_markup}).items() if value}

    def _send(self, method, chat_id, **parameters):
        chat = self._chat(chat_id, parameters.get("business_connection_id"))
        fields = {"from": BOT, **self._content(**{"text": "" if method == "sendMessage" else None} | parameters)}
        fields |= self._place(chat, **parameters)
        if kind := _MEDIA.get(method):
            fields |= self._file(chat, kind, parameters[kind])
        self._count_flood(chat)
        if receiver_id := self._receiver(**parameters):
            require(chat.members[BOT["id"]] == "administrator", "not enough rights to send ephemeral messages")
            require(receiver_id in chat.members, "USER_NOT_PARTICIPANT")
            fields |= {"receiver_user": self.users[receiver_id], "ephemeral_message_id": next(self._ids)}
            message = {"message_id": 0, "date": int(time.time()), "chat": chat.info, **fields}
            chat.whispers[receiver_id, message["ephemeral_message_id"]] = message
        else:
            message = chat.keep(fields)
        self.sent.append(Sent(method, dict(message)))
        return message

    def _receiver(self, ephemeral_message_parameters=None, receiver_user_id=None, **others):
        """A server ignores the parameters that it does not know."""
        if self.version >= (10, 3):
            return (ephemeral_message_parameters or {}).get("receiver_user_id")
        return receiver_user_id if self.version == (10, 2) else None

    def _place(self, chat, message_thread_id=None, reply_parameters=None, direct_messages_topic_id=None, **others):
        require(chat.may_write, "not enough rights to send text messages to the chat")
        require(bool(chat.channel) == bool(direct_messages_topic_id), "direct messages topic must be specified")
        fields = {name: others[name] for name in others.keys() & {"business_connection_id"}}
        if topic := direct_messages_topic_id:
            fields["direct_messages_topic"] = {"topic_id": topic, "user": self.users[topic]}
        if message_thread_id:
            require("forum_topic_created" in chat.messages.get(message_thread_id, {}), "message thread not found")
            fields |= {"message_thread_id": message_thread_id, "is_topic_message": True}
        if reply_parameters:
            target = chat.messages.get(reply_parameters["message_id"])
            require(target or reply_parameters.get("allow_sending_without_reply"), "message to be replied not found")
            if target:
                fields["reply_to_message"] = {k: v for k, v in target.items() if k != "reply_to_message"}
        return fields

    def _file(self, chat, kind, given):
        """`given` is an id, or an upload's bytes and name."""
        is_upload = isinstance(given, tuple)
        require(is_upload or given in self.files, "wrong file identifier/HTTP URL specified")
        require(kind != "voice" or chat.takes_voice, "VOICE_MESSAGES_FORBIDDEN")
        require(not (is_upload and kind == "photo" and given[1].endswith(".svg")), "IMAGE_PROCESS_FAILED")
        file = self.file(*given) if is_upload else {"file_id": given, "file_unique_id": given}
        return {kind: [file | _SIZES] if kind == "photo" else file | _SIZES}

    def _sendMediaGroup(self, chat_id, media, **parameters):
        """It takes no buttons, and cannot be ephemeral."""
        chat = self._chat(chat_id, parameters.get("business_connection_id"))
        kinds = {item["type"] for item in media}
        require(2 <= len(media) <= 10, "wrong number of messages in the media group")
        require(kinds <= {"photo", "video"} or kinds in ({"document"}, {"audio"}), "MEDIA_GROUP_INVALID")
        given = [parameters.get(item["media"].removeprefix("attach://"), item["media"]) for item in media]
        files = [self._file(chat, item["type"], file) for item, file in zip(media, given, strict=True)]
        fields = {"from": BOT, "media_group_id": f"album-{next(self._ids)}", **self._place(chat, **parameters)}
        self._count_flood(chat)
        messages = [chat.keep(fields | file) for file in files]
        self.sent.extend(Sent("sendMediaGroup", dict(message)) for message in messages)
        return messages

    def _editMessageText(self, **parameters):
        return self._edit("editMessageText", **parameters)

    def _editMessageCaption(self, **parameters):
        return self._edit("editMessageCaption", **parameters)

    def _editMessageReplyMarkup(self, **parameters):
        return self._edit("editMessageReplyMarkup", **parameters)

    def _edit(self, method, chat_id, message_id, business_connection_id=None, **parameters):
        chat = self._chat(chat_id, business_connection_id)
        return self._rewrite(method, chat, chat.messages, message_id, parameters)

    def _change_ephemeral(self, method, chat_id, receiver_user_id, ephemeral_message_id, **parameters):
        chat, key = self._chat(chat_id), (receiver_user_id, ephemeral_message_id)
        if method == "deleteEphemeralMessage":
            require(chat.whispers.pop(key, None), "message to delete not found")
        else:
            self._rewrite(method, chat, chat.whispers, key, parameters)
        return True

    def _rewrite(self, method, chat, messages, key, parameters):
        old = messages.get(key)
        require(old, "message to edit not found")
        require(old["from"] == BOT, "message can't be edited")
        require("text" in old or not method.endswith("Text"), "there is no text in the message to edit")
        require("text" not in old or not method.endswith("Caption"), "there is no caption in the message to edit")
        replaced = ["reply_markup"] if method.endswith("Markup") else ["reply_markup", "entities", "caption_entities"]
        new = {k: v for k, v in old.items() if k not in replaced} | self._content(**parameters)
        require(new != old, "message is not modified")
        self._count_flood(chat)
        messages[key] = new
        self.sent.append(Sent(method, dict(new)))
        return new

    def _deleteMessage(self, chat_id, message_id):
        require(self._chat(chat_id).messages.pop(message_id, None), "message to delete not found")
        return True

    def _answerCallbackQuery(self, callback_query_id, text="", **options):
        require(len(text) <= 200, "MESSAGE_TOO_LONG")
        require(callback_query_id not in self.answers, "query is too old and response timeout expired")
        self.answers[callback_query_id] = text
        return True

    def _answerInlineQuery(self, inline_query_id, results, **options):
        require(len(results) <= 50, "RESULTS_TOO_MUCH")
        require(len({result["id"] for result in results}) == len(results), "RESULT_ID_DUPLICATE")
        for result in results:
            content = dict(result["input_message_content"])
            self._content(content.pop("message_text"), reply_markup=result.get("reply_markup"), **content)
        self.answers[inline_query_id] = results
        return True

    def _getMe(self):
        return BOT | {"can_read_all_group_messages": not self.privacy_mode, "supports_inline_queries": True}

    def _getChat(self, chat_id):
        chat = self._chat(chat_id)
        return chat.info | ({"parent_chat": chat.channel.info} if chat.channel else {})

    def _getChatAdministrators(self, chat_id):
        chat = self._chat(chat_id)
        require(not chat.channel, "there are no administrators in the chat")
        hidden = () if chat.members[BOT["id"]] == "administrator" else chat.anonymous
        admins = [user_id for user_id, status in chat.members.items() if status == "administrator"]
        return [self.member(user_id, "administrator") for user_id in admins if user_id not in hidden]

    def _getChatMember(self, chat_id, user_id):
        chat = self._chat(chat_id)
        is_promised = user_id == BOT["id"] or chat.members[BOT["id"]] == "administrator"
        require(is_promised or not chat.hides_members, "CHAT_ADMIN_REQUIRED")
        return self.member(user_id, chat.members.get(user_id, "left"))

    def _getBusinessConnection(self, business_connection_id):
        require(business_connection_id in self.connections, "business connection not found")
        return self.connections[business_connection_id]

    def _leaveChat(self, chat_id):
        self.set_bot_status(BOT, self._chat(chat_id), "left")
        return True

    def _getFile(self, file_id):
        require(file_id in self.files, "invalid file_id")
        require(len(self.files[file_id]) <= 20 * 2**20, "file is too big")
        path = self.local_folder / file_id if self.local_folder else f"documents/{file_id}"
        if self.local_folder and self.local_folder.exists():  # Otherwise it is on another machine.
            path.write_bytes(self.files[file_id])
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": str(path)}

    def _menu(self, scope, language_code):
        scope = scope or {"type": "default"}
        require(scope.get("chat_id") is None or scope["chat_id"] in self.chats, "chat not found")
        return scope["type"], scope.get("chat_id"), language_code

    def _setMyCommands(self, commands, scope=None, language_code=""):
        check_commands(commands)
        self.commands[self._menu(scope, language_code)] = commands
        return True

    def _getMyCommands(self, scope=None, language_code=""):
        return self.commands.get(self._menu(scope, language_code), [])

    def _setWebhook(self, url, **options):
        require(url.startswith("https://"), "bad webhook: An HTTPS URL must be provided for webhook")
        self.webhook = {"url": url, **options}
        return True

    def _deleteWebhook(self, drop_pending_updates=False):
        self.webhook = {}
        return True

    def _getWebhookInfo(self):
        return {"url": self.webhook.get("url", ""), "has_custom_certificate": False, "pending_update_count": 0}
