"""The users' side of Telegram: chats, people, and the updates that their doings cause."""

import asyncio
import re
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import count

BOT = {"id": 424242, "is_bot": True, "first_name": "FAQ", "username": "faq_bot"}
ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL_STAND_IN = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}

_KEPT = 1_000  # messages in each chat


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass
class Chat:
    info: dict
    members: dict = field(default_factory=dict)  # user id: status, the bot's included
    messages: dict = field(default_factory=dict)
    ids: count = field(default_factory=lambda: count(1))
    moved_to: int | None = None
    blocked: bool = False
    anonymous: set = field(default_factory=set)  # the ids of the admins who are
    hides_members: bool = False  # from a bot that is not an admin
    may_write: bool = True
    takes_voice: bool = True
    channel: "Chat | None" = None  # whose direct messages these are
    whispers: dict = field(default_factory=dict)  # ephemeral messages, by their receiver's id and their own
    send_times: deque = field(default_factory=lambda: deque(maxlen=100))

    @property
    def id(self):
        return self.info["id"]

    def keep(self, fields):
        message = {"message_id": next(self.ids), "date": int(time.time()), "chat": self.info, **fields}
        self.messages[message["message_id"]] = message
        self.messages.pop(message["message_id"] - _KEPT, None)
        return message


@dataclass
class Sent:
    """A message that the bot sent or edited, as it was at that moment."""

    method: str
    message: dict
    time: float = field(default_factory=time.time)

    @property
    def chat_id(self):
        return self.message["chat"]["id"]

    @property
    def text(self):
        return self.message.get("text") or self.message.get("caption", "")

    @property
    def buttons(self):
        return [button for row in self.message.get("reply_markup", {}).get("inline_keyboard", []) for button in row]

    @property
    def labels(self):
        return [button["text"] for button in self.buttons]

    @property
    def seen_only_by(self):
        return self.message.get("receiver_user", {}).get("id")

    @property
    def reply_to(self):
        return self.message.get("reply_to_message", {}).get("message_id")

    def button(self, label):
        found = [button for button in self.buttons if label in button["text"]]
        assert found, f"no button {label!r} among {self.labels} under {self.text!r}"
        return found[0]

    def styled(self, kind):
        """The pieces of text that have this formatting."""
        data = self.text.encode("utf-16-le")
        entities = self.message.get("entities") or self.message.get("caption_entities", [])
        spans = [(e["offset"], e["offset"] + e["length"]) for e in entities if e["type"] == kind]
        return [data[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


class World:
    def __init__(self):
        self.users = {BOT["id"]: BOT}
        self.chats = {}
        self.files = {}
        self.connections = {}  # to business accounts, by id
        self.updates = deque()  # not yet confirmed
        self.last_update = None
        self.update_ids = count(1000)
        self.privacy_mode = False
        self.allowed_updates = None
        self.news = asyncio.Event()
        self._ids = count(1)

    def user(self, first_name, language="en", **fields):
        user = {"id": 100 + len(self.users), "is_bot": False, "first_name": first_name, "language_code": language}
        user |= fields
        self.users[user["id"]] = user
        return user

    def group(self, title, *, admins=(), members=(), bot="member", **fields):
        info = {"id": -1001000000000 - next(self._ids), "type": "supergroup", "title": title, **fields}
        statuses = {user["id"]: "member" for user in members} | {user["id"]: "administrator" for user in admins}
        self.chats[info["id"]] = Chat(info, statuses | {BOT["id"]: bot})
        return self.chats[info["id"]]

    def private(self, user):
        """The bot can write to a user only once this chat exists."""
        info = {"id": user["id"], "type": "private", "first_name": user["first_name"]}
        return self.chats.setdefault(user["id"], Chat(info))

    def direct_messages(self, title, admins):
        channel = self.group(title, admins=admins, bot="administrator", type="channel")
        chat = self.group(title, is_direct_messages=True)
        chat.channel = channel
        return chat

    def write_to_channel(self, user, chat, text, **fields):
        return self.post(user, chat, text, direct_messages_topic={"topic_id": user["id"], "user": user}, **fields)

    def connect(self, holder, *, can_reply=True, is_enabled=True):
        connection = {"id": f"business-{holder['id']}", "user": holder, "user_chat_id": holder["id"], "date": 1}
        connection |= {"rights": {"can_reply": True} if can_reply else {}, "is_enabled": is_enabled}
        self.connections[connection["id"]] = connection
        self.push(business_connection=connection)
        return connection["id"]

    def business_chat(self, connection_id, customer_id):
        """It has the customer's id, and is not the bot's own chat with them."""
        info = {"id": customer_id, "type": "private", "first_name": self.users[customer_id]["first_name"]}
        return self.chats.setdefault((connection_id, customer_id), Chat(info))

    def post_in_business(self, user, connection_id, customer, text, **fields):
        fields |= {"from": user, "business_connection_id": connection_id, "text": text}
        self.push(business_message=self.business_chat(connection_id, customer["id"]).keep(fields))

    def album(self, user, chat, captions, **fields):
        """A photo for each caption, which may be None."""
        group_id = f"album-{next(self._ids)}"
        return [self.post(user, chat, text, photo=self.photo(), media_group_id=group_id, **fields) for text in captions]

    def file(self, data=b"", name="file"):
        file_id = f"file-{next(self._ids)}"
        self.files[file_id] = data
        return {"file_id": file_id, "file_unique_id": file_id, "file_name": name, "file_size": len(data)}

    def photo(self):
        return [self.file() | {"width": side, "height": side} for side in (90, 800)]

    def topic(self, chat, opener):
        next(chat.ids)  # 1 is the General topic.
        root = chat.keep({"from": opener, "forum_topic_created": {"name": "Topic", "icon_color": 0}})
        root |= {"message_thread_id": root["message_id"], "is_topic_message": True}
        return root["message_id"]

    def push(self, **update):
        if self.allowed_updates is None or next(iter(update)) in self.allowed_updates:
            self.last_update = {"update_id": next(self.update_ids), **update}
            self.deliver(self.last_update)

    def deliver(self, update):
        self.updates.append(update)
        self.news.set()

    def post(self, user, chat, text=None, *, reply_to=None, topic=None, entities=(), **fields):
        """Sends a message as a user. With a file among the fields, the text is its caption."""
        if sender := fields.get("sender_chat"):
            user = user if fields.get("is_automatic_forward") else _stand_in(sender, chat)
        if topic:
            fields |= {"message_thread_id": topic, "is_topic_message": True}
        if target := reply_to or (topic and chat.messages[topic]):
            fields["reply_to_message"] = {key: value for key, value in target.items() if key != "reply_to_message"}
            if chat.info["type"] == "supergroup" and not chat.info.get("is_forum"):
                fields["message_thread_id"] = target.get("message_thread_id", target["message_id"])
        message = chat.keep({"from": user, **fields})
        _write(message, text, entities)
        if self._is_heard(chat, message):
            self.push(message=dict(message))
        return message

    def edit(self, message, text):
        _write(message, text, ())
        message["edit_date"] = int(time.time())
        self.push(edited_message=dict(message))

    def press(self, user, message, data):
        query = {"id": f"query-{next(self._ids)}", "from": user, "chat_instance": "1", "data": data}
        self.push(callback_query=query | {"message": message})
        return query["id"]

    def search(self, user, text, offset=""):
        query = {"id": f"query-{next(self._ids)}", "from": user, "query": text, "offset": offset}
        self.push(inline_query=query)
        return query["id"]

    def set_bot_status(self, by, chat, status):
        old, chat.members[BOT["id"]] = chat.members.get(BOT["id"], "left"), status
        change = {"old_chat_member": self.member(BOT["id"], old), "new_chat_member": self.member(BOT["id"], status)}
        self.push(my_chat_member={"chat": chat.info, "from": by, "date": int(time.time()), **change})

    def upgrade(self, chat, new_id):
        """Makes a supergroup of a group. The caller posts the signs, in whichever order it wants."""
        chat.moved_to = new_id
        self.chats[new_id] = Chat(chat.info | {"id": new_id, "type": "supergroup"}, chat.members)
        return self.chats[new_id]

    def member(self, user_id, status):
        member = {"user": self.users[user_id], "status": status}
        if status == "administrator":
            rights = "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members "
            rights += "change_info invite_users post_stories edit_stories delete_stories"
            member |= {f"can_{right}": False for right in rights.split()} | {"is_anonymous": False}
        return member | ({"until_date": 0} if status == "kicked" else {})

    def _is_heard(self, chat, message):
        status = chat.members.get(BOT["id"], "administrator")
        if status != "member" or not self.privacy_mode:
            return status not in ("left", "kicked")
        text = message.get("text") or message.get("caption")
        if not text or message.get("reply_to_message", {}).get("from") == BOT:
            return True
        # A bare command goes to the bot that wrote last.
        last_bot = next((m["from"] for m in reversed(chat.messages.values()) if m["from"]["is_bot"]), None)
        return bool(re.match(r"/\w+@faq_bot\b", text) or (text.startswith("/") and last_bot == BOT))


def _stand_in(sender, chat):
    return ANONYMOUS_ADMIN if sender["id"] == chat.id else CHANNEL_STAND_IN


def _write(message, text, entities):
    if text is None:
        return
    found = [
        {"type": "mention" if match[0][0] == "@" else "bot_command", "offset": units(text[: match.start()])}
        | {"length": len(match[0])}
        for match in re.finditer(r"(?<![\w/])(/\w+(@\w+)?|@\w+)", text, re.ASCII)
    ]
    captioned = message.keys() & {"photo", "video", "document", "animation", "audio", "voice"}
    message["caption" if captioned else "text"] = text
    message["caption_entities" if captioned else "entities"] = [*found, *entities]
