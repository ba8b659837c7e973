"""Lists the files of a folder that may hold an FAQ."""

import os
from collections.abc import Callable
from pathlib import Path

from askonce.files.limits import MAX_BYTES, MAX_FILES
from askonce.files.problems import FileError

_OTHERS_FILES = ("node_modules", "__MACOSX", "__pycache__")
_HIDDEN = (".", "~$")  # The second starts the lock file of a document that is open in Office.


def is_passed_over(name: str) -> bool:
    return name.startswith(_HIDDEN) or name in _OTHERS_FILES


def files_in(folder: Path, is_readable: Callable[[str], bool]) -> list[Path]:
    """At any depth, in the order of their names. Hidden files and symbolic links are passed over."""

    def refuse(error: OSError) -> None:
        raise error  # Reading on would look as if the entries in there had been removed.

    found, seen, size = [], 0, 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not is_passed_over(name))
        seen += len(folders) + len(names)
        if seen > MAX_FILES:
            raise FileError("too_many_files", limit=MAX_FILES)
        for path in (Path(parent, name) for name in sorted(names)):
            if is_readable(path.name) and not is_passed_over(path.name) and path.is_file() and not path.is_symlink():
                found.append(path)
                size += path.stat().st_size
        if size > MAX_BYTES:
            raise FileError("too_large", limit=MAX_BYTES)
    return found
