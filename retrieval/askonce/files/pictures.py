"""Turns the pictures in a file into attachments, where their bytes are within reach."""

import base64
import binascii
import struct
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from askonce.entry import Media
from askonce.files.limits import MAX_PICTURE, MAX_PICTURES
from askonce.store.attachments import Attachment

FetchPicture = Callable[[str], bytes | None]

_ENDINGS = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"RIFF": "webp"}
_ICON = 40  # pixels; a picture no larger stands in a line of text


class Pictures:
    """The pictures of one import. No file outside `root` is opened."""

    def __init__(self, root: Path | None = None, fetch: FetchPicture | None = None) -> None:
        self.attachments: dict[str, Attachment] = {}
        self._root = root and root.resolve()
        self._fetch = fetch
        self._room = MAX_PICTURES
        self._known: dict[str | Path, Media | None] = {}

    def from_address(self, url: str) -> Media | None:
        if url not in self._known:
            data = self._fetch(url) if self._fetch and self._room > 0 else None
            self._known[url] = self.from_bytes(data or b"")
        return self._known[url]

    def from_data_uri(self, uri: str) -> Media | None:
        try:
            return self.from_bytes(base64.b64decode(unquote(uri.partition(";base64,")[2])))
        except (binascii.Error, ValueError):
            return None

    def from_path(self, reference: str, folder: Path | None) -> Media | None:
        """`reference` is as a document in `folder` gives it. One that starts with a slash counts from the root."""
        if not self._root or not folder:
            return None
        relative = PurePosixPath(unquote(reference.partition("?")[0].partition("#")[0]).replace("\\", "/"))
        try:
            path = (self._root / str(relative).lstrip("/") if relative.is_absolute() else folder / relative).resolve()
            if path not in self._known:
                is_usable = path.is_relative_to(self._root) and path.is_file() and path.stat().st_size <= MAX_PICTURE
                self._known[path] = self.from_bytes(path.read_bytes()) if is_usable else None
        except (OSError, ValueError, RuntimeError):  # It is no valid name, or a loop of symbolic links.
            return None
        return self._known[path]

    def from_bytes(self, data: bytes) -> Media | None:
        """None for what Telegram would not show as a picture, such as SVG, and for what is past the limits."""
        ending = next((ending for start, ending in _ENDINGS.items() if data.startswith(start)), None)
        if not ending or (ending == "webp" and data[8:12] != b"WEBP") or len(data) > MAX_PICTURE:
            return None
        attachment = Attachment(f"picture.{ending}", data)
        file_id = attachment.file_id
        if file_id not in self.attachments:
            self._room -= len(data)
            if self._room < 0:
                return None
            self.attachments[file_id] = attachment
        return Media("animation" if ending == "gif" else "photo", file_id)

    def is_icon(self, media: Media) -> bool:
        attachment = self.attachments[media.file_id]
        layout = {"picture.png": ">16xII", "picture.gif": "<6xHH"}.get(attachment.name)
        if not layout or len(attachment.data) < struct.calcsize(layout):
            return False
        return bool(max(struct.unpack_from(layout, attachment.data)) <= _ICON)
