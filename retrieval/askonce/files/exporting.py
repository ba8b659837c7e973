"""Writes a collection to a file."""

import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from askonce.entry import SHARED, Entry
from askonce.errors import AskonceError
from askonce.files import limits
from askonce.files.fingerprints import origin_of
from askonce.files.formats import read_faq
from askonce.files.problems import FileError, naming
from askonce.files.records import attachment_fields, to_record
from askonce.files.writers import as_csv, as_json_lines, as_xlsx, as_yaml, check_size
from askonce.knowledge_base import KnowledgeBase
from askonce.store import attachments
from askonce.store.attachments import Attachment

EXPORT_FORMATS = ("jsonl", "yaml", "csv", "xlsx")

_OF_RECORDS = {"jsonl": as_json_lines, "yaml": as_yaml, "yml": as_yaml}
_OF_TABLES = {"csv": as_csv, "xlsx": as_xlsx}
_AROUND_ATTACHMENT = 100  # bytes; more than either format spends on the keys and indentation of one

_Fetch = Callable[[str], Attachment | None]

log = logging.getLogger(__name__)


def records_of(kb: KnowledgeBase, collection: str) -> Iterator[dict[str, Any]]:
    """The objects that a JSON Lines export holds, without the bytes of attachments."""
    entries, origin = _contents(kb, collection)
    return (to_record(entry, origin) for entry in entries)


def export_bytes(kb: KnowledgeBase, kind: str, *, collection: str = SHARED, room: int | None = None) -> bytes:
    """`kind` is one of EXPORT_FORMATS. Attachments are included while the file stays within `room` bytes."""
    return _written(_format(kind), *_contents(kb, collection), partial(_fetch, kb), room)


def export_faq(
    kb: KnowledgeBase, path: str | os.PathLike[str], *, collection: str = SHARED, force: bool = False
) -> int:
    """Says how many entries were written."""
    check_export_path(path)
    entries, origin = _contents(kb, collection)
    if not force and (loss := _loss(Path(path).expanduser(), entries, origin)):
        raise AskonceError(f"{path} was left as it is: {loss}. Check --collection and --db, or give --force.")
    write_entries(entries, path, origin, partial(_fetch, kb))
    return len(entries)


def _contents(kb: KnowledgeBase, collection: str) -> tuple[list[Entry], str]:
    with kb.store.read() as db:
        return kb.entries(collection=collection), origin_of(db, collection)


def _fetch(kb: KnowledgeBase, file_id: str) -> Attachment | None:
    with kb.store.read() as db:
        return attachments.fetch(db, file_id)


def _loss(path: Path, entries: Sequence[Entry], origin: str) -> str:
    """Why these entries must not take the file's place, if they must not."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    try:
        rows = read_faq(path).rows
    except FileError as error:
        return "there are no entries to export" if not entries and error.problem != "empty" else ""
    if not entries:
        return "there are no entries to export"
    if origins := {row.fingerprint.origin for row in rows if row.fingerprint and row.fingerprint.origin}:
        return "" if origins == {origin} else "it is the export of another collection or database"
    known = {text for entry in entries for text in (*entry.wordings, entry.answer)}
    familiar = sum(row.entry.question in known or row.entry.answer in known for row in rows)
    return "" if 2 * familiar >= len(rows) else "it holds another FAQ"


def check_export_path(path: str | os.PathLike[str]) -> None:
    """Refuses a name whose format cannot be written."""
    with naming(Path(path).name):
        _format(Path(path).suffix)


def write_entries(
    entries: Sequence[Entry], path: str | os.PathLike[str], origin: str = "", fetch: _Fetch | None = None
) -> None:
    """A file of that name is replaced whole, or not at all. Entries that are not stored get no id."""
    check_export_path(path)
    path = Path(path).expanduser()
    with naming(path.name):
        data, target = _written(_format(path.suffix), entries, origin, fetch), path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "export")
            draft.write_bytes(data)
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # The draft's name would mean nothing.


def _format(kind: str) -> str:
    if (name := kind.lower().removeprefix(".")) in (*_OF_RECORDS, *_OF_TABLES):
        return name
    raise FileError("export_format", detail=", ".join(f".{known}" for known in EXPORT_FORMATS))


def _written(kind: str, entries: Sequence[Entry], origin: str, fetch: _Fetch | None, room: int | None = None) -> bytes:
    """Nothing is written that an import would refuse."""
    check_size(len(entries), limits.MAX_ROWS, "rows")
    if kind in _OF_TABLES:
        data = _OF_TABLES[kind](entries, origin)
    else:
        data = _OF_RECORDS[kind](to_record(entry, origin) for entry in entries)
        room = min(room or limits.MAX_BYTES, limits.MAX_BYTES) - len(data)
        if fetch and (packed := _packed(entries, fetch, room)):
            data = _OF_RECORDS[kind](to_record(entry, origin) | packed.get(entry.id, {}) for entry in entries)
    check_size(len(data), limits.MAX_BYTES, "bytes")
    return data


def _packed(entries: Sequence[Entry], fetch: _Fetch, room: int) -> dict[int, dict[str, list[dict[str, str]]]]:
    """By an entry's id, its `attachments` key. Each file goes with the first entry that has it."""
    first_with = {media.file_id: entry.id for entry in reversed(entries) for media in entry.markup.files}
    named = dict.fromkeys(media.file_id for entry in entries for media in entry.markup.files if media.is_attachment)
    packed: dict[int, dict[str, list[dict[str, str]]]] = {}
    left_out = 0
    for attachment in filter(None, map(fetch, named)):
        fields = attachment_fields(attachment)
        if (size := len(json.dumps(fields)) + _AROUND_ATTACHMENT) > room:
            left_out += 1
            continue
        room -= size
        packed.setdefault(first_with[fields["file_id"]], {"attachments": []})["attachments"].append(fields)
    if left_out:
        log.warning("%d attachments did not fit into the export. `askonce backup` copies everything.", left_out)
    return packed
