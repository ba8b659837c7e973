"""Reads a history: a Telegram Desktop export, or plain text with a message a line."""

import io
import re
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TextIO

from askonce.files import FileError, decode
from askonce.history.messages import History, Message
from askonce.history.options import HistoryError, LearnOptions
from askonce.history.telegram_export import read_export
from askonce.progress import Progress, no_progress

MAX_MESSAGES = 600_000  # the newest are kept
MAX_LENGTH = 4_096  # characters of a message, as in Telegram

_SMALL = 8_000_000  # bytes. A larger file is streamed, and so has to be UTF-8, as Telegram writes it.
_HOW = "In Telegram Desktop, open the group's menu, choose Export chat history, and set the format to JSON."


def read_history(path: Path, options: LearnOptions, progress: Progress = no_progress) -> History:
    if path.is_dir():
        path = path / "result.json"
    try:
        opener = _opener(path)
        with opener() as file:
            head = file.read(1_000).lstrip()
        if path.suffix.lower() == ".json" or re.match(r'\{\s*"', head):
            history = read_export(opener, options, MAX_MESSAGES, MAX_LENGTH, progress)
        elif re.match(r"<!doctype html|<html", head, re.IGNORECASE):
            raise HistoryError(f"it is a web page. {_HOW}")
        else:
            history = _read_lines(opener, options, progress)
        if not history.messages:
            raise HistoryError(f"it holds no message with text. {_HOW}")
    except (FileError, UnicodeDecodeError) as error:
        raise HistoryError(f"{path} cannot be used: it is not UTF-8 text. Unpack it, or save it as UTF-8.") from error
    except HistoryError as error:
        raise HistoryError(f"{path} cannot be used: {error}") from error
    return history


def _opener(path: Path) -> Callable[[], TextIO]:
    if path.stat().st_size > _SMALL:
        return lambda: path.open(encoding="utf-8-sig")
    return partial(io.StringIO, decode(path.read_bytes()), newline=None)


def _read_lines(opener: Callable[[], TextIO], options: LearnOptions, progress: Progress) -> History:
    if options.chat or options.admins:
        raise HistoryError("plain text names no chats or senders. Leave out --chat and --admin.")
    kept: deque[Message] = deque(maxlen=MAX_MESSAGES)
    count = 0
    with opener() as file:
        for line in file:
            if text := line.strip()[:MAX_LENGTH]:
                count += 1
                kept.append(Message(text, count))
                progress("Reading messages", count, 0)
    return History(list(kept), left_out=count - len(kept), has_senders=False)
