"""Reads Telegram Desktop's default export: messages.html, messages2.html and so on, a thousand messages to a page.

The pages are in English whatever the app's language. They have no ids of people, so a name stands for a person.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import html

from askonce.files import MAX_BYTES, decode
from askonce.history.exported_chats import ExportedChat, Transcript, choose_chat, without_stray_bytes
from askonce.history.messages import History
from askonce.history.options import HOW_TO_EXPORT, HistoryError, LearnOptions
from askonce.progress import Progress

Record = dict[str, object]  # a message as the JSON export writes it

_PAGE = re.compile(r"messages(\d*)\.html")
_ACCOUNT_PAGE = "export_results.html"
_DELETED = "Deleted Account"
_ACTIONS = {
    "created group": "create_group",
    "created topic": "topic_created",
    "changed group title": "edit_group_title",
    "changed group photo": "edit_group_photo",
    "pinned": "pin_message",
    "invited": "invite_members",
    "joined group": "join_group_by_link",
}
_SERVICE = re.compile(rf"(.+?) ({'|'.join(_ACTIONS)})\b ?(.*)")


def read_pages(path: Path, options: LearnOptions, limit: int, length: int, progress: Progress) -> History:
    """`path` is any page of an export, or its folder. One page is in memory at a time."""
    chats = [(chat, pages) for pages in _pages_by_chat(path) if (chat := _described(pages))]
    if not chats:
        raise HistoryError(f"it is not a Telegram Desktop export. {HOW_TO_EXPORT}")
    chat, pages = chats[choose_chat([chat for chat, _ in chats], options.chat)]
    transcript = Transcript(chat, limit, length)
    for done, record in enumerate(_records(pages, chat), 1):
        transcript.add(record)
        progress("Reading messages", done, chat.size)
    return transcript.history(options)


def _pages_by_chat(path: Path) -> list[list[Path]]:
    if not path.is_dir():
        if path.name != _ACCOUNT_PAGE and not _PAGE.fullmatch(path.name):
            return [[path]]
        path = path.parent
    chats = []
    for folder in (path, *sorted(path.glob("chats/*/"))):
        numbered = {int(found[1] or 1): page for page in folder.iterdir() if (found := _PAGE.fullmatch(page.name))}
        if numbered:
            chats.append([numbered[number] for number in sorted(numbered)])
    return chats


def _described(pages: list[Path]) -> ExportedChat | None:
    first = _parsed(pages[0])
    if not first.find_class("history"):
        return None
    title = _text_of(first, './/div[@class="page_header"]//div[@class="text bold"]')
    size = sum(_bytes_of(page).count(b'<div class="message ') for page in pages)
    return ExportedChat(name=title, id=pages[0].absolute().parent.name, size=size)


def _bytes_of(page: Path) -> bytes:
    if page.stat().st_size > MAX_BYTES:
        raise HistoryError(f"{page.name} is larger than the limit of {MAX_BYTES:,} bytes. Export the chat again.")
    return page.read_bytes()


def _parsed(page: Path) -> html.HtmlElement:
    text = decode(without_stray_bytes(_bytes_of(page)))
    return html.document_fromstring(f"<html>{text}")  # lxml refuses an empty text.


def _records(pages: list[Path], chat: ExportedChat) -> Iterator[Record]:
    sender: Record = {}
    for page in pages:
        for message in _parsed(page).iterfind('.//div[@class="history"]/div[@id]'):
            record: Record = {"id": message.get("id", "").removeprefix("message")}
            if "service" in message.classes:
                yield record | _service(message)
                continue
            if "joined" not in message.classes:  # Of several messages in a row, only the first names its sender.
                sender = _sender(message, chat)
            yield record | sender | _content(message)


def _service(message: html.HtmlElement) -> Record:
    found = _SERVICE.fullmatch(message.text_content().strip())
    if not found:
        return {"type": "service"}
    actor, action, rest = found.groups()
    members = re.split(", | and ", rest) if action == "invited" else []
    return {"type": "service", "actor": actor, "action": _ACTIONS[action], "members": members}


def _sender(message: html.HtmlElement, chat: ExportedChat) -> Record:
    name = _text_of(message, 'div[@class="body"]/div[@class="from_name"]').partition(" via @")[0].strip()
    if name == chat.name:
        return {"from_id": chat.anonymous_admin}
    if name == _DELETED:  # Only the colours of their pictures tell these apart.
        picture = message.find("div/div")
        return {"from_id": f"{name} {'' if picture is None else picture.get('class')}"}
    return {"from": name}


def _content(message: html.HtmlElement) -> Record:
    texts = [element for element in message.iter("div") if "text" in element.classes]
    reply = message.find('.//div[@class="reply_to details"]/a')
    return {
        "text": list(_pieces(texts[0])) if texts else "",
        "reply_to_message_id": None if reply is None else reply.get("href", "").rpartition("go_to_message")[2],
        "reactions": [{"emoji": emoji.text_content().strip()} for emoji in message.iterfind('.//*[@class="emoji"]')],
    }


def _pieces(element: html.HtmlElement) -> Iterator[str | Record]:
    yield element.text or ""
    for child in element:
        if child.tag == "a":
            yield _link(child)
        elif child.tag == "br":
            yield "\n"
        else:
            yield from _pieces(child)
        yield child.tail or ""


def _link(anchor: html.HtmlElement) -> str | Record:
    """Mentions, hashtags, commands, custom emoji and bare addresses are all links here."""
    text, address = anchor.text_content(), anchor.get("href", "")
    if "ShowMentionName" in anchor.get("onclick", ""):
        return {"type": "mention_name"}
    is_spelled_out = address.rstrip("/").endswith(text.removeprefix("@").rstrip("/"))
    return {"text": text, "href": address} if "://" in address and not is_spelled_out else text


def _text_of(parent: html.HtmlElement, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.text_content().strip()
