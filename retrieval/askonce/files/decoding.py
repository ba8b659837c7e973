"""Bytes to text."""

from charset_normalizer import from_bytes

from askonce.files.problems import FileError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252"]


def decode(data: bytes) -> str:
    """The text without its byte order mark."""
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise FileError("not_text")
    return str(match)
