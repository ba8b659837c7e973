"""What the two forms of a Telegram Desktop export share: the choice of a chat, and who said what in it."""

import re
from collections import deque
from dataclasses import dataclass

from askonce.history.messages import History, Message
from askonce.history.options import HistoryError, LearnOptions
from askonce.particulars import GAP
from askonce.text.normalise import normalise

_ADMIN_ACTIONS = ("create_group", "create_channel", "pin_message", "edit_group_title", "edit_group_photo")
_APPROVING = ("👍", "🙏", "❤", "👌", "💯", "🤝", "🔥", "👏")
_LISTED = 30  # chats named in an error
# Telegram escapes a line or paragraph separator, and then writes the last two of its three bytes as well.
_STRAY_BYTES = re.compile(rb"(\\u202[89]|<br>)\x80[\xa8\xa9]")


def without_stray_bytes(data: bytes) -> bytes:
    return _STRAY_BYTES.sub(rb"\1", data)


@dataclass
class ExportedChat:
    name: str = ""
    id: str = ""
    type: str = ""
    messages: str = ""  # the JSON path of its messages
    size: int = 0

    @property
    def anonymous_admin(self) -> str:
        """The sender's id of those who post as the group itself."""
        return f"channel{self.id}"

    def is_called(self, wanted: str) -> bool:
        """An export gives the bare id, and the Bot API puts -100 or - before it."""
        return wanted in (self.id, f"-{self.id}", f"-100{self.id}") or normalise(wanted) == normalise(self.name)


def choose_chat(chats: list[ExportedChat], wanted: str | None) -> int:
    matching = [at for at, chat in enumerate(chats) if wanted is None or chat.is_called(wanted)]
    if len(matching) == 1:
        return matching[0]
    cause = "it holds several chats" if wanted is None else f"it has {len(matching) or 'no'} chats called {wanted!r}"
    offered = sorted([chats[at] for at in matching] or chats, key=lambda chat: ("group" not in chat.type, -chat.size))
    lines = [f"  {chat.id}  {chat.name} ({chat.size:,} messages)" for chat in offered[:_LISTED]]
    more = [f"  and {len(offered) - _LISTED:,} more"] if len(offered) > _LISTED else []
    raise HistoryError("\n".join([f"{cause}. Choose one with --chat, by id or by name:", *lines, *more]))


class Transcript:
    """Takes a chat's messages, each as the JSON export writes it."""

    def __init__(self, chat: ExportedChat, limit: int, length: int) -> None:
        self._chat = chat
        self._length = length
        self._messages: deque[Message] = deque(maxlen=limit)
        self._count = 0
        self._people: dict[str, int] = {}
        self._names: dict[str, int] = {}
        self._topics: set[int] = set()
        self._admins = {self._person(chat.anonymous_admin, None)}

    def add(self, record: object) -> None:
        if not isinstance(record, dict):
            return
        id_ = _whole(record.get("id"))
        if record.get("type") == "service":
            actor = self._person(record.get("actor_id"), record.get("actor"))
            if record.get("action") in _ADMIN_ACTIONS:
                self._admins.add(actor)
            if record.get("action") == "topic_created" and id_:
                self._topics.add(id_)
            for name in _list(record.get("members")):
                self._person(None, name)
            return
        sender = self._person(record.get("from_id"), record.get("from"))
        if text := self._text(record.get("text")).strip()[: self._length]:
            # A plain post in a topic replies to the topic's root, and a reply may point into another chat.
            reply_to = _whole(record.get("reply_to_message_id"))
            if reply_to in self._topics or record.get("reply_to_peer_id"):
                reply_to = None
            liked = any(isinstance(r, dict) and r.get("emoji") in _APPROVING for r in _list(record.get("reactions")))
            self._messages.append(Message(text, sender, id_, reply_to, liked))
            self._count += 1

    def history(self, options: LearnOptions) -> History:
        by_name = {normalise(name): sender for name, sender in self._names.items()}
        for admin in options.admins:
            sender = self._people.get(admin, self._people.get(f"user{admin}", by_name.get(normalise(admin))))
            if sender is None:
                raise HistoryError(f"no sender is called {admin!r}. Give --admin a name as it is shown, or a user id.")
            self._admins.add(sender)
        left_out = self._count - len(self._messages)
        return History(list(self._messages), self._chat.name, self._names, frozenset(self._admins), left_out)

    def _person(self, id_: object, name: object) -> int:
        number = self._people.setdefault(str(id_ or name), len(self._people))
        if isinstance(name, str) and name != self._chat.name:
            self._names.setdefault(name, number)
        return number

    def _text(self, text: object) -> str:
        return "".join(map(self._piece, text if isinstance(text, list) else [text]))

    def _piece(self, piece: object) -> str:
        if not isinstance(piece, dict):
            return piece if isinstance(piece, str) else ""
        text, link = self._piece(piece.get("text")), str(piece.get("href") or "")
        if piece.get("type") == "mention_name" or link.startswith("tg://user"):
            return GAP
        return f"{text} ({link})" if link and link != text else text


def _whole(value: object) -> int | None:
    """A tool that rewrote the export may have made 12 into "12" or 12.0."""
    digits = str(value).removesuffix(".0")
    return int(digits) if re.fullmatch(r"-?\d{1,18}", digits) else None


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []
