"""Streams one chat out of the result.json that Telegram Desktop writes for a chat or for a whole account."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from askonce.history.exported_chats import ExportedChat, Transcript, choose_chat, without_stray_bytes
from askonce.history.messages import History
from askonce.history.options import HistoryError, LearnOptions
from askonce.progress import Progress

Event = tuple[str, str, Any]

_CHATS = ("", "chats.list.item", "left_chats.list.item")  # where a chat can stand in the file
_FIELDS = {f"{place}.{name}".lstrip("."): name for place in _CHATS for name in ("name", "id", "type", "messages")}
_ESCAPE = re.compile(rb"\\\\|\\x([0-9A-Fa-f]{2})")  # An escaped backslash is matched so as to be passed over.
_LONGEST_ESCAPE = 8  # bytes, with any stray ones


@dataclass
class _ValidJson:
    r"""Telegram writes a control character as `\x1B`, which JSON does not allow."""

    file: BinaryIO

    def read(self, size: int) -> bytes:
        chunks = [self.file.read(size).removeprefix(codecs.BOM_UTF8)]
        while b"\\" in chunks[-1][-_LONGEST_ESCAPE:]:  # An escape must not be cut in two.
            chunks.append(self.file.read(_LONGEST_ESCAPE))
        data = without_stray_bytes(b"".join(chunks))
        return _ESCAPE.sub(lambda found: rb"\u00" + found[1] if found[1] else found[0], data)


def read_export(
    opener: Callable[[], BinaryIO], options: LearnOptions, limit: int, length: int, progress: Progress
) -> History:
    """Two passes, since the choice of a chat needs the whole list. Only that chat's messages are held in memory."""
    import ijson

    try:
        with opener() as file:
            chats = _list_chats(ijson.parse(_ValidJson(file)), progress)
        if not chats:
            raise HistoryError("it is JSON, but not a Telegram Desktop export: it has no list of messages.")
        position = choose_chat(chats, options.chat)
        chat = chats[position]
        transcript = Transcript(chat, limit, length)
        with opener() as file:
            events = _events_of(position, ijson.parse(_ValidJson(file)))
            for done, record in enumerate(ijson.items(events, f"{chat.messages}.item"), 1):
                transcript.add(record)
                progress("Reading messages", done, chat.size)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise HistoryError(f"it is not whole, valid JSON ({cause}). Export it again, and let that finish.") from error
    return transcript.history(options)


def _list_chats(events: Iterator[Event], progress: Progress) -> list[ExportedChat]:
    chats, chat, item = [], ExportedChat(), None
    for path, event, value in events:
        if path == item and event == "start_map":
            chat.size += 1
            progress("Looking through the export", chat.size, 0)
        elif path in _CHATS and event == "start_map":
            chat = ExportedChat()
        elif name := _FIELDS.get(path):
            if name == "messages" and event == "start_array":
                chat.messages, item = path, f"{path}.item"
                chats.append(chat)
            elif name != "messages" and value is not None:
                setattr(chat, name, str(value))
    return chats


def _events_of(position: int, events: Iterator[Event]) -> Iterator[Event]:
    """Those of one chat's list of messages."""
    starts = (event for event in events if event[1] == "start_array" and _FIELDS.get(event[0]) == "messages")
    for _ in range(position + 1):
        start = next(starts)
    yield start
    for event in events:
        yield event
        if event[0] == start[0]:
            return
