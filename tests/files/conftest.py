import struct
import zlib

import pytest

from askonce.files import FileError, import_faq, read_faq


def _read(content, name):
    return read_faq(content if isinstance(content, bytes) else content.encode(), name)


@pytest.fixture
def read():
    return _read


@pytest.fixture
def pairs():
    """What a file holds: each row's wordings, then its answer."""
    return lambda content, name="faq.csv": [
        (*row.entry.wordings, row.entry.answer) for row in _read(content, name).rows
    ]


@pytest.fixture
def refusal():
    """Why a file is refused, and at which row."""

    def refuse(content, name="faq.csv"):
        with pytest.raises(FileError) as caught:
            _read(content, name)
        assert str(caught.value).startswith(name)
        return caught.value.problem, caught.value.place.number

    return refuse


@pytest.fixture
def load(kb):
    return lambda content, name="faq.csv", into=kb, **options: import_faq(into, _read(content, name), **options)


@pytest.fixture
def png():
    """A grey square, with a side of so many pixels."""

    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    def square(side=50):
        header, rows = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0), zlib.compress(bytes((side + 1) * side))
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")

    return square
