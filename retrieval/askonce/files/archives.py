"""Unpacks a zip, so that it can be read as a folder."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce.files import limits
from askonce.files.decoding import decode
from askonce.files.folders import is_passed_over
from askonce.files.problems import FileError

_MEMBER = b"PK\x01\x02"  # starts each record of the central directory
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a member
# With other methods, zipfile would unpack a whole block in memory, whatever size the member declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def unpacked(data: bytes, is_readable: Callable[[str], bool]) -> Iterator[Path]:
    """A temporary folder. Every limit is checked before anything is written to it."""
    if len(data) > limits.MAX_BYTES:
        raise FileError("too_large", limit=limits.MAX_BYTES)
    if data.count(_MEMBER) > 30 * limits.MAX_FILES:  # A workbook that is stored in it brings records of its own.
        raise FileError("too_many_files", limit=limits.MAX_FILES)
    with TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                # This drops `..` and drives from names, and makes no symbolic links.
                archive.extractall(scratch, _wanted(archive.infolist(), is_readable))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise FileError("bad_archive", detail=str(error)) from error
        except OSError as error:
            raise FileError("bad_archive", detail=error.strerror or "") from error
        yield Path(scratch)


def _wanted(members: list[zipfile.ZipInfo], is_readable: Callable[[str], bool]) -> list[zipfile.ZipInfo]:
    """The files that are read, and those that may be their pictures."""
    wanted: list[zipfile.ZipInfo] = []
    paths: set[tuple[str, ...]] = set()  # Folders count too, as they do on disk.
    for member in members:
        member.filename = _name_of(member)
        parts = [part for part in member.filename.split("/") if part not in ("", ".", "..")]
        if len(parts) > limits.MAX_DEPTH:
            raise FileError("too_deep", limit=limits.MAX_DEPTH)
        if not parts or member.is_dir() or any(map(is_passed_over, parts)):
            continue
        paths.update(tuple(parts[:depth]) for depth in range(1, len(parts) + 1))
        if len(paths) > limits.MAX_FILES or len(wanted) >= limits.MAX_FILES:
            raise FileError("too_many_files", limit=limits.MAX_FILES)
        if is_readable(parts[-1]) or member.file_size <= limits.MAX_PICTURE:
            wanted.append(member)
    if sum(member.file_size for member in wanted if is_readable(member.filename)) > limits.MAX_BYTES:
        raise FileError("unpacks_too_large", limit=limits.MAX_BYTES)
    if sum(member.file_size for member in wanted) > limits.MAX_UNPACKED:
        raise FileError("unpacks_too_large", limit=limits.MAX_UNPACKED)
    if any(member.flag_bits & _ENCRYPTED for member in wanted):
        raise FileError("bad_archive", detail="password")
    if any(member.compress_type not in _METHODS for member in wanted):
        raise FileError("bad_archive", detail="not Deflate")
    return wanted


def _name_of(member: zipfile.ZipInfo) -> str:
    """Windows and macOS write names in the system's encoding without saying so, and PowerShell with backslashes."""
    name = member.filename
    if not name.isascii() and not member.flag_bits & _UTF8_NAME:
        with suppress(FileError, UnicodeEncodeError):
            name = decode(name.encode("cp437"))
    return name.replace("\\", "/")
