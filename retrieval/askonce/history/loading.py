"""Reads a history: a Telegram Desktop export, or plain text with a message a line."""

import io
import re
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from askonce.files import FileError, decode
from askonce.history.exported_chats import without_stray_bytes
from askonce.history.messages import History, Message
from askonce.history.options import HOW_TO_EXPORT, HistoryError, LearnOptions
from askonce.history.telegram_export import read_export
from askonce.history.telegram_pages import read_pages
from askonce.progress import Progress, no_progress

MAX_MESSAGES = 600_000  # the newest are kept
MAX_LENGTH = 4_096  # characters of a message, as in Telegram

_SMALL = 8_000_000  # bytes. A larger file is streamed, and so has to be UTF-8, as Telegram writes it.


def read_history(path: Path, options: LearnOptions, progress: Progress = no_progress) -> History:
    """`path` is a file, or an export's folder."""
    if (path / "result.json").exists():  # It has the senders' ids, which the pages lack.
        path = path / "result.json"
    try:
        history = _read(path, options, progress)
        if not history.messages:
            raise HistoryError(f"it holds no message with text. {HOW_TO_EXPORT}")
    except (FileError, UnicodeDecodeError) as error:
        raise HistoryError(f"{path} cannot be used: it is not UTF-8 text. Unpack it, or save it as UTF-8.") from error
    except HistoryError as error:
        raise HistoryError(f"{path} cannot be used: {error}") from error
    return history


def _read(path: Path, options: LearnOptions, progress: Progress) -> History:
    if path.is_dir():
        return read_pages(path, options, MAX_MESSAGES, MAX_LENGTH, progress)
    opener = _opener(path)
    with opener() as file:
        head = file.read(1_000).decode("utf-8-sig", errors="replace").lstrip()
    if path.suffix.lower() == ".json" or re.match(r'\{\s*"', head):
        return read_export(opener, options, MAX_MESSAGES, MAX_LENGTH, progress)
    if re.match(r"<!doctype html|<html", head, re.IGNORECASE):
        return read_pages(path, options, MAX_MESSAGES, MAX_LENGTH, progress)
    return _read_lines(opener, options, progress)


def _opener(path: Path) -> Callable[[], BinaryIO]:
    """What it opens is in UTF-8."""
    if path.stat().st_size > _SMALL:
        return lambda: path.open("rb")
    return partial(io.BytesIO, decode(without_stray_bytes(path.read_bytes())).encode())


def _read_lines(opener: Callable[[], BinaryIO], options: LearnOptions, progress: Progress) -> History:
    if options.chat or options.admins:
        raise HistoryError("plain text names no chats or senders. Leave out --chat and --admin.")
    kept: deque[Message] = deque(maxlen=MAX_MESSAGES)
    count = 0
    with io.TextIOWrapper(opener(), "utf-8-sig") as file:
        for line in file:
            if text := line.strip()[:MAX_LENGTH]:
                count += 1
                kept.append(Message(text, count))
                progress("Reading messages", count, 0)
    return History(list(kept), left_out=count - len(kept), has_senders=False)
