"""Bytes to text."""

import chardet

from askonce.files.problems import FileError

# What Excel, WPS and Notepad save for Chinese and English. With fewer to choose from, short files come out right.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")


def decode(data: bytes) -> str:
    """The text without its byte order mark."""
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise FileError("not_text")
    try:
        return data.decode(found["encoding"])
    except UnicodeDecodeError as error:  # It was cut short, or continues in another encoding.
        raise FileError("not_text") from error
