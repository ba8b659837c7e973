"""Bytes to text."""

import re

import chardet

from askonce.files.problems import FileError

# What Excel, WPS and Notepad save for Chinese and English. With fewer to choose from, short files come out right.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")
# A run of plain English would outvote a short Chinese phrase. It is cut two bytes at a time, to keep UTF-16 in step.
_PLAIN_RUN = re.compile(rb"([\t\n\r -~]{2})(?:[\t\n\r -~]{2})++")
_SURE_OF_BIG5 = 0.05  # Below this confidence it is as likely to be GBK's punctuation.


def decode(data: bytes) -> str:
    """The text without its byte order mark."""
    sample = _PLAIN_RUN.sub(rb"\1", data)
    found = chardet.detect(
        sample, max_bytes=len(sample) or 1, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding=None
    )
    if found["encoding"] is None or (found["encoding"].startswith("big5") and found["confidence"] < _SURE_OF_BIG5):
        raise FileError("not_text")
    try:
        return data.decode(found["encoding"])
    except UnicodeDecodeError as error:  # It was cut short, or continues in another encoding.
        raise FileError("not_text") from error
