"""Reads an FAQ from where it lives: a file, a folder or an address."""

import os
import re
import time
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Protocol
from urllib.parse import unquote, urlsplit

from askonce.files import MAX_BYTES, Faq, FileError, read_faq
from askonce.files.limits import MAX_PICTURE
from askonce.progress import Progress, no_progress
from askonce.sources.fetching import UNCONDITIONAL, Download, Fetcher, Validators
from askonce.sources.sharing_links import Link, resolve, without_secrets
from askonce.sources.source_errors import SourceError

SECONDS = 60.0  # for the file, redirects included
PICTURE_SECONDS, ALL_PICTURES_SECONDS = 15.0, 120.0
MAX_PICTURE_FETCHES = 1_000

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_ENDINGS = {
    "text/plain": "txt",
    "text/html": "txt",  # A script that prints a table often leaves its type at this.
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "text/markdown": "md",
    "text/x-markdown": "md",
    "text/x-rst": "rst",
    "text/yaml": "yaml",
    "application/yaml": "yaml",
    "application/x-yaml": "yaml",
    "application/json": "json",
    "application/x-ndjson": "jsonl",
    "application/zip": "zip",
    "application/vnd.ms-excel": "xls",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_PASSWORD_FIELD = re.compile(rb"<input\b[^<>]{0,500}\btype\s*=\s*[\"']?password", re.IGNORECASE)
_LOGIN_ADDRESS = re.compile(r"(?<![a-z])(?:(?:service)?log[_-]?(?:in|on)|sign[_-]?in|sso|o?auth2?)(?![a-z-])", re.I)


@dataclass(frozen=True, slots=True)
class Origin:
    """Where an FAQ is, and which of its columns to read. Only someone who may read the server's files may name one."""

    location: str  # a path or an address
    question_column: str = ""
    answer_column: str = ""

    @property
    def is_address(self) -> bool:
        return _ADDRESS.match(self.location) is not None

    @property
    def name(self) -> str:
        """The location, without any password or token."""
        try:
            return without_secrets(self.location) if self.is_address else self.location
        except ValueError:  # It is malformed, and will be refused.
            return self.location

    def absolute(self) -> "Origin":
        """The bot may run in another folder. A symbolic link stays one, since a new release may re-point it."""
        if self.is_address:
            return self
        return replace(self, location=os.path.normpath(Path(self.location).expanduser().absolute()))

    def is_at(self, location: str) -> bool:
        """Whether the two lead to the same file, as two links to one spreadsheet do."""
        other = Origin(location)
        if self.is_address and other.is_address:
            return _link(self).download == _link(other).download
        return not other.is_address and os.path.realpath(self.location) == os.path.realpath(other.absolute().location)


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What an origin held when it was read."""

    origin: Origin
    faq: Faq
    validators: Validators = UNCONDITIONAL
    missed: Set[str] = frozenset()  # addresses of pictures that could not be fetched this time, and may be the next


class _Read(Protocol):
    def __call__(self, source: str | bytes, name: str = "", *, address: str = "") -> Faq: ...


def read_origin(origin: Origin, progress: Progress = no_progress) -> Snapshot:
    """Raises a SourceError if it cannot be had, and a FileError if what it holds is refused."""
    snapshot = read_if_changed(origin, UNCONDITIONAL, progress)
    assert snapshot
    return snapshot


def read_if_changed(origin: Origin, known: Validators, progress: Progress = no_progress) -> Snapshot | None:
    try:
        link = _link(origin) if origin.is_address else None
        with Fetcher(link.download if link else "") as fetcher:
            pictures = _PictureFetches(fetcher, progress)
            read = partial(
                read_faq,
                progress=progress,
                question_column=origin.question_column,
                answer_column=origin.answer_column,
                fetch_picture=pictures.fetch,
            )
            if link is None:
                return Snapshot(origin, _read_path(origin.location, read), UNCONDITIONAL, pictures.missed)
            if download := fetcher.get(link.download, seconds=SECONDS, size=MAX_BYTES, known=known):
                return Snapshot(origin, _read_download(download, link, read), download.validators, pictures.missed)
            return None
    except SourceError as error:
        error.name = origin.name
        raise


def _link(origin: Origin) -> Link:
    try:
        return resolve(origin.location.strip())
    except ValueError as error:
        raise SourceError("bad_address", repr(origin.location[:100])) from error


def _read_path(location: str, read: _Read) -> Faq:
    path = Path(location).expanduser()
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):  # Reading a pipe could wait for ever.
            raise SourceError("no_file", "Not a regular file")
        return read(location)
    except OSError as error:
        raise SourceError("no_file", error.strerror or str(error)) from error


def _read_download(download: Download, link: Link, read: _Read) -> Faq:
    final = urlsplit(download.url)
    name = PurePosixPath(download.filename or unquote(final.path)).name or final.hostname or ""
    address = without_secrets(download.url) if link.page is None else link.page
    if download.content_type in _PAGE_TYPES and re.match(rb"[^\w<]*<", download.data):
        return _read_page(download, link, name, partial(read, address=address))
    try:
        return read(download.data, name, address=address)
    except FileError as error:
        # The ending counts first, since servers give many files a wrong or a vague type.
        if error.problem != "unknown_format" or download.content_type not in _ENDINGS:
            raise
    return read(download.data, f"{name}.{_ENDINGS[download.content_type]}", address=address)


def _read_page(download: Download, link: Link, name: str, read: _Read) -> Faq:
    """A site answers a stranger with its login page, and mostly with the status 200."""
    asked, final = (urlsplit(url)._replace(query="").geturl() for url in (link.download, download.url))
    is_file_expected = link.page is not None and not asked.endswith(("/pub", ".html", ".htm"))
    if is_file_expected or (_LOGIN_ADDRESS.search(final) and not _LOGIN_ADDRESS.search(asked)):
        raise SourceError("login")
    has_login = _PASSWORD_FIELD.search(download.data)  # A real FAQ may have one too, in a corner.
    try:
        faq = read(download.data, name if name.endswith((".html", ".htm")) else f"{name}.html")
    except FileError as error:
        if has_login:
            raise SourceError("login") from error
        raise
    if has_login and len(faq.rows) < 2:
        raise SourceError("login")
    return faq


class _PictureFetches:
    """For a picture that cannot be had, the reader keeps a link."""

    def __init__(self, fetcher: Fetcher, progress: Progress) -> None:
        self.missed: set[str] = set()
        self._fetcher = fetcher
        self._progress = progress
        self._count = 0
        self._seconds_left = ALL_PICTURES_SECONDS

    def fetch(self, address: str) -> bytes | None:
        self._count += 1
        if self._count > MAX_PICTURE_FETCHES:
            return None
        if self._seconds_left <= 0:
            self.missed.add(address)
            return None
        self._progress("Fetching pictures", self._count, 0)
        start, seconds = time.monotonic(), min(PICTURE_SECONDS, self._seconds_left)
        try:
            download = self._fetcher.get(_link(Origin(address)).download, seconds=seconds, size=MAX_PICTURE)
        except SourceError as error:
            if error.may_pass:
                self.missed.add(address)
            return None
        finally:
            self._seconds_left -= time.monotonic() - start
        return download.data if download else None
