"""Sends an answer's file. One that Telegram holds is fetched here, since its address there holds the bot's token."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from askonce.entry import Media
from askonce.store.attachments import Attachment
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.console import Console

# A file is shown in the browser only as one of these, whatever its name says.
_SIGNATURES = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"....ftyp": "video/mp4",
}


async def answer_file(console: Console, collections: Sequence[str], file_id: str, *, unsaved: bool = False) -> Response:
    media = await run_in_threadpool(console.files.find, collections, file_id, unsaved=unsaved)
    file = await _contents(console, media) if media else None
    if file is None:
        raise Refusal("web_errors.not_found")
    shown_as = next((kind for start, kind in _SIGNATURES.items() if re.match(start, file.data, re.DOTALL)), None)
    response = Response(file.data, media_type=shown_as) if shown_as else download(file.name, file.data)
    response.headers["cache-control"] = "private, max-age=600"  # The editor's preview is drawn again at each pause.
    return response


def download(name: str, data: bytes) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


async def _contents(console: Console, media: Media) -> Attachment | None:
    if media.is_attachment:
        return await run_in_threadpool(console.files.attachment, media)
    is_an_id = re.fullmatch(r"[\w=-]+", media.file_id, re.ASCII)  # An imported one may be a path.
    return await console.telegram.download(media.file_id) if console.telegram and is_an_id else None
