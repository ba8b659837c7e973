"""Dify's annotations as JSON Lines, in which each is a chat. Its CSV is an ordinary table."""

from collections.abc import Iterable
from typing import Any

from askonce.files.problems import FileError
from askonce.files.products.intents import Intent, add_intents
from askonce.files.products.shapes import fields_in, objects_in, text_in
from askonce.files.report import Place
from askonce.files.rows import Collector, check_rows


def is_chat(value: Any) -> bool:
    return any(message.get("role") == "user" for message in objects_in(fields_in(value).get("messages")))


def read_chats(values: Iterable[tuple[int, Any]], out: Collector) -> None:
    intents = []
    for line, value in values:
        intent = Intent("", Place(line, "line"))
        if not is_chat(value):
            raise FileError("bad_entry", intent.place, detail="it needs `messages`, with one from the `user`")
        messages = objects_in(value["messages"])
        asked, told = (
            [text_in(m.get("content")) for m in messages if m.get("role") == r] for r in ("user", "assistant")
        )
        intent.wordings = [text for text in asked[:1] if text]
        intent.say("", *told[:1])
        intent.losses += ["turns_lost"] if asked[1:] or told[1:] else []
        intents.append(intent)
        check_rows(len(intents))
    add_intents(intents, out)
